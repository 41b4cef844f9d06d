/** Odds and hints in a live match. */

import { button, enable, fill, h, set } from "../kit/dom.js";
import { announce } from "../kit/notify.js";

/** @import {Frame, Hint, Odds} from "../types.js" */

const SETTLE_MILLISECONDS = 120; // a held key asks once, when it is let go

/** @param {import("../types.js").Room} room */
export function allowsAdvice({ by_link, advice }) {
  return !by_link || advice;
}

export class Advice {
  /** @type {((odds: Odds | null) => void)[]} */
  oddsListeners = [];
  /** @type {((hint: Hint | null) => void)[]} */
  hintListeners = [];
  /** @type {Frame | null} */
  #frame = null;
  /** @type {boolean | null} null until the game's usual choice is known */
  #wanted = null;
  /** @type {Map<number | null, boolean | null>} what each earlier viewer wanted */
  #wishes = new Map();
  #timer = 0;
  #odds = h("p", { class: "odds" });
  #hint = h("div", { class: "hint" });
  element = h("section", { class: "advice", "aria-label": "Advice" }, this.#odds, this.#hint);

  /**
   * @param {(revision: number) => void} askOdds
   * @param {() => unknown} askHint
   * @param {(actions: string[]) => unknown} play
   */
  constructor(askOdds, askHint, play) {
    this.askOdds = askOdds;
    this.play = play;
    this.oddsButton = button("Odds", () => this.#toggle(), { icon: "chart" });
    this.hintButton = button("Hint", askHint, { icon: "bulb", class: "ask-hint" });
  }

  /** Advice is for one position, so a new frame clears it. @param {Frame} frame */
  show(frame) {
    this.#frame = frame;
    this.#wanted ??= frame.shows_odds && !frame.by_link; // between friends, their use is shown
    enable(this.hintButton, frame.legal.length > 0);
    enable(this.oddsButton, (frame.seat !== null || frame.legal.length > 0) && !frame.outcome);
    fill(this.#hint);
    for (const listener of this.hintListeners) listener(null);
    this.#refreshOdds();
  }

  /** @param {number | null} last @param {number | null} next */
  changeViewer(last, next) {
    this.#wishes.set(last, this.#wanted);
    this.#wanted = this.#wishes.get(next) ?? null;
    this.oddsListeners = [];
    this.hintListeners = [];
  }

  /** @param {Odds | null} odds @param {number} revision */
  showOdds(odds, revision) {
    if (!this.#wanted || revision !== this.#frame?.revision) return;
    fill(this.#odds, odds?.summary);
    if (odds) announce(odds.summary);
    for (const listener of this.oddsListeners) listener(odds);
  }

  /** @param {Hint} hint */
  showHint(hint) {
    const actions = hint.actions.length > 0 ? hint.actions : [hint.action];
    const take = button("Play it", () => this.play(actions), { class: "primary" });
    const look = { class: /^[a-z]\d/.test(hint.action) && "cell-name" };
    const label = this.#frame?.words?.[hint.action]?.join?.(" ") ?? hint.action;
    const move = actions.length === 1 && h("b", look, `${label}. `);
    fill(this.#hint, h("p", {}, move, hint.reason), take);
    announce(`Hint: ${this.#hint.firstElementChild?.textContent}`);
    for (const listener of this.hintListeners) listener(hint);
  }

  #toggle() {
    this.#wanted = !this.#wanted;
    fill(this.#hint);
    this.#refreshOdds();
  }

  #refreshOdds() {
    const frame = this.#frame;
    clearTimeout(this.#timer);
    set(this.oddsButton, { "aria-pressed": Boolean(this.#wanted) });
    fill(this.#odds);
    for (const listener of this.oddsListeners) listener(null);
    if (this.#wanted && frame?.legal.length)
      this.#timer = setTimeout(() => this.askOdds(frame.revision), SETTLE_MILLISECONDS);
  }
}
