/** The top of the home page: the matches that are waiting for you. */

import { pageAddress } from "./host.js";
import { artOf } from "./kit/api.js";
import { counted, h } from "./kit/dom.js";

/** @import {Game} from "./types.js" */
/** @import {Saved} from "./home.js" */
/**
 * @typedef {object} Waiting A match by link in which a friend waits for you.
 * @property {string} key
 * @property {string} game
 * @property {string[]} friends
 * @property {keyof typeof WANTS} wants
 * @property {number | null} seconds_left
 */

const WANTS = { move: "Your move", rematch: "Rematch offered", undo: "Undo requested" };
// Nobody waits in a match at this device, so old ones must not push the games off the screen.
const MOST_AT_THIS_DEVICE = 2;

/** The latest unfinished matches that are not by link. @param {Saved[]} unfinished */
export function atThisDevice(unfinished) {
  return unfinished.filter((one) => !one.by_link && !one.is_damaged).slice(0, MOST_AT_THIS_DEVICE);
}

/** @param {{waiting: Waiting[], unfinished: Saved[]}} saved @param {Game[]} games */
export function yourMove({ waiting, unfinished }, games) {
  /** @param {{key: string, game: string}} match @param {string} company @param {string} news */
  const row = ({ key, game: name }, company, news, isUrgent = false) => {
    const game = games.find((one) => one.name === name);
    if (!game) return [];
    const words = [h("p", { class: "label" }, game.title, company), h("p", {}, news)];
    const look = { class: isUrgent ? "panel urgent" : "panel", href: pageAddress(`/match/${key}`) };
    return [h("li", {}, h("a", look, artOf(game), h("div", {}, ...words)))];
  };
  const rows = [
    ...waiting.flatMap((one) => {
      const news = WANTS[one.wants] + timeLeft(one.seconds_left);
      return row(one, ` with ${one.friends.join(", ")}`, news, true);
    }),
    ...atThisDevice(unfinished).flatMap((one) =>
      row(one, one.opponent ? `, ${one.opponent}` : "", "Go on playing"),
    ),
  ];
  if (rows.length === 0) return [];
  return [h("h2", {}, "Waiting for you"), h("ul", { class: "matches" }, ...rows)];
}

/** Rounded down, so that it never promises too much. @param {number | null} seconds */
function timeLeft(seconds) {
  if (seconds === null) return "";
  const [days, hours, minutes] = [86_400, 3600, 60].map((unit) => Math.floor(seconds / unit));
  if (days > 1) return ` · ${counted(days, "day")} left`;
  if (hours > 1) return ` · ${counted(hours, "hour")} left`;
  return ` · ${minutes > 0 ? counted(minutes, "minute") : "less than a minute"} left`;
}
