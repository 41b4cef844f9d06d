/** The result of a match: how it ended, its statistics, and what to do next. */

import { pageAddress } from "../host.js";
import { request } from "../kit/api.js";
import { button, figure, fill, h, icon } from "../kit/dom.js";
import { announce, toast } from "../kit/notify.js";
import { downloads } from "../kit/stage.js";
import { seriesScore } from "./players.js";

/** @import {Frame, Room} from "../types.js" */
/** @typedef {{ending: string, statistics: Record<string, (string | number)[]>, best: string, help: string}} Result */

/**
 * @param {string} key @param {Frame} frame @param {Room} room
 * @param {(command: string) => unknown} give
 */
export function resultSheet(key, frame, room, give) {
  const [news, buttons] = rematchPart(frame, room, give);
  if (news) announce(news);
  const replay = h(
    "a",
    {
      class: "button",
      href: pageAddress(`/replay/${key}${frame.seat ? `?seat=${frame.seat}` : ""}`),
    },
    icon("play"),
    "Replay and review",
  );
  const actions = [...buttons, replay, ...downloads(key, frame)];
  const details = h("div", { class: "stack" });
  const sheet = h(
    "section",
    { class: "notice result panel", "aria-label": "Result" },
    h("h2", { tabindex: -1, "data-focus": true }, frame.verdict),
    details,
    news && h("p", { class: "label" }, news),
    h("div", { class: "row" }, ...actions),
  );
  request(`/api/matches/${key}/result`).then((/** @type {Result} */ result) => {
    const lines = [result.best, result.help, room.by_link && seriesScore(frame, room)].map(
      (line) => line && h("p", {}, line),
    );
    fill(details, h("p", { class: "faint" }, result.ending), table(frame, result), ...lines);
  }, toast);
  return sheet;
}

/**
 * What there is to say of a rematch, and the buttons for it. Friends must both want one.
 * @param {Frame} frame @param {Room} room @param {(command: string) => unknown} give
 * @returns {[string, HTMLElement[]]}
 */
function rematchPart({ seat, names }, room, give) {
  const go = (/** @type {string} */ label, /** @type {string} */ command) =>
    button(label, () => give(command), { icon: "again", class: "primary" });
  const stop = (/** @type {string} */ label) => button(label, () => give("decline"));
  if (seat === null) return ["", []];
  if (!room.by_link) return ["", [go(names.length > 1 ? "Rematch" : "Play again", "rematch")]];
  if (room.rematch) return ["A rematch has begun.", [go("Go to the rematch", "rematch")]];
  const [wanting, decliner] = [room.rematch_wanted_by, room.rematch_declined_by];
  if (wanting.includes(seat)) return ["You have offered a rematch.", [stop("Withdraw")]];
  if (wanting.length > 0)
    return [`${names[wanting[0]]} offers a rematch.`, [go("Accept", "offer"), stop("Decline")]];
  const isDeclined = decliner !== null && decliner !== seat;
  return [isDeclined ? `${names[decliner]} declined a rematch.` : "", [go("Rematch", "offer")]];
}

/** @param {Frame} frame @param {Result} result */
function table({ names }, { statistics }) {
  // More than two columns of names would not fit, so each seat then has a row.
  /** @type {[string, (string | number)[]][]} */
  const entries = [];
  for (const [label, values] of Object.entries(statistics)) {
    if (values.length <= 2) entries.push([label, values]);
    else
      for (const [seat, one] of values.entries()) entries.push([`${label}: ${names[seat]}`, [one]]);
  }
  const isBySeat = entries.some(([, values]) => values.length > 1);
  const heads = names.map((name, seat) => h("th", { scope: "col", class: `seat-${seat}` }, name));
  const rows = entries.map(([label, values]) => {
    const colspan = isBySeat && values.length === 1 && names.length;
    const cells = values.map((one) =>
      h("td", { colspan }, typeof one === "number" ? figure(one) : one),
    );
    return h("tr", {}, h("th", { scope: "row" }, label), ...cells);
  });
  return h("table", {}, isBySeat && h("tr", {}, h("td"), ...heads), ...rows);
}
