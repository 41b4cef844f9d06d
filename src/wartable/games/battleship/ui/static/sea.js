/** One sea: its ruled water, the hulls in sight, the shots, and a tally of the fleet. */

import {
  animate,
  button,
  enable,
  fill,
  h,
  rulers,
  set,
  sprite,
  sum,
  svg,
  upTo,
} from "/static/kit/dom.js";
import { reachByArrows, roam } from "/static/kit/input.js";
import { cellsAround, shipOn } from "./fleet.js";

/** @import {Ship} from "./fleet.js" */

/**
 * @typedef {{ready: boolean, marks: string, sunk: string[][], ships: string[][] | null}} SeaView
 * @typedef {{size: number, fleet: number[], touching: boolean, placing: boolean, seas: (SeaView | null)[]}} View
 * @typedef {import("/static/types.js").Frame<View>} Frame
 */

/** @type {Record<string, string>} */
const MARKS = { o: "miss", x: "hit", X: "sunk" };
const MOST_TALLIED_CELLS = 40;

export class Sea {
  /** @param {number} size @param {string} className @param {(cell: string) => unknown} pick */
  constructor(size, className, pick) {
    const letters = Array.from({ length: size }, (_, at) => String.fromCharCode(65 + at));
    const numbers = upTo(size);
    this.size = size;
    this.names = numbers.flatMap((number) => letters.map((letter) => `${letter}${number}`));
    this.cells = this.names.map((name) =>
      button("", () => pick(name), { class: "cell", "data-cell": name }),
    );
    roam(this.cells, size);
    reachByArrows(this.cells);
    this.title = h("h2");
    this.count = h("p", { class: "faint" });
    this.hulls = h("div", { class: "hulls" });
    this.grid = h("div", { class: "cells squares", role: "group" }, ...this.cells);
    this.water = h("div", { class: "water" }, this.hulls, this.grid);
    this.tally = h("div", { class: "tally row", role: "img" });
    this.chart = h(
      "div",
      { class: `chart ${className}`, "--size": size, "data-wide": size > 13 },
      ...rulers(letters, numbers),
      this.water,
    );
    const caption = h("div", { class: `caption ${className}` }, this.title, this.count, this.tally);
    this.element = h("div", { class: "sea" }, caption, this.chart);
  }

  /**
   * @param {View} view
   * @param {number} owner
   * @param {string} title
   * @param {{last?: string, open: boolean}} how the last shot, and whether cells can be picked
   */
  show(view, owner, title, { last, open }) {
    const sea = /** @type {SeaView} */ (view.seas[owner]);
    const wrecked = new Set(sea.sunk.flat());
    const afloat = (sea.ships ?? []).filter((ship) => !wrecked.has(ship[0]));
    const manned = new Set(afloat.flat());
    const cleared = new Set(view.touching ? [] : sea.sunk.map(shipOn).flatMap(cellsAround));
    const isBeaten = sea.sunk.length === view.fleet.length;
    const lastBlow = isBeaten && last && sea.sunk.find((ship) => ship.includes(last));
    set(this.element, { class: `sea seat-${owner}`, "data-open": open });
    fill(this.title, title);
    set(this.grid, { "aria-label": title });
    fill(
      this.hulls,
      ...afloat.map((ship) => this.laid(shipOn(ship), "afloat")),
      ...sea.sunk.map((ship) =>
        this.laid(shipOn(ship), ship === lastBlow ? "wreck last-blow" : "wreck"),
      ),
    );
    this.cells.forEach((cell, index) => {
      const [name, mark] = [this.names[index], MARKS[sea.marks[index]]];
      if (cell.dataset.mark !== mark) set(fill(cell, mark && sprite(mark)), { "data-mark": mark });
      const isEmpty = !mark && cleared.has(name);
      const unshot = sea.ships || isEmpty ? "water" : "not shot";
      const words = [name, manned.has(name) && "ship", mark ?? (!manned.has(name) && unshot)];
      const label = [...words, name === last && "last shot"].filter(Boolean).join(", ");
      set(cell, { "aria-label": label, "data-last": name === last, "data-empty": isEmpty });
      enable(set(cell, { "data-focus": name === (last ?? "A1") }), open);
    });
    this.showTally(view.fleet, sea.sunk);
  }

  /**
   * @param {Record<string, number>} chances of a ship, by cell; none clears the map
   * @param {boolean} calibrated if not, the cells are shaded but get no percentage
   */
  showHeat(chances, calibrated) {
    const most = Math.max(...Object.values(chances));
    this.cells.forEach((cell, index) => {
      const chance = chances[this.names[index]];
      const percent = chance === undefined ? undefined : wholePercent(chance);
      set(cell, {
        "data-heat": percent && (calibrated ? percent : ""),
        "--heat": percent ? chance / most : 0,
        title: percent && calibrated ? `${percent}% chance of a ship` : undefined,
      });
    });
  }

  /** @param {number[]} fleet @param {string[][]} sunk */
  showTally(fleet, sunk) {
    const afloat = [...fleet];
    const wrecked = sunk.map((ship) => ship.length);
    for (const length of wrecked) afloat.splice(afloat.indexOf(length), 1);
    fill(this.count, `${afloat.length} of ${fleet.length} afloat`);
    const label = `Lengths afloat: ${afloat.join(", ") || "none"}`;
    const [span, isLong] = [sum(fleet) + fleet.length / 4, sum(fleet) > MOST_TALLIED_CELLS];
    set(this.tally, { "--span": span, "data-long": isLong, "aria-label": label });
    fill(this.tally, ...roster(afloat, "afloat"), ...roster(wrecked, "wreck"));
  }

  /** @param {string} [name] the cell that a hint names; none clears it */
  showHint(name) {
    // A wide sea shows only a part of itself on a phone.
    for (const cell of this.cells)
      if (cell.classList.toggle("hinted", cell.dataset.cell === name))
        cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {string | null} name the cell whose shot is not yet answered */
  showWaiting(name) {
    for (const cell of this.cells) set(cell, { "data-waiting": cell.dataset.cell === name });
  }

  /** @param {Ship} ship @param {string} className */
  laid({ length, x, y, down }, className) {
    const place = { "--x": x, "--y": y, "data-at": this.names[y * this.size + x] };
    return set(hull(length, className), { ...place, "data-down": down && length > 1 });
  }

  /** @param {string} name @param {string[] | null} sunk the ship that the shot sank */
  splash(name, sunk) {
    const mark = this.cells[this.names.indexOf(name)].firstElementChild;
    const wreck = sunk && this.hulls.querySelector(`[data-at="${sunk[0]}"]`);
    if (mark) animate(mark, [{ scale: 0.1 }, { scale: 1.8 }, { scale: 1 }], { duration: 380 });
    if (wreck) animate(wreck, [{ filter: "brightness(3)" }, {}], { duration: 700 });
  }
}

/** Small hulls, one for each ship; or for a big fleet, one for each length, with a count.
 * @param {number[]} lengths @param {string} className */
function roster(lengths, className) {
  const longestFirst = lengths.toSorted((one, other) => other - one);
  if (sum(lengths) <= MOST_TALLIED_CELLS)
    return longestFirst.map((length) => hull(length, className));
  return [...new Set(longestFirst)].map((length) => {
    const count = lengths.filter((one) => one === length).length;
    return h("span", { class: "several faint" }, hull(length, className), `×${count}`);
  });
}

/** 0 and 100 only for a certainty. @param {number} chance */
function wholePercent(chance) {
  if (chance > 0 && chance < 0.005) return "<1";
  return `${Math.min(Math.round(chance * 100), chance < 1 ? 99 : 100)}`;
}

const CELL = 40;

/** @param {number} length @param {string} className */
function hull(length, className) {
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
