/** A grid that is painted by finger, mouse or keyboard. */

import { button, fill, h, set, sprite } from "/static/kit/dom.js";
import { roam } from "/static/kit/input.js";
import { lookOf } from "./sight.js";

/** @type {Record<string, string>} */
const BRUSHES = { E: "Enemy", G: "Gold", F: "Finish", "-": "Empty" };
const FITTING = 12; // columns and rows that a phone shows at once

export class Painter {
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
