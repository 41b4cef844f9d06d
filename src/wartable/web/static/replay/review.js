/** The review beside a replay: a chart of the standing, and remarks that lead to their moves. */

import { request } from "../kit/api.js";
import { button, figure, fill, h, set, svg, titled } from "../kit/dom.js";

/**
 * @typedef {{text: string, detail: string, move: number | null}} Remark
 * @typedef {object} Review
 * @property {string} standing
 * @property {boolean} percent
 * @property {[number, number][]} standings
 * @property {Record<string, Remark[]>} sections
 * @property {number[]} faulted the moves where the expert would have done better
 */

const [WIDTH, HEIGHT] = [1000, 100];

/**
 * What stands in for the chart until the review is ready: the chart as far as it has come.
 * @param {number} length the match's moves @param {boolean} percent
 * @param {(move: number) => unknown} goTo
 */
export function reviewProgress(length, percent, goTo) {
  const words = h("span", { class: "faint" }, "Reviewing the match…");
  const bar = h("progress", { max: 100, value: 0 });
  const element = h(
    "div",
    { class: "so-far" },
    h("label", { class: "reviewing stack" }, words, bar),
  );
  return {
    element,

    /** The server holds each answer for a moment. @param {string} address @returns {Promise<Review>} */
    async follow(address) {
      for (;;) {
        const answer = await request(address);
        if (!("progress" in answer)) return answer;
        bar.value = Math.floor(answer.progress * 100);
        const standing = `Reviewing the match: ${bar.value}%`;
        fill(words, answer.progress === 0 ? "Waiting to review the match…" : standing);
        const { standings } = answer;
        if (standings?.length > 1)
          fill(element, standingChart({ standing, percent, standings }, goTo, length).element);
      }
    },
  };
}

/** @param {Review} review @param {(move: number) => unknown} goTo */
export function remarks(review, goTo) {
  return Object.entries(review.sections).map(([title, entries]) => {
    const items = entries.map((remark) => h("li", {}, remarkView(remark, goTo)));
    return h("div", { class: "remarks stack" }, h("h2", {}, title), h("ul", {}, ...items));
  });
}

/** @param {Remark} remark @param {(move: number) => unknown} goTo */
function remarkView({ text, detail, move }, goTo) {
  const words = [h("span", {}, text), h("span", { class: "faint" }, detail)];
  const view = move === null ? h("div") : button("", () => goTo(move));
  view.append(...words);
  return set(view, { class: "remark" });
}

/** @param {Pick<Review, "standing" | "percent" | "standings">} review
 * @param {(move: number) => unknown} goTo @param {number} length the match's moves */
export function standingChart({ standing, percent, standings }, goTo, length) {
  const values = standings.map(([, value]) => value);
  const [least, most] = percent ? [0, 100] : [Math.min(0, ...values), Math.max(1, ...values)];
  const moves = length || 1;
  const x = (/** @type {number} */ move) => (move / moves) * WIDTH;
  const y = (/** @type {number} */ value) => HEIGHT - ((value - least) / (most - least)) * HEIGHT;
  const line = standings.map(([move, value]) => `${x(move)} ${y(value)}`).join("L");
  const now = svg("path", { class: "now" });
  const label = `${titled(standing)}, move by move`;
  const plot = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
    },
    svg("path", { class: "area", d: `M0 ${HEIGHT}L${line}V${HEIGHT}z` }),
    svg("path", { class: "middle", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    svg("path", { class: "curve", d: `M${line}` }),
    now,
  );
  plot.addEventListener("click", ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    goTo(Math.round(((clientX - left) / width) * moves));
  });
  const ticks = [most, (least + most) / 2, least].map((value) =>
    h("span", {}, figure(Math.round(value)), percent && "%"),
  );
  const scale = h("div", { class: "scale faint", "aria-hidden": true }, ...ticks);
  return {
    element: h("figure", {}, h("figcaption", { class: "faint" }, titled(standing)), scale, plot),
    mark(/** @type {number} */ move) {
      set(now, { d: `M${x(move)} 0V${HEIGHT}` });
    },
  };
}
