/** The review beside a replay: a chart of the standing, and remarks that lead to their moves. */

import { button, figure, h, set, svg, titled } from "./dom.js";

/**
 * @typedef {{text: string, detail: string, move: number | null}} Remark
 * @typedef {object} Review
 * @property {string} standing
 * @property {boolean} percent
 * @property {[number, number][]} standings
 * @property {Record<string, Remark[]>} sections
 */

const [WIDTH, HEIGHT] = [1000, 100];

/** @param {Review} review @param {(move: number) => unknown} goTo */
export function reviewPanel(review, goTo) {
  const chart = standingChart(review);
  const parts = Object.entries(review.sections).map(([title, remarks]) =>
    h(
      "div",
      { class: "stack" },
      h("h3", {}, title),
      h("ul", {}, ...remarks.map((remark) => h("li", {}, remarkView(remark, goTo)))),
    ),
  );
  const title = h("h2", {}, "Review");
  const body = h("div", { class: "remarks" }, ...parts);
  return {
    element: h("section", { class: "review panel stack" }, title, chart.element, body),
    mark: chart.mark,
  };
}

/** @param {Remark} remark @param {(move: number) => unknown} goTo */
function remarkView({ text, detail, move }, goTo) {
  const words = [h("span", {}, text), h("span", { class: "faint" }, detail)];
  const view = move === null ? h("div") : button("", () => goTo(move));
  view.append(...words);
  return set(view, { class: "remark" });
}

/** @param {Review} review */
function standingChart({ standing, percent, standings }) {
  const values = standings.map(([, value]) => value);
  const [least, most] = percent ? [0, 100] : [Math.min(0, ...values), Math.max(1, ...values)];
  const x = (/** @type {number} */ move) => (move / (standings.at(-1)?.[0] || 1)) * WIDTH;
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
  const ticks = [most, (least + most) / 2, least].map((value) =>
    h("span", {}, figure(Math.round(value)), percent && "%"),
  );
  const scale = h("div", { class: "scale faint", "aria-hidden": true }, ...ticks);
  return {
    element: h("figure", {}, h("figcaption", { class: "faint" }, label), scale, plot),
    mark: (/** @type {number} */ move) => set(now, { d: `M${x(move)} 0V${HEIGHT}` }),
  };
}
