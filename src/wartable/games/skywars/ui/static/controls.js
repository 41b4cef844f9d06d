/** The mode switch, Move and auto-play, and the risk of being destroyed that each move has. */

import { AutoPlay } from "/static/kit/autoplay.js";
import { button, enable, fill, h, percent, set, titled } from "/static/kit/dom.js";
import { shortcuts } from "/static/kit/input.js";
import { enemies } from "./ships.js";

/** @import {Hint, MatchHandle} from "/static/types.js" */
/** @import {Frame, Limits} from "./sky.js" */

const AUTO_MILLISECONDS = 600;
const MODES = ["passive", "aggressive"];
const HEADING_KEYS = {
  north: ["ArrowUp", "w"],
  northeast: ["e"],
  east: ["ArrowRight", "d"],
  southeast: ["c"],
  south: ["ArrowDown", "s", "x"],
  southwest: ["z"],
  west: ["ArrowLeft", "a"],
  northwest: ["q"],
};

/** What a mode can meet on one square and survive. @param {number} limit */
function power(limit) {
  return limit === 1 ? "Beats no enemy" : `Beats ${enemies(limit - 1)}`;
}

export class Controls {
  /** @type {Frame | null} */
  #frame = null;
  /** A switch that no move has followed yet. It belongs to one position, and goes with it.
   * @type {{moves: number, mode: string} | null} */
  #switched = null;
  /** Such as "north passive", until the player picks the other mode. @type {string | null} */
  hinted = null;
  /** Whether a hint has offered an aggressive move in this position. */
  #isOffered = false;
  #isFlying = false;
  #run = new AutoPlay(() => this.#showRun());
  #powers = MODES.map(() => h("span", { class: "power", "aria-hidden": true }));
  #modes = MODES.map((mode, index) => {
    const control = button(titled(mode), () => this.#choose(mode), { "data-mode": mode });
    control.append(this.#powers[index]);
    return control;
  });
  #move = button("Move", () => this.fly(), {
    class: "primary move",
    "data-focus": true,
    "data-repeat": true,
  });
  #auto = button("", () => (this.#run.isOn ? this.#run.stop() : this.#autoPlay()), {
    class: "auto",
  });
  #keys = h("p", { class: "keys faint" });
  element = h(
    "div",
    { class: "controls stacked" },
    h("div", { class: "modes", role: "group", "aria-label": "Mode" }, ...this.#modes),
    this.#move,
    this.#auto,
    this.#keys,
  );

  /** @param {MatchHandle} match @param {() => void} onSwitch */
  constructor(match, onSwitch) {
    this.match = match;
    this.onSwitch = onSwitch;
    this.#showRun();
    match.onPause(() => this.#run.stop());
  }

  /** The mode to draw the ship in: the one it flew in, until the player switches. */
  get shipMode() {
    return this.#switched?.mode ?? this.#frame?.view.mode ?? "passive";
  }

  /** The mode of the next move. */
  get mode() {
    const isSpent = this.#frame?.view.aggressive_left === 0 && !this.#frame.outcome;
    return isSpent ? "passive" : this.shipMode;
  }

  /** The mode that a move this way would be flown in. @param {string} heading */
  modeFor(heading) {
    const [hintedHeading, hintedMode] = this.hinted?.split(" ") ?? [];
    return heading === hintedHeading ? hintedMode : this.mode;
  }

  /** @param {HTMLElement} root */
  listenForKeys(root) {
    const steering = Object.entries(HEADING_KEYS).flatMap(([heading, keys]) =>
      keys.map((key) => [key, () => this.#frame?.view.steer && this.fly(heading)]),
    );
    shortcuts(root, {
      m: () => this.#frame?.view.steer || this.fly(),
      f: () => this.#choose(this.mode === "passive" ? "aggressive" : "passive"),
      ...Object.fromEntries(steering),
    });
  }

  /** @param {Frame} frame @param {Limits} limits */
  show(frame, limits) {
    const { view, legal } = frame;
    if (!this.#frame) this.#switched = this.match.recall("switch");
    else if (view.moves !== this.#frame.view.moves) this.#endOffer(frame, this.#frame);
    if (this.#switched && this.#switched.moves !== view.moves) this.#keepSwitch(null);
    this.#isFlying = false;
    this.#frame = frame;
    if (frame.fresh || frame.outcome) this.#run.stop();
    enable(set(this.#move, { hidden: view.steer }), legal.length > 0);
    enable(this.#auto, legal.length > 0);
    const how = view.steer
      ? "Pick a lit square, or steer with the arrows or W A S D. Q E Z C go diagonally."
      : "Press M to move.";
    const saving = view.aggressive_left === null ? "" : " Auto-play stays passive.";
    fill(this.#keys, `${how} F switches mode without using a move.${saving}`);
    for (const [index, mode] of MODES.entries()) fill(this.#powers[index], power(limits[mode]));
    this.#drawModes();
  }

  /** @param {Hint | null} hint */
  showHint(hint) {
    this.hinted = hint?.action ?? null;
    if (hint) this.#isOffered = hint.action.endsWith("aggressive");
    this.#drawModes();
  }

  /** A hint's aggressive move is a single one: a passive ship is passive again after it.
   * @param {Frame} next @param {Frame} last */
  #endOffer({ view, outcome }, last) {
    const fliesOn = view.moves === last.view.moves + 1 && !outcome;
    if (this.#isOffered && fliesOn && this.mode === "passive")
      this.#keepSwitch({ moves: view.moves, mode: "passive" });
    this.#isOffered = false;
  }

  /** The player's own move, which takes over from auto-play. @param {string} [heading] */
  fly(heading) {
    this.#run.stop();
    const action = heading ? `${heading} ${this.modeFor(heading)}` : this.mode;
    if (this.#frame?.legal.includes(action)) this.#play(action);
  }

  /** @param {string} action */
  async #play(action) {
    this.#isFlying = true;
    const isPlayed = await this.match.play(action);
    if (!isPlayed) this.#isFlying = false;
    return isPlayed;
  }

  /** @param {string} mode */
  #actionsIn(mode) {
    return this.#frame?.legal.filter((action) => action.endsWith(mode)) ?? [];
  }

  /** Aggressive moves that are counted are the player's to spend. */
  #isSaving() {
    return this.#frame?.view.aggressive_left !== null;
  }

  /** @param {string} mode */
  #choose(mode) {
    if (!this.#frame || this.#actionsIn(mode).length === 0) return;
    if (mode === "aggressive" && this.#isSaving()) this.#run.stop();
    if (!this.hinted?.endsWith(mode)) this.hinted = null;
    // A switch made while a move is on its way is for the position that it leads to.
    this.#keepSwitch({ moves: this.#frame.view.moves + Number(this.#isFlying), mode });
    this.#drawModes();
    this.onSwitch();
  }

  /** @param {{moves: number, mode: string} | null} switched */
  #keepSwitch(switched) {
    this.#switched = switched;
    this.match.remember("switch", switched);
  }

  #autoPlay() {
    if (this.#isSaving()) this.#choose("passive");
    return this.#run.start(async () => {
      const actions = this.#actionsIn(this.mode);
      const action = actions[Math.floor(Math.random() * actions.length)];
      return action && (await this.#play(action)) ? AUTO_MILLISECONDS : null;
    });
  }

  #showRun() {
    this.#run.label(this.#auto, "Auto-play");
  }

  #drawModes() {
    for (const [index, mode] of MODES.entries()) {
      set(this.#modes[index], { "aria-pressed": mode === this.mode });
      // A steered hint names no mode alone: its square is marked instead.
      this.#modes[index].classList.toggle("hinted", mode === this.hinted);
      enable(this.#modes[index], this.#actionsIn(mode).length > 0);
    }
  }
}

/** A button keeps its name, and is described by its risk.
 * @param {HTMLElement} control @param {number[]} chances none to clear it */
function mark(control, chances) {
  control.querySelector(".risk")?.remove();
  control.removeAttribute("aria-description");
  if (chances.length === 0) return;
  const most = Math.max(...chances);
  const range = [...new Set([Math.min(...chances), most].map(percent))].join("–");
  const words = most === 0 ? "safe" : `${range} risk`;
  set(control, { "aria-description": words }).append(
    h("span", { class: "risk", "aria-hidden": true, "--risk": most }, words),
  );
}

/** @param {HTMLElement} root @param {import("/static/types.js").Odds | null} odds
 * @param {(heading: string) => string} modeFor the mode that each square would be flown to in */
export function showRisks(root, odds, modeFor) {
  /** @type {Record<string, Record<string, number>>} */
  const headings = odds?.figures.headings ?? {};
  const courses = Object.values(headings);
  if (odds && courses.length === 0) courses.push(odds.figures.modes);
  for (const control of root.querySelectorAll("button")) {
    const { heading, mode: own } = control.dataset;
    if (heading) mark(control, heading in headings ? [headings[heading][modeFor(heading)]] : []);
    if (!own) continue;
    const usable = control.ariaDisabled === "true" ? [] : courses;
    mark(
      control,
      usable.map((risks) => risks[own]),
    );
  }
}
