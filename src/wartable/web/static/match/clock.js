/** Counts down the time for a move. The server keeps the real clock. */

import { fill, h, set } from "../kit/dom.js";
import { announce } from "../kit/notify.js";
import { playSounds } from "../kit/sound.js";

const HURRY_SECONDS = 10;
/** @type {[string, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** As `2 minutes`, in the largest unit that is exact. @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? UNITS[3];
  return (seconds / size).toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });
}

/** @param {number} seconds */
function face(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return hours ? `${hours}h ${minutes}m` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** One player's clock. While it does not run, it shows the time that their next move will have. */
export class Clock {
  #timer = 0;
  #wasHurried = false;
  element = h("span", { class: "clock", hidden: true });

  /** @param {number | null} seconds null in a match without a clock */
  stop(seconds) {
    clearInterval(this.#timer);
    this.#wasHurried = false;
    set(this.element, { class: "clock", role: null, hidden: seconds === null });
    fill(this.element, seconds !== null && face(seconds));
  }

  /** @param {number} deadline by `performance.now` @param {boolean} isMine */
  run(deadline, isMine) {
    clearInterval(this.#timer);
    set(this.element, { class: "clock running", role: "timer", hidden: false });
    const draw = () => {
      const seconds = Math.max(Math.ceil((deadline - performance.now()) / 1000), 0);
      const isHurried = seconds <= HURRY_SECONDS;
      if (isMine && isHurried && !this.#wasHurried) {
        announce(`You have ${duration(seconds)} left.`);
        playSounds(["alert"]);
      }
      this.#wasHurried = isHurried;
      fill(this.element, face(seconds)).classList.toggle("hurry", isHurried);
    };
    this.#timer = setInterval(draw, 250);
    draw();
  }
}
