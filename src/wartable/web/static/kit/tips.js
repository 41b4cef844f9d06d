/** A first game's tips: each points once at a thing on the board, when that first matters. */

import { button, fill, h, set } from "./dom.js";
import { whileOnPage } from "./lifetime.js";
import { announce } from "./notify.js";
import { recall, remember } from "./storage.js";

/** @import {Frame, Tip} from "../types.js" */

const MARGIN = 8; // pixels, from the thing and from the window's edge

export class Tips {
  element = h("aside", { class: "tip", "aria-label": "Tip", hidden: true });
  /** @type {Element | null} */
  #target = null;
  #isBelow = false;
  /** @type {{id: string, revision: number} | null} */
  #shown = null;

  /** @param {string} game */
  constructor(game) {
    this.name = `tips of ${game}`;
    addEventListener("resize", () => this.#place(), whileOnPage());
    // Whoever has turned to the board needs to see all of it.
    const turnAway = (/** @type {Event} */ { target }) =>
      this.element.contains(/** @type {Node} */ (target)) || this.#putAway();
    addEventListener("click", turnAway, { ...whileOnPage(), capture: true });
  }

  /** @param {(Tip | false | undefined)[]} tips @param {HTMLElement} board @param {Frame} frame */
  show(tips, board, frame) {
    const seen = recall(this.name) ?? "";
    const current = this.#shown && this.#shown.revision === frame.revision ? this.#shown.id : null;
    this.hide();
    if (seen === "all" || recall("tips") === "off" || frame.legal.length === 0) return;
    const isDue = (/** @type {Tip} */ { id }) =>
      current ? id === current : !seen.split(",").includes(id);
    const tip = tips.find((one) => one && isDue(one) && board.querySelector(one.at));
    if (!tip) return;
    this.#shown = { id: tip.id, revision: frame.revision };
    this.#target = board.querySelector(tip.at);
    this.#isBelow = Boolean(tip.below);
    if (!current) {
      remember(this.name, `${seen},${tip.id}`);
      announce(tip.text);
    }
    const close = button("No more tips", () => this.#stop(), { class: "quiet" });
    const ok = button("OK", () => this.#putAway(), { class: "quiet" });
    const answers = h("div", { class: "row" }, close, ok);
    set(fill(this.element, h("p", {}, tip.text), answers), { hidden: false });
    this.#place();
    requestAnimationFrame(() => this.#place()); // the view may still be finding its size
  }

  hide() {
    set(fill(this.element), { hidden: true, class: "tip", style: null });
    this.#target = this.#shown = null;
  }

  #putAway() {
    const shown = this.#shown;
    this.hide();
    this.#shown = shown && { ...shown, id: "none" }; // and no other comes before the next move
  }

  #stop() {
    remember(this.name, "all");
    this.hide();
  }

  /** Above or below the thing, on whichever side has more room. */
  #place() {
    if (!this.#target) return;
    const thing = this.#target.getBoundingClientRect();
    const { width, height } = this.element.getBoundingClientRect();
    const middle = thing.left + thing.width / 2;
    const isAbove = !this.#isBelow && thing.top > innerHeight - thing.bottom;
    const within = (/** @type {number} */ at, /** @type {number} */ most) =>
      Math.max(MARGIN, Math.min(at, most - MARGIN));
    const left = within(middle - width / 2, innerWidth - width);
    const top = isAbove ? thing.top - height - MARGIN : thing.bottom + MARGIN;
    set(this.element, {
      class: `tip ${isAbove ? "above" : "below"}`,
      "--left": `${left}px`,
      "--top": `${within(top, innerHeight - height)}px`,
      "--arrow": `${within(middle - left, width - MARGIN)}px`,
    });
  }
}
