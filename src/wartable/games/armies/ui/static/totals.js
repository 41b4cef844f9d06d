/** The armies in figures: their banners, and their totals by type. */

import { counted, figure, h, sum, titled } from "/static/kit/dom.js";
import { emblem, SEATS } from "./parts.js";

/** @import {Frame} from "./parts.js" */

/** @param {Frame} frame @param {number} seat @param {boolean} strengths */
export function banner({ view, names, recap }, seat, strengths) {
  const army = view.armies[seat];
  const { size, units } = army;
  const left = units ? sum(units.left_by_type) : size;
  const soldiers = units ? sum(units.soldiers_by_type) : size * view.soldiers;
  const strategy = recap?.strategies?.[seat] ?? army.strategy;
  return [
    h("h2", {}, names[seat]),
    h("div", {
      class: "meter",
      "--share": strengths ? soldiers / view.soldiers / size : left / size,
    }),
    h(
      "p",
      {},
      h("span", {}, briefly(left, "unit")),
      strengths && h("span", {}, briefly(soldiers, "soldier")),
    ),
    h("p", { class: "strategy" }, strategy ? titled(strategy) : units && "Secret plan"),
  ];
}

/** Large numbers are rounded, to fit a phone. @param {number} number @param {string} noun */
function briefly(number, noun) {
  if (number < 100_000) return counted(number, noun);
  return `${number.toLocaleString("en", { notation: "compact" })} ${noun}s`;
}

/** In battle: what is left of each type. @param {Frame} frame */
export function totals({ view, names }) {
  const rows = view.types.map((type, kind) => {
    const cells = view.armies.flatMap(({ units }, seat) =>
      [units?.left_by_type, units?.soldiers_by_type].map((counts) =>
        h("td", { class: `seat-${seat}` }, figure(counts?.[kind] ?? 0)),
      ),
    );
    const isPresent = view.armies.some(({ enlisted }) => enlisted?.[kind]);
    return isPresent && h("tr", {}, h("th", { scope: "row" }, titled(type.name)), ...cells);
  });
  const heads = SEATS.flatMap((seat) =>
    ["Units", "Soldiers"].map((word) =>
      h(
        "th",
        { scope: "col", class: `seat-${seat}`, "aria-label": `${word} of ${names[seat]}` },
        word,
      ),
    ),
  );
  const head = h("tr", {}, h("th", { scope: "col" }, "Type"), ...heads);
  return h("table", { class: "ruled" }, h("thead", {}, head), h("tbody", {}, ...rows));
}

/** Before the battle: how many of each type the two sides have. @param {Frame} frame */
export function muster({ view }) {
  return view.types.map((type, kind) => {
    const [ours, theirs] = view.armies.map(({ enlisted }, seat) =>
      h("b", { class: `seat-${seat}` }, enlisted ? figure(enlisted[kind]) : "?"),
    );
    return h("li", {}, ours, h("span", {}, emblem(type), titled(type.name)), theirs);
  });
}
