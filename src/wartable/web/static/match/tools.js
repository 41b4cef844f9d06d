/** A live match's row of buttons, and which of them can be used. */

import { button, enable, fill, h, icon, set } from "../kit/dom.js";
import { confirm } from "../kit/notify.js";
import { allowsAdvice } from "./advice.js";
import { showPlayers } from "./players.js";

/** @import {Frame, Room} from "../types.js" */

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
