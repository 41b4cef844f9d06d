/** Requests to the server. */

import { ask, fileAddress, go } from "../host.js";
import { h } from "./dom.js";
import { onLeave } from "./lifetime.js";

const MOST_MEGABYTES = 8;

/**
 * @param {string} address
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function request(address, body, method = body === undefined ? "GET" : "POST") {
  const headers = { "Content-Type": "application/json" };
  const response = await ask(address, { method, headers, body: JSON.stringify(body) });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok)
    throw new Error(answer.error ?? `The server could not do that (error ${response.status}).`);
  return answer;
}

/** Goes to the match that this request makes. @param {string} address @param {unknown} body */
export async function goToNewMatch(address, body) {
  go(`/match/${(await request(address, body)).key}`);
}

/** A file's own bytes, so that the server reads it just as the terminal would. @param {File} file */
export async function upload(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20)
    throw new Error(`${file.name} is larger than the limit of ${MOST_MEGABYTES} MB.`);
  /** @type {string} */
  const address = await new Promise((read, fail) => {
    const reader = new FileReader();
    reader.onload = () => read(String(reader.result));
    reader.onerror = () =>
      fail(new Error(`${file.name} cannot be read. If it has changed, choose it again.`));
    reader.readAsDataURL(file);
  });
  return { name: file.name.slice(-100), data: address.split("base64,")[1] ?? "" };
}

/** Hands the player a file. @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Puts a file of symbols into the page, where `sprite` finds them. @param {string} address */
export async function loadSprites(address) {
  const text = await (await fetch(fileAddress(address))).text();
  const sheet = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  return document.body.appendChild(h("div", { class: "unseen", "aria-hidden": true }, sheet));
}

/** The address of one of a game's own files, if it has that one.
 * @param {import("../types.js").Game} game @param {string} name */
export function fileOf(game, name) {
  return game.static.find((address) => address.endsWith(`/${name}`));
}

/** Loads a game's style sheets and sprites. @param {import("../types.js").Game} game */
export function loadLook(game) {
  const link = (/** @type {string} */ address) =>
    new Promise((done) => {
      const href = fileAddress(address);
      const sheet = h("link", { rel: "stylesheet", href, onload: done, onerror: done });
      document.head.append(sheet);
      onLeave(() => sheet.remove());
    });
  const sheets = game.static.filter((address) => address.endsWith(".css"));
  const address = fileOf(game, "sprites.svg");
  const sprites = address ? loadSprites(address) : null;
  onLeave(async () => (await sprites)?.remove());
  return Promise.all([...sheets.map(link), sprites]);
}

/** @param {import("../types.js").Game} game */
export function artOf(game) {
  const src = fileAddress(fileOf(game, "art.svg") ?? "/static/emblem.svg");
  return h("img", { class: "art", src, alt: "" });
}
