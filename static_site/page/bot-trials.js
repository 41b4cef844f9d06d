/** Plays a bot against each built-in level, and shows the games as they finish. */

import { go } from "/static/host.js";
import { request } from "/static/kit/api.js";
import { button, figure, fill, h, titled } from "/static/kit/dom.js";
import { toast } from "/static/kit/notify.js";
import { thinking } from "./engines.js";

const GAMES = 10; // against each level

/** @typedef {{seat: number, won: boolean, placing: number, score: number, forfeit: string, line: number | null, record: string, printed: Record<string, string>, results: number[], summary: string}} Trial */

/** One run. It lasts while its games are looked at, on other pages. */
export class Trials {
  element = h("div", { class: "stack" });
  isRunning = true;
  /** @type {Trial | null} the game that ended the run */
  failure = null;

  /** @param {import("/static/types.js").Game} game @param {string} code */
  constructor(game, code) {
    this.game = game;
    this.code = code;
  }

  async run() {
    const levels = this.game.seats > 1 ? Object.entries(this.game.levels) : [["", null]];
    try {
      for (const [level, rival] of levels) await this.#playLevel(level ?? "", rival);
    } catch (error) {
      this.element.prepend(h("p", { class: "problem" }, /** @type {Error} */ (error).message));
    }
    this.isRunning = false;
  }

  /** @param {string} level @param {string | null} rival */
  async #playLevel(level, rival) {
    if (!this.isRunning) return;
    const [summary, games] = [h("p", {}, "Playing…"), h("div", { class: "played" })];
    const title = rival ? `${titled(level)} (${rival})` : "Alone";
    this.element.append(h("section", { class: "trial" }, h("h2", {}, title), summary, games));
    /** @type {number[]} */
    let so_far = [];
    while (this.isRunning && so_far.length < GAMES) {
      const body = JSON.stringify({ game: this.game.name, code: this.code, rival, so_far });
      const answer = await thinking.fetch("/api/bot/trial", { method: "POST", body });
      if (!answer.ok) throw new Error("The game could not be played.");
      /** @type {Trial} */
      const trial = await answer.json();
      so_far = trial.results;
      fill(summary, trial.summary);
      games.append(gameButton(trial, Boolean(rival)));
      if (trial.forfeit) this.#fail(trial);
    }
  }

  /** A fault would only repeat, so the run ends at the first. @param {Trial} trial */
  #fail(trial) {
    [this.failure, this.isRunning] = [trial, false];
    const output = Object.values(trial.printed).at(-1);
    const words = h("p", { class: "problem" }, trial.forfeit);
    this.element.prepend(words, output ? h("pre", { tabindex: 0 }, output) : "");
  }
}

/** @param {Trial} trial @param {boolean} hasRival */
function gameButton({ seat, won, placing, score, forfeit, record, printed }, hasRival) {
  const watch = () =>
    request("/api/bot/exhibit", { record, printed, forfeit }).then(
      ({ key }) => go(`/replay/${key}?seat=${seat}`),
      toast,
    );
  const result = hasRival ? (won ? "Won" : placing > 1 ? "Lost" : "Drew") : figure(score);
  return button(forfeit ? "Forfeit" : result, watch, {
    title: "Watch this game",
    class: (placing > 1 || Boolean(forfeit)) && "losses",
  });
}
