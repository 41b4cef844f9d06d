/** Composing both armies on the set-up page. */

import { counted, fill, h, sum, titled } from "/static/kit/dom.js";
import { field } from "/static/kit/fields.js";
import { emblem, SEATS } from "./units.js";

/** @import {SetUpForm} from "/static/types.js" */
/** @import {UnitType} from "./units.js" */
/** @typedef {{how: string, size: string, counts: string[]}} Choice one army, as it is typed */

const FIRST_COUNT = 3;

/** @param {HTMLElement} root @param {SetUpForm} form */
export function mount(root, form) {
  for (const name of ["units", "army0", "army1"]) form.show(name, false);
  for (const seat of SEATS) form.label(`army${seat}`, form.game.seat_names[seat]);
  form.label("types", "Unit types");
  const armies = SEATS.map((seat) => composer(form, seat));
  const typesNote = h("p", { class: "faint" });
  const update = () => {
    for (const army of armies) army.update();
    form.set("units", armies.map((army) => army.size()).join());
  };
  const both = h("div", { class: "pair", oninput: update }, ...armies.map((army) => army.element));
  root.append(h("div", { class: "armies stack" }, both, typesNote));
  form.onChange(() => {
    for (const army of armies) army.describe();
  });
  /** @type {UnitType[]} */
  let types = [];
  form.onFill((options) => {
    const chosen = SEATS.map((seat) => choiceIn(options, seat));
    show({ types: options.types, chosen });
  });
  form.keep(() => ({ types, chosen: armies.map((army) => army.read()) }), show);

  /** @param {{types: UnitType[], chosen: Choice[]}} state */
  function show(state) {
    types = state.types;
    for (const seat of SEATS) armies[seat].show(types, state.chosen[seat]);
    const names = types.map(({ name }) => titled(name));
    fill(typesNote, `These rules have their own table of unit types: ${names.join(", ")}.`);
    typesNote.hidden = JSON.stringify(types) === JSON.stringify(form.game.defaults.types);
  }
}

/** @param {Record<string, any>} options @param {number} seat @returns {Choice} */
function choiceIn(options, seat) {
  const army = options[`army${seat}`] && new Map(Object.entries(options[`army${seat}`]));
  const count = (/** @type {UnitType} */ { name }) => (army ? (army.get(name) ?? 0) : FIRST_COUNT);
  return {
    how: army ? "custom" : "sized",
    size: String(options.units[seat]),
    counts: options.types.map(count).map(String),
  };
}

/** @param {SetUpForm} form @param {number} seat */
function composer(form, seat) {
  /** @type {{name: string, input: HTMLInputElement}[]} */
  let counters = [];
  const unchosen = h("option", { value: "sized" });
  const how = h("select", {}, unchosen, h("option", { value: "custom" }, "Custom"));
  const size = h("input", { type: "number", min: 1 });
  const sizeField = field("Units", size);
  const total = h("p", { class: "faint" });
  const custom = h("div", { class: "stack" });
  const legend = h("legend", {}, `${form.game.seat_names[seat]}${seat === 0 ? " (yours)" : ""}`);
  const fields = h("div", { class: "stack" }, field("Composition", how), sizeField, custom);
  const isCustom = () => how.value === "custom";
  const counts = () => counters.map(({ input }) => Number(input.value));

  function describe() {
    fill(unchosen, form.get("draft") === "true" ? "Drafted in secret" : "Random");
    sizeField.hidden = isCustom();
    custom.hidden = !isCustom();
    fill(total, `${counted(sum(counts()), "unit")} in all`);
  }

  return {
    element: h("fieldset", { class: `composer seat-${seat}` }, legend, fields),
    describe,
    // A hidden field must not be the cause of an error.
    size: () => (isCustom() ? form.game.defaults.units[seat] : size.value || 0),

    update() {
      const army = counts().map((count, kind) => `${counters[kind].name}:${count}`);
      form.set(`army${seat}`, isCustom() ? army.join() : "none");
      describe();
    },

    /** @returns {Choice} */
    read: () => ({
      how: how.value,
      size: size.value,
      counts: counters.map(({ input }) => input.value),
    }),

    /** @param {UnitType[]} types @param {Choice} chosen */
    show(types, chosen) {
      how.value = chosen.how;
      size.value = chosen.size;
      counters = types.map(({ name }, kind) => ({
        name,
        input: h("input", { type: "number", min: 0, value: chosen.counts[kind] }),
      }));
      const rows = types.map((type, kind) => {
        const name = h("span", { class: "label" }, titled(type.name));
        return h("label", { class: "counter" }, emblem(type), name, counters[kind].input);
      });
      fill(custom, ...rows, total);
      describe();
    },
  };
}
