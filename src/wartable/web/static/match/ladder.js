/** What a finished match means for the ladder: medals, the next level, and the day's result. */

import { go } from "../host.js";
import { request } from "../kit/api.js";
import { button, enable, figure, fill, h } from "../kit/dom.js";
import { toast } from "../kit/notify.js";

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

/** @param {string} key @param {Frame} frame @param {{ladder?: Standing | null}} result */
export function ladderPart(key, frame, { ladder }) {
  if (!ladder || frame.seat === null) return null;
  if (frame.names.length > 1) return nextLevelPart(key, ladder);
  const part = h(
    "div",
    { class: "ladder stack" },
    h("p", { class: "faint" }, "The computer is playing your game, to set the medals…"),
  );
  request(`/api/matches/${key}/medals`).then(
    (medals) => fill(part, ...medalParts(frame, medals), dayPart(frame, ladder, medals)),
    (problem) => fill(part, h("p", { class: "faint" }, `There are no medals. ${problem.message}`)),
  );
  return part;
}

/** @param {string} key @param {Standing} ladder */
function nextLevelPart(key, { beaten, levels, counts }) {
  if (!beaten) return null;
  const isTop = beaten === levels;
  const words = isTop ? "You beat the top level!" : `You beat level ${beaten} of ${levels}.`;
  const start = async () => {
    enable(next, false);
    await request(`/api/matches/${key}/next-level`, {}).then(
      (made) => go(`/match/${made.key}`),
      toast,
    );
    enable(next, true);
  };
  const next = button(`Play level ${beaten + 1}`, start, { icon: "next", class: "primary" });
  return h(
    "div",
    { class: "ladder next-level row" },
    h("p", { class: "label" }, words),
    !isTop && next,
    !counts && h("p", { class: "faint" }, "The home page counts only the recommended rules."),
  );
}

/** @param {Frame} frame @param {Medals} medals */
function medalParts(frame, { targets, earned }) {
  const medals = targets.map((target, index) =>
    h(
      "li",
      {},
      levelMark(index + 1, index < earned ? "beaten" : "not beaten"),
      h("span", {}, figure(target)),
    ),
  );
  const reached = earned ? `You reached level ${earned} of ${targets.length}. ` : "";
  const needs = `Level ${earned + 1} needed a score of ${figure(targets[earned] ?? 0)}.`;
  let words = earned === targets.length ? "You won every medal!" : reached + needs;
  if (frame.resignation) words = "Play to the end to win medals.";
  return [
    h("ol", { class: "medals", "aria-label": "The computer's scores in this game" }, ...medals),
    h("p", { class: "label" }, words),
  ];
}

/** @param {number} level @param {"beaten" | "beaten with help" | "not beaten"} state */
export function levelMark(level, state) {
  const label = `Level ${level}: ${state}`;
  const attributes = { role: "img", "aria-label": label, title: label, "data-state": state };
  return h("span", { class: "medal", ...attributes }, String(level));
}

/** @param {Frame} frame @param {Standing} ladder @param {Medals} medals */
function dayPart({ outcome, assists }, { title, day, attempt }, { targets, earned }) {
  if (!day || !outcome) return null;
  const marks = "🏅".repeat(earned) + "⚪".repeat(targets.length - earned);
  const notes = [attempt > 1 && `, try ${attempt}`, assists.length > 0 && ", with help"];
  const score = `score ${figure(outcome.scores[0])}${notes.filter(Boolean).join("")}`;
  const text = `Wartable ${title} ${day}: ${marks} ${score}`;
  const line = h("p", { class: "day-line" }, text);
  const note = h("span", { class: "faint", role: "status" });
  const copy = () => {
    getSelection()?.selectAllChildren(line);
    // Unlike navigator.clipboard, this works on plain HTTP too.
    fill(note, document.execCommand("copy") ? "Copied." : "The line is selected. Now copy it.");
  };
  // Closing the device's sheet rejects the promise, and is no fault.
  const send = () => navigator.share({ text }).catch(() => {});
  const buttons = [button("Copy result", copy), "share" in navigator && button("Send", send)];
  return h("div", { class: "stack" }, line, h("div", { class: "row" }, ...buttons, note));
}
