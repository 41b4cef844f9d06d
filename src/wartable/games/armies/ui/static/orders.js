/** Before the battle: the draft, and the choice of a strategy. */

import {
  button,
  counted,
  enable,
  figure,
  fill,
  h,
  percent,
  set,
  sprite,
  sum,
  titled,
} from "/static/kit/dom.js";
import { sharesDevice } from "/static/kit/stage.js";
import { recall, remember } from "/static/kit/storage.js";
import { emblem, SEATS } from "./units.js";

/** @import {Hint, MatchHandle, Odds} from "/static/types.js" */
/** @import {Frame, UnitType} from "./units.js" */

const WIDE = 0.12; // an interval this wide is shown, since one figure would mislead

/** Where the army is kept for a seat's next draft. People who share a device each have their own.
 * @param {Frame} frame @param {number} seat */
function shelf(frame, seat) {
  return sharesDevice(frame) ? `armies draft ${seat}` : "armies draft";
}

/** Only an army that has fought is kept, since by then it is no secret. @param {Frame} frame */
export function keepForRematch(frame) {
  const { view, recap, outcome } = frame;
  if (!outcome || view.phase !== "battle") return;
  for (const seat of SEATS) {
    if (!recap.drafted[seat] || !(seat === frame.seat || sharesDevice(frame))) continue;
    const army = view.types.map(({ name }, kind) => [name, view.armies[seat].enlisted?.[kind]]);
    // Two people swap seats in a rematch.
    remember(shelf(frame, 1 - seat), JSON.stringify(Object.fromEntries(army)));
  }
}

/** The player's last army, if it is one for this match. @param {Frame} frame @param {number} seat */
function lastArmy(frame, seat) {
  const { types, armies } = frame.view;
  const kept = new Map(Object.entries(JSON.parse(recall(shelf(frame, seat)) ?? "{}")));
  const counts = types.map(({ name }) => Number(kept.get(name) ?? 0));
  const fits = sum(counts) === armies[seat].size && sum(armies[seat].enlisted) === 0;
  return fits ? counts : null;
}

/** A count for each type, kept in the browser until the army is enlisted as a whole. */
export class Draft {
  /** @type {Frame | null} */
  #frame = null;
  /** @type {{input: HTMLInputElement, note: HTMLElement, rival: HTMLElement, element: HTMLElement}[]} */
  #rows = [];
  /** Units that the match already holds, which only Undo takes back. @type {number[]} */
  #enlisted = [];
  /** @type {number[] | null} */
  #hinted = null;
  /** @type {number[] | null} */
  #last = null;
  #size = 0;
  #isSending = false;
  #counters = h("div", { class: "counters", oninput: () => this.#keep() });
  #tally = h("p", { role: "status" });
  #useHint = button("Use the hint", () => this.#pick(this.#hinted ?? []), { class: "hinted" });
  #rest = button("Fill the rest at random", () => this.#fillTheRest(), { "data-focus": true });
  #clear = button("Clear", () => this.#pick(this.#enlisted));
  #enlist = button("Enlist", () => this.#send(), { class: "primary" });
  element = h(
    "div",
    {},
    h("div", { class: "heading" }, h("h2", {}, "Draft your army"), this.#tally, this.#useHint),
    this.#counters,
    h("div", { class: "actions" }, this.#rest, this.#clear, this.#enlist),
  );

  /** @param {MatchHandle} match @param {() => void} onPick */
  constructor(match, onPick) {
    this.match = match;
    this.onPick = onPick;
    match.onHint((hint) => this.#showHint(hint));
  }

  /** The army as picked so far, or null if it is too large or this viewer is not drafting. */
  get picks() {
    return this.element.hidden || sum(this.#read()) > this.#size ? null : this.#read();
  }

  /** @param {Frame} frame */
  show(frame) {
    const { seat, view, outcome } = frame;
    const army = seat === null ? null : view.armies[seat];
    const wasOpenFor = this.element.hidden ? null : this.#frame?.seat;
    this.#frame = frame;
    this.#size = army?.size ?? 0;
    this.#enlisted = army?.enlisted ?? [];
    const hidden = !this.match.live || sum(this.#enlisted) === this.#size || Boolean(outcome);
    set(this.element, { class: `draft seat-${seat}`, hidden });
    // The next person at this device must not find these picks in the page.
    if (hidden) return this.#write([]);
    if (this.#rows.length === 0) {
      this.#rows = view.types.map((type, kind) => this.#row(type, kind));
      fill(this.#counters, ...this.#rows.map(({ element }) => element));
    }
    const enemy = view.armies[1 - Number(seat)].enlisted;
    for (const [kind, { rival }] of this.#rows.entries())
      fill(rival, enemy && `The enemy has ${figure(enemy[kind])}`);
    this.#last = lastArmy(frame, Number(seat));
    if (wasOpenFor !== seat)
      this.#write(this.match.recall("picks") ?? this.#last ?? this.#enlisted);
    this.#update();
  }

  /** @param {UnitType} type @param {number} kind */
  #row(type, kind) {
    const name = titled(type.name);
    const prey = type.strong_against?.map((one) => titled(one).toLowerCase()).join(", ");
    const input = h("input", { type: "number", min: 0, value: 0, "aria-label": name });
    const rival = h("span", { class: "faint rival" });
    const note = h("span", { class: "suggestion" });
    const stepper = (/** @type {number} */ way, /** @type {string} */ label) =>
      button(way > 0 ? "+" : "−", () => this.#step(kind, way), {
        "aria-label": label,
        "data-repeat": true,
      });
    const words = h(
      "div",
      {},
      h("span", { class: "label" }, name),
      h("span", { class: "faint" }, prey && `Beats ${prey}`),
      rival,
    );
    const count = h("span", { class: "count" }, input, note);
    const controls = [stepper(-1, `Fewer ${name}`), count, stepper(1, `More ${name}`)];
    const element = h("div", { class: "counter" }, emblem(type), words, ...controls);
    return { input, note, rival, element };
  }

  /** A hint fills in an empty draft. It stands beside picks that were made, and leaves them.
   * @param {Hint | null} hint */
  #showHint(hint) {
    const types = this.#frame?.view.types ?? [];
    const actions = hint?.actions.length ? hint.actions : [hint?.action];
    const count = (/** @type {UnitType} */ { name }, /** @type {number} */ kind) =>
      this.#enlisted[kind] + actions.filter((action) => action === `enlist ${name}`).length;
    if (this.element.hidden) return;
    this.#hinted = hint && types.map(count);
    if (this.#hinted && sum(this.#read()) === sum(this.#enlisted)) this.#pick(this.#hinted);
    else this.#update();
  }

  #read() {
    return this.#rows.map(({ input }, kind) =>
      Math.max(Math.floor(Number(input.value)), this.#enlisted[kind] ?? 0),
    );
  }

  /** @param {number[]} counts */
  #write(counts) {
    for (const [kind, { input }] of this.#rows.entries()) input.value = String(counts[kind] ?? 0);
  }

  /** @param {number[]} counts */
  #pick(counts) {
    this.#write(counts);
    this.#keep();
  }

  #keep() {
    this.match.remember("picks", this.#read());
    this.#update();
    this.onPick();
  }

  /** A large army is picked in tens or hundreds. @param {number} kind @param {number} way */
  #step(kind, way) {
    const counts = this.#read();
    const step = 10 ** Math.max(String(this.#size).length - 2, 0);
    const room = Math.max(this.#size - sum(counts), 0);
    counts[kind] +=
      way > 0 ? Math.min(step, room) : -Math.min(step, counts[kind] - this.#enlisted[kind]);
    this.#pick(counts);
  }

  #fillTheRest() {
    const counts = this.#read();
    for (let left = this.#size - sum(counts); left > 0; left -= 1)
      counts[Math.floor(Math.random() * counts.length)] += 1;
    this.#pick(counts);
  }

  #update() {
    const [counts, hinted] = [this.#read(), this.#hinted];
    const left = this.#size - sum(counts);
    const mayMove = Boolean(this.#frame?.legal.length);
    let words = `${figure(sum(counts))} of ${counted(this.#size, "unit")} picked.`;
    if (counts.join() === this.#last?.join()) words = "This is the army that you used last time.";
    if (left < 0) words += ` That is ${figure(-left)} too many.`;
    if (this.#isSending) words = "Enlisting…";
    if (this.#tally.textContent !== words) fill(this.#tally, words);
    set(this.#tally, { class: left < 0 && "problem" });
    for (const [kind, { note, input }] of this.#rows.entries()) {
      fill(note, hinted && hinted[kind] !== counts[kind] ? `Hint: ${figure(hinted[kind])}` : "");
      input.classList.toggle("hinted", Boolean(hinted?.[kind]));
    }
    this.element.classList.toggle("begun", sum(counts) > 0);
    this.#useHint.hidden = !hinted || hinted.join() === counts.join();
    enable(this.#rest, left > 0 && !this.#isSending);
    enable(this.#clear, sum(counts) > sum(this.#enlisted) && !this.#isSending);
    enable(this.#enlist, left === 0 && mayMove && !this.#isSending);
  }

  async #send() {
    const counts = this.#read();
    const actions = (this.#frame?.view.types ?? []).flatMap(({ name }, kind) =>
      Array(counts[kind] - this.#enlisted[kind]).fill(`enlist ${name}`),
    );
    this.#isSending = true;
    this.#update();
    await this.match.play(...actions);
    this.#isSending = false;
    this.#update();
  }
}

/** @param {{chance: number, low: number, high: number}} figures */
function chanceInWords({ chance, low, high }) {
  return high - low > WIDE ? `${Math.round(low * 100)} to ${percent(high)}` : percent(chance);
}

/** A card for each strategy, and one that leaves it to chance. */
export class Strategies {
  /** @type {string[]} */
  #legal = [];
  #mayAskOdds = false;
  /** @type {Map<string, {card: HTMLElement, forecast: HTMLElement}>} */
  #cards = new Map();
  #hand = h("div", { class: "strategies" });
  #assumes = h("p", { class: "assumes" });
  element = h("div", {}, h("h2", {}, "Choose your strategy, in secret"), this.#hand, this.#assumes);

  /** @param {MatchHandle} match */
  constructor(match) {
    this.match = match;
    match.onOdds((odds) => this.#showOdds(odds));
    match.onHint((hint) => {
      for (const [name, { card }] of this.#cards)
        card.classList.toggle("hinted", name === hint?.action);
    });
  }

  /** @param {Odds | null} odds */
  #showOdds(odds) {
    for (const [name, { forecast }] of this.#cards) {
      const figures = odds?.figures.strategies?.[name];
      fill(forecast, figures && `Wins ${chanceInWords(figures)}`);
    }
    const offer = this.#mayAskOdds && !odds && "Press Odds to see how often each one wins.";
    fill(this.#assumes, odds?.figures.assumes ?? offer);
  }

  /** @param {Frame} frame */
  show({ view, seat, legal, outcome, has_odds, moment }) {
    this.#legal = legal;
    this.#mayAskOdds = has_odds && legal.length > 0;
    const isWanted = this.match.live || moment;
    const hidden = view.phase !== "strategy" || seat === null || !isWanted || !!outcome;
    set(this.element, { class: `choosing seat-${seat}`, hidden });
    if (this.#cards.size === 0) this.#deal({ ...view.strategies, random: "any one of these" });
    for (const [name, { card }] of this.#cards) {
      const isChosen = seat !== null && view.armies[seat].strategy === name;
      enable(set(card, { "aria-current": isChosen }), legal.length > 0);
    }
  }

  /** @param {Record<string, string>} summaries */
  #deal(summaries) {
    for (const [name, summary] of Object.entries(summaries)) {
      const isFirst = this.#cards.size === 0;
      const card = button("", () => this.#choose(name), { value: name, "data-focus": isFirst });
      const about = h("span", { class: "faint" }, titled(summary));
      const forecast = h("span", { class: "forecast" });
      fill(card, sprite(`order-${name}`), h("span", {}, titled(name)), about, forecast);
      this.#cards.set(name, { card, forecast });
      this.#hand.append(card);
    }
  }

  /** @param {string} name */
  #choose(name) {
    const any = this.#legal[Math.floor(Math.random() * this.#legal.length)];
    return this.match.play(name === "random" ? any : name);
  }
}
