/**
 * All that the page asks of whatever serves it. This file is the server's answer. The static site
 * has a file of its own in this one's place.
 */

import { recall, remember } from "./kit/storage.js";

/** @import {Game, Pages} from "./types.js" */

/** The owner arrives with a token. It leaves the address bar, from where it might be shared. */
function keepToken() {
  const address = currentPage();
  const given = address.searchParams.get("token");
  if (given !== null) {
    if (/^[\w-]{32}$/.test(given)) remember("token", given);
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
}

keepToken();

/** Why a friend cannot be invited by link, or "". */
export const linkObjection = /** @type {string} */ ("");

/** @type {Pages} */
export const morePages = { results: () => import("./tournament.js") };

/** @param {string} path such as `/new/field` */
export function pageAddress(path) {
  return path;
}

/** @param {string} path such as `/games/field/art.svg` */
export function fileAddress(path) {
  return path;
}

export function currentPage() {
  return new URL(location.href);
}

/** @param {string} path @param {boolean} replaces whether Back should skip this page */
export function go(path, replaces = false) {
  replaces ? location.replace(path) : location.assign(path);
}

/** Calls `show` for each page that is opened without a reload. @param {() => void} _show */
export function onNavigate(_show) {}

/** @param {string} path @param {RequestInit} [settings] */
export function ask(path, settings) {
  const [token, headers] = [recall("token"), new Headers(settings?.headers)];
  if (token) headers.set("Authorization", `Bearer ${token}`);
  return fetch(path, { ...settings, headers }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
}

/** @param {string} path @returns {import("./types.js").Socket} */
export function connect(path) {
  const address = new URL(location.origin.replace("http", "ws") + path);
  const token = recall("token");
  if (token) address.searchParams.set("token", token);
  return new WebSocket(address);
}

/** More for a game's set-up page. @param {Game} _game @returns {HTMLElement[]} */
export function gameLinks(_game) {
  return [];
}

/** More for the top of the home page. @param {Game[]} _games @returns {HTMLElement[]} */
export function homeNotes(_games) {
  return [];
}

/** Where to mend the fault that ended a match.
 * @param {string} _key @param {string} _game @param {string} _why @returns {HTMLElement[]} */
export function faultLinks(_key, _game, _why) {
  return [];
}

/** More for a finished match. @param {string} _key @returns {HTMLElement[]} */
export function matchLinks(_key) {
  return [];
}
