/** Keeps track of the finished tricks and rounds that the viewer has yet to see. */

/** @import {Frame, MatchHandle} from "../types.js" */

export class Pauses {
  /** @type {Frame["pauses"]} */
  #all = [];
  /** How many of those since the viewer's last move they have seen.
   * @type {{moves?: number, count: number}} */
  #seen = { count: 0 };

  /** @param {MatchHandle} match */
  constructor(match) {
    this.match = match;
  }

  /** @param {Frame} frame */
  follow({ pauses, own_moves: moves, moment, fresh }) {
    this.#all = moment ? [] : pauses; // a review asks about the position after them
    const before = this.#seen.moves === undefined ? this.match.recall("seen") : this.#seen;
    const isUndone = fresh && moves !== undefined && before?.moves > moves;
    const count = moves !== undefined && before?.moves === moves ? before.count : 0;
    this.#note({ moves, count: isUndone ? pauses.length : Math.min(count, pauses.length) });
  }

  first() {
    return this.#all.at(this.#seen.count);
  }

  pass() {
    this.#note({ ...this.#seen, count: this.#seen.count + 1 });
  }

  /** @param {{moves?: number, count: number}} seen */
  #note(seen) {
    this.#seen = seen;
    if (seen.moves !== undefined && this.#all.length > 0) this.match.remember("seen", seen);
  }
}
