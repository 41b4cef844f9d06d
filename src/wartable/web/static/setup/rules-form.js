/** The set-up page's rules. A preset or a rules file fills in the form, and the form is played. */

import { fileAddress } from "../host.js";
import { fileOf, loadLook, request, upload } from "../kit/api.js";
import { button, enable, fill, h, set, titled } from "../kit/dom.js";
import { choices, FileField, field, optionField } from "../kit/fields.js";
import { whileOnPage } from "../kit/lifetime.js";
import { stored, tryToStore } from "../kit/storage.js";

/** @import {Game, SetUpForm} from "../types.js" */

/** @typedef {{options: Record<string, any>, typed: Record<string, string | null>}} Preview */
/**
 * @typedef {object} Draft All that the form holds, whether it is valid or not.
 * @property {string} preset
 * @property {string} origin
 * @property {boolean} wasByLink
 * @property {Record<string, any>} data
 * @property {Preview["typed"]} usual
 * @property {Record<string, string>} fields
 * @property {Record<string, import("../kit/fields.js").Upload | null>} files
 * @property {unknown} editor
 */

/** A file or a preset is about to change the rest of the form. @param {EventTarget | null} target */
function fillsForm(target) {
  return target instanceof HTMLInputElement && ["file", "radio"].includes(target.type);
}

export class RulesForm {
  /** @type {((options: Record<string, any>) => void)[]} */
  fillListeners = [];
  /** Options as JSON holds them, from a rules file or a game's own editor. @type {Record<string, any>} */
  #data = {};
  /** What the server would take for each field. Only changes are sent. @type {Preview["typed"]} */
  #usual = {};
  #wasByLink = false;
  /** The options that each option makes needless. @type {Map<string, string[]>} */
  #replaced = new Map();
  /** @type {{read: () => unknown, show: (state: any) => void} | null} */
  #editor = null;
  /** Whether a fault has kept a data file from filling in the form. */
  #isFileWaiting = false;
  /** @type {HTMLFormElement | null} */
  #form = null;
  /** @type {Promise<unknown>} */
  #filled = Promise.resolve();
  #own = h("div", { class: "stack", hidden: true });
  #origin = h("p", { class: "faint", role: "status", hidden: true });
  #rulesFile = h("input", { type: "file", accept: ".toml" });
  #seed = h("input", { type: "text", inputmode: "numeric" });
  #seedField = field("Seed", this.#seed, "The same seed gives the same dice");

  /** @param {Game} game @param {() => boolean} isByLink @param {(error: Error | null) => void} complain */
  constructor(game, isByLink, complain) {
    this.game = game;
    this.isByLink = isByLink;
    this.complain = complain;
    this.presets = choices(
      "Rules",
      game.presets.map(({ name, summary }) => [name, titled(name), titled(summary)]),
    );
    this.fields = new Map(game.options.map((option) => [option.name, optionField(option)]));
    this.labels = new Map(Object.keys(game.defaults).map((name) => [name, titled(name)]));
    const refill = () => this.#fillBy(() => this.#takeDataFile());
    this.files = new Map(
      game.files.map((flag) => [flag, new FileField(`${titled(flag)} file`, refill)]),
    );
    this.drafts = new Drafts(
      `set-up of ${game.name}`,
      () => this.#draft(),
      (draft) => this.#showDraft(draft),
    );
    const where = (/** @type {boolean} */ upFront) =>
      game.options
        .filter((one) => one.up_front === upFront)
        .map((one) => this.fields.get(one.name)?.element);
    const fileFields = [...this.files.values()].map((one) => one.element);
    const folded = [
      field("Rules file", this.#rulesFile, "It fills in this form"),
      this.#seedField,
      ...where(false),
    ];
    this.elements = [
      this.drafts.offer,
      game.presets.length > 1 && this.presets.element,
      this.#origin,
      h("div", { class: "fields" }, ...where(true), ...fileFields),
      this.#own,
      h("details", {}, h("summary", {}, "More options"), h("div", { class: "fields" }, ...folded)),
    ];
  }

  /** @param {HTMLFormElement} form @param {Draft | undefined} remembered what to begin with */
  async attach(form, remembered) {
    this.presets.element.addEventListener("change", () => this.#fillBy(() => this.#takePreset()));
    this.#rulesFile.addEventListener("change", () => this.#fillBy(() => this.#takeRulesFile()));
    for (const one of this.files.values())
      one.input.addEventListener("change", () => this.#fillBy(() => this.#takeChosenFile(one)));
    form.addEventListener("change", () => this.#followCompany());
    this.#form = form;
    const address = fileOf(this.game, "setup.js");
    if (address) {
      const [module] = await Promise.all([import(fileAddress(address)), loadLook(this.game)]);
      module.mount(set(this.#own, { hidden: false }), this.#handle(form));
    }
    await this.#takePreset();
    if (remembered) this.#showDraft(remembered);
    this.drafts.begin();
    const note = () => this.#filled.then(() => this.drafts.note());
    form.addEventListener("change", ({ target }) => {
      if (this.#isFileWaiting && !fillsForm(target)) this.#fillBy(() => this.#takeDataFile());
      note();
    });
    form.addEventListener("input", ({ target }) => fillsForm(target) || note());
  }

  async read() {
    await this.#filled;
    return this.#request();
  }

  /** A message from the server, with options called what the form calls them. @param {string} message */
  inOwnWords(message) {
    // A plain word such as `size` is left alone, unless the message opens with it.
    return message.replace(/(?<![\w'./-])([a-z]\w*)((?:\.\w+)*)/g, (whole, name, inner, at) => {
      const label = this.labels.get(name);
      const isFileName = /^\.\w+[:,]/.test(message.slice(at + name.length));
      if (!label || isFileName || (at > 0 && !/[_\d.]/.test(whole))) return whole;
      return `${label}${inner.replaceAll(".", ": ").replaceAll("_", " ")}`;
    });
  }

  #request() {
    const options = { ...this.#data };
    const typed = [...this.fields].map(([name, one]) => [name, one.get()]);
    const changes = Object.fromEntries(typed.filter(([name, text]) => text !== this.#usual[name]));
    const given = Object.keys(options).filter((name) => options[name] !== undefined);
    /** @type {Record<string, object[]>} */
    const files = {};
    for (const [flag, { file }] of this.files) {
      if (!file) continue;
      if (file.fault) throw new Error(file.fault);
      files[flag] = [file];
      given.push(this.game.file_options[flag]);
      delete options[this.game.file_options[flag]];
    }
    // What will not be played must not be the cause of an error.
    for (const name of given.flatMap((one) => this.#replaced.get(one) ?? [])) {
      delete options[name];
      delete changes[name];
    }
    return {
      game: this.game.name,
      preset: this.presets.get() || null,
      options,
      changes,
      seed: this.isByLink() ? null : this.#seed.value.trim() || null,
      files,
    };
  }

  /** One filling at a time, and Start waits for it. @param {() => Promise<void>} work */
  #fillBy(work) {
    this.#filled = this.#filled
      .then(work)
      .then(() => this.complain(null), this.complain)
      .then(() => this.drafts.note());
  }

  /** @returns {Draft} */
  #draft() {
    return {
      preset: this.presets.get(),
      origin: this.#origin.hidden ? "" : (this.#origin.textContent ?? ""),
      wasByLink: this.#wasByLink,
      data: this.#data,
      usual: this.#usual,
      fields: Object.fromEntries([...this.fields].map(([name, one]) => [name, one.get()])),
      files: Object.fromEntries([...this.files].map(([flag, one]) => [flag, one.file])),
      editor: this.#editor?.read(),
    };
  }

  /** @param {Draft} draft */
  #showDraft(draft) {
    this.presets.set(draft.preset);
    fill(this.#origin, draft.origin).hidden = !draft.origin;
    [this.#data, this.#usual, this.#wasByLink] = [draft.data, draft.usual, draft.wasByLink];
    for (const [name, one] of this.fields) one.set(draft.fields[name] ?? one.get());
    for (const [flag, one] of this.files) one.hold(draft.files[flag]);
    this.#editor?.show(draft.editor);
    this.#isFileWaiting = false;
    for (const type of ["input", "change"]) this.#form?.dispatchEvent(new Event(type));
  }

  /** What the player changed stays, unless the preset sets it. */
  async #takePreset() {
    const wasFromFile = !this.#origin.hidden;
    const preview = await request("/api/preview", {
      game: this.game.name,
      preset: this.presets.get(),
    });
    if (wasFromFile) this.#data = {};
    this.#origin.hidden = true;
    this.#fillFields(preview, wasFromFile);
    await this.#takeDataFile();
  }

  async #takeRulesFile() {
    const [file] = this.#rulesFile.files ?? [];
    if (!file) return;
    const rules = await upload(file).finally(() => {
      this.#rulesFile.value = "";
    });
    /** @type {Preview} */
    const preview = await request("/api/preview", { game: this.game.name, rules });
    const isChanged = (/** @type {[string, unknown]} */ [name, value]) =>
      JSON.stringify(value) !== JSON.stringify(this.game.defaults[name]);
    this.#data = Object.fromEntries(Object.entries(preview.options).filter(isChanged));
    const names = Object.keys(this.#data).map((name) => this.labels.get(name)?.toLowerCase());
    const changes = names.length > 0 ? `It changes: ${names.join(", ")}.` : "It changes nothing.";
    set(fill(this.#origin, `Filled in from ${file.name}. ${changes}`), { hidden: false });
    this.presets.set("");
    this.#fillFields(preview, true);
    await this.#takeDataFile();
  }

  /** @param {FileField} one */
  async #takeChosenFile(one) {
    const [chosen] = one.input.files ?? [];
    one.hold(one.file); // it stays if the player cancelled
    // One that cannot be read is held too, or Start would quietly play without it.
    const unread = (/** @type {Error} */ { message }) => ({
      name: chosen.name,
      data: "",
      fault: message,
    });
    if (chosen) one.hold(await upload(chosen).catch(unread));
    await this.#takeDataFile();
  }

  async #takeDataFile() {
    const held = [...this.files].filter(([, one]) => one.file);
    this.#isFileWaiting = held.length > 0;
    const { options } = await request("/api/preview", { ...this.#request(), seed: null });
    this.#isFileWaiting = false;
    for (const [flag] of held)
      this.#data = { ...this.#data, [this.game.file_options[flag]]: undefined };
    for (const listener of this.fillListeners) listener(options);
  }

  /** @param {Preview} preview @param {boolean} wholly */
  #fillFields({ typed }, wholly) {
    for (const [name, one] of this.fields)
      if (wholly || typed[name] !== this.#usual[name]) one.set(typed[name] ?? "");
    this.#usual = typed;
  }

  #followCompany() {
    const isByLink = this.isByLink();
    this.#seedField.hidden = isByLink;
    if (isByLink === this.#wasByLink) return;
    this.#wasByLink = isByLink;
    for (const [name, value] of Object.entries(this.game.by_link))
      this.fields.get(name)?.set(isByLink ? value : (this.#usual[name] ?? ""));
  }

  /** @param {HTMLFormElement} form @returns {SetUpForm} */
  #handle(form) {
    return {
      game: this.game,
      get: (name) => this.fields.get(name)?.get() ?? "",
      set: (name, value) => this.fields.get(name)?.set(value),
      setData: (name, value) => {
        this.#data = { ...this.#data, [name]: value };
        for (const [flag, one] of this.files)
          if (this.game.file_options[flag] === name && one.file) one.hold(null);
        this.#isFileWaiting = false;
        form.dispatchEvent(new Event("input"));
      },
      show: (name, isShown) => this.fields.get(name)?.element.toggleAttribute("hidden", !isShown),
      replaces: (name, others) => this.#replaced.set(name, others),
      keep: (read, show) => {
        this.#editor = { read, show };
      },
      label: (name, label) => this.labels.set(name, label),
      onChange: (listener) => form.addEventListener("change", listener),
      onFill: (listener) => this.fillListeners.push(listener),
    };
  }
}

/** @template Draft */
class Drafts {
  /** The last is what the form shows. @type {Draft[]} */
  #drafts = [];
  #isStored = true;
  #page = whileOnPage();
  undoButton = button("Undo", () => this.#undo(), { icon: "undo", class: "quiet" });
  offer = h("div", { hidden: true });

  /** @param {string} name @param {() => Draft} read @param {(draft: Draft) => void} show */
  constructor(name, read, show) {
    this.name = name;
    this.read = read;
    this.show = show;
  }

  /** Back and a reload bring the last draft back. A new visit only offers it. */
  begin() {
    this.#drafts = [this.read()];
    enable(this.undoButton, false);
    const askFirst = (/** @type {Event} */ event) => this.#isStored || event.preventDefault();
    addEventListener("beforeunload", askFirst, this.#page);
    const last = stored(this.name, "sessionStorage");
    if (!last || last === JSON.stringify(this.#drafts[0])) return;
    const bringBack = () => {
      this.offer.hidden = true;
      this.show(JSON.parse(last));
      this.note();
    };
    if (history.state?.draft === this.name) return bringBack();
    this.offer.append(button("Bring back your last set-up", bringBack));
    this.offer.hidden = false;
  }

  /** Call it whenever the form may have changed. */
  note() {
    const draft = this.read();
    if (JSON.stringify(draft) === JSON.stringify(this.#drafts.at(-1))) return;
    this.#drafts.push(draft);
    this.#store();
  }

  forget() {
    tryToStore(this.name, "", "sessionStorage");
  }

  #undo() {
    this.#drafts.pop();
    this.show(/** @type {Draft} */ (this.#drafts.pop()));
    this.#drafts.push(this.read());
    this.#store();
  }

  #store() {
    enable(this.undoButton, this.#drafts.length > 1);
    this.#isStored = tryToStore(this.name, JSON.stringify(this.#drafts.at(-1)), "sessionStorage");
    if (!this.#page.signal.aborted && !history.state)
      history.replaceState({ draft: this.name }, "");
  }
}
