/** Draws a hand or a pile of cards. One that a legal action names is a button. */

import { h } from "../kit/dom.js";

/** @import {Picker} from "./picker.js" */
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
  const actions = picker?.legal.filter((action) => action === name || action.endsWith(` ${name}`));
  if (!picker || !actions?.length) return h("span", attributes, ...print);
  for (const action of actions) picker.offer(action, [`card ${name}`]);
  const made = h("button", { ...attributes, type: "button", "data-place": place }, ...print);
  return picker.attach(`card ${name}`, made);
}

/** A run of hidden cards is one back with their number. @param {number} count */
function back(count) {
  const label = count > 1 ? `${count} cards, face down` : "A card, face down";
  const attributes = { class: "playing-card back", role: "img", "aria-label": label };
  return h("span", attributes, count > 1 && count);
}
