/** What the map, the fight and the character share. */

import { animate, figure, fill, h, set } from "/static/kit/dom.js";

/** A named bar with its figures. */
export class Gauge {
  figures = h("span");
  bar = h("div", { class: "meter" });

  /** @param {string} name */
  constructor(name) {
    const words = h("p", {}, h("span", { class: "label" }, name), " ", this.figures);
    this.element = h("div", { class: `gauge ${name.toLowerCase()}` }, words, this.bar);
  }

  /** @param {number} amount @param {number} most */
  show(amount, most) {
    fill(this.figures, `${figure(amount)} of ${figure(most)}`);
    set(this.bar, { "--share": amount / most });
  }
}

/** Words that float up from an element and go.
 * @param {HTMLElement} source @param {string} words @param {string} kind */
export async function rise(source, words, kind, delay = 0) {
  const note = h("span", { class: `rising ${kind}`, "aria-hidden": true }, words);
  source.append(note);
  const path = [
    { opacity: 1 },
    { opacity: 1, offset: 0.7 },
    { opacity: 0, translate: "0 -2.2rem" },
  ];
  await animate(note, path, { duration: 900, delay });
  note.remove();
}
