/** The view of a game that brings none: what the seat sees, and a button for each legal move. */

import { button, fill, h, titled } from "./dom.js";

/** @import {Show, Table} from "./types.js" */

/** @param {HTMLElement} root @param {Table} table @returns {Show} */
export function mount(root, table) {
  const facts = h("div", { class: "stack" });
  const moves = h("div", { class: "row", role: "group", "aria-label": "Your moves" });
  root.append(h("div", { class: "plain panel stack" }, facts, moves));
  return (frame) => {
    const parts = Object.entries(frame.view).map(([name, value]) =>
      h("div", {}, h("h2", {}, titled(name)), h("pre", {}, written(value))),
    );
    fill(facts, ...parts);
    fill(moves, ...frame.legal.map((action) => button(action, () => table.play(action))));
    return 400;
  };
}

/** @param {unknown} value @returns {string} */
function written(value) {
  if (!Array.isArray(value)) return typeof value === "string" ? value : JSON.stringify(value);
  const isRows = value.some((entry) => typeof entry === "string" || Array.isArray(entry));
  return value.map(written).join(isRows ? "\n" : "  ");
}
