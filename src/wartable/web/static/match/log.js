/** A live match's log. A phone shows it over the board, when asked. */

import { button, h, set } from "../kit/dom.js";
import { seatClass } from "../kit/stage.js";

const LOG_LINES = 500;

export class Log {
  #list = h("ol", { class: "log", tabindex: 0, "aria-label": "Events, the latest first" });
  element = h("section", { class: "log-panel panel" }, h("h2", {}, "Log"), this.#list);
  button = button("Log", () => this.#toggle(), {
    icon: "list",
    class: "log-switch",
    "aria-pressed": false,
  });

  /** @param {import("../types.js").Frame} frame */
  show(frame) {
    const list = this.#list;
    if (frame.fresh) list.replaceChildren();
    for (const { seat, text } of frame.events)
      list.prepend(h("li", { class: seatClass(frame, seat) }, text));
    while (list.childElementCount > LOG_LINES) list.lastElementChild?.remove();
  }

  clear() {
    this.#list.replaceChildren();
    if (this.element.matches(".open")) this.#toggle();
  }

  #toggle() {
    set(this.button, { "aria-pressed": this.element.classList.toggle("open") });
  }
}
