/** A replay's list of turns, each with all that was seen of it. */

import { h, set } from "../kit/dom.js";
import { seatClass } from "../kit/stage.js";

/** @typedef {{move: number, seat: number, lines: string[], printed?: string}} Turn `move` is its last */

export class MoveList {
  /** The last move of each turn. A very long match has more moves than are listed. @type {number[]} */
  #ends = [];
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
    this.#ends = turns.map((turn) => turn.move);
    this.element.replaceChildren();
    for (const [step, { move, seat, lines, printed }] of turns.entries()) {
      const first = this.moveAt(step) + 1;
      const words = h("span", {}, lines.join(" "));
      this.element.append(
        h(
          "li",
          { value: move, class: seatClass(frame, seat) },
          h("b", {}, first < move && `${first}–`, move),
          words,
          printed && h("pre", {}, printed),
        ),
      );
    }
    this.fault(this.#faulted);
    this.mark(this.#move);
  }

  /** Flags the moves that the review has a moment for. @param {Set<number>} moves */
  fault(moves) {
    this.#faulted = moves;
    for (const row of this.element.querySelectorAll(".faulted")) row.classList.remove("faulted");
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

  /** How many steps lead to this move. A whole turn, such as a draft, is one. @param {number} move */
  stepOf(move) {
    const unlisted = Math.max(move - (this.#ends.at(-1) ?? 0), 0);
    return this.#ends.filter((end) => end <= move).length + unlisted;
  }

  /** The move at which a step ends. @param {number} step */
  moveAt(step) {
    if (step <= this.#ends.length) return this.#ends[step - 1] ?? 0;
    return (this.#ends.at(-1) ?? 0) + step - this.#ends.length;
  }

  /** Where the turn after, or before, this move ends. @param {number} move @param {1 | -1} way */
  neighbour(move, way) {
    return this.moveAt(way > 0 ? this.stepOf(move) + 1 : this.stepOf(move - 1));
  }

  /** @param {number} move */
  #rowOf(move) {
    const index = this.#ends.findIndex((end) => end >= move);
    return /** @type {HTMLElement | undefined} */ (this.element.children[index]);
  }
}
