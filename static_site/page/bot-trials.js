/** Runs a bot at its goals, game by game, and remembers the results for the next run. */

import { recall, remember } from "/static/kit/storage.js";
import { abandonStep, step } from "./bot-tester.js";

const KEPT = 4; // for each goal: this many good games, and as many poor ones

/** @typedef {{words: string, advice: string, output: string, line: number, source: string}} Fault */
/** @typedef {{goal: number, title: string, seat: number, result: string, is_poor: boolean, why_zero: string | null, fault: Fault | null, record: string, asked: [number, string | null][], printed: Record<string, string>}} Trial */
/** @typedef {{name: string, requirement: string, hint: string, out_of: number, points: number, met: boolean | null, borderline: boolean, result: string, games: number}} Goal */
/** @typedef {{games: number, mean: number, levels: {level: string, player: string, mean: number}[]}} Scores */
/** @typedef {{rubric_rules: boolean, goals: Goal[], mark: number | null, out_of: number, next_goal: string | null, stopped: string | null, games: number, zeros: Record<string, number>, scores: Scores | null}} Report */
/** @typedef {{goals: Record<string, {result: string, met: boolean}>, mark: number | null}} Earlier each goal's latest, by its name */

/** @type {Trials | null} */
let running = null;

/** @param {string} game @param {string} preset */
function placeOf(game, preset) {
  return `bot results ${game} ${preset}`;
}

/** @param {string} game @param {string} preset @returns {Earlier} */
export function latestResults(game, preset) {
  return JSON.parse(recall(placeOf(game, preset)) ?? '{"goals": {}, "mark": null}');
}

/** One run. It goes on while other pages are looked at. */
export class Trials {
  /** @type {Report | null} */
  report = null;
  /** @type {Trial[]} */
  games = [];
  /** @type {Fault | null} */
  fault = null;
  isStopped = false;
  onChange = () => {};

  /** @param {string} game @param {string} preset "" for the goals' rules @param {string} code */
  constructor(game, preset, code) {
    this.game = game;
    this.preset = preset;
    this.code = code;
    this.earlier = latestResults(game, preset);
  }

  get isRunning() {
    return running === this;
  }

  async run() {
    running?.stop();
    running = this;
    this.onChange();
    /** @type {object} */
    let asked = { game: this.game, preset: this.preset, code: this.code };
    try {
      while (this.isRunning) {
        const news = await step(asked);
        if (!this.isRunning) return;
        asked = {};
        if (news) this.#note(news.game, news.report);
        else running = null;
        this.onChange();
      }
    } catch (error) {
      if (!this.isRunning) return;
      const words = /** @type {Error} */ (error).message;
      this.fault = { words, advice: "", output: "", line: 0, source: "" };
      running = null;
      this.onChange();
    }
  }

  stop() {
    if (!this.isRunning) return;
    [running, this.isStopped] = [null, true];
    abandonStep();
    this.onChange();
  }

  /** @param {Trial | null} game @param {Report} report */
  #note(game, report) {
    this.report = report;
    const goals = { ...this.earlier.goals };
    for (const { name, result, met } of report.goals)
      if (met !== null) goals[name] = { result, met };
    const mark = report.mark ?? this.earlier.mark;
    remember(placeOf(this.game, this.preset), JSON.stringify({ goals, mark }));
    if (!game) return;
    this.fault = game.fault;
    const alike = this.games.filter(
      (one) => one.goal === game.goal && one.is_poor === game.is_poor,
    );
    if (alike.length < KEPT || game.fault) this.games.push(game);
  }
}
