/** Draws the grid: the two ends, the lines between them, and each square's holder and boosts. */

import {
  animate,
  enable,
  figure,
  fill,
  h,
  rulers,
  set,
  sprite,
  svg,
  upTo,
} from "/static/kit/dom.js";
import { reachByArrows, roam } from "/static/kit/input.js";

/** @import {GameEvent} from "/static/types.js" */
/** @import {Frame, LastMoves, View} from "./view.js" */

const BOOSTS = ["attack", "defence", "coins"];
const CROWDED_WIDTH = 52; // pixels, of a square
const SHORT = new Intl.NumberFormat("en", { notation: "compact", signDisplay: "always" });

/** @param {View} view @param {number} square */
function place({ size }, square) {
  return [(square % size) + 1, Math.floor(square / size) + 1];
}

/** @param {number[]} boost */
function gains(boost) {
  return BOOSTS.map((what, index) => ({ what, amount: boost[index] })).filter((one) => one.amount);
}

/** @param {Frame} frame @param {number} square */
function describe({ view, names }, square) {
  const holder = view.holders[square];
  const words = [holder === null ? "free" : `held by ${names[holder]}`];
  if (holder !== null && view.sides[holder].paths.flat().includes(square)) words.push("on a path");
  for (const { what, amount } of gains(view.boosts[square]))
    words.push(`${amount > 0 ? "+" : ""}${figure(amount)} ${what}`);
  return `${place(view, square)}: ${words.join(", ")}`;
}

/** @param {number[]} boost */
function tag(boost) {
  const lines = gains(boost).map(({ what, amount }) =>
    h("span", { class: amount < 0 ? `${what} loss` : what }, sprite(what), SHORT.format(amount)),
  );
  const attributes = { class: "boost", "aria-hidden": true, "--rows": lines.length };
  return lines.length > 0 && h("span", attributes, ...lines);
}

/** @param {View} view @param {number[]} line */
function stroke(view, line) {
  const ends = [line[0], line[line.length - 1]].map((square) => place(view, square));
  return svg("path", { d: `M${ends.join(" ")}` });
}

/** @param {View} view @param {number[]} path @param {number} seat */
function road(view, path, seat) {
  return svg("g", { class: `path seat-${seat}` }, stroke(view, path), stroke(view, path));
}

/** The squares along which the last heart was struck, if it has been. @param {View} view */
function winningPath({ sides }) {
  const loser = sides.findIndex((side) => side.hearts === 0);
  return loser < 0 ? [] : sides[1 - loser].paths[0];
}

/** Shows what a side's last move did here. @param {GameEvent} move */
function marker({ kind, won, seat }) {
  const word = kind === "sabotage" ? "sabotaged" : won ? "captured" : "failed";
  return h("span", { class: `marker ${word} seat-${seat}` });
}

export class Ground {
  /** The value of each is its name, such as `3,1`. @type {HTMLButtonElement[]} */
  #cells = [];
  #lines = svg("g", { class: "lines" });
  #paths = svg("g");
  #plots = h("div", { class: "plots squares", role: "group", "aria-label": "The squares" });
  #ends = [0, 1].map((seat) => h("p", { class: `end seat-${seat}` }));
  #map = h("div", { class: "map" });
  element = h("div", { class: "ground" }, this.#map);

  /** @param {(place: string) => unknown} choose */
  constructor(choose) {
    this.choose = choose;
  }

  /** @param {View} view */
  #build(view) {
    const { size } = view;
    this.#cells = view.holders.map((_, square) => {
      const value = String(place(view, square));
      const onfocus = () => {
        for (const one of this.#cells) set(one, { "data-focus": one.value === value });
      };
      return h("button", { type: "button", value, onclick: () => this.choose(value), onfocus });
    });
    roam(this.#cells, size);
    reachByArrows(this.#cells);
    new ResizeObserver(([{ contentRect }]) =>
      this.#plots.classList.toggle("crowded", contentRect.width / size < CROWDED_WIDTH),
    ).observe(this.#plots);
    const shape = { viewBox: `0.5 0.5 ${size} ${size}`, preserveAspectRatio: "none" };
    const attributes = { class: "roads", ...shape, "aria-hidden": true };
    fill(this.#lines, ...view.lines.map((line) => stroke(view, line)));
    fill(this.#plots, ...this.#cells, svg("svg", attributes, this.#lines, this.#paths));
    const [bottom, top] = this.#ends;
    fill(set(this.#map, { "--size": size }), top, ...rulers(upTo(size)), this.#plots, bottom);
  }

  /** @param {Frame} frame @param {LastMoves} lastMoves */
  show(frame, lastMoves) {
    const { view, names } = frame;
    if (this.#cells.length === 0) this.#build(view);
    for (const [seat, end] of this.#ends.entries()) fill(end, `${names[seat]}'s end`);
    // If both sides last played on one square, the later move is the one to mark.
    const movedLast = frame.outcome ? frame.to_move : 1 - frame.to_move;
    const latestFirst = [lastMoves[movedLast], lastMoves[1 - movedLast]];
    const won = winningPath(view);
    this.#plots.classList.toggle("won", won.length > 0);
    this.#cells.forEach((cell, square) => {
      const [holder, words] = [view.holders[square], describe(frame, square)];
      const move = latestFirst.find((one) => String(one?.square) === cell.value);
      set(cell, { class: holder === null ? "plot" : `plot held seat-${holder}`, title: words });
      cell.classList.toggle("winning", won.includes(square));
      const banner = holder !== null && sprite(`banner-${holder}`, "banner");
      const label = h("span", { class: "unseen" }, words);
      fill(cell, label, banner, tag(view.boosts[square]), move && marker(move));
      if (!move || frame.fresh || !frame.events.includes(move)) return;
      const shake = [0, -8, 8, -4, 0].map((by) => ({ translate: `${by}%` }));
      if (move.won === false) animate(cell, shake, { duration: 320 });
      else if (banner) animate(banner, [{ scale: 0 }, { scale: 1.3 }, {}], { duration: 380 });
    });
    const roads = view.sides.flatMap(({ paths }, seat) => paths.map((p) => road(view, p, seat)));
    fill(this.#paths, ...roads);
  }

  /** @param {string} [chosen] the square whose move is not yet answered */
  markWaiting(chosen) {
    for (const cell of this.#cells) set(cell, { "data-waiting": cell.value === chosen });
  }

  /** Opens the squares that this verb may be played on.
   * @param {string[]} legal @param {string} verb @param {string} [hinted] a square's name */
  offer(legal, verb, hinted) {
    this.#plots.classList.toggle("picking", verb === "sabotage");
    for (const cell of this.#cells) {
      enable(cell, legal.includes(`${verb} ${cell.value}`));
      cell.classList.toggle("hinted", cell.value === hinted);
    }
  }

  focusOpenSquare() {
    const open = this.#cells.filter((cell) => cell.ariaDisabled === "false");
    (open.find((cell) => cell.matches(".hinted")) ?? open[0])?.focus();
  }
}
