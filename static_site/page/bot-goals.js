/** The bot page's task: the next goal, each goal's result beside the last run's, and the scores. */

import { button, counted, figure, fill, h, set, sum, titled } from "/static/kit/dom.js";

/** @import {Earlier, Fault, Goal, Report, Trial, Trials} from "./bot-trials.js" */

const PRACTICE = "These rules are for practice. Goals count only on the goals' rules.";
const CAPPED = "The run stopped, because most games never ended. Does your bot repeat its moves?";

/** Its buttons stay while the words change, so that a press during a run is never lost. */
export class GoalList {
  element = h("div", { class: "stack" });
  #top = h("div", { class: "stack" });
  #list = h("ol", { class: "goals" });
  #scores = h("div", { class: "stack scores" });
  /** @type {Map<Trial, HTMLElement>} */
  #buttons = new Map();
  /** @type {Trials | undefined} */
  #trials;

  /** @param {Report} blank before any run @param {(trial: Trial) => void} watch */
  constructor(blank, watch) {
    this.blank = blank;
    this.watch = watch;
    fill(this.element, this.#top, this.#scores, this.#list);
  }

  /** @param {Trials | undefined} trials @param {boolean} counts whether the rules are the goals'
   * @param {Earlier} earlier */
  show(trials, counts, earlier) {
    const report = trials?.report ?? this.blank;
    if (trials !== this.#trials || report.goals.length !== this.#list.children.length) {
      this.#buttons.clear();
      const row = () => h("li", {}, h("div"), h("div", { class: "played" }));
      fill(this.#list, ...report.goals.map(row));
    }
    this.#trials = trials;
    fill(this.#top, counts ? nextGoal(report, earlier) : h("p", { class: "next" }, PRACTICE));
    const rows = [...this.#list.children];
    for (const [at, goal] of report.goals.entries())
      fill(rows[at].children[0], ...goalWords(goal, counts, earlier.goals[goal.name]?.result));
    for (const trial of trials?.games ?? []) {
      if (this.#buttons.has(trial)) continue;
      const look = { title: `Watch ${trial.title}`, class: trial.is_poor && "losses" };
      const made = button(trial.result, () => this.watch(trial), look);
      this.#buttons.set(trial, made);
      rows[trial.goal].children[1].append(made);
    }
    fill(this.#scores, ...scoreParts(report, trials?.games ?? []));
  }

  /** @param {Trial | null} watched */
  mark(watched) {
    for (const [trial, one] of this.#buttons) set(one, { "aria-pressed": trial === watched });
  }
}

/** How the run stands, in one line. @param {Trials | undefined} trials */
export function standing(trials) {
  if (!trials) return "Press Run to test your bot.";
  const { report, earlier } = trials;
  const games = counted(report?.games ?? 0, "game");
  if (report?.mark != null) {
    const before = earlier.mark === null ? "" : ` Last time: ${earlier.mark}.`;
    return `Mark: ${report.mark} out of ${report.out_of}.${before}`;
  }
  if (report?.stopped === "capped") return CAPPED;
  if (trials.isRunning) return report ? `Playing… ${games} so far.` : "Playing…";
  if (trials.fault) return "The run ended at a fault.";
  return trials.isStopped ? `Stopped after ${games}.` : `Played ${games}.`;
}

/** @param {Fault} fault */
export function faultParts({ words, advice, output }) {
  const text = h("pre", { tabindex: 0 }, output);
  return [h("p", { class: "problem" }, words), advice && h("p", {}, advice), output && text];
}

/** A goal that this run has not reached stands as it did. @param {Report} report @param {Earlier} earlier */
function nextGoal({ goals }, earlier) {
  const goal = goals.find((one) => !(one.met ?? earlier.goals[one.name]?.met));
  if (!goal) return h("p", { class: "next" }, h("b", {}, "You have met every goal."));
  return h(
    "div",
    { class: "next" },
    h("h2", {}, `Next goal: ${goal.name}`),
    h("p", {}, `${goal.requirement}.`),
    goal.hint && h("p", {}, h("b", {}, "Idea: "), ...withCode(goal.hint)),
  );
}

/** A rubric puts code between backticks. @param {string} text */
export function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
}

/** @param {Goal} goal @param {boolean} counts @param {string | undefined} earlier */
function goalWords(goal, counts, earlier) {
  const hasVerdict = counts && goal.met !== null;
  const verdict = `${goal.met ? "✓ Met" : "✗ Not met"}${goal.borderline ? ", but close" : ""}`;
  const result = hasVerdict ? `${verdict}: ` : "";
  const look = { class: hasVerdict && (goal.met ? "met" : "missed") };
  return [
    h("h3", {}, goal.name, counts && h("small", {}, counted(goal.out_of, "point"))),
    h("p", { class: "faint" }, goal.requirement),
    goal.games > 0 && h("p", {}, h("b", look, result), goal.result),
    earlier && h("p", { class: "faint" }, `Last time: ${earlier}`),
  ];
}

/** For a game with one player. @param {Report} report @param {Trial[]} games */
function scoreParts({ scores, zeros, games: played }, games) {
  const count = sum(Object.values(zeros));
  const why = games.find((one) => one.why_zero && !one.fault)?.why_zero;
  const zero =
    why && h("p", {}, h("b", {}, `Scored 0 in ${count} of ${played}. `), `In one: ${why}`);
  if (!scores) return [zero];
  const rows = [
    { name: "Your bot", mean: scores.mean },
    ...scores.levels.map((one) => ({ name: `${titled(one.level)} (${one.player})`, ...one })),
  ].map(({ name, mean }) =>
    h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, figure(Math.round(mean)))),
  );
  const caption = h("caption", {}, `Mean scores in the same ${counted(scores.games, "game")}`);
  return [h("table", {}, caption, ...rows), zero];
}
