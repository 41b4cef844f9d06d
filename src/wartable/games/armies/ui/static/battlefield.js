/** The battle: its field, and the pace at which it is fought. */

import { AutoPlay } from "/static/kit/autoplay.js";
import { button, enable, figure, fill, h, motion, set, sum } from "/static/kit/dom.js";
import { Formation, Painter } from "./painter.js";
import { SEATS } from "./units.js";

/** @import {Scene} from "./painter.js" */
/** @import {MatchHandle} from "/static/types.js" */
/** @import {Frame} from "./units.js" */

const CAPTION_HEIGHT = 22; // pixels
const FINGER = 24;
const LABEL = "The battlefield. To read it as text, press “List the units”.";
/** How many milliseconds a beat lasts, and whether it may hold several quiet clashes.
 * @type {Record<string, {beat: number, hurries: boolean}>} */
const SPEEDS = {
  Slow: { beat: 1500, hurries: false },
  Normal: { beat: 900, hurries: true },
  Fast: { beat: 350, hurries: true },
};
const QUIET = 0.015; // a beat that kills a smaller share of all the soldiers is hurried
// A call must end soon enough to be paused, and its events must fit in one frame for the chart.
const UNITS_PER_CALL = 500_000;
const CLASHES_PER_CALL = 100;

/** Keeps the canvas to size, runs each clash's animation, and names a unit when asked. */
export class Battlefield {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Formation[]} */
  #formations = [];
  /** @type {[number, number] | null} */
  #singled = null;
  #began = 0;
  #lasts = 0;
  #request = 0;
  #canvas = h("canvas", { role: "img", "aria-label": LABEL });
  #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #caption = h("p", { class: "caption" });
  #sealed = SEATS.map((seat) => h("p", { class: `sealed seat-${seat}` }, "Drafted in secret"));
  element = h("div", { class: "battlefield" }, this.#canvas, ...this.#sealed, this.#caption);

  constructor() {
    new ResizeObserver(() => this.#layOut()).observe(this.#canvas);
    const point = (/** @type {PointerEvent} */ event) => this.#single(this.#unitAt(event));
    set(this.#canvas, {
      onpointerdown: point,
      onpointermove: point,
      onpointerleave: (event) => event.pointerType === "mouse" && this.#single(null),
    });
  }

  /** @param {Scene} scene @param {number} milliseconds for the clash that led here; 0 shows it at rest */
  show(scene, milliseconds) {
    const { view } = scene.units;
    if (view.phase !== "battle" || this.#scene?.units.view.phase !== "battle") this.#singled = null;
    this.#scene = scene;
    this.#began = performance.now();
    this.#lasts = scene.before && motion() ? milliseconds : 0;
    for (const seat of SEATS) this.#sealed[seat].hidden = view.armies[seat].enlisted !== null;
    this.#layOut();
  }

  #layOut() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!this.#scene || height <= CAPTION_HEIGHT) return;
    const sizes = this.#scene.units.view.armies.map(({ size }) => size);
    this.#formations = SEATS.map(
      (seat) => new Formation(seat, sizes, width, height - CAPTION_HEIGHT),
    );
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#single(this.#singled);
  }

  #paint() {
    if (!this.#scene) return;
    const time = this.#lasts ? Math.min((performance.now() - this.#began) / this.#lasts, 1) : 1;
    this.#pen.clearRect(0, 0, this.#canvas.clientWidth, this.#canvas.clientHeight);
    new Painter(this.#pen, this.#scene, this.#formations, time).paint(this.#singled);
    cancelAnimationFrame(this.#request);
    if (time < 1) this.#request = requestAnimationFrame(() => this.#paint());
  }

  /** @param {PointerEvent} event @returns {[number, number] | null} */
  #unitAt({ offsetX, offsetY }) {
    if (!this.#scene) return null;
    const painter = new Painter(this.#pen, this.#scene, this.#formations, 1);
    /** @type {[number, number] | null} */
    let nearest = null;
    let least = Math.max(FINGER, ...this.#formations.map(({ cell }) => cell * 0.6));
    for (const { seat, unit } of painter.units()) {
      const [x, y] = painter.place(seat, unit);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [nearest, least] = [[seat, unit], distance];
    }
    return nearest;
  }

  /** @param {[number, number] | null} unit */
  #single(unit) {
    if (!this.#scene) return;
    const { units, before, strengths, lastFallen } = this.#scene;
    const { stride } = this.#formations[0];
    this.#singled = unit;
    if (unit) {
      const facts = units.describe(...unit, before, strengths);
      fill(this.#caption, `${units.name(...unit)}${facts && `: ${facts}`}`);
    } else if (lastFallen.flat().length > 0)
      fill(this.#caption, "A gold ring marks where the last blow fell.");
    else if (stride > 1)
      fill(this.#caption, `The picture shows 1 unit in every ${figure(stride)}.`);
    else fill(this.#caption, units.view.phase === "battle" && "Pick a unit to see whom it fights.");
    this.#paint();
  }
}

/** Fights one clash, one after another at a chosen speed, or all that are left. */
export class Pace {
  #auto = new AutoPlay(() => this.#update());
  #isToTheEnd = false;
  #mayClash = false;
  #units = 0;
  #soldiersLeft = 1; // as a share of those who began
  #play = button("", () => (this.#auto.isOn ? this.#auto.stop() : this.#runOn(false)), {
    class: "primary",
  });
  #speed = h(
    "select",
    { "aria-label": "Speed", title: "Speed" },
    ...Object.keys(SPEEDS).map((name) => h("option", {}, name)),
  );
  #next = button("Next clash", () => this.#step(), { "data-focus": true, "data-repeat": true });
  #finish = button("To the end", () => this.#runOn(true));
  element = h("div", { class: "pace" }, this.#play, this.#speed, this.#next, this.#finish);

  /** @param {MatchHandle} match */
  constructor(match) {
    this.match = match;
    this.element.hidden = !match.live;
    this.#speed.addEventListener("change", () => match.remember("speed", this.#speed.value));
    match.onPause(() => this.#auto.stop());
    match.onHint((hint) => this.#next.classList.toggle("hinted", hint?.action === "clash"));
  }

  /** How many milliseconds a clash's animation may take. */
  get animation() {
    if (this.#auto.isOn && this.#isToTheEnd) return 0;
    return SPEEDS[this.#speed.value].beat * (this.match.live ? 0.85 : 0.65);
  }

  /** @param {Frame} frame */
  show({ view, legal, fresh }) {
    const { armies } = view;
    const kept = this.match.recall("speed");
    if (fresh) this.#speed.value = kept in SPEEDS ? kept : "Normal";
    this.#mayClash = legal.includes("clash");
    this.#units = sum(armies.map(({ units }) => sum(units?.left_by_type)));
    const soldiers = sum(armies.map(({ units }) => sum(units?.soldiers_by_type)));
    this.#soldiersLeft = soldiers / sum(armies.map(({ size }) => size * view.soldiers));
    if (fresh || !this.#mayClash) this.#auto.stop();
    this.#update();
  }

  #update() {
    this.#auto.label(this.#play);
    for (const control of [this.#next, this.#play, this.#finish]) enable(control, this.#mayClash);
  }

  #step() {
    this.#auto.stop();
    return this.match.play("clash");
  }

  /** @param {boolean} isToTheEnd */
  #runOn(isToTheEnd) {
    this.#isToTheEnd = isToTheEnd;
    let clashes = 1;
    return this.#auto.start(async () => {
      const { beat, hurries } = SPEEDS[this.#speed.value];
      const most = Math.min(Math.ceil(UNITS_PER_CALL / this.#units), CLASHES_PER_CALL);
      clashes = isToTheEnd ? most : Math.min(clashes, hurries ? most : 1);
      const before = this.#soldiersLeft;
      if (!(await this.match.play(...Array(clashes).fill("clash")))) return null;
      clashes = nextBeat(clashes, before - this.#soldiersLeft);
      return isToTheEnd ? 0 : beat;
    });
  }
}

/** How many clashes the next beat holds. @param {number} clashes @param {number} killed as a share */
function nextBeat(clashes, killed) {
  if (killed < QUIET) return clashes * 2;
  return killed > QUIET * 3 ? Math.ceil(clashes / 2) : clashes;
}
