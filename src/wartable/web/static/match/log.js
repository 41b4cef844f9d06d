/** A live match in words: whose move it is, and the log. A phone shows the log over the board. */

import { button, h, set } from "../kit/dom.js";
import { seatClass, sharesDevice } from "../kit/stage.js";

/** @import {Frame, Room} from "../types.js" */

const LOG_LINES = 20_000; // enough to reach the start of a long battle

export class Log {
  #list = h("ol", { class: "log", tabindex: 0, "aria-label": "Events, the latest first" });
  element = h("section", { class: "log-panel panel" }, h("h2", {}, "Log"), this.#list);
  button = button("Log", () => this.#toggle(), {
    icon: "list",
    class: "log-switch",
    "aria-pressed": false,
  });

  /** @param {Frame} frame */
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

/** The words, and the seat whose colour they take.
 * @param {Frame} frame @param {Room} room @returns {[string, number | null]} */
export function statusOf(frame, room) {
  const [mover, name] = [frame.to_move, frame.names[frame.to_move]];
  if (frame.outcome) return ["The game is over", null];
  if (room.stalled) return [`${name} cannot move`, mover];
  if (room.by_link && frame.seat === null) return [`Watching: ${name} to move`, mover];
  if (sharesDevice(frame)) return [`${name} to move`, mover];
  if (room.seat_is_open && frame.legal.length === 0)
    return ["Waiting for your friend to join", null];
  if (frame.legal.length > 0) {
    const [ready] = room.ready ?? [];
    const words = ready === undefined ? "Your move" : `Your move: ${frame.names[ready]} is ready`;
    return [words, frame.names.length > 1 ? frame.seat : null];
  }
  const away = room.by_link && frame.players[mover] === "human" && !room.present.includes(mover);
  return [`Waiting for ${name}${away ? ", who is away" : ""}`, mover];
}
