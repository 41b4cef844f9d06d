/** Field in the browser: the grid, the two sides and the moves. */

import { h } from "/static/kit/dom.js";
import { Ground } from "./ground.js";
import { buildMoves } from "./moves.js";
import { SideCard } from "./side.js";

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

/** @param {Frame} frame */
export function goal({ view, seat, outcome }) {
  if (seat === null || outcome) return "Fill a dotted line, then strike to win.";
  const [ours, theirs] = [view.sides[seat], view.sides[1 - seat]];
  const times = theirs.hearts === 1 ? "once" : `${theirs.hearts} times`;
  if (ours.paths.length > 0) return `You have a path. Strike ${times} to win.`;
  if (theirs.paths.length > 0) return "Break their path, or they will strike!";
  return `Fill a dotted line, then strike ${times} to win.`;
}

/** The most urgent comes first. @param {Frame} frame */
export function tips({ view, seat, legal }) {
  if (seat === null) return [];
  const [threat] = view.sides[1 - seat].paths;
  const middle = Math.floor(view.size / 2);
  const boosted = view.boosts.findIndex(
    (boost, square) => view.holders[square] === null && boost[0] > 0,
  );
  return [
    legal.includes("strike") && {
      id: "strike",
      at: ".offer.strike",
      text: "Your full line is a path. Strike to take one of their hearts.",
    },
    threat && {
      id: "threat",
      at: plot(threat[middle]),
      text: "They have a path, so they can strike. Take any square of it to break it.",
    },
    view.sides[seat].paths.length === 0 && {
      id: "path",
      at: plot(view.lines[middle][middle]),
      text: "Choose a square, and dice decide if you capture it. Fill a dotted line from top to bottom.",
    },
    legal.includes("weaken defence") &&
      !view.warnings[seat].defence && {
        id: "defence",
        at: ".offer.lower-defence",
        text: "Pay coins to lower their defence. Your captures then work more often.",
      },
    boosted >= 0 && {
      id: "boost",
      at: plot(boosted),
      text: "This square has a boost. While you hold it, your attack is higher.",
    },
  ];
}

/** @param {number} square */
function plot(square) {
  return `.plot:nth-child(${square + 1})`;
}
