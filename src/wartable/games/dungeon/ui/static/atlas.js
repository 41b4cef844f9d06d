/** A map seen whole: what the player knows of it, or all of it with their path. */

import { h, rulers, svg } from "/static/kit/dom.js";
import { lookOf, neighbour, WAYS } from "./sight.js";

/** @import {Frame, Place, View} from "./sight.js" */
/** @typedef {[x: number, y: number, way: string]} Step */
/** @typedef {Pick<View, "width" | "height">} Size */

const MOST_SPRITES = 40; // a longer side leaves no room for more than a colour in each cell
/** @type {Record<string, string>} */
const COLOURS = { "#": "#454a68", E: "#f0604a", G: "#ffcf4a", F: "#a8e6f5", P: "#4f93cc" };
const FLOOR = "#86684a";

/**
 * @param {string[]} rows
 * @param {string} label
 * @param {object} [extras]
 * @param {Size} [extras.size] of the whole map, if `rows` are only a part
 * @param {Place} [extras.corner]
 * @param {Step[]} [extras.steps]
 * @param {Place} [extras.hero]
 * @param {Place | null} [extras.killer] the enemy who struck the last blow
 * @param {boolean} [extras.isSmall]
 */
export function atlas(rows, label, extras = {}) {
  const { corner = [1, 1], steps = [], hero, killer, isSmall = false, size } = extras;
  const [width, height, [left, top]] = [rows[0].length, rows.length, corner];
  const side = Math.max(width, height);
  const hasSprites = !isSmall && side <= MOST_SPRITES;
  const over = svg("svg", { viewBox: `${left} ${top} ${width} ${height}`, "aria-hidden": true });
  if (hasSprites) over.append(grid(corner, width, height));
  if (steps.length > 0) over.append(path(steps, size ?? { width, height }));
  const r = Math.max(0.48, side / 60);
  if (killer)
    over.append(svg("circle", { class: "killer", cx: killer[0] + 0.5, cy: killer[1] + 0.5, r }));
  if (hasSprites) over.append(...sprites(rows, corner));
  if (hero) {
    const [cx, cy] = hero.map((at) => at + 0.5);
    over.append(svg("circle", { class: "here", cx, cy, r }));
    if (hasSprites) over.append(use("adventurer", hero));
  }
  const sheet = h(
    "div",
    { class: "sheet", "--columns": width, "--rows": height },
    floor(rows, hasSprites),
    over,
  );
  if (!isSmall) sheet.append(...rulers(marks(left, width, side), marks(top, height, side)));
  return h("div", { class: "atlas", role: "img", "aria-label": label }, sheet);
}

/** What the player can tell of the map now, and where they have been.
 * @param {View} view @param {Step[]} trail @param {boolean} isSmall */
export function knownAtlas(view, trail, isSmall) {
  const { rows, corner, position } = view;
  const steps = trail.filter(([x, y]) => rows[y - corner[1]]?.[x - corner[0]]);
  const label = `The map as you know it, with your path. You are at ${position}.`;
  return atlas(rows, label, { size: view, corner, steps, hero: position, isSmall });
}

/** The map with no fog, at the end. @param {Frame} frame */
export function finalAtlas({ view, recap }) {
  const killer = view.player.health === 0 ? view.faced : null;
  const label = `The whole map, with your path${killer ? ` and the enemy that killed you` : ""}`;
  return atlas(recap.rows, label, { steps: recap.steps, hero: view.position, killer });
}

/** One pixel for each cell, since a map may have a million.
 * @param {string[]} rows @param {boolean} isBare */
function floor(rows, isBare) {
  const canvas = h("canvas", { width: rows[0].length, height: rows.length });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  rows.forEach((row, y) => {
    for (const { 0: run, 1: sign, index } of row.matchAll(/(.)\1*/g)) {
      pen.fillStyle = ((!isBare || sign === "#") && COLOURS[sign]) || FLOOR;
      pen.fillRect(index, y, run.length, 1);
    }
  });
  return canvas;
}

/** @param {Place} corner @param {number} width @param {number} height */
function grid([left, top], width, height) {
  const columns = Array.from({ length: width }, (_, x) => `M${left + x} ${top}v${height}`);
  const rows = Array.from({ length: height }, (_, y) => `M${left} ${top + y}h${width}`);
  return svg("path", { class: "grid", d: [...columns, ...rows].join("") });
}

/** @param {string[]} rows @param {Place} corner */
function sprites(rows, [left, top]) {
  return rows.flatMap((row, y) =>
    [...row].flatMap((sign, x) => {
      const look = sign !== "P" && lookOf(sign, [left + x, top + y]);
      return look ? [use(look, [left + x, top + y])] : [];
    }),
  );
}

/** @param {string} look @param {Place} place */
function use(look, [x, y]) {
  return svg("use", { href: `#${look}`, x: x + 0.08, y: y + 0.08, width: 0.84, height: 0.84 });
}

/** Each step is two halves, so that one over an edge leaves on one side and enters on the other.
 * @param {Step[]} steps @param {Size} size */
function path(steps, { width, height }) {
  const halves = steps.map(([x, y, way]) => {
    const [across, down] = WAYS[way].map((cells) => cells / 2);
    const [toX, toY] = neighbour({ position: [x, y], width, height }, WAYS[way]).place;
    return `M${x + 0.5} ${y + 0.5}l${across} ${down}M${toX + 0.5} ${toY + 0.5}l${-across} ${-down}`;
  });
  return svg("path", { class: "path", d: halves.join("") });
}

/** As many numbers as a ruler has room for.
 * @param {number} first @param {number} length @param {number} side */
function marks(first, length, side) {
  const stride = side <= 15 ? 1 : 5 * Math.ceil(side / 40);
  const numbers = Array.from({ length }, (_, index) => first + index);
  return numbers
    .filter((number) => number % stride === 0 && number < 1000) // no room for four digits
    .map((number) => h("span", { "--at": (number - first + 0.5) / length }, number));
}
