/** The sea in which a fleet is arranged: any ship can be dragged, tapped or keyed to a new place. */

import { fill, set } from "/static/kit/dom.js";
import { cellName, cellsOf, clash, moved } from "./fleet.js";
import { Sea } from "./sea.js";

/** @import {Chart, Ship} from "./fleet.js" */
/** @typedef {{index: number, grip: number}} Hold a ship, and which of its cells it is held by */

export class Berths {
  /** @type {Ship[]} longest first, which is the order that the rules place them in */
  ships = [];
  /** @type {Hold | null} the ship in hand */
  held = null;
  isHinted = false;
  /** @type {string | null} the cell that a press on a ship began in, or has been dragged to */
  #pressed = null;
  /** @type {Hold | null} as it was when the drag began, even if the sea's edge has stopped the ship */
  #dragged = null;

  /** @param {Chart} chart @param {() => void} onChange */
  constructor(chart, onChange) {
    this.chart = chart;
    this.onChange = onChange;
    this.sea = new Sea(chart.size, "berths", () => {});
    set(this.sea.grid, {
      "aria-label": "Your sea",
      "data-repeat": true,
      onclick: (event) => this.#click(event),
      onkeydown: (event) => this.#followFocus(event),
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#drag(event),
    });
  }

  /** @param {Ship[]} ships */
  lay(ships, isHinted = false) {
    this.ships = ships;
    this.isHinted = isHinted;
    this.putDown();
  }

  putDown() {
    this.held = null;
    this.#draw();
  }

  /** Turns the ship in hand about the cell that it is held by. */
  turn() {
    if (!this.held) return;
    const ship = this.ships[this.held.index];
    this.#move(cellsOf(ship)[this.held.grip], !ship.down);
  }

  clashing() {
    return this.ships.filter((ship) => this.ships.some((other) => clash(ship, other, this.chart)));
  }

  /** Of ships that overlap, the shortest is on top. @param {string} cell */
  #shipAt(cell) {
    const index = this.ships.findLastIndex((ship) => cellsOf(ship).includes(cell));
    return index < 0 ? null : { index, grip: cellsOf(this.ships[index]).indexOf(cell) };
  }

  /** @param {string} cell @param {boolean} [down] */
  #move(cell, down) {
    if (!this.held) return;
    const { index, grip } = this.held;
    const ship = { ...this.ships[index], down: down ?? this.ships[index].down };
    this.ships = this.ships.with(index, moved(ship, grip, cell, this.chart.size));
    this.held = { index, grip: cellsOf(this.ships[index]).indexOf(cell) };
    this.isHinted = false;
    this.#draw();
  }

  /** @param {MouseEvent} event */
  #click({ target, detail }) {
    const cell = cellOf(target);
    const isByKey = detail === 0;
    if (!cell || (this.#dragged && !isByKey)) return;
    const there = this.#shipAt(cell);
    if (!there) return this.#move(cell);
    const isHeld = this.held && cellsOf(this.ships[this.held.index]).includes(cell);
    if (isHeld && isByKey) return this.putDown();
    const turns = there.index === this.held?.index;
    this.held = there;
    turns ? this.turn() : this.#draw();
  }

  /** An arrow key has moved the focus, and the ship in hand goes with it. @param {KeyboardEvent} event */
  #followFocus({ key }) {
    const cell = cellOf(document.activeElement);
    if (cell && key.startsWith("Arrow")) this.#move(cell);
  }

  /** @param {PointerEvent} event */
  #press({ target }) {
    const cell = cellOf(target);
    this.#pressed = cell && this.#shipAt(cell) ? cell : null;
    this.#dragged = null;
  }

  /** @param {PointerEvent} event */
  #drag({ x, y, buttons, pointerId }) {
    if (buttons !== 1) this.#pressed = null;
    if (!this.#pressed) return;
    const { size } = this.chart;
    const box = this.sea.grid.getBoundingClientRect();
    const step = (/** @type {number} */ pixels) =>
      Math.min(Math.max(Math.floor((pixels / box.width) * size), 0), size - 1);
    const cell = cellName(step(x - box.x), step(y - box.y));
    if (cell === this.#pressed) return;
    this.sea.grid.setPointerCapture(pointerId);
    this.#dragged ??= this.#shipAt(this.#pressed);
    this.held = this.#dragged;
    this.#pressed = cell;
    this.#move(cell);
  }

  #draw() {
    const { sea, ships } = this;
    const [clashing, held] = [this.clashing(), this.held && ships[this.held.index]];
    const hulls = ships.map((ship) => {
      const marks = [ship === held && "held", clashing.includes(ship) && "bad"];
      return sea.laid(
        ship,
        ["afloat", ...marks, this.isHinted && "hinted"].filter(Boolean).join(" "),
      );
    });
    fill(sea.hulls, ...hulls);
    const shipAt = new Map(ships.flatMap((ship) => cellsOf(ship).map((cell) => [cell, ship])));
    sea.cells.forEach((cell, index) => {
      const name = sea.names[index];
      const ship = shipAt.get(name);
      const what = ship
        ? `ship of length ${ship.length}${ship === held ? ", selected" : ""}`
        : "water";
      set(cell, { "aria-label": `${name}, ${what}`, "data-ship": Boolean(ship) });
    });
    this.onChange();
  }
}

/** @param {EventTarget | null} target */
function cellOf(target) {
  return target instanceof HTMLElement ? target.dataset.cell : undefined;
}
