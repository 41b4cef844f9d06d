/** What a finished match means for the ladder: medals, the next level, and the day's result. */

import { goToNewMatch, request } from "../kit/api.js";
import { button, enable, figure, fill, h } from "../kit/dom.js";
import { showDialog, toast } from "../kit/notify.js";
import { copyButton, sendButton } from "./share.js";

/** @import {Frame} from "../types.js" */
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
 * One line, and perhaps a button. Medals come a moment later: if any was won, the part then gets
 * a "medal" event.
 * @param {string} key @param {Frame} frame @param {{ladder?: Standing | null}} result
 */
export function ladderPart(key, frame, { ladder }) {
  if (!ladder || frame.seat === null) return null;
  return frame.names.length > 1 ? nextLevelPart(key, ladder) : medalPart(key, frame, ladder);
}

/** @param {number} level @param {"beaten" | "beaten with help" | "not beaten"} state */
export function levelMark(level, state, about = "") {
  const label = `Level ${level}${about}: ${state}`;
  const attributes = { role: "img", "aria-label": label, title: label, "data-state": state };
  return h("span", { class: "medal", ...attributes }, String(level));
}

/** @param {string} key @param {Standing} ladder */
function nextLevelPart(key, { beaten, levels, counts }) {
  if (!beaten) return null;
  const isTop = beaten === levels;
  const level = isTop ? "the top level" : `level ${beaten} of ${levels}`;
  const words = `You beat ${level}${counts ? "!" : ", but not on the ladder's rules."}`;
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
