/** The result of a match: who won and why, what to do next, and then its details. */

import { faultLinks, pageAddress } from "../host.js";
import { request } from "../kit/api.js";
import { button, figure, fill, h, svg } from "../kit/dom.js";
import { announce, toast } from "../kit/notify.js";
import { endingOf } from "../kit/sound.js";
import { downloads } from "../kit/stage.js";
import { ladderPart } from "./ladder.js";
import { seriesScore } from "./players.js";

/** @import {Frame, Room} from "../types.js" */
/** @typedef {{why: string, statistics: Record<string, (string | number)[]>, best: string, help: string, ladder?: import("./ladder.js").Standing | null}} Result */

/** A cup, a fallen flag and an equals sign, so that colour is not the only difference. */
const SIGNS = {
  win: "M7 3h10v6a5 5 0 0 1-10 0zM7 5H3c0 4 2 6 4.5 6M17 5h4c0 4-2 6-4.5 6M12 14v6m-4 1h8",
  lose: "M3 21h18M5 21 15 4c3 1 3 5 7 6l-4 6c-4-1-3-4-7-5",
  end: "M5 9h14M5 15h14",
};

/**
 * @param {string} key @param {Frame} frame @param {Room} room
 * @param {(command: string) => unknown} give
 */
export function resultSheet(key, frame, room, give) {
  const [news, buttons] = rematchPart(frame, room, give);
  if (news) announce(news);
  const address = pageAddress(`/replay/${key}${frame.seat ? `?seat=${frame.seat}` : ""}`);
  const replay = h("a", { class: "button", href: address }, "Replay and review");
  // Hidden until all have come, so that none slides under a finger. By link no more will come.
  const actions = h("div", { class: "row actions", hidden: !room.by_link }, ...buttons, replay);
  const heading = h("h2", { tabindex: -1, "data-focus": true });
  const why = h("p", { class: "why" });
  const facts = h("div", { class: "stack" });
  const files = h("div", { class: "row" }, ...downloads(key, frame));
  const sheet = h(
    "section",
    { class: "notice result panel", "aria-label": "Result" },
    heading,
    why,
    news && h("p", { class: "label" }, news),
    actions,
    h("details", {}, h("summary", {}, "Details"), facts, files),
  );
  const showEnding = (/** @type {keyof typeof SIGNS} */ ending) => {
    sheet.dataset.ending = ending;
    const look = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
    fill(heading, svg("svg", look, svg("path", { d: SIGNS[ending] })), frame.verdict);
  };
  showEnding(endingOf(frame));

  const showResult = (/** @type {Result} */ result) => {
    fill(why, result.why);
    why.after(...faultLinks(key, frame.game, result.why));
    const ladder = ladderPart(key, frame, result);
    if (ladder) {
      actions.before(ladder);
      // Some games are played until they are lost, and a medal is their win.
      ladder.addEventListener("medal", () => showEnding("win"));
      if (ladder.querySelector(".primary")) buttons[0]?.classList.remove("primary");
    }
    const lines = [result.best, result.help, room.by_link && seriesScore(frame, room)];
    fill(facts, table(frame, result), ...lines.map((line) => line && h("p", {}, line)));
  };
  request(`/api/matches/${key}/result`)
    .then(showResult, toast)
    .finally(() => actions.removeAttribute("hidden"));
  return sheet;
}

/**
 * What there is to say of a rematch, and the buttons for it. Friends must both want one.
 * @param {Frame} frame @param {Room} room @param {(command: string) => unknown} give
 * @returns {[string, HTMLElement[]]}
 */
function rematchPart({ seat, names, is_practice }, room, give) {
  const go = (/** @type {string} */ label, /** @type {string} */ command) =>
    button(label, () => give(command), { class: "primary" });
  const stop = (/** @type {string} */ label) => button(label, () => give("decline"));
  if (seat === null && room.by_link && room.rematch) {
    const href = pageAddress(`/match/${room.rematch}`);
    return [
      "A rematch has begun.",
      [h("a", { class: "button primary", href }, "Watch the rematch")],
    ];
  }
  if (seat === null) return ["", []];
  if (is_practice) return ["", [go("Try again", "rematch")]];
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
