/** The result of a match: who won and why, the medals or next level, what to do next, and details. */

import { faultLinks, pageAddress } from "../host.js";
import { goToNewMatch, request } from "../kit/api.js";
import { button, enable, figure, fill, h, icon } from "../kit/dom.js";
import { levelMark } from "../kit/marks.js";
import { announce, showDialog, toast } from "../kit/notify.js";
import { downloads, endingOf } from "../kit/stage.js";
import { seriesScore } from "./players.js";
import { copyButton, sendButton } from "./share.js";

/** @import {Frame, Room} from "../types.js" */
/** @typedef {{why: string, statistics: Record<string, (string | number)[]>, best: string, help: string, ladder?: import("./result.js").Standing | null}} Result */
/**
 * @typedef {object} Standing
 * @property {string} title the game's
 * @property {number} levels how many there are
 * @property {number | null} beaten the level that this match beat, if it had two players
 * @property {boolean} counts whether the home page counts this match
 * @property {string | null} day as 2027-01-02, if this was a game of the day
 * @property {number} attempt at that day's game, from 1
 */
/** @typedef {{targets: number[], earned: number}} Medals */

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
  // A cup, a fallen flag or an equals sign, so that colour is not the only difference.
  const showEnding = (/** @type {string} */ ending) => {
    sheet.dataset.ending = ending;
    fill(heading, icon(`ending-${ending}`), frame.verdict);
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
    const link = { class: "button primary", href: pageAddress(`/match/${room.rematch}`) };
    return ["A rematch has begun.", [h("a", link, "Watch the rematch")]];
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
  return h("table", { class: "ruled" }, isBySeat && h("tr", {}, h("td"), ...heads), ...rows);
}

/**
 * One line, and perhaps a button. Medals come a moment later: if any was won, the part then gets
 * a "medal" event.
 * @param {string} key @param {Frame} frame @param {{ladder?: Standing | null}} result
 */
function ladderPart(key, frame, { ladder }) {
  if (!ladder || frame.seat === null) return null;
  return frame.names.length > 1 ? nextLevelPart(key, frame, ladder) : medalPart(key, frame, ladder);
}

/** @param {string} key @param {Frame} frame @param {Standing} ladder */
function nextLevelPart(key, { assists }, { beaten, levels, counts }) {
  if (!beaten) return null;
  const isTop = beaten === levels;
  const level = isTop ? "the top level" : `level ${beaten} of ${levels}`;
  const help = assists.length > 0 ? " with help" : "";
  const words = `You beat ${level}${help}${counts ? "!" : ", but not on the ladder's rules."}`;
  const start = async () => {
    enable(next, false);
    await goToNewMatch(`/api/matches/${key}/next-level`, {}).catch(toast);
    enable(next, true);
  };
  const next = button(`Play level ${beaten + 1}`, start, { class: "primary" });
  return h("div", { class: "ladder" }, h("p", { class: "medals" }, words), !isTop && next);
}

/** @param {string} key @param {Frame} frame @param {Standing} ladder */
function medalPart(key, frame, ladder) {
  const line = h("p", { class: "medals", role: "status" }, "Working out your medals…");
  /** @type {Promise<Medals>} */
  const awarded = request(`/api/matches/${key}/medals`);
  const share = () => awarded.then((medals) => showDay(dayLine(frame, ladder, medals)), toast);
  const part = h("div", { class: "ladder" }, line, ladder.day && button("Share", share));
  const show = (/** @type {Medals} */ { targets, earned }) => {
    const won = frame.assists.length > 0 ? "beaten with help" : "beaten";
    const marks = targets.map((target, at) =>
      levelMark(at + 1, at < earned ? won : "not beaten", `, score ${figure(target)}`),
    );
    let words = "You won every medal!";
    const needed = targets[earned] > 1 ? figure(targets[earned]) : "a score above 0";
    if (earned < targets.length) words = `Level ${earned + 1} needed ${needed}.`;
    fill(line, ...marks, h("span", {}, frame.resignation ? "Finish to win medals." : words));
    if (earned > 0) part.dispatchEvent(new Event("medal"));
  };
  awarded.then(show, (problem) => fill(line, `There are no medals. ${problem.message}`));
  return part;
}

/** @param {Frame} frame @param {Standing} ladder @param {Medals} medals */
function dayLine({ outcome, assists }, { title, day, attempt }, { targets, earned }) {
  const marks = "★".repeat(earned) + "☆".repeat(targets.length - earned);
  const score = `score ${figure(outcome?.scores[0] ?? 0)}`;
  const facts = [score, attempt > 1 && `try ${attempt}`, assists.length > 0 && "with help"];
  return `Wartable ${title} ${day} ${marks} ${facts.filter(Boolean).join(", ")}`;
}

/** @param {string} text */
function showDay(text) {
  const line = h("p", { class: "day-line" }, text);
  const about = "Everyone gets the same game on the same date.";
  const note = h("p", { class: "faint", role: "status" }, about);
  const buttons = [copyButton(line, note, "line"), sendButton({ text })];
  showDialog("Game of the day", line, note, h("div", { class: "row" }, ...buttons));
}
