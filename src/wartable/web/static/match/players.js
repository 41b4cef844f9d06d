/** Who plays a match by link and on what terms, with the links that lead to it. */

import { request } from "../kit/api.js";
import { button, duration, fill, h, sum } from "../kit/dom.js";
import { confirm, showDialog } from "../kit/notify.js";
import { presenceOf } from "./player-bars.js";
import { matchAddress, sharePanel } from "./share.js";

/** @import {Frame, Room} from "../types.js" */

/** @param {Room} room */
export function terms({ rules, move_seconds, advice }) {
  const clock = move_seconds
    ? `The time limit is ${duration(move_seconds)} a move.`
    : "There is no clock.";
  return `${rules}. ${clock} Hints and odds are ${advice ? "allowed" : "off"}.`;
}

/** As `Ann 2, Bob 1`, once a rematch has been played. @param {Frame} frame @param {Room} room */
export function seriesScore({ names, outcome }, { wins }) {
  const earlier = sum(wins) - (outcome?.winners.length ?? 0);
  return earlier > 0 && `Wins: ${names.map((name, seat) => `${name} ${wins[seat]}`).join(", ")}.`;
}

/** @param {Room} room */
export function invitationAddress(room) {
  return matchAddress(`invitation=${room.invitation}`);
}

/** @param {Frame} frame */
export function claimLabel({ names }) {
  return names.length > 2 ? "End the match" : "Claim the win";
}

/**
 * @param {string} key @param {Frame} frame @param {Room} room
 * @param {import("./notices.js").Give} give
 */
export function showPlayers(key, frame, room, give) {
  const seats = frame.names.map((name, seat) => {
    const presence = presenceOf(frame, room, seat);
    if (presence === "free") return h("li", {}, "A free seat");
    return h("li", { class: `seat-${seat}` }, h("b", {}, name), ` (${presence})`);
  });
  const facts = [terms(room), seriesScore(frame, room), room.help_used];
  const invitation = () =>
    sharePanel("Invitation", invitationAddress(room), "Anyone with this link can join.");
  const watching = () =>
    sharePanel("Watchers' link", matchAddress(), "Watchers see only what all players can see.");
  const claim = button(claimLabel(frame), () => {
    claim.closest("dialog")?.close();
    give("claim");
  });
  return showDialog(
    "Players and links",
    h("ul", { class: "players" }, ...seats),
    room.seconds_to_claim === 0 && claim,
    ...facts.map((fact) => fact && h("p", {}, fact)),
    room.invitation && folded("Invite a friend", invitation, true),
    frame.seat !== null && folded("Play on another device", () => seatLink(key, room)),
    folded("Let others watch", watching),
  );
}

/** One is open at a time, so that a camera sees one code.
 * @param {string} title @param {() => HTMLElement} build */
function folded(title, build, open = false) {
  const details = h("details", { name: "links", open }, h("summary", {}, title));
  details.addEventListener("toggle", () => details.append(build()), { once: true });
  return details;
}

/** @param {string} key @param {Room} room */
function seatLink(key, room) {
  const address = `/api/matches/${key}/seat-link`;
  const shown = h("div", { role: "status" });
  const complain = (/** @type {Error} */ error) => fill(shown, error.message);
  const make = () =>
    request(address, {}).then(({ secret }) => {
      const about = "Open it on your other device. It replaces any earlier link.";
      fill(shown, sharePanel("Your private link", matchAddress(`seat=${secret}`), about));
    }, complain);
  const revoked =
    "The link no longer works. Devices that used it can no longer play as you, here or in a rematch.";
  const warning =
    "This device used the link, so it will be signed out too. Only your first device will keep the seat.";
  const revoke = async () => {
    if (room.by_seat_link && !(await confirm(warning, "Revoke and sign out"))) return;
    await request(address, undefined, "DELETE").then(() => fill(shown, revoked), complain);
  };
  return h(
    "div",
    { class: "stack" },
    h("p", {}, "Keep this link to yourself: whoever has it plays as you."),
    h("div", { class: "row" }, button("Make my link", make), button("Revoke", revoke)),
    shown,
  );
}

/** Takes the seat that the address holds, if it holds one. @param {string} key */
export async function followSeatLink(key) {
  const secret = new URLSearchParams(location.hash.slice(1)).get("seat");
  if (!secret) return;
  history.replaceState(null, "", location.pathname);
  await request(`/api/matches/${key}/seat`, { secret });
}
