/** In a match by link, each player's bar: their name, presence, wins and clock. */

import { counted, duration, fill, h, set } from "../kit/dom.js";
import { announce, toast } from "../kit/notify.js";
import { playSounds } from "../kit/sound.js";

/** @import {Frame, Room} from "../types.js" */

const SHORT_BREAK = 8000; // milliseconds: enough for a reload, or for a socket to reconnect
const HURRY_SECONDS = 10;

/** Follows who has the match open, and tells the viewer when a friend comes or goes. */
export class Presence {
  /** @type {Set<number>} a seat stays here through a short break */
  #here = new Set();
  /** @type {Set<number>} seats that have been away for longer than that */
  #gone = new Set();
  /** @type {Map<number, number>} the timer of each break */
  #breaks = new Map();
  /** @type {number[]} */
  #free = [];
  /** @type {(seat: number, news: string) => void} */
  #tell = () => {};

  /** @param {() => void} onGone called when a break has lasted too long */
  constructor(onGone) {
    this.onGone = onGone;
  }

  /** Returns the seats to show as present. @param {Frame} frame @param {Room} room */
  follow(frame, room) {
    this.#tell = (seat, news) => {
      // Players who have gone on to their rematch have not walked out.
      if (seat !== frame.seat && !room.rematch) toast(`${frame.names[seat]} ${news}.`);
    };
    for (const [seat, player] of frame.players.entries()) {
      if (player !== "human" || room.free_seats.includes(seat)) continue;
      if (this.#free.includes(seat) && seat !== frame.seat) {
        this.#tell(seat, "has joined");
        playSounds(["gain"]);
      }
      if (room.present.includes(seat)) this.#arrive(seat);
      else if (!this.#gone.has(seat) && !this.#breaks.has(seat))
        this.#breaks.set(
          seat,
          setTimeout(() => this.#leave(seat), SHORT_BREAK),
        );
    }
    this.#free = room.free_seats;
    return [...this.#here];
  }

  /** @param {number} seat */
  #arrive(seat) {
    clearTimeout(this.#breaks.get(seat));
    this.#breaks.delete(seat);
    this.#here.add(seat);
    if (this.#gone.delete(seat)) this.#tell(seat, "is back");
  }

  /** @param {number} seat */
  #leave(seat) {
    this.#breaks.delete(seat);
    this.#gone.add(seat);
    if (this.#here.delete(seat)) this.#tell(seat, "has left");
    this.onGone();
  }
}

export class PlayerBars {
  #clocks = [new Clock(), new Clock()];
  element = h("div", { class: "player-bars" });

  /** @param {Frame} frame @param {Room} room
   * @param {number | null} deadline of the move, by `performance.now` */
  show(frame, room, deadline) {
    const seats = [...frame.names.keys()];
    const clockOf = (/** @type {number[]} */ owners) => {
      const clock = this.#clocks[owners[0]];
      const running = owners.filter((seat) => room.awaited.includes(seat));
      if (deadline !== null && running.length > 0)
        clock.run(deadline, running.includes(frame.seat ?? -1));
      else clock.stop(frame.outcome ? null : room.move_seconds);
      return clock.element;
    };
    // More than two clocks would leave a phone no room for names. All would show the same time.
    const isMany = seats.length > 2;
    const bars = seats.map((seat) => playerBar(frame, room, seat, !isMany && clockOf([seat])));
    // At most four to a row, in rows of about one length.
    const columns = seats.length > 4 ? Math.ceil(seats.length / 2) : seats.length;
    const list = h("ul", { "aria-label": "Players", "--columns": columns }, ...bars);
    fill(this.element, list, isMany && clockOf(seats)).classList.toggle("many", isMany);
  }
}

/** @param {Frame} frame @param {Room} room @param {number} seat */
export function presenceOf(frame, room, seat) {
  if (room.free_seats.includes(seat)) return "free";
  if (seat === frame.seat) return "you";
  if (frame.players[seat] !== "human") return "bot";
  return room.present.includes(seat) ? "here" : "away";
}

/** @param {Frame} frame @param {Room} room @param {number} seat
 * @param {HTMLElement | false} clock */
function playerBar(frame, room, seat, clock) {
  const presence = presenceOf(frame, room, seat);
  if (presence === "free") return h("li", { class: "free" }, h("span", {}, "Free seat"));
  const [name, won] = [frame.names[seat], room.wins[seat]];
  const wins = counted(won, "win");
  return h(
    "li",
    { class: `seat-${seat} ${presence}`, "aria-current": room.awaited.includes(seat) },
    h("bdi", { title: name }, name),
    h("span", { class: "presence" }, presence),
    room.wins.some(Boolean) &&
      h("span", { class: "wins", role: "img", "aria-label": wins, title: wins }, `★${won}`),
    clock,
  );
}

/** @param {number} seconds */
function face(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return hours ? `${hours}h ${minutes}m` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Counts down a player's time; the server keeps the real clock. While it does not run, it shows
 * the time that their next move will have. */
class Clock {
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
