/** Each state that a form has been in, for Undo. The latest outlasts Back and a reload. */

import { button, enable, h } from "../kit/dom.js";
import { whileOnPage } from "../kit/lifetime.js";
import { stored, tryToStore } from "../kit/storage.js";

/** @template Draft */
export class Drafts {
  /** The last is what the form shows. @type {Draft[]} */
  #drafts = [];
  #isStored = true;
  #page = whileOnPage();
  undoButton = button("Undo", () => this.#undo(), { icon: "undo", class: "quiet" });
  offer = h("div", { hidden: true });

  /** @param {string} name @param {() => Draft} read @param {(draft: Draft) => void} show */
  constructor(name, read, show) {
    this.name = name;
    this.read = read;
    this.show = show;
  }

  /** Back and a reload bring the last draft back. A new visit starts afresh, and offers it. */
  begin() {
    this.#drafts = [this.read()];
    enable(this.undoButton, false);
    const askFirst = (/** @type {Event} */ event) => this.#isStored || event.preventDefault();
    addEventListener("beforeunload", askFirst, this.#page);
    const last = stored(this.name, "sessionStorage");
    if (!last || last === JSON.stringify(this.#drafts[0])) return;
    const bringBack = () => {
      this.offer.hidden = true;
      this.show(JSON.parse(last));
      this.note();
    };
    if (history.state?.draft === this.name) return bringBack();
    this.offer.append(button("Bring back your last set-up", bringBack));
    this.offer.hidden = false;
  }

  /** Call it whenever the form may have changed. */
  note() {
    const draft = this.read();
    if (JSON.stringify(draft) === JSON.stringify(this.#drafts.at(-1))) return;
    this.#drafts.push(draft);
    this.#store();
  }

  #undo() {
    this.#drafts.pop();
    this.show(/** @type {Draft} */ (this.#drafts.pop()));
    this.#drafts.push(this.read());
    this.#store();
  }

  #store() {
    enable(this.undoButton, this.#drafts.length > 1);
    this.#isStored = tryToStore(this.name, JSON.stringify(this.#drafts.at(-1)), "sessionStorage");
    if (!this.#page.signal.aborted && !history.state)
      history.replaceState({ draft: this.name }, "");
  }
}
