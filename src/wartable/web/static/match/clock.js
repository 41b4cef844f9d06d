/** Counts down the time for a move. The server keeps the real clock. */

import { fill, set } from "../kit/dom.js";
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

export class Clock {
  #timer = 0;
  #wasHurried = false;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** @param {number | null} deadline by `performance.now`, or null to stop @param {boolean} isMine */
  run(deadline, isMine) {
    clearInterval(this.#timer);
    this.element.hidden = deadline === null;
    if (deadline === null) return;
    const draw = () => {
      const seconds = Math.max(Math.ceil((deadline - performance.now()) / 1000), 0);
      const isHurried = isMine && seconds <= HURRY_SECONDS;
      if (isHurried && !this.#wasHurried) {
        announce(`You have ${duration(seconds)} left.`);
        playSounds(["alert"]);
      }
      this.#wasHurried = isHurried;
      set(fill(this.element, face(seconds)), { class: isHurried ? "clock hurry" : "clock" });
    };
    this.#timer = setInterval(draw, 250);
    draw();
  }
}
