/** Placing: the whole fleet is arranged in the page, and sent as one turn on Ready. */

import { button, enable, fill, h, set } from "/static/kit/dom.js";
import { shortcuts } from "/static/kit/input.js";
import {
  cellName,
  cellsOf,
  clash,
  moved,
  placing,
  shipOn,
  shipPlacedBy,
  shuffled,
} from "./fleet.js";
import { Sea } from "./sea.js";

/** @import {MatchHandle} from "/static/types.js" */
/** @import {Chart, Ship} from "./fleet.js" */
/** @import {Frame, View} from "./sea.js" */
/** @typedef {{index: number, grip: number}} Hold a ship, and which of its cells it is held by */

const KEYS =
  "Enter picks a ship up and puts it down. The arrow keys move it, R turns it, and S shuffles.";

export class Harbour {
  /** @type {Frame | null} null unless the viewer has a fleet to place */
  frame = null;
  /** @type {Ship[]} a fleet that the rules allow, which is the same in every match */
  valid = [];

  /** @param {View} view @param {MatchHandle} match */
  constructor(view, match) {
    this.match = match;
    this.berths = new Berths(view, () => this.noteChange());
    this.heading = h("h2");
    this.advice = h("p", { class: "prompt", "aria-live": "polite" });
    const file = h("input", { type: "file", hidden: true });
    file.addEventListener("change", () => this.load(file));
    this.turn = button("Turn", () => this.berths.turn(), {
      icon: "again",
      "aria-keyshortcuts": "R",
      "data-repeat": true,
    });
    this.ready = button("Ready", () => this.offer(), { class: "primary" });
    this.layers = [
      button("Shuffle", () => this.shuffle(), { "aria-keyshortcuts": "S", "data-repeat": true }),
      button("Fleet file", () => file.click()),
    ];
    const orders = [this.turn, ...this.layers, this.ready];
    this.element = h(
      "div",
      { class: "harbour", hidden: true },
      this.heading,
      this.berths.sea.chart,
      this.advice,
      h("div", { class: "orders" }, ...orders, file),
      h("p", { class: "keys faint" }, KEYS),
    );
    shortcuts(this.element, {
      r: () => this.berths.turn(),
      s: () => this.shuffle(),
    });
    set(this.element, { onkeydown: ({ key }) => key === "Escape" && this.berths.putDown() });
    match.onHint((hint) => {
      if (hint?.actions.length) this.berths.lay(this.fleetAfter(hint.actions), true);
    });
  }

  /** @param {Frame} frame */
  show(frame) {
    const isNew = this.frame?.seat !== frame.seat;
    this.frame = frame;
    set(this.element, { hidden: false, class: `harbour seat-${frame.seat}` });
    if (frame.recap) this.valid = this.fleetAfter(frame.recap.placings);
    if (isNew) {
      const kept = this.match.recall("fleet") ?? (this.fleetAfter([]).length > 0 && this.valid);
      kept ? this.berths.lay(kept) : this.shuffle();
    }
    if (this.isPrepared) this.berths.lay(this.fleetAfter(frame.prepared));
    this.showControls();
  }

  /** The match holds the whole fleet, which can be changed until the other one is ready. */
  get isPrepared() {
    if (!this.frame) return false;
    const { view, seat, prepared, legal } = this.frame;
    return Boolean(view.seas[seat ?? 0]?.ready || (prepared.length > 0 && legal.length === 0));
  }

  /** Leaves no fleet behind for the next person at this device. */
  close() {
    if (!this.frame) return;
    this.frame = null;
    this.element.hidden = true;
    this.berths.lay([]);
  }

  /** The ships that the match already has, as from the terminal, and then those of these actions.
   * @param {string[]} actions */
  fleetAfter(actions) {
    if (!this.frame) return [];
    const { view, seat } = this.frame;
    const placed = view.seas[seat ?? 0]?.ships?.map(shipOn) ?? [];
    const lengths = view.fleet.slice(placed.length);
    return [...placed, ...actions.map((action, at) => shipPlacedBy(action, lengths[at]))];
  }

  shuffle() {
    if (!this.isPrepared) this.berths.lay(shuffled(this.valid, this.berths.chart));
  }

  /** @param {HTMLInputElement} input */
  async load(input) {
    set(this.element, { "aria-busy": true });
    const actions = input.files?.[0] ? await this.match.readActions(input.files[0]) : [];
    input.value = "";
    set(this.element, { "aria-busy": false });
    if (actions.length === 0 || !this.frame) return;
    this.berths.lay(actions.map((action, at) => shipPlacedBy(action, this.valid[at].length)));
  }

  noteChange() {
    if (this.frame) this.match.remember("fleet", this.berths.ships);
    this.showControls();
  }

  showControls() {
    const { ships, held, chart } = this.berths;
    const ship = held && ships[held.index];
    const clashes = this.berths.clashing().length > 0;
    enable(this.turn, (ship?.length ?? 0) > 1);
    const mayPlace = !clashes && Boolean(this.frame?.legal.length);
    enable(fill(this.ready, this.isPrepared ? "Change" : "Ready"), this.isPrepared || mayPlace);
    for (const layer of this.layers) enable(layer, !this.isPrepared);
    this.berths.sea.chart.inert = this.isPrepared;
    fill(this.heading, this.isPrepared ? "Your fleet is ready" : "Place your fleet");
    let words = "Drag a ship, or tap it and then its new place.";
    if (ship) words = inHand(ship);
    if (clashes)
      words = `Ships may not ${chart.touching ? "overlap" : "touch, even at a corner"}. Move a red one.`;
    if (this.isPrepared) words = "You are ready. Waiting for the other fleet.";
    if (this.advice.textContent !== words) fill(this.advice, words);
    this.advice.classList.toggle("problem", clashes);
  }

  async offer() {
    if (this.isPrepared) return this.match.takeBack();
    this.berths.putDown();
    this.showControls();
    const actions = this.berths.ships.map(placing);
    while (this.frame?.can_take_back || this.frame?.prepared.length)
      if (!(await this.match.takeBack())) return false;
    return this.match.play(...actions);
  }
}

/** @param {Ship} ship */
function inHand(ship) {
  const cells = cellsOf(ship);
  if (ship.length === 1) return `A ship of length 1, at ${cells[0]}. Tap the water to move it.`;
  const place = `from ${cells[0]} to ${cells.at(-1)}`;
  return `A ship of length ${ship.length}, ${place}. Tap the water to move it, or the ship to turn it.`;
}

/** The sea in which any ship can be dragged, tapped or keyed to a new place. */
class Berths {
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
