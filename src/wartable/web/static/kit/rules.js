/** The Rules dialog. It puts a match's facts and the game's sprites into the rulebook's template. */

import { loadLook } from "./api.js";
import { button, h, set, sprite } from "./dom.js";
import { showDialog, toast } from "./notify.js";

/** @import {Game} from "../types.js" */
/** @typedef {string | [sprite: string, characters: string]} Cell */
/** @typedef {Record<string, string | boolean | Cell[][]>} RuleFacts from config/rulebook.py */

const PART = /\{\{([#^])(\w+)\}\}(.*?)\{\{\/\2\}\}/gs;
const NAME = /\{\{(\w+)\}\}/g;

/**
 * @param {Game} game
 * @param {() => RuleFacts | null | undefined | Promise<RuleFacts | null>} currentFacts the
 *   `rule_facts` of a frame or a preview. Without them, the dialog has the game's usual rules
 */
export function rulesButton(game, currentFacts = () => null) {
  const show = async () => {
    const facts = (await currentFacts()) ?? game.rule_facts;
    const page = facts ? await illustrated(game, facts) : parsed(game.rules);
    page.querySelector("h1")?.remove();
    const book = h("div", { class: "rulebook", "data-game": game.name }, ...page.childNodes);
    if (!document.querySelector(".rulebook")) showDialog(`The rules of ${game.title}`, book);
  };
  return button("Rules", () => show().catch(toast), { icon: "book" });
}

/** The result is inert, so its images are not fetched. @param {string} html */
function parsed(html) {
  return new DOMParser().parseFromString(html, "text/html").body;
}

/** @param {Game} game @param {RuleFacts} facts */
async function illustrated(game, facts) {
  const sprites = new Map(signsIn(parsed(game.rules)).map(({ image, name }) => [image.alt, name]));
  if ([...sprites.values()].some((name) => !document.getElementById(name))) await loadLook(game);

  const page = parsed(withParts(game.rules, facts).replace(NAME, (_, name) => html(facts[name])));
  for (const { image, name } of signsIn(page)) image.replaceWith(sign(name, image.alt));
  for (const one of page.querySelectorAll("p, li"))
    if (!one.textContent?.trim() && !one.firstElementChild) one.remove();
  for (const code of page.querySelectorAll(".language-picture")) {
    const block = /** @type {Element} */ (code.parentElement);
    const caption = h("figcaption", {}, block.nextElementSibling);
    block.replaceWith(h("figure", {}, picture(code.textContent ?? "", sprites), caption));
  }
  return page;
}

/** @param {HTMLElement} page */
function signsIn(page) {
  return [...page.querySelectorAll("img")].flatMap((image) => {
    const address = image.getAttribute("src") ?? "";
    return address.startsWith("#") ? [{ image, name: address.slice(1) }] : [];
  });
}

/** @param {string} text @param {RuleFacts} facts @returns {string} */
function withParts(text, facts) {
  return text.replace(PART, (_, kind, name, inner) => {
    const isSet = Boolean(facts[name]) && facts[name] !== "0";
    return isSet === (kind === "#") ? withParts(inner, facts) : "";
  });
}

/** A fact goes through an element, so that a name in it stays text. @param {RuleFacts[string]} fact */
function html(fact) {
  if (typeof fact === "boolean") return fact ? "yes" : "no";
  if (typeof fact === "string") return h("p", {}, fact).innerHTML;
  const rows = fact.map((row, number) => {
    const cells = row.map((cell) => (typeof cell === "string" ? cell : sign(...cell)));
    return h("tr", {}, ...cells.map((cell) => h(number ? "td" : "th", {}, cell)));
  });
  return h("div", { class: "wide", tabindex: 0 }, h("table", {}, ...rows)).outerHTML;
}

/** A type that a player has added has no sprite. @param {string} name @param {string} characters */
function sign(name, characters) {
  const isDrawn = document.getElementById(name) instanceof SVGSymbolElement;
  const made = h("span", { class: "rule-sign", "data-sign": name, role: "img" });
  made.append(isDrawn ? sprite(name, "") : characters);
  return set(made, { "aria-label": characters });
}

/** A grid of signs, in which `[X]` is marked. @param {string} text @param {Map<string, string>} sprites */
function picture(text, sprites) {
  const lines = text.trim().split("\n");
  const rows = lines.map((line) => line.match(/\[[^\]]+\]|[^\s[]+/g) ?? []);
  const cells = rows.flat().map((token) => {
    const characters = token.replace(/^\[|\]$/g, "");
    const cell = sign(sprites.get(characters) ?? "", characters);
    return set(cell, { "data-characters": characters, "data-marked": characters !== token });
  });
  return h("div", { class: "picture", "aria-hidden": true, "--columns": rows[0].length }, ...cells);
}
