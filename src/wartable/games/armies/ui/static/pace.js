/** Fighting one clash, one after another at a chosen speed, or all that are left. */

import { AutoPlay } from "/static/kit/autoplay.js";
import { button, enable, h, sum } from "/static/kit/dom.js";

/** @import {MatchHandle} from "/static/types.js" */
/** @import {Frame} from "./parts.js" */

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
