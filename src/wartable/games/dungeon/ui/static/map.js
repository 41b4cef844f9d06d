/** The torch-lit map, close up. The player stays in the middle, and past an edge lies the far side. */

import { animate, button, figure, fill, h, set, sprite } from "/static/kit/dom.js";
import { rise } from "./fight.js";
import { lookOf, neighbour, same, signAt, signInSight, stepInWords, WAYS } from "./sight.js";

/** @import {Step} from "./atlas.js" */
/** @import {Frame, Place, View} from "./sight.js" */

const REACH = 5; // cells drawn each way from the player, which is more than any frame shows
const OFFSETS = Array.from({ length: 2 * REACH + 1 }, (_, index) => index - REACH);
const SPOTS = ["25% 30%", "70% 25%", "35% 75%", "75% 65%"]; // so that the stones differ

export class TorchMap {
  world = h("div", { class: "world", "aria-hidden": true });
  hero = h("div", { class: "cell hero", ...at([0, 0]) }, sprite("adventurer"));
  labels = h("div", { class: "labels", "aria-hidden": true });
  element = h("div", { class: "map", role: "group", "aria-label": "The map" });
  /** @type {string | null} the direction of the last step */
  lastWay = null;
  /** @type {Place | null} */
  position = null;
  /** @type {Place | null} the enemy last met */
  faced = null;
  /** @type {Map<string, Step>} each different step so far */
  trail = new Map();

  /** @param {(way: string) => unknown} walk */
  constructor(walk) {
    // The direction pad is the keyboard's way to the same four moves.
    this.steps = Object.entries(WAYS).map(([way, step]) => {
      const attributes = { class: "cell step", tabindex: -1, "data-repeat": true, ...at(step) };
      return { way, control: button("", () => walk(way), attributes) };
    });
    const controls = this.steps.map(({ control }) => control);
    this.element.append(this.world, this.hero, this.labels, ...controls);
  }

  /** @param {Frame} frame */
  show(frame) {
    const { view, legal, fresh, events } = frame;
    const hasMoved = this.follow(frame);
    const tiles = OFFSETS.flatMap((down) => OFFSETS.map((across) => tile(view, [across, down])));
    fill(this.world, ...tiles, this.lastWay && footprints(this.lastWay));
    fill(this.labels, ...labels(view));
    for (const { way, control } of this.steps)
      set(control, { hidden: !legal.includes(way), "aria-label": stepInWords(view, way) });
    if (fresh || !hasMoved || !this.lastWay) return;

    const from = WAYS[this.lastWay].map((cells) => `calc(${cells} * var(--cell))`).join(" ");
    animate(this.world, [{ translate: from }, { translate: "0 0" }], { duration: 160 });
    for (const { kind, amount, loot } of events) {
      if (amount ?? loot) rise(this.hero, `+${figure(amount ?? loot)}`, "gain");
      if (kind === "level") rise(this.hero, "Level up!", "gain", 1000);
    }
  }

  /** Notes the steps in these events, and says whether there are any. @param {Frame} frame */
  follow({ view, events, fresh, recap }) {
    if (fresh) [this.lastWay, this.position] = [null, [1, view.height]];
    /** @type {Step[]} */
    const steps = [];
    for (const event of events) {
      if (event.kind === "face") this.faced = event.position;
      if (event.kind !== "walk" && event.kind !== "kill") continue;
      const before = { ...view, position: this.position ?? view.position };
      const leadsThere = (/** @type {string} */ way) =>
        same(neighbour(before, WAYS[way]).place, this.faced);
      this.lastWay = event.direction ?? Object.keys(WAYS).find(leadsThere) ?? null;
      this.position = event.position ?? this.faced;
      if (this.lastWay) steps.push([...before.position, this.lastWay]);
    }
    [this.position, this.faced] = [view.position, view.faced];
    // A fresh frame has only the latest events, and the whole path in its recap.
    if (fresh) this.trail.clear();
    for (const step of fresh ? recap.steps : steps) this.trail.set(`${step}`, step);
    return steps.length > 0;
  }

  /** @param {string | undefined} action */
  markHint(action) {
    for (const { way, control } of this.steps) control.classList.toggle("hinted", way === action);
  }
}

/** @param {HTMLElement} board @param {Place} offset from the player */
export function tileAt(board, [x, y]) {
  return board.querySelector(".world")?.children[(y + REACH) * OFFSETS.length + x + REACH];
}

/** @param {Place} offset from the player */
function at([x, y]) {
  return { "--x": x, "--y": y };
}

/** @param {View} view @param {Place} offset */
function tile(view, offset) {
  const { place } = neighbour(view, offset);
  const isNear = Math.max(...offset.map(Math.abs)) <= 1;
  const sign = signAt(view, place);
  const isFaced = isNear && same(place, view.faced);
  const isLit = isFaced || (isNear && signInSight(view, place));
  const classes = [
    isLit ? "lit" : sign === "#" ? "fog" : "remembered",
    isFaced && "faced",
    isLit && sign === "F" && "finish",
    isLit && sign === "G" && "pile",
    place[0] === 1 && "edge-left",
    place[1] === 1 && "edge-top",
  ];
  const look = sign !== "P" && lookOf(sign, place);
  const attributes = { class: `cell ${classes.filter(Boolean).join(" ")}`, ...at(offset) };
  const spot = SPOTS[(3 * place[0] + place[1] ** 2) % SPOTS.length];
  return h("div", { ...attributes, "--spot": spot }, look && sprite(look));
}

/** On the cell that the player has just left. @param {string} way */
function footprints(way) {
  const [across, down] = WAYS[way];
  return h("div", { class: `cell last ${way}`, ...at([-across, -down]) }, sprite("footprints"));
}

/** The columns' and rows' numbers, as the log gives them. @param {View} view */
function labels(view) {
  return OFFSETS.flatMap((offset) => {
    const [x, y] = neighbour(view, [offset, offset]).place;
    const own = offset === 0 ? " own" : "";
    return [
      h("span", { class: `across${own}`, "--x": offset }, x),
      h("span", { class: `along${own}`, "--y": offset }, y),
    ];
  });
}
