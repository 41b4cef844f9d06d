/** The review beside a replay: a verdict, the moments to learn from, and luck. */

import { request } from "../kit/api.js";
import { button, figure, fill, h, set } from "../kit/dom.js";
import { moveSign } from "../kit/marks.js";
import { announce } from "../kit/notify.js";

/**
 * @typedef {object} Moment
 * @property {number} move its position is the one before this move
 * @property {string} headline
 * @property {string} detail
 * @property {string[]} played
 * @property {string[]} better
 * @property {string} played_text
 * @property {string} better_text
 *
 * @typedef {{seat: number, name: string, verdict: string, moments: Moment[], luck: string[]}} Story
 */

export class Review {
  element = h("section", { class: "review panel stack", "aria-label": "Review" });
  /** @type {Story[]} */
  #stories = [];
  /** @type {Story | undefined} */
  story;
  /** @type {Map<Moment, {heading: HTMLElement, lesson: HTMLElement}>} */
  #parts = new Map();

  /**
   * @param {(moment: Moment, seat: number) => unknown} choose
   * @param {(move: number, seat: number) => unknown} tryAgain
   */
  constructor(choose, tryAgain) {
    this.choose = choose;
    this.tryAgain = tryAgain;
  }

  /** Shows the progress until it is ready. The server holds each answer for a moment.
   * @param {string} address */
  async load(address) {
    const words = h("span", { class: "faint" }, "Reviewing the match…");
    const bar = h("progress", { max: 100, value: 0 });
    fill(this.element, h("label", { class: "reviewing stack" }, words, bar));
    try {
      let answer = await request(address);
      for (; "progress" in answer; answer = await request(address)) {
        bar.value = Math.floor(answer.progress * 100);
        const done = `Reviewing the match: ${bar.value}%`;
        fill(words, answer.progress === 0 ? "Waiting to review the match…" : done);
      }
      this.#stories = answer.seats;
    } catch (problem) {
      const cause = /** @type {Error} */ (problem).message;
      fill(this.element, h("p", { class: "faint" }, `There is no review. ${cause}`));
    }
  }

  /** The computer gets no coaching, so its point of view keeps the reader's story.
   * @param {number} seat @param {boolean} isNamed whether to say who "you" is */
  tell(seat, isNamed) {
    const story = this.#stories.find((one) => one.seat === seat) ?? this.story ?? this.#stories[0];
    if (story === this.story) return;
    this.story = story;
    this.#parts.clear();
    announce(story.verdict);
    const moments = story.moments.map((moment) => this.#entry(moment, story.seat));
    fill(
      this.element,
      isNamed && h("p", { class: "faint" }, `For ${story.name}`),
      h("h2", { class: "verdict" }, story.verdict),
      moments.length > 0 && h("ol", { class: "moments" }, ...moments),
      h("div", { class: "luck faint" }, ...story.luck.map((line) => h("p", {}, line))),
    );
  }

  /** Opens the moment that is on the board, and closes the others. @param {Moment} [shown] */
  open(shown) {
    for (const [moment, { heading, lesson }] of this.#parts) {
      set(heading, { "aria-expanded": moment === shown });
      lesson.hidden = moment !== shown;
      if (moment === shown) lesson.parentElement?.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Moment} moment @param {number} seat */
  #entry(moment, seat) {
    const heading = button("", () => this.choose(moment, seat), { "aria-expanded": false });
    const number = h("span", {}, `Move ${figure(moment.move)}`);
    const lesson = h(
      "div",
      { class: "lesson", hidden: true },
      h("p", {}, moment.detail),
      h("p", {}, moveSign("played"), " Your move: ", h("b", {}, moment.played_text)),
      h("p", {}, moveSign("better"), " Better: ", h("b", {}, moment.better_text)),
      button("Try again from here", () => this.tryAgain(moment.move - 1, seat), {
        class: "primary",
      }),
    );
    this.#parts.set(moment, { heading, lesson });
    return h("li", { class: "moment" }, fill(heading, moment.headline, " ", number), lesson);
  }
}
