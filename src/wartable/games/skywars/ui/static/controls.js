/** The mode switch, Move and auto-play. */

import { AutoPlay } from "/static/kit/autoplay.js";
import { button, enable, fill, h, set, titled } from "/static/kit/dom.js";
import { shortcuts } from "/static/kit/input.js";

/** @import {Hint, MatchHandle} from "/static/types.js" */
/** @import {Frame} from "./sky.js" */

const AUTO_MILLISECONDS = 600;
const MODES = ["passive", "aggressive"];
const HEADING_KEYS = {
  north: ["ArrowUp", "w"],
  northeast: ["e"],
  east: ["ArrowRight", "d"],
  southeast: ["c"],
  south: ["ArrowDown", "x"],
  southwest: ["z"],
  west: ["ArrowLeft", "a"],
  northwest: ["q"],
};

export class Controls {
  /** @type {Frame | null} */
  #frame = null;
  /** A switch that no move has followed yet. It belongs to one position, and goes with it.
   * @type {{moves: number, mode: string} | null} */
  #switched = null;
  #isFlying = false;
  #run = new AutoPlay(() => this.#showRun());
  #modes = MODES.map((mode) =>
    button(titled(mode), () => this.#choose(mode), { "data-mode": mode }),
  );
  #move = button("Move", () => this.fly(), {
    class: "primary move",
    "data-focus": true,
    "data-repeat": true,
  });
  #auto = button("", () => (this.#run.isOn ? this.#run.stop() : this.#autoPlay()), {
    class: "auto",
  });
  #tips = h("p", { class: "keys faint" });
  element = h(
    "div",
    { class: "controls" },
    h("div", { class: "modes", role: "group", "aria-label": "Mode" }, ...this.#modes),
    this.#move,
    this.#auto,
    this.#tips,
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

  /** @param {HTMLElement} root */
  listenForKeys(root) {
    const steering = Object.entries(HEADING_KEYS).flatMap(([heading, keys]) =>
      keys.map((key) => [key, () => this.#frame?.view.steer && this.fly(heading)]),
    );
    shortcuts(root, {
      m: () => this.#frame?.view.steer || this.fly(),
      s: () => this.#choose(this.mode === "passive" ? "aggressive" : "passive"),
      ...Object.fromEntries(steering),
    });
  }

  /** @param {Frame} frame */
  show(frame) {
    const { view, legal } = frame;
    if (!this.#frame) this.#switched = this.match.recall("switch");
    if (this.#switched && this.#switched.moves !== view.moves) this.#keepSwitch(null);
    this.#isFlying = false;
    this.#frame = frame;
    if (frame.fresh || frame.outcome) this.#run.stop();
    enable(set(this.#move, { hidden: view.steer }), legal.length > 0);
    enable(this.#auto, legal.length > 0);
    const how = view.steer
      ? "Pick a lit square, or steer with the arrows or Q W E, A D, Z X C."
      : "Press M to move.";
    const saving = view.aggressive_left === null ? "" : " Auto-play stays passive.";
    fill(this.#tips, `${how} S switches mode without using a move.${saving}`);
    this.#drawModes();
  }

  /** @param {Hint | null} hint */
  showHint(hint) {
    for (const [index, mode] of MODES.entries())
      this.#modes[index].classList.toggle("hinted", Boolean(hint?.action.endsWith(mode)));
  }

  /** The player's own move, which takes over from auto-play. @param {string} [heading] */
  fly(heading) {
    this.#run.stop();
    const action = heading ? `${heading} ${this.mode}` : this.mode;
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
      enable(this.#modes[index], this.#actionsIn(mode).length > 0);
    }
  }
}
