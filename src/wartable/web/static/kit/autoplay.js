/** Whatever plays by itself, step after step, until it is paused. */

import { fill, icon, sleep } from "./dom.js";

export class AutoPlay {
  /** @type {object | null} tells this run from one that was stopped while it waited */
  #run = null;
  /** @type {Promise<number | null> | null} */
  #lastStep = null;

  /** @param {() => void} onChange it has started or stopped */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get isOn() {
    return this.#run !== null;
  }

  /** @param {() => Promise<number | null>} step gives the milliseconds until the next, or null to stop */
  async start(step) {
    const mine = {};
    this.#run = mine;
    this.onChange();
    await this.#lastStep; // only one move may be on its way
    while (this.#run === mine) {
      this.#lastStep = step();
      const wait = await this.#lastStep;
      if (wait === null) break;
      if (wait > 0) await sleep(wait);
    }
    if (this.#run === mine) this.stop();
  }

  stop() {
    if (!this.isOn) return;
    this.#run = null;
    this.onChange();
  }

  /** Makes a button say what a press would do. @param {HTMLElement} control */
  label(control, toStart = "Play") {
    const words = this.isOn ? "Pause" : toStart;
    // Left alone if unchanged, since a click that began on a replaced icon would be lost.
    if (control.textContent !== words) fill(control, icon(this.isOn ? "pause" : "play"), words);
  }
}
