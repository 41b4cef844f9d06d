/** What lies beside a live board: the row of buttons, odds and hints, the log and the status. */

import { button, enable, fill, h, icon, set } from "../kit/dom.js";
import { announce, confirm } from "../kit/notify.js";
import { seatClass, sharesDevice } from "../kit/stage.js";
import { showPlayers } from "./players.js";

/** @import {Frame, Hint, Odds, Room} from "../types.js" */

const SETTLE_MILLISECONDS = 120; // a held key asks once, when it is let go
const LOG_LINES = 20_000; // enough to reach the start of a long battle

export class Tools {
  /** @type {[Frame, Room] | null} */
  #shown = null;
  #undo = button("Undo", () => this.give("undo"), { icon: "undo", "data-repeat": true });
  #redo = button("Redo", () => this.give("redo"), { icon: "redo", "data-repeat": true });
  #resign = button("Resign", () => this.#shown && this.#askToResign(...this.#shown));
  #players = button("Players", () => this.#showPlayers(), { icon: "people" });

  /**
   * @param {string} key @param {import("./notices.js").Give} give
   * @param {Record<"hint" | "odds" | "log", HTMLElement>} others other parts' buttons
   */
  constructor(key, give, { hint, odds, log }) {
    this.key = key;
    this.give = give;
    this.hint = hint;
    this.odds = odds;
    const buttons = [this.#undo, this.#redo, this.#players, hint, odds, log, this.#resign];
    this.element = h("div", { class: "tools stacked" }, ...buttons);
  }

  /** @param {Frame} frame @param {Room} room */
  show(frame, room) {
    this.#shown = [frame, room];
    const isOver = Boolean(frame.outcome);
    const mayAsk = !room.seat_is_open || room.ready.includes(frame.seat ?? -1);
    enable(this.#undo, frame.can_undo && !(room.by_link && isOver) && mayAsk);
    enable(set(this.#redo, { hidden: room.by_link }), frame.can_redo);
    this.#players.hidden = !room.by_link;
    this.hint.hidden = !allowsAdvice(room);
    this.odds.hidden = !frame.has_odds;
    fill(this.#resign, icon("flag"), room.may_abort ? "Abort" : "Resign");
    enable(set(this.#resign, { hidden: frame.names.length < 2 }), frame.seat !== null && !isOver);
  }

  #showPlayers() {
    if (this.#shown) showPlayers(this.key, ...this.#shown, this.give);
  }

  /** @param {Frame} frame @param {Room} room */
  async #askToResign({ names }, { may_abort }) {
    const warning = names.length > 2 ? " It will end for everyone, and you will finish last." : "";
    if (may_abort) {
      if (await confirm("Abort this match? Nobody will win.", "Abort")) this.give("abort");
    } else if (await confirm(`Resign this match?${warning}`, "Resign")) this.give("resign");
  }
}

/** @param {Room} room */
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
