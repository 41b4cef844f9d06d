/** The set-up page's editor for the types of enemy. The server checks what is typed. */

import { button, enable, fill, h, percent, set, sum, titled } from "/static/kit/dom.js";
import { field } from "/static/kit/fields.js";
import { enemyArt, traits } from "./ships.js";

/** @typedef {Record<string, string | number>} Entry a type, as the `enemies` option holds it */

const FIELDS = {
  name: "",
  look: "One or two characters",
  weight: "How often it appears",
  speed: "Squares it flies each move",
  strength: "How many ships it counts as",
};
const TEXTS = ["name", "look"];

/** One type: a preview, which opens to show its fields. */
class TypeCard {
  #preview = h("summary");

  /** @param {Entry} entry @param {() => void} onRemove */
  constructor(entry, onRemove) {
    this.inputs = Object.keys(FIELDS).map((name) => {
      const kind = TEXTS.includes(name) ? { type: "text" } : { type: "number", min: 0 };
      return h("input", { ...kind, value: entry[name], step: name === "weight" && "any" });
    });
    const fields = Object.entries(FIELDS).map(([name, about], index) =>
      field(titled(name), this.inputs[index], about),
    );
    this.remove = button("Remove", onRemove);
    const form = h("div", { class: "type-fields" }, ...fields, this.remove);
    this.element = h("details", { class: "enemy-type" }, this.#preview, form);
  }

  /** @returns {Record<string, string>} */
  read() {
    const names = Object.keys(FIELDS);
    return Object.fromEntries(names.map((name, index) => [name, this.inputs[index].value.trim()]));
  }

  /** @param {number} index @param {number} allWeight */
  draw(index, allWeight) {
    const { name, look, weight, speed, strength } = this.read();
    const type = { name, look: look || ([...name][0] ?? ""), speed: +speed, strength: +strength };
    const share = +weight > 0 ? `${percent(+weight / allWeight)} of new enemies` : "Never appears";
    const hasNumbers = this.inputs.every((input) => input.value || input.type === "text");
    const isSound = hasNumbers && this.inputs.every((input) => input.validity.valid);
    const about = isSound ? `${share}. ${traits(type)}.` : "One of its numbers needs correcting.";
    fill(
      this.#preview,
      enemyArt(type, index),
      h(
        "span",
        {},
        h("span", { class: "label" }, name || "No name"),
        h("span", { class: "faint" }, about),
      ),
      h("span", { class: "edit", "aria-hidden": true }),
    );
  }
}

/** @param {HTMLElement} root @param {import("/static/types.js").SetUpForm} form */
export function mount(root, form) {
  /** @type {TypeCard[]} */
  let cards = [];
  const list = h("div", { class: "enemy-types stack", oninput: changed });
  const add = button("Add a type", addType);
  const reset = button("Back to the usual types", resetTypes, { class: "quiet" });
  const tip = h("p", { class: "faint" }, "To keep your types in a file, press “Save rules”.");
  const parts = h("div", { class: "stack" }, list, h("div", { class: "row" }, add, reset), tip);
  root.append(h("fieldset", {}, h("legend", {}, "Enemies"), parts));
  form.onFill((options) => load(options.enemies));
  const read = () => cards.map((card) => card.read());
  form.keep(read, load);

  /** @param {Entry} entry */
  function cardFor(entry) {
    const card = new TypeCard(entry, () => {
      cards = cards.filter((one) => one !== card);
      card.element.remove();
      add.focus();
      changed();
    });
    return card;
  }

  /** @param {Entry[]} entries */
  function load(entries) {
    cards = entries.map(cardFor);
    fill(list, ...cards.map((card) => card.element));
    draw();
  }

  function addType() {
    const names = cards.map((card) => card.read().name);
    let name = "Raider";
    for (let number = 2; names.includes(name); number += 1) name = `Raider ${number}`;
    const card = cardFor({ name, look: "", weight: 1, speed: 1, strength: 1 });
    cards.push(card);
    list.append(set(card.element, { open: true }));
    card.inputs[0].focus();
    card.inputs[0].select();
    changed();
    card.element.scrollIntoView({ block: "center" });
  }

  function resetTypes() {
    load(form.game.defaults.enemies);
    changed();
  }

  function changed() {
    form.setData("enemies", read());
    draw();
  }

  function draw() {
    const allWeight = sum(cards.map((card) => Math.max(+card.read().weight, 0)));
    for (const [index, card] of cards.entries()) {
      card.draw(index, allWeight);
      enable(card.remove, cards.length > 1);
    }
  }
}
