/** The set-up page's players: who sits in each seat, and on what terms. */

import { linkObjection } from "../host.js";
import { duration, fill, h, set, titled } from "../kit/dom.js";
import { choice, choices, field } from "../kit/fields.js";

/** @import {Game} from "../types.js" */

const CLOCKS = [30, 60, 120, 300, 900, 3600, 86_400, 3 * 86_400, 7 * 86_400]; // seconds a move

export class PeopleForm {
  #company = choices("Opponent", [
    ["bot", "The computer", "Play straight away"],
    ["link", "A friend, by link", linkObjection || "On their own device"],
    ["device", "A friend, here", "Take turns on this device"],
  ]);
  #mixing = h("p", { class: "faint" }, "With friends, the computer can take the other seats.");
  #terms = termsPart();
  #count = h("input", { type: "number", min: 2, value: 2 });
  #countField = field("People", this.#count, "Including you. The computer takes any other seats");

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.seats = game.seats;
    this.bot = botChooser(game);
    this.names = game.seat_names.map((placeholder) => h("input", { type: "text", placeholder }));
    const length = `${game.name_length.join(" to ")} characters`;
    this.nameFields = this.names.map((input) => field("Your name", input, length));
    const fields = [
      this.#countField,
      this.bot.element,
      ...this.nameFields,
      ...this.#terms.elements,
    ];
    this.element = h(
      "div",
      { class: "stack", oninput: () => this.#update() },
      this.#company.element,
      this.#mixing,
      h("div", { class: "fields" }, ...fields),
    );
    if (linkObjection) this.element.querySelector("[value=link]")?.toggleAttribute("disabled");
    this.setSeats(game.seats);
  }

  get isByLink() {
    return this.seats > 1 && this.#company.get() === "link";
  }

  /** @param {number} seats as the rules now stand */
  setSeats(seats) {
    if (seats !== this.seats || !this.#count.max) this.#count.value = String(seats);
    this.seats = seats;
    set(this.#count, { max: seats });
    this.#update();
  }

  read() {
    if (this.seats === 1) return {};
    const seats = [...Array(this.seats).keys()];
    return {
      by_link: this.isByLink,
      players: seats.map((seat) => (seat < this.#people() ? "human" : this.bot.get())),
      names: seats.map((seat) => (this.#isNamed(seat) ? this.names[seat].value : "")),
      ...(this.isByLink && this.#terms.read()),
    };
  }

  /** What each control holds, for `restore`. */
  state() {
    const values = this.#controls().map((one) => (isTicked(one) ? one.checked : one.value));
    return { seats: this.seats, values };
  }

  /** @param {ReturnType<PeopleForm["state"]>} state */
  restore({ seats, values }) {
    this.setSeats(seats);
    const usualBot = this.bot.get();
    for (const [at, one] of this.#controls().entries()) {
      if (isTicked(one)) one.checked = values[at] === true;
      else one.value = String(values[at]);
    }
    // A bot that someone wrote plays only when it is asked for.
    const isBuiltIn = this.game.bots.some(({ name }) => name === this.bot.get());
    this.bot.set(isBuiltIn ? this.bot.get() : usualBot);
    this.#update();
  }

  #controls() {
    return /** @type {HTMLInputElement[]} */ ([...this.element.querySelectorAll("input, select")]);
  }

  #people() {
    const wanted = Math.min(Math.max(Math.floor(Number(this.#count.value)), 2), this.seats);
    return this.#company.get() === "bot" ? 1 : wanted;
  }

  /** A friend by link gives their own name. @param {number} seat */
  #isNamed(seat) {
    if (seat >= this.#people()) return seat < this.seats && this.game.names_computer;
    return seat === 0 || !this.isByLink;
  }

  #update() {
    const people = this.#people();
    this.element.hidden = this.seats === 1;
    this.#mixing.hidden = this.seats <= 2;
    this.#countField.hidden = this.seats <= 2 || people === 1;
    this.bot.element.hidden = people === this.seats;
    for (const part of this.#terms.elements) part.hidden = !this.isByLink;
    for (const [seat, part] of this.nameFields.entries()) {
      const isBot = seat >= people;
      const friend = this.seats > 2 ? `Name of player ${seat + 1}` : "Your friend's name";
      part.hidden = !this.#isNamed(seat);
      if (seat > 0) fill(part.children[0], isBot && !part.hidden ? "The computer's side" : friend);
      this.names[seat].placeholder = isBot ? "Computer" : this.game.seat_names[seat];
    }
  }
}

/** @param {HTMLInputElement} control */
function isTicked({ type }) {
  return type === "radio" || type === "checkbox";
}

/** What an invitation offers. */
function termsPart() {
  const clocks = CLOCKS.map((value) => h("option", { value }, `${duration(value)} a move`));
  const clock = h("select", {}, h("option", { value: "" }, "None"), ...clocks);
  const advice = h("input", { type: "checkbox" });
  return {
    elements: [
      field("Clock", clock, "Whoever runs out of time loses"),
      choice(advice, "Allow hints and odds", "Each of you is told when the other uses them"),
    ],
    read: () => ({ move_seconds: Number(clock.value) || null, advice: advice.checked }),
  };
}

/** The levels, and then any other bots by name. @param {Game} game */
function botChooser({ bots, ladder, levels, outside_bots, original_opponent }) {
  const option = (/** @type {string} */ label, /** @type {string} */ value) =>
    h("option", { value, selected: value === original_opponent }, titled(label));
  const words = new Map(Object.entries(levels).map(([word, name]) => [name, word]));
  const labelOf = (/** @type {string} */ name, /** @type {number} */ at) => {
    const word = words.get(name) ?? "";
    return `Level ${at + 1}${word && ` (${word})`}`;
  };
  const others = bots.filter(({ name }) => !ladder.includes(name));
  const select = h(
    "select",
    {},
    ...ladder.map((name, at) => option(labelOf(name, at), name)),
    others.length > 0 &&
      h("optgroup", { label: "Other styles" }, ...others.map(({ name }) => option(name, name))),
    outside_bots.length > 0 &&
      h(
        "optgroup",
        { label: "Bots that people wrote" },
        ...outside_bots.map((bot) => option(bot.slice("bot:".length), bot)),
      ),
  );
  const element = field("Difficulty", select, " ");
  const describe = () => {
    const bot = bots.find((one) => one.name === select.value);
    let about = titled(bot?.summary ?? "This works only if the bot was written for this game");
    if (bot && ladder.includes(bot.name)) about = `It ${bot.summary}`;
    if (bot?.name === "random") about = "It makes every move at random";
    if (select.value === ladder.at(-1)) about = "It plays as well as it can";
    fill(element.children[2], about);
  };
  set(select, { onchange: describe });
  describe();
  const choose = (/** @type {string} */ name) => {
    select.value = name;
    describe();
  };
  return { element, get: () => select.value, set: choose };
}
