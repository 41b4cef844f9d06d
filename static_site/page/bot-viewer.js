/** Steps through a test game: the board, what the bot was given, and what it printed. */

import { go } from "/static/host.js";
import { request } from "/static/kit/api.js";
import { button, enable, fill, h, set, titled } from "/static/kit/dom.js";
import { toast } from "/static/kit/notify.js";
import { emptyBoard, WATCHING } from "/static/kit/stage.js";

/** @import {Frame, Game, ViewModule} from "/static/types.js" */
/** @import {Trial} from "./bot-trials.js" */
/** @typedef {{frame: Frame, view: Record<string, unknown>, legal: string[]}} Position */

const LINE = 48; // characters

export class Viewer {
  /** @type {Trial | null} */
  trial = null;
  #at = 0;
  #isFetching = false;
  /** @type {(frame: Frame) => unknown} */
  #draw = () => {};
  #holder = h("div", { class: "holder" });
  #words = h("p", { class: "step" });
  #slider = h("input", { type: "range", max: 0, value: 0, "aria-label": "Your bot's move" });
  #back = button("", () => this.#goTo(this.#at - 1), {
    icon: "back",
    "aria-label": "Previous move",
  });
  #next = button("", () => this.#goTo(this.#at + 1), { icon: "next", "aria-label": "Next move" });
  #review = button("Review", () => this.#openReview(), { class: "quiet" });
  #printed = h("pre", { tabindex: 0, class: "printed" });
  #legal = h("pre", { tabindex: 0, class: "legal" });
  #view = h("pre", { tabindex: 0, class: "view" });

  /** @param {Game} game @param {ViewModule} module @param {Position} example */
  constructor(game, module, example) {
    this.game = game;
    this.module = module;
    set(this.#slider, { oninput: () => this.#goTo(Number(this.#slider.value)) });
    const part = (/** @type {string} */ name, /** @type {HTMLElement} */ text) =>
      h("div", {}, h("h2", {}, name), text);
    this.element = h(
      "section",
      { class: "viewer replay", "aria-label": "A test game" },
      this.#holder,
      this.#words,
      h("div", { class: "stepper" }, this.#back, this.#next, this.#slider, this.#review),
      h(
        "div",
        { class: "given" },
        part("Printed", this.#printed),
        part("legal", this.#legal),
        part("view", this.#view),
      ),
    );
    this.showExample = () => {
      this.#mount();
      this.#show(example, "An example of what your bot is given.", "");
      for (const control of [this.#back, this.#next, this.#review]) enable(control, false);
    };
  }

  /** A game with a fault opens there. @param {Trial} trial */
  watch(trial) {
    this.trial = trial;
    this.#slider.max = String(trial.asked.length);
    enable(this.#review, true);
    this.#goTo(trial.fault ? trial.asked.length - 1 : 0);
  }

  #mount() {
    const board = emptyBoard(this.game);
    fill(this.#holder, board);
    this.#draw = this.module.mount(board, WATCHING);
  }

  /** @type {Trial | null} */
  #mounted = null;

  /** Each step is one of the bot's choices, and the last is the end of the game.
   * @param {number} step */
  async #goTo(step) {
    this.#at = Math.max(step, 0);
    this.#slider.value = String(this.#at);
    enable(this.#back, this.#at > 0);
    enable(this.#next, this.#at < Number(this.#slider.max));
    if (this.#isFetching) return;
    this.#isFetching = true;
    // Dragging asks for one position at a time, and always ends on the last one wanted.
    for (let at = -1; this.trial && (at !== this.#at || this.#mounted !== this.trial); ) {
      at = this.#at;
      if (!(await this.#showStep(this.trial, at).then(() => true, toast))) break;
    }
    this.#isFetching = false;
  }

  /** @param {Trial} trial @param {number} step */
  async #showStep(trial, step) {
    const { record, seat, asked, printed } = trial;
    const [move, answer] = asked[step] ?? [null, null];
    /** @type {Position} */
    const position = await request("/api/bot/position", { record, seat, move });
    if (this.#mounted !== trial) this.#mount();
    this.#mounted = trial;
    const choice = `Choice ${step + 1} of ${asked.length}: your bot`;
    const deed = answer === null ? "failed" : `returned ${JSON.stringify(answer)}`;
    const words = move ? `${choice} ${deed}.` : trial.why_zero || position.frame.verdict;
    const output = (step === 0 ? (printed[0] ?? "") : "") + (printed[move ?? ""] ?? "");
    this.#show(position, `${titled(trial.title)}. ${words}`, output);
  }

  /** @param {Position} position @param {string} words @param {string} output */
  #show({ frame, view, legal }, words, output) {
    this.#draw({ ...frame, fresh: true, legal: [] });
    fill(this.#words, words);
    fill(this.#printed, output);
    fill(this.#legal, inPython(legal));
    fill(this.#view, inPython(view, ""));
  }

  #openReview() {
    if (!this.trial) return;
    const { record, printed, fault, seat } = this.trial;
    request("/api/bot/exhibit", { record, printed, forfeit: fault?.words ?? "" }).then(
      ({ key }) => go(`/replay/${key}?seat=${seat}`),
      toast,
    );
  }
}

/** With an `indent`, whatever is too long for one line has a line for each item.
 * @param {unknown} value @param {string} [indent] @returns {string} */
function inPython(value, indent) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  const isList = Array.isArray(value);
  const [open, close] = isList ? "[]" : "{}";
  const items = (/** @type {string | undefined} */ inner) =>
    Object.entries(value).map(
      ([key, one]) => (isList ? "" : `${JSON.stringify(key)}: `) + inPython(one, inner),
    );
  const flat = open + items(undefined).join(", ") + close;
  const isNumbers = isList && value.every((one) => typeof one === "number");
  if (indent === undefined || isNumbers || indent.length + flat.length <= LINE) return flat;
  const lines = items(`${indent}  `).map((item) => `${indent}  ${item},\n`);
  return `${open}\n${lines.join("")}${indent}${close}`;
}
