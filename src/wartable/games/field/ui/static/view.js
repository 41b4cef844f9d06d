/** Field in the browser: the grid, the two sides and the moves. */

import { h } from "/static/kit/dom.js";
import { Ground } from "./ground.js";
import { buildMoves } from "./moves.js";
import { SideCard } from "./side.js";

export { goal, tips } from "./teaching.js";

/** @import {GameEvent, MatchHandle, Show, ViewModule} from "/static/types.js" */
/** @typedef {"attack" | "defence"} Stat */
/**
 * @typedef {object} Side
 * @property {number} attack
 * @property {number} defence
 * @property {number} attack_deficit how far below zero its sum is
 * @property {number} defence_deficit
 * @property {number} hearts
 * @property {number} coins
 * @property {number[][]} paths
 *
 * @typedef {object} View
 * @property {number} size
 * @property {number} die_sides
 * @property {boolean} steal whether a sabotaged square changes hands, or is freed
 * @property {number[][]} lines the squares of each line that can be a path
 * @property {(number | null)[]} holders
 * @property {number[][]} boosts attack, defence and coins, for each square
 * @property {Side[]} sides
 * @property {{attack: number, defence: number, square: number}} prices
 * @property {Record<Stat, string | null>[]} warnings by seat: why that sabotage would change nothing
 */
/** @typedef {import("/static/types.js").Frame<View>} Frame */
/** @typedef {(GameEvent | undefined)[]} LastMoves by seat */

const MOVES = ["capture", "weaken", "sabotage", "strike"];

/** @param {HTMLElement} root @param {MatchHandle} match @returns {Show<View>} */
export function mount(root, match) {
  /** @type {Ground} */
  const ground = new Ground((place) => moves.choose(place));
  const moves = buildMoves(root, match, ground);
  const cards = [new SideCard(0), new SideCard(1)];
  const parts = [cards[1].element, ground.element, cards[0].element, match.live && moves.element];
  root.append(h("div", { class: "table" }, ...parts));
  /** @type {LastMoves} */
  let lastMoves = [];

  return (frame) => {
    if (frame.fresh) lastMoves = [];
    for (const event of frame.events)
      if (MOVES.includes(event.kind)) lastMoves[Number(event.seat)] = event;
    for (const part of [ground, ...cards]) part.show(frame, lastMoves);
    moves.show(frame);
    return 650;
  };
}

/** @type {ViewModule["soundOf"]} */
export const soundOf = ({ kind, won, damage, defence, coins }) => {
  if (kind === "capture") return won ? "gain" : "fail";
  if (kind === "boost") return Math.max(damage, defence, coins) > 0 ? "coin" : "fail";
  if (kind === "weaken" || kind === "sabotage") return "alert";
  return kind === "strike" ? "blast" : undefined;
};

/** @type {ViewModule["placesOf"]} */
export const placesOf = ([action], board, { view, to_move }) => {
  const [verb, object] = action.split(" ");
  if (!object?.includes(","))
    return [{ at: board.querySelector(`.side.seat-${1 - to_move}`), words: action }];
  const [x, y] = object.split(",").map(Number);
  const at = board.querySelectorAll(".plot")[(y - 1) * view.size + x - 1];
  return [{ at, words: verb === "capture" ? "" : verb }];
};
