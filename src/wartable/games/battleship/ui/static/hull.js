/** Draws a ship of any length from above, with its bow to the right. */

import { h, svg } from "/static/kit/dom.js";

const CELL = 40;

/** @param {number} length */
export function hull(length, className = "") {
  const end = length * CELL;
  const outline = `M11 8H${end - 24}q14 1 22 12q-8 11-22 12H11q-7-1-7-12t7-12z`;
  const shade = `M4 20H${end - 2}q-8 11-22 12H11q-7-1-7-12z`;
  const fittings = Array.from({ length }, (_, at) =>
    svg("use", { href: `#${fitting(at, length)}`, x: at * CELL, width: CELL, height: CELL }),
  );
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${end} ${CELL}`, "aria-hidden": true },
    svg("path", { class: "deck", d: outline }),
    svg("path", { class: "shade", d: shade }),
    ...fittings,
  );
  return h("span", { class: `hull night ${className}`, "--length": length }, drawing);
}

/** @param {number} at cells from the stern @param {number} length */
function fitting(at, length) {
  if (length === 1) return "cabin";
  if (at === length - 1) return "fore-gun";
  if (at === length - 2) return "bridge";
  return at === 0 ? "aft-gun" : "funnels";
}
