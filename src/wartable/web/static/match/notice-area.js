/** The place in front of the board where a notice is shown. */

import { button, fill, h, set } from "../kit/dom.js";
import { whileOnPage } from "../kit/lifetime.js";

export class NoticeArea {
  #name = "";
  #pressedAt = 0; // how far down the window
  element = h("div", { class: "notices" });
  /** On a phone the result covers the board, and this puts it aside. */
  peekButton = button("Board", () => this.#setAside(!this.element.matches(".aside")), {
    icon: "eye",
    class: "peek",
  });

  constructor() {
    const note = (/** @type {PointerEvent} */ { clientY }) => {
      this.#pressedAt = clientY;
    };
    addEventListener("pointerdown", note, { capture: true, ...whileOnPage() });
  }

  /** Returns whether a new notice has come up. @param {import("./notices.js").Notice | null} notice */
  show(notice) {
    const [name, build] = notice ?? [""];
    if (name === this.#name) return false;
    this.#name = name;
    fill(this.element, build?.());
    this.#setAside(false);
    this.#avoidLastPress();
    /** @type {HTMLElement | null} */ (this.element.querySelector("[data-focus]"))?.focus();
    return notice !== null;
  }

  /** A hand-over's buttons go in the far half, so that more taps in one place never reach them. */
  #avoidLastPress() {
    const cover = this.element.querySelector(".hand-over");
    if (!cover) return;
    const { top, height } = cover.getBoundingClientRect();
    cover.classList.add(this.#pressedAt < top + height / 2 ? "low" : "high");
  }

  /** @param {boolean} isAside */
  #setAside(isAside) {
    set(this.peekButton, { "aria-pressed": isAside });
    this.element.classList.toggle("aside", isAside);
  }
}
