/** The fields of a form. */

import { button, h, titled } from "./dom.js";

/** @typedef {{name: string, data: string, fault?: string}} Upload a file, with its bytes in base 64 */

/** @param {string} label @param {HTMLElement} control @param {string} [about] */
export function field(label, control, about) {
  const note = about && h("span", { class: "faint" }, about);
  return h("label", { class: "field" }, h("span", { class: "label" }, label), control, note);
}

/** @param {HTMLElement} control @param {string} label @param {string} about */
export function choice(control, label, about) {
  const words = [h("span", { class: "label" }, label), h("span", { class: "faint" }, about)];
  return h("label", { class: "choice" }, control, h("span", {}, ...words));
}

/**
 * One of several, each with a line about it. The first starts chosen.
 * @param {string} legend
 * @param {[value: string, label: string, about: string][]} entries
 */
export function choices(legend, entries) {
  const radios = entries.map(([value], index) =>
    h("input", { type: "radio", name: legend, value, checked: index === 0 }),
  );
  const cards = entries.map(([, label, about], index) => choice(radios[index], label, about));
  return {
    element: h("fieldset", {}, h("legend", {}, legend), h("div", { class: "fields" }, ...cards)),
    get: () => radios.find((radio) => radio.checked)?.value ?? "",
    /** With "", none is chosen. @param {string} value */
    set(value) {
      for (const radio of radios) radio.checked = radio.value === value;
    },
  };
}

/** An optional file, which can be taken away again. */
export class FileField {
  /** @type {Upload | null} */
  file = null;
  input = h("input", { type: "file" });

  /** @param {string} label @param {() => void} onRemove */
  constructor(label, onRemove) {
    const remove = () => {
      this.hold(null);
      this.input.focus();
      onRemove();
    };
    this.remove = button("Remove this file", remove, { class: "quiet", hidden: true });
    this.element = h("div", {}, field(label, this.input, "Optional"), this.remove);
  }

  /** The input gets only the name, so choosing the same file again counts as a change.
   * @param {Upload | null} file */
  hold(file) {
    this.file = file;
    const shown = new DataTransfer();
    if (file) shown.items.add(new File([], file.name));
    this.input.files = shown.files;
    this.remove.hidden = !file;
  }
}

/** A game's option, read and written as `--set` would take it.
 * @param {import("../types.js").Option} option */
export function optionField(option) {
  const { name, about, kind } = option;
  if (kind === "switch") {
    const box = h("input", { type: "checkbox", name });
    return {
      element: choice(box, titled(name), about),
      get: () => String(box.checked),
      set: (/** @type {string} */ value) => {
        box.checked = value === "true";
      },
    };
  }
  const numeric = { type: "number", min: option.least, max: option.most };
  const control = option.choices
    ? h("select", { name }, ...option.choices.map((value) => h("option", { value }, value)))
    : h("input", {
        name,
        ...(kind === "whole" ? numeric : { type: "text", placeholder: option.blank }),
      });
  return {
    element: field(titled(name), control, about),
    get: () => control.value.trim() || (option.blank ? "none" : ""),
    set: (/** @type {string} */ value) => {
      control.value = option.blank && value === "none" ? "" : value;
    },
  };
}
