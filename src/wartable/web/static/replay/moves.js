/** A replay's list of turns, each with all that was seen of it. */

import { h, set } from "../kit/dom.js";
import { seatClass } from "../kit/stage.js";

/** @typedef {{move: number, seat: number, lines: string[], printed?: string}} Turn `move` is its last */

export class MoveList {
  /** @type {Turn[]} */
  turns = [];
  /** @type {Set<number>} */
  #faulted = new Set();
  #move = 0;
  element = h("ol", { class: "move-list panel", tabindex: 0, "aria-label": "Moves" });

  /** @param {(move: number) => unknown} goTo */
  constructor(goTo) {
    // One listener, since a long battle has thousands of rows.
    this.element.addEventListener("click", ({ target }) => {
      const row = /** @type {Element} */ (target).closest("li");
      if (row) goTo(row.value);
    });
  }

  /** @param {import("../types.js").Frame} frame @param {Turn[]} turns */
  show(frame, turns) {
    this.turns = turns;
    this.element.replaceChildren();
    for (const { move, seat, lines, printed } of turns) {
      const words = h("span", {}, lines.join(" "));
      this.element.append(
        h(
          "li",
          { value: move, class: seatClass(frame, seat) },
          h("b", {}, move),
          words,
          printed && h("pre", {}, printed),
        ),
      );
    }
    this.fault(this.#faulted);
    this.mark(this.#move);
  }

  /** Flags the moves on which the review has a remark. @param {Set<number>} moves */
  fault(moves) {
    this.#faulted = moves;
    for (const move of moves) this.#rowOf(move)?.classList.add("faulted");
  }

  /** @param {number} move */
  mark(move) {
    this.#move = move;
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = move > 0 ? this.#rowOf(move) : undefined;
    if (row) set(row, { "aria-current": "step" });
    this.element.scrollTop = row ? row.offsetTop - this.element.clientHeight / 2 : 0;
  }

  /** Where the turn after, or before, this move ends. @param {number} move @param {1 | -1} way */
  neighbour(move, way) {
    if (this.turns.length === 0) return move + way;
    const ends = this.turns.map((turn) => turn.move);
    return way > 0
      ? (ends.find((end) => end > move) ?? move + 1)
      : (ends.filter((end) => end < move).at(-1) ?? 0);
  }

  /** @param {number} move */
  #rowOf(move) {
    const index = this.turns.findIndex((turn) => turn.move >= move);
    return /** @type {HTMLElement | undefined} */ (this.element.children[index]);
  }
}
