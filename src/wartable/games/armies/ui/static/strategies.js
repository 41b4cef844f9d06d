/** A card for each strategy, and one that leaves it to chance. */

import { button, enable, fill, h, percent, set, sprite, titled } from "/static/kit/dom.js";

/** @import {MatchHandle, Odds} from "/static/types.js" */
/** @import {Frame} from "./parts.js" */

const WIDE = 0.12; // an interval this wide is shown, since one figure would mislead

/** @param {{chance: number, low: number, high: number}} figures */
function chanceInWords({ chance, low, high }) {
  return high - low > WIDE ? `${Math.round(low * 100)} to ${percent(high)}` : percent(chance);
}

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
