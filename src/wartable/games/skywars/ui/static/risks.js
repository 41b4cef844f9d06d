/** Writes the risk of being destroyed on the mode buttons and the lit squares. */

import { h, percent, set } from "/static/kit/dom.js";

/** A button keeps its name, and is described by its risk.
 * @param {HTMLElement} control @param {number[]} chances none to clear it */
function mark(control, chances) {
  control.querySelector(".risk")?.remove();
  control.removeAttribute("aria-description");
  if (chances.length === 0) return;
  const most = Math.max(...chances);
  const range = [...new Set([Math.min(...chances), most].map(percent))].join("–");
  const words = most === 0 ? "safe" : `${range} risk`;
  set(control, { "aria-description": words }).append(
    h("span", { class: "risk", "aria-hidden": true, "--risk": most }, words),
  );
}

/** @param {HTMLElement} root @param {import("/static/types.js").Odds | null} odds
 * @param {(heading: string) => string} modeFor the mode that each square would be flown to in */
export function showRisks(root, odds, modeFor) {
  /** @type {Record<string, Record<string, number>>} */
  const headings = odds?.figures.headings ?? {};
  const courses = Object.values(headings);
  if (odds && courses.length === 0) courses.push(odds.figures.modes);
  for (const control of root.querySelectorAll("button")) {
    const { heading, mode: own } = control.dataset;
    if (heading) mark(control, heading in headings ? [headings[heading][modeFor(heading)]] : []);
    if (!own) continue;
    const usable = control.ariaDisabled === "true" ? [] : courses;
    mark(
      control,
      usable.map((risks) => risks[own]),
    );
  }
}
