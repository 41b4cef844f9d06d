/** What a match has to say beside the board: an invitation, a request, a hand-over, the result. */

import { request } from "../kit/api.js";
import { button, enable, fill, h } from "../kit/dom.js";
import { field } from "../kit/fields.js";
import { whileOnPage } from "../kit/lifetime.js";
import { announce, confirm, toast } from "../kit/notify.js";
import { claimLabel, invitationAddress, showPlayers, terms } from "./players.js";
import { resultSheet } from "./result.js";
import { linkField } from "./share.js";

/** @import {Frame, Room} from "../types.js" */

/** @typedef {(command: string) => unknown} Give */
/** @typedef {[name: string, build: () => HTMLElement]} Notice */

/** @param {...(Node | false)} parts */
function notice(...parts) {
  return h("div", { class: "notice panel" }, ...parts);
}

/**
 * The notice that applies, if any, under a name that stays the same for as long as it does.
 * @param {string} key @param {Frame} frame @param {Room} room @param {Give} give
 * @returns {Notice | null}
 */
export function noticeFor(key, frame, room, give) {
  const invitation = new URLSearchParams(location.hash.slice(1)).get("invitation");
  const asker = room.undo_asked_by;
  const rematch = [room.rematch, room.rematch_wanted_by, room.rematch_declined_by].join(" ");
  if (room.hand_over && asker !== null) return ["consent", () => consent(frame, asker, give)];
  if (frame.outcome) return [`result ${rematch}`, () => resultSheet(key, frame, room, give)];
  if (room.hand_over) return [`hand-over ${frame.revision}`, () => handOver(frame, give)];
  if (room.stalled) return ["stalled", () => notice(h("p", { role: "alert" }, room.stalled))];
  if (!room.by_link) return null;
  if (room.seat_is_open && invitation && frame.seat === null)
    return ["join", () => join(key, invitation, frame, room)];
  if (frame.seat === null) return [`watch ${room.seat_is_open}`, () => watching(frame, room)];
  if (asker !== null)
    return [`undo ${asker} ${room.undo_agreed_by}`, () => undoRequest(frame, room, asker, give)];
  if (room.invitation) return [`invite ${room.free_seats}`, () => invite(key, frame, room, give)];
  if (room.seconds_to_claim === 0) return ["claim", () => claim(frame, give)];
  return null;
}

/** A notice that can be put away. @param {string} words @param {...Node} buttons */
function passing(words, ...buttons) {
  announce(words);
  const row = h("div", { class: "row" }, ...buttons);
  const made = notice(h("p", {}, words), row);
  row.append(button(buttons.length > 0 ? "Wait" : "OK", () => made.remove()));
  return made;
}

/** @param {string} key @param {Frame} frame @param {Room} room @param {Give} give */
function invite(key, frame, room, give) {
  const about = "Anyone with this link can join.";
  const hasFriend = peopleExcept(frame, room.free_seats).length > 1;
  const label = hasFriend ? "Invite the others" : "Send your friend this link";
  const { element, copy } = linkField(label, invitationAddress(room), about);
  const share = button("Share", () => showPlayers(key, frame, room, give), { class: "primary" });
  const seatBots = async () => {
    if (await confirm("Give the free seats to bots? Nobody else can join then.", "Add bots"))
      request(`/api/matches/${key}/bots`, {}).catch(toast);
  };
  const buttons = [hasFriend ? button("Add bots", seatBots) : copy, share];
  return h(
    "div",
    { class: "notice panel invite" },
    element,
    h("div", { class: "row" }, ...buttons),
  );
}

/** @param {Frame} frame @param {Room} room */
function watching(frame, room) {
  const seats = room.seat_is_open
    ? `${peopleExcept(frame, room.free_seats)[0]} is waiting for a friend. To play, ask them for an invitation.`
    : `You are watching ${frame.names.join(" against ")}. No seat is free.`;
  return passing(`${seats} ${terms(room)}`);
}

/** @param {Frame} frame @param {Give} give */
function claim(frame, give) {
  const win = button(claimLabel(frame), () => give("claim"), { class: "primary" });
  return passing(`${frame.names[frame.to_move]} has left the match.`, win);
}

/** The names of the people in all other seats. @param {Frame} frame @param {number[]} seats */
function peopleExcept({ names, players }, seats) {
  return names.filter((_, seat) => players[seat] === "human" && !seats.includes(seat));
}

/** @param {string} key @param {string} invitation @param {Frame} frame @param {Room} room */
function join(key, invitation, frame, room) {
  const name = h("input", { type: "text" });
  const sit = h("button", { class: "primary" }, "Take the seat");
  const form = h("form", { class: "notice panel tall" });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const taken = request(`/api/matches/${key}/join`, { invitation, name: name.value });
    taken.then(() => history.replaceState(null, "", location.pathname), toast);
  });
  const welcome = h("h2", {}, `${peopleExcept(frame, room.free_seats)[0]} invites you to play`);
  return fill(form, welcome, h("p", {}, terms(room)), field("Your name", name), sit);
}

/** @param {Frame} frame @param {Room} room @param {number} asker @param {Give} give */
function undoRequest(frame, room, asker, give) {
  const { undo_moves, undo_agreed_by } = room;
  const isOwn = asker === frame.seat;
  const words = isOwn ? "You have asked to undo:" : `${frame.names[asker]} asks to undo:`;
  announce(`${words} ${undo_moves.join(" ")}`);
  const hasAgreed = undo_agreed_by.includes(frame.seat ?? -1);
  const awaited = peopleExcept(frame, undo_agreed_by);
  // It stays once pressed, so that Refuse does not slide under the finger.
  const agree = button("Agree", () => give("agree"), { class: "primary" });
  enable(agree, !hasAgreed);
  const answers = [
    !isOwn && agree,
    button(isOwn ? "Withdraw" : "Refuse", () => give("refuse")),
    hasAgreed && h("span", { class: "faint" }, `Waiting for ${awaited.join(", ")}`),
  ];
  const moves = h("ol", { tabindex: 0 }, ...undo_moves.map((move) => h("li", {}, move)));
  return h(
    "div",
    { class: "notice panel tall" },
    h("b", {}, words),
    moves,
    h("div", { class: "row" }, ...answers),
  );
}

/** @param {Frame} frame @param {Give} give */
function handOver(frame, give) {
  const name = frame.names[frame.to_move];
  const sit = button(`I am ${name}`, () => give("sit"), { class: "primary start" });
  return cover(`Hand the device to ${name}`, sit);
}

/** An undo at one device, in a game with secrets.
 * @param {Frame} frame @param {number} asker @param {Give} give */
function consent(frame, asker, give) {
  const others = new Intl.ListFormat("en-GB").format(peopleExcept(frame, [asker]));
  const agree = button("Agree", () => give("agree"), { class: "primary" });
  const refuse = button("Refuse", () => give("refuse"));
  // Anyone may have pressed Undo, so the words say whose turn it is, and not who asked.
  const question = `Undo ${frame.names[asker]}'s last turn?`;
  const reason = h("p", {}, `${others} must agree, because a secret may have been shown.`);
  const answers = h("div", { class: "row" }, agree, refuse);
  return cover(question, h("div", { class: "stack" }, reason, answers));
}

/** Hides the board. The words take the focus, so that one more Enter answers nothing.
 * @param {string} words @param {HTMLElement} answers */
function cover(words, answers) {
  const heading = h("h2", { tabindex: -1, "data-focus": true }, words);
  // The Enter that made the last move may still be held down.
  answers.addEventListener(
    "keydown",
    (event) => event.repeat && event.key !== "Tab" && event.preventDefault(),
  );
  return h("div", { class: "hand-over panel stack" }, heading, answers);
}

export class NoticeArea {
  #name = "";
  #pressedAt = 0; // how far down the window
  element = h("div", { class: "notices" });

  constructor() {
    const note = (/** @type {PointerEvent} */ { clientY }) => {
      this.#pressedAt = clientY;
    };
    addEventListener("pointerdown", note, { capture: true, ...whileOnPage() });
  }

  /** Returns whether a new notice has come up. @param {Notice | null} notice */
  show(notice) {
    const [name, build] = notice ?? [""];
    if (name === this.#name) return false;
    this.#name = name;
    fill(this.element, build?.());
    this.#avoidLastPress();
    /** @type {HTMLElement | null} */ (this.element.querySelector("[data-focus]"))?.focus();
    return notice !== null;
  }

  /** A hand-over's buttons go in the far half, so that more taps in one place never reach them. */
  #avoidLastPress() {
    const cover = this.element.querySelector(".hand-over");
    if (!cover) return;
    const { top, height } = cover.getBoundingClientRect();
    cover.classList.add(this.#pressedAt < top + height / 2 ? "low" : "high");
  }
}
