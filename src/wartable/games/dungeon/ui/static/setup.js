/** Dungeon's part of the set-up form: a map to paint, play and download. */

import { download } from "/static/kit/api.js";
import { button, counted, enable, fill, h, set, sprite } from "/static/kit/dom.js";
import { choices, field } from "/static/kit/fields.js";
import { roam } from "/static/kit/input.js";
import { atlas } from "./atlas.js";
import { lookOf } from "./sight.js";

/** @import {SetUpForm} from "/static/types.js" */

const GENERATED = ["width", "height", "enemies", "piles"]; // options that a given map replaces
const MOST_PAINTED = 40; // columns or rows
/** @type {string[]} */
const BLANK = Array.from({ length: 10 }, (_, row) => (row === 4 ? "-----F----" : "----------"));
/** @type {Record<string, string>} */
const BRUSHES = { E: "Enemy", G: "Gold", F: "Finish", "-": "Empty" };
const FITTING = 12; // columns and rows that a phone shows at once

/** @param {HTMLElement} root @param {SetUpForm} form */
export function mount(root, form) {
  let rows = BLANK;
  let uncut = BLANK; // what a smaller size has cut off comes back with a larger one
  const source = choices("Map", [
    ["generated", "A new map each game", "Made from the numbers above"],
    ["own", "Paint your own", "Or edit a map from a file"],
  ]);
  const [generated, own] = source.element.querySelectorAll("input");
  const painter = new Painter(change);
  const sizes = [sizeInput(), sizeInput()];
  const sizeFields = h(
    "div",
    { class: "sizes" },
    field("Columns", sizes[0]),
    field("Rows", sizes[1]),
  );
  const preview = h("div", { class: "preview" });
  const summary = h("p", { class: "faint", role: "status" });
  const save = button("Download map", () => download("map.txt", asFile(rows)), {
    icon: "download",
  });
  const wipe = () => {
    uncut = rows.map((row) => "-".repeat(row.length));
    change(uncut);
  };
  const clear = button("Clear", wipe, { icon: "bin" });
  const actions = h("div", { class: "row" }, save, clear);
  const editor = h(
    "div",
    { class: "stack" },
    sizeFields,
    painter.element,
    preview,
    summary,
    actions,
  );
  root.classList.add("dungeon");
  root.append(source.element, editor);

  /** @param {string[]} painted */
  function change(painted) {
    rows = painted;
    form.setData("map", own.checked ? rows : undefined);
    draw();
  }

  function draw() {
    editor.hidden = !own.checked;
    for (const name of GENERATED) form.show(name, !own.checked);
    const size = [rows[0].length, rows.length];
    const isLarge = Math.max(...size) > MOST_PAINTED;
    for (const part of [sizeFields, painter.element, clear]) part.hidden = isLarge;
    set(fill(preview, isLarge && atlas(rows, "The map")), { hidden: !isLarge });
    if (!isLarge) painter.show(rows);
    for (const [axis, input] of sizes.entries()) input.value = String(size[axis]);
    const limit = isLarge
      ? ` A map of over ${MOST_PAINTED} columns or rows cannot be painted.`
      : "";
    fill(summary, contentsInWords(rows), limit);
    enable(save, rows.join("").includes("F"));
  }

  source.element.addEventListener("change", () => change(rows));
  sizeFields.addEventListener("change", () => {
    const [width, height] = sizes.map(({ valueAsNumber }) => Math.round(valueAsNumber));
    const within = (/** @type {number} */ length) => Math.max(1, Math.min(length, MOST_PAINTED));
    uncut = laidOver(rows, uncut);
    change(resized(uncut, within(width || rows[0].length), within(height || rows.length)));
  });
  form.onFill(({ map }) => {
    (map.length > 0 ? own : generated).checked = true;
    const given = map.map((/** @type {string} */ row) => row.replace("P", "-"));
    if (given.length > 0 && given.join() !== rows.join()) [rows, uncut] = [given, given];
    draw();
  });
  form.replaces("map", GENERATED);
  form.keep(
    () => ({ rows, uncut, source: source.get() }),
    (state) => {
      ({ rows, uncut } = state);
      source.set(state.source);
      draw();
    },
  );
}

function sizeInput() {
  return h("input", { type: "number", min: 1, max: MOST_PAINTED });
}

/** The start stays at the bottom left, so rows come and go at the top.
 * @param {string[]} rows @param {number} width @param {number} height */
function resized(rows, width, height) {
  const kept = [...Array(height).fill(""), ...rows].slice(-height);
  return kept.map((row) => row.padEnd(width, "-").slice(0, width));
}

/** Both maps, joined at the bottom left. @param {string[]} upper @param {string[]} lower */
function laidOver(upper, lower) {
  const height = Math.max(upper.length, lower.length);
  return Array.from({ length: height }, (_, row) => {
    const shown = upper[row - height + upper.length] ?? "";
    return shown + (lower[row - height + lower.length] ?? "").slice(shown.length);
  });
}

/** @param {string[]} rows */
function asFile(rows) {
  return `${[...rows.slice(0, -1), `P${rows[rows.length - 1].slice(1)}`].join("\n")}\n`;
}

/** @param {string[]} rows */
function contentsInWords(rows) {
  const signs = rows.join("");
  const count = (/** @type {string} */ sign) => signs.split(sign).length - 1;
  const things = `${counted(count("E"), "enemy", "enemies")} and ${counted(count("G"), "pile")} of gold`;
  const lack = signs.includes("F") ? "" : " It needs a finish.";
  return `${rows[0].length} by ${rows.length}, with ${things}.${lack}`;
}

/** A grid that is painted by finger, mouse or keyboard. */
class Painter {
  #brush = "E";
  /** @type {string[]} */
  #rows = [];
  /** @type {HTMLElement[]} */
  #cells = [];
  #grid = h("div", { class: "canvas squares", role: "group", "aria-label": "The map to paint" });

  /** @param {(rows: string[]) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    const brushes = Object.entries(BRUSHES).map(([sign, name]) => {
      const choose = () => {
        this.#brush = sign;
        for (const one of brushes) set(one, { "aria-pressed": one === made });
      };
      const made = button(name, choose, { "aria-pressed": sign === this.#brush });
      made.prepend(h("span", { class: "swatch" }, picture(sign, [1, 2])));
      return made;
    });
    this.element = h(
      "div",
      { class: "stack" },
      h("div", { class: "brushes stacked", role: "group", "aria-label": "Brush" }, ...brushes),
      this.#grid,
      h(
        "p",
        { class: "faint keys" },
        "Arrow keys move and Space paints. You can also type E, G, F or -.",
      ),
    );
    set(this.#grid, {
      onpointerdown: (event) => this.#drag(event),
      onpointermove: (event) => this.#drag(event),
      onkeydown: (event) => this.#type(event),
    });
  }

  /** @param {string[]} rows */
  show(rows) {
    const [width, height] = [rows[0].length, rows.length];
    const isResized = height !== this.#rows.length || width !== this.#rows[0].length;
    if (isResized) this.#build(width, height);
    const [before, signs] = [isResized ? "" : this.#rows.join(""), rows.join("")];
    this.#rows = rows;
    this.#cells.forEach((cell, index) => {
      if (signs[index] === before[index]) return;
      /** @type {[number, number]} */
      const place = [(index % width) + 1, Math.floor(index / width) + 1];
      const sign = this.#isStart(index) ? "P" : signs[index];
      const label = `${place}: ${(BRUSHES[sign] ?? "Start").toLowerCase()}`;
      set(fill(cell, picture(sign, place)), { "aria-label": label });
    });
  }

  /** @param {number} width @param {number} height */
  #build(width, height) {
    this.#cells = Array.from({ length: width * height }, (_, index) =>
      button("", () => this.#paint(index, this.#brush)),
    );
    roam(this.#cells, width);
    set(fill(this.#grid, ...this.#cells), { "--columns": width, "--rows": height });
    this.#grid.classList.toggle("pans", Math.max(width, height) > FITTING);
  }

  /** @param {number} index */
  #isStart(index) {
    return index === this.#cells.length - this.#rows[0].length;
  }

  /** @param {number} index @param {string} sign */
  #paint(index, sign) {
    const width = this.#rows[0].length;
    const [x, y] = [index % width, Math.floor(index / width)];
    if (index < 0 || this.#isStart(index) || this.#rows[y][x] === sign) return;
    const painted = (/** @type {string} */ row) => row.slice(0, x) + sign + row.slice(x + 1);
    this.onChange(this.#rows.map((row, at) => (at === y ? painted(row) : row)));
  }

  /** @param {PointerEvent} event */
  #drag({ buttons, pointerType, clientX, clientY }) {
    // On a large map a finger pans, and only a tap paints.
    if (buttons !== 1 || (pointerType === "touch" && this.#grid.matches(".pans"))) return;
    const cell = document.elementFromPoint(clientX, clientY)?.closest("button");
    if (cell) this.#paint(this.#cells.indexOf(cell), this.#brush);
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const sign = event.key.toUpperCase();
    if (event.ctrlKey || event.metaKey || event.altKey || !(sign in BRUSHES)) return;
    event.preventDefault();
    this.#paint(this.#cells.indexOf(/** @type {HTMLElement} */ (event.target)), sign);
  }
}

/** @param {string} sign @param {[number, number]} place */
function picture(sign, place) {
  const look = lookOf(sign, place);
  return look && sprite(look);
}
