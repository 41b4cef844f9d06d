/** The code of each game's bot. It comes only from the editor, and never from an address. */

import { whileOnPage } from "/static/kit/lifetime.js";
import { stored, tryToStore } from "/static/kit/storage.js";

/** Code for which storage had no room, by game. @type {Record<string, string>} */
let unsaved = {};

addEventListener("beforeunload", (event) => {
  if (Object.keys(unsaved).length > 0) event.preventDefault();
});

/** @returns {Record<string, string>} */
export function savedCodes() {
  return { ...JSON.parse(stored("bots") ?? "{}"), ...unsaved };
}

/** @param {string} game */
export function isUnsaved(game) {
  return game in unsaved;
}

/** @param {string} game @param {string} code */
export function saveCode(game, code) {
  const isStored = tryToStore("bots", JSON.stringify({ ...savedCodes(), [game]: code }));
  unsaved = isStored ? {} : { ...unsaved, [game]: code };
}

/** Calls `show` with the code that another tab saves.
 * @param {string} game @param {(code: string) => void} show */
export function followCode(game, show) {
  const follow = () => game in savedCodes() && show(savedCodes()[game]);
  addEventListener("storage", follow, whileOnPage());
}
