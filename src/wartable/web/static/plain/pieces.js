/** Draws a view's boards and cards. A cell is a button, as is a card that a legal action names. */

import { animate, h, rulers, svg } from "../kit/dom.js";
import { roam } from "../kit/input.js";

/** @import {Picker} from "./picker.js" */
/** @import {Frame} from "../types.js" */

/**
 * @typedef {{seat: number | null, mark: string}} Piece
 *
 * @typedef {object} Board
 * @property {string[]} columns
 * @property {string[]} rows from the top
 * @property {Record<string, string>} marks the sign of each kind of piece
 * @property {boolean} checkered
 * @property {Record<string, Piece>} pieces by cell
 * @property {string[]} last
 * @property {Record<string, string> | null} plays the action of each cell or pair of cells
 */

const KEYS = "checkered,columns,last,marks,pieces,plays,rows";
// Seats differ in shape as well as colour: each of these is solid for one, and hollow for the next.
const SHAPES = [
  "M10 2.5a7.5 7.5 0 1 0 0.01 0z",
  "M10 2.5 18 17H2z",
  "M3.5 3.5h13v13h-13z",
  "M10 1.5 18.5 10 10 18.5 1.5 10z",
];

/** @param {any} value @returns {value is Board} */
export function isBoard(value) {
  return Boolean(value) && String(Object.keys(value).sort()) === KEYS;
}

/** @param {number | null} seat @param {string} sign */
export function token(seat, sign = "") {
  const look = seat === null ? "neutral" : `seat-${seat} ${seat % 2 ? "hollow" : "solid"}`;
  const shape = seat === null ? !sign && "M2 2h16v16H2z" : SHAPES[seat >> 1];
  const size = (seat === null ? 15 : 10) / Math.max([...sign].length * 0.65, 1);
  const y = seat !== null && seat >> 1 === 1 ? 12 : 10; // a triangle's middle is low
  return svg(
    "svg",
    { class: `token ${look}`, viewBox: "0 0 20 20", "aria-hidden": true },
    shape && svg("path", { d: shape }),
    sign && svg("text", { x: 10, y, "font-size": size }, sign),
  );
}

/**
 * @param {Board} board
 * @param {string} place where in the view it is, which tells it from any other board
 * @param {Frame} frame
 * @param {Picker} picker
 */
export function drawBoard(board, place, frame, picker) {
  const { columns, rows } = board;
  const names = rows.flatMap((row) => columns.map((column) => column + row));
  const keyOf = (/** @type {string} */ cell) => `cell ${place} ${cell}`;
  const moves = movesOn(board, frame.legal);
  for (const { action, cells } of moves) picker.offer(action, cells.map(keyOf));

  const cells = names.map((cell, at) => {
    const piece = board.pieces[cell];
    const isLast = board.last.includes(cell);
    const owner = piece && piece.seat !== null ? `${frame.names[piece.seat]}'s ` : "";
    const label = `${cell}, ${piece ? owner + piece.mark : "empty"}${isLast ? ", last move" : ""}`;
    const fromCorner = (at % columns.length) + rows.length - 1 - Math.floor(at / columns.length);
    const isDark = board.checkered && fromCorner % 2 === 0;
    const look = ["cell", isDark && "dark", isLast && "last"].filter(Boolean).join(" ");
    const made = h(
      "button",
      { type: "button", class: look, "aria-label": label, "data-place": keyOf(cell) },
      piece && token(piece.seat, board.marks[piece.mark]),
    );
    return picker.attach(keyOf(cell), made);
  });
  roam(cells, columns.length, Math.max(names.indexOf(moves[0]?.cells[0]), 0));
  if (!frame.fresh && frame.events.length > 0) slide(board, names, cells);

  return h(
    "div",
    { class: "grid-room", "--columns": columns.length, "--rows": rows.length },
    h(
      "div",
      { class: "grid", role: "group", "aria-label": "The board. The arrow keys move over it." },
      ...rulers(columns, rows),
      h("div", { class: "cells squares" }, ...cells),
    ),
  );
}

/** @param {Board} board @param {string[]} legal */
export function movesOn({ plays, rows, columns }, legal) {
  const known = new Set(rows.flatMap((row) => columns.map((column) => column + row)));
  const named = plays
    ? Object.entries(plays).filter(([, action]) => legal.includes(action))
    : legal.map((action) => [action.slice(action.lastIndexOf(" ") + 1), action]);
  return named
    .map(([cells, action]) => ({ action, cells: cells.split("-") }))
    .filter(({ cells }) => cells.length <= 2 && cells.every((cell) => known.has(cell)));
}

/** A piece that left one cell for another is seen to go there.
 * @param {Board} board @param {string[]} names @param {HTMLElement[]} cells */
function slide({ last, pieces, columns }, names, cells) {
  if (last.length !== 2 || pieces[last[0]]) return;
  const [from, to] = last.map((cell) => names.indexOf(cell));
  const across = (from % columns.length) - (to % columns.length);
  const down = Math.floor(from / columns.length) - Math.floor(to / columns.length);
  const piece = cells[to].firstElementChild;
  const keyframes = [{ translate: `${across * 100}% ${down * 100}%` }, { translate: "0 0" }];
  if (piece) animate(piece, keyframes, { duration: 220 });
}

/** @typedef {{cards: (string | null)[]}} Cards null is a card that is face down */

/** @type {Record<string, string>} */
const SUITS = { "♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs" };
/** @type {Record<string, string>} */
const RANKS = { J: "jack", Q: "queen", K: "king", A: "ace" };

/** @param {any} value @returns {value is Cards} */
export function isCards(value) {
  return (
    Array.isArray(value?.cards) &&
    Object.keys(value).length === 1 &&
    value.cards.every((/** @type {unknown} */ card) => card === null || typeof card === "string")
  );
}

/**
 * @param {Cards} pile @param {string} place where in the view it is @param {Picker} picker
 * @param {Set<string | null>} elsewhere cards that are played from another pile
 */
export function drawCards({ cards }, place, picker, elsewhere) {
  /** @type {HTMLElement[]} */
  const drawn = [];
  let backs = 0;
  cards.forEach((name, at) => {
    if (name !== null)
      drawn.push(face(name, `${place} ${at}`, elsewhere.has(name) ? null : picker));
    else if (cards[at + 1] === null) backs += 1;
    else {
      drawn.push(back(backs + 1));
      backs = 0;
    }
  });
  const gap = h("span", { class: "playing-card gap", role: "img", "aria-label": "No cards" });
  return h("div", { class: "cards" }, ...(drawn.length > 0 ? drawn : [gap]));
}

/** @param {string} name @param {string} place @param {Picker | null} picker */
function face(name, place, picker) {
  const [, rank, suit] = name.match(/^(.{1,2})([♠♥♦♣])$/) ?? [];
  const look = suit ? ("♥♦".includes(suit) ? "red" : "") : name.length > 2 ? "worded" : "";
  const attributes = { class: `playing-card ${look}`, "data-card": name };
  const sign = (/** @type {string} */ text) => h("span", { "aria-hidden": true }, text);
  const spoken = suit && h("span", { class: "unseen" }, `${RANKS[rank] ?? rank} of ${SUITS[suit]}`);
  // The selector after the suit keeps a phone from drawing it as an emoji.
  const print = suit ? [sign(rank), sign(`${suit}\ufe0e`), spoken] : [name];
  const actions = picker?.legal.filter((action) => playsCard(action, name));
  if (!picker || !actions?.length) return h("span", attributes, ...print);
  for (const action of actions) picker.offer(action, [`card ${name}`]);
  const made = h("button", { ...attributes, type: "button", "data-place": place }, ...print);
  return picker.attach(`card ${name}`, made);
}

/** @param {string} action @param {string} card */
export function playsCard(action, card) {
  return action === card || action.endsWith(` ${card}`);
}

/** A run of hidden cards is one back with their number. @param {number} count */
function back(count) {
  const label = count > 1 ? `${count} cards, face down` : "A card, face down";
  const attributes = { class: "playing-card back", role: "img", "aria-label": label };
  return h("span", attributes, count > 1 && count);
}
