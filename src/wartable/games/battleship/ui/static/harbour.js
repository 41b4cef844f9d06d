/** Placing: the whole fleet is arranged in the page, and sent as one turn on Ready. */

import { button, enable, fill, h, set } from "/static/kit/dom.js";
import { shortcuts } from "/static/kit/input.js";
import { Berths } from "./berths.js";
import { cellsOf, placing, shipOn, shipPlacedBy, shuffled } from "./fleet.js";

/** @import {MatchHandle} from "/static/types.js" */
/** @import {Ship} from "./fleet.js" */
/** @import {Frame, View} from "./sea.js" */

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
