/** A game's card on the home page: the levels that you have beaten, and one tap to play. */

import { go, pageAddress } from "./host.js";
import { artOf, request } from "./kit/api.js";
import { button, figure, fill, h } from "./kit/dom.js";
import { whileOnPage } from "./kit/lifetime.js";
import { toast } from "./kit/notify.js";
import { levelMark } from "./match/ladder.js";

/** @import {Child} from "./kit/dom.js" */
/** @import {Game} from "./types.js" */
/**
 * @typedef {object} Progress A visitor's results in one game, on its recommended rules.
 * @property {number[]} beaten levels, from 1
 * @property {number[]} unaided those beaten without hints or undo
 * @property {{day: string, key: string, score: number | null}[]} days the latest games of the day
 * @property {string[]} unmeasured finished matches whose medals are not worked out yet
 */

/** @type {Progress} */
const NO_PROGRESS = { beaten: [], unaided: [], days: [], unmeasured: [] };

/** By this device's calendar, as 2027-01-02. */
function today() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export class GameCard {
  #progress = NO_PROGRESS;
  #isStarting = false;
  #page = whileOnPage().signal;
  #marks = h("p", { class: "medals" });
  #level = new Text();
  #dayNote = new Text();

  /** @param {Game} game @param {Promise<unknown>} loaded settles once `show` has had its first call */
  constructor(game, loaded) {
    this.game = game;
    this.loaded = loaded;
    const id = `card-${game.name}`;
    /** @param {Child} label @param {Child} note @param {() => Promise<string>} keyOf */
    const start = (label, note, keyOf, kind = "") => {
      const made = button("", () => this.#open(keyOf), { class: kind, "aria-describedby": id });
      return fill(made, h("span", {}, label), " ", h("small", {}, note));
    };
    const original = () => this.#create(null, game.original_opponent);
    const nextLevel = () => this.#create(game.recommended, game.ladder[this.#nextLevel() - 1]);
    const starts = [
      start(game.recommended === "standard" ? "Play" : "Original", "Standard rules", original),
      start(this.#level, "Recommended", nextLevel, "primary"),
    ];
    const daily = game.seats === 1 && start("Today's game", this.#dayNote, () => this.#todaysKey());
    const href = pageAddress(`/new/${game.name}`);
    const setUp = game.seats > 1 ? "Set up, or play a friend" : "Set up";
    this.element = h(
      "li",
      { class: "game panel" },
      h("a", { class: "cover", href, tabindex: -1, "aria-hidden": true }, artOf(game)),
      h(
        "div",
        { class: "about stack" },
        h("h2", { id }, h("a", { href }, game.title)),
        h("p", { class: "faint" }, game.summary),
        this.#marks,
      ),
      h(
        "div",
        { class: "ways stack stacked" },
        h("div", { class: "starts" }, ...starts),
        daily,
        h("a", { href, "aria-describedby": id }, setUp),
      ),
    );
    this.show();
  }

  show(progress = NO_PROGRESS) {
    this.#progress = progress;
    const stateOf = (/** @type {number} */ level) => {
      if (progress.unaided.includes(level)) return "beaten";
      return progress.beaten.includes(level) ? "beaten with help" : "not beaten";
    };
    fill(this.#marks, ...this.game.ladder.map((_, at) => levelMark(at + 1, stateOf(at + 1))));
    this.#level.data = `Level ${this.#nextLevel()}`;
    const score = this.#todays()?.score;
    const begun = typeof score === "number" ? `You scored ${figure(score)}` : "Go on playing";
    this.#dayNote.data = score === undefined ? "The same for everyone" : begun;
  }

  #nextLevel() {
    return Math.min(Math.max(0, ...this.#progress.beaten) + 1, this.game.ladder.length);
  }

  #todays() {
    return this.#progress.days.find(({ day }) => day === today());
  }

  async #todaysKey() {
    const seed = today().replaceAll("-", "");
    return this.#todays()?.key ?? this.#create(this.game.recommended, "", seed);
  }

  /** @param {string | null} preset @param {string} opponent @param {string} [seed] */
  async #create(preset, opponent, seed) {
    const players = ["human", ...Array(this.game.seats - 1).fill(opponent)];
    return (await request("/api/matches", { game: this.game.name, preset, players, seed })).key;
  }

  /** What to start depends on your results, which may still be loading.
   * @param {() => Promise<string>} keyOf */
  async #open(keyOf) {
    if (this.#isStarting) return;
    this.#isStarting = true;
    this.element.setAttribute("aria-busy", "true");
    try {
      await this.loaded;
      const key = this.#page.aborted ? null : await keyOf();
      if (!this.#page.aborted) go(`/match/${key}`);
    } catch (problem) {
      toast(problem);
      this.#isStarting = false;
      this.element.removeAttribute("aria-busy");
    }
  }
}
