/** A side's card: its hearts, its figures and its last move. */

import { animate, figure, fill, h, set, sprite, svg, titled } from "/static/kit/dom.js";

/** @import {GameEvent} from "/static/types.js" */
/** @import {Frame, LastMoves, Side, Stat} from "./view.js" */

const MOST_HEARTS_DRAWN = 3;
const LONG_FIGURE = 1_000_000;
const SHORT = new Intl.NumberFormat("en", { notation: "compact" });
/** Each face's pips, on a 3 by 3 grid numbered row by row. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face @param {boolean} pipped */
function die(face, pipped) {
  const marks = pipped
    ? [...PIPS[face - 1]]
        .map(Number)
        .map((at) =>
          svg("circle", { cx: 6 + (at % 3) * 6, cy: 6 + Math.floor(at / 3) * 6, r: 2.2 }),
        )
    : [svg("text", { x: 12, y: 17 }, face)];
  const attributes = { class: "die", viewBox: "0 0 24 24", role: "img", "aria-label": face };
  return svg("svg", attributes, ...marks);
}

/** @param {GameEvent} roll @param {Stat} what @param {number} seat @param {number} sides */
function sum(roll, what, seat, sides) {
  /** @type {number[]} */
  const faces = roll[`${what}_dice`];
  const bonus = faces.reduce((rest, face) => rest - face, roll[what]);
  return h(
    "span",
    { class: `sum seat-${seat}` },
    h("span", { class: "unseen" }, what),
    h("span", { class: "dice" }, ...faces.map((face) => die(face, sides <= PIPS.length))),
    h("span", { class: "total" }, `+${bonus} = `, h("b", {}, roll[what])),
  );
}

/** @param {number} count */
function hearts(count) {
  const drawn =
    count > 0 && count <= MOST_HEARTS_DRAWN
      ? Array.from({ length: count }, () => sprite("heart"))
      : [sprite("heart"), `×${count}`];
  return h("span", { class: "hearts", role: "img", "aria-label": `Hearts: ${count}` }, ...drawn);
}

/** @param {Side} side @param {Stat | "coins"} what @param {boolean} isLowered by the last sabotage */
function stat(side, what, isLowered) {
  const deficit = what === "coins" ? 0 : side[`${what}_deficit`];
  const amount = Math.abs(side[what]) < LONG_FIGURE ? figure(side[what]) : SHORT.format(side[what]);
  const title =
    deficit > 0 ? `${figure(deficit)} below zero, which counts as 0` : figure(side[what]);
  const below = deficit > 0 && h("small", { class: "deficit" }, ` (−${SHORT.format(deficit)})`);
  return h(
    "div",
    { class: isLowered ? `${what} lowered` : what, title: `${titled(what)}: ${title}` },
    h("dt", {}, sprite(what), h("span", {}, titled(what))),
    h("dd", {}, amount, below),
  );
}

/** @param {GameEvent} move @param {Frame} frame */
function told(move, { view, names }) {
  const seat = Number(move.seat);
  const rival = names[1 - seat];
  if (move.kind === "capture")
    return [
      h("span", { class: "deed" }, `${move.won ? "Captured" : "Failed at"} ${move.square}`),
      sum(move, "attack", seat, view.die_sides),
      h("span", { class: "against" }, "against"),
      sum(move, "defence", 1 - seat, view.die_sides),
    ];
  if (move.kind === "strike")
    return [h("b", { class: "alarm" }, "Strike!"), `${rival} lost a heart`];
  const deed =
    move.kind === "weaken"
      ? `Lowered ${rival}'s ${move.what}`
      : `${move.stolen ? "Took" : "Freed"} ${rival}'s square ${move.square}`;
  return [h("b", { class: "alarm" }, "Sabotage!"), h("span", { class: "deed" }, deed)];
}

export class SideCard {
  #heading = h("div", { class: "who" });
  #figures = h("dl", { class: "figures" });
  #lastMove = h("p", { class: "last-move" });

  /** @param {number} seat */
  constructor(seat) {
    this.seat = seat;
    const parts = [this.#heading, this.#figures, this.#lastMove];
    this.element = h("div", { class: `side panel seat-${seat}` }, ...parts);
  }

  /** @param {Frame} frame @param {LastMoves} lastMoves */
  show(frame, lastMoves) {
    const { seat } = this;
    const side = frame.view.sides[seat];
    const [ours, theirs] = [lastMoves[seat], lastMoves[1 - seat]];
    const lives = hearts(side.hearts);
    const path = side.paths.length > 0 && h("span", { class: "has-path" }, "Path");
    fill(this.#heading, sprite(`banner-${seat}`), h("h2", {}, frame.names[seat]), path, lives);
    const names = /** @type {const} */ (["attack", "defence", "coins"]);
    fill(this.#figures, ...names.map((what) => stat(side, what, theirs?.what === what)));
    set(this.element, { "data-to-move": !frame.outcome && frame.to_move === seat });
    const isAsked = frame.seat === seat && frame.legal.length > 0;
    const advice = isAsked ? "Choose a square to capture it." : "No move yet.";
    fill(this.#lastMove, ...(ours ? told(ours, frame) : [advice]));

    const isNew = (/** @type {GameEvent | undefined} */ move) =>
      move && !frame.fresh && frame.events.includes(move);
    for (const one of isNew(ours) ? this.#lastMove.querySelectorAll(".die") : [])
      animate(one, [{ rotate: "-200deg", scale: 0.3 }, {}], { duration: 380 });
    const hurt = theirs?.kind === "strike" ? lives : this.#figures.querySelector(".lowered");
    if (hurt && isNew(theirs))
      animate(hurt, [{ scale: 1.5, rotate: "-8deg" }, {}], { duration: 500 });
  }
}
