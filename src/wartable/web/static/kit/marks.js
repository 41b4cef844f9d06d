/** Small marks: a review's two moves on a board, the played and the better, and a level's medal. */

import { h } from "./dom.js";

/** @typedef {"played" | "better"} Kind */

/** A cross and a tick, so that colour is not the only difference. */
const SIGNS = { played: "✗", better: "✓" };

/** @param {Kind} kind */
export function moveSign(kind, words = "") {
  const sign = `${SIGNS[kind]} ${words}`.trim();
  return h("span", { class: `move-sign is-${kind}`, "aria-hidden": true }, sign);
}

/**
 * @param {Record<Kind, string[]>} moves
 * @param {(actions: string[]) => import("../types.js").Place[]} placesOf
 */
export function markMoves(moves, placesOf) {
  for (const kind of /** @type {Kind[]} */ (["played", "better"]))
    for (const { at, words } of placesOf(moves[kind])) {
      if (!at) continue;
      if (getComputedStyle(at).position === "static") at.classList.add("holds-mark");
      at.append(h("span", { class: `move-mark is-${kind}` }, moveSign(kind, words)));
    }
}

/** @param {HTMLElement} board */
export function clearMarks(board) {
  for (const mark of board.querySelectorAll(".move-mark")) mark.remove();
  for (const holder of board.querySelectorAll(".holds-mark")) holder.classList.remove("holds-mark");
}

/** @param {number} level @param {"beaten" | "beaten with help" | "not beaten"} state */
export function levelMark(level, state, about = "") {
  const label = `Level ${level}${about}: ${state}`;
  const attributes = { role: "img", "aria-label": label, title: label, "data-state": state };
  return h("span", { class: "medal", ...attributes }, String(level));
}
