/** The static site's answers to the page. /static/host.js says what each is for. */

import { button, h, icon } from "/static/kit/dom.js";
import { whileOnPage } from "/static/kit/lifetime.js";
import { savedCodes } from "./bot-code.js";
import { adviser, hungMatches, playing } from "./engines.js";
import { known } from "./known.js";
import { WorkerSocket } from "./socket.js";
import { warnUnlessKept } from "./your-work.js";

const ROOT = new URL("..", import.meta.url);
const SLOW = /\/(review|moves)\b/;

export const linkObjection = "This needs a Wartable server";

/** @type {import("/static/types.js").Pages} */
export const morePages = {
  bot: () => import("./bot-page.js"),
  game: () => import("./game-link.js"),
};

/** @param {string} path */
export function pageAddress(path) {
  return `#${path}`;
}

/** @param {string} path */
export function fileAddress(path) {
  return new URL(path.slice(1), ROOT).href;
}

export function currentPage() {
  return new URL(`http://site/${location.hash.replace(/^#\/*/, "")}`);
}

/** @param {string} path */
export function go(path, replaces = false) {
  if (location.hash === pageAddress(path) || (path === "/" && !location.hash))
    dispatchEvent(new Event("hashchange"));
  else if (replaces) location.replace(pageAddress(path));
  else location.assign(pageAddress(path));
}

/** Loading Python takes seconds, so it is kept from page to page. @param {() => void} show */
export function onNavigate(show) {
  addEventListener("hashchange", show);
  playing.start();
  const warn = () => warnUnlessKept(currentPage().pathname.split("/")[1]);
  addEventListener("hashchange", warn);
  warn();
}

/** @param {string} path @param {RequestInit} settings */
export async function ask(path, settings = {}) {
  const { signal } = whileOnPage();
  const answer = await knownAnswer(path, settings.body);
  if (answer) return new Response(JSON.stringify(answer));
  if (settings.method === "POST" && !path.startsWith("/api/bot/")) sendCodes();
  return (SLOW.test(path) ? adviser() : playing).fetch(path, { ...settings, signal });
}

/** @param {string} path @param {unknown} body */
async function knownAnswer(path, body) {
  if (path === "/api/games") return (await known).games;
  if (path !== "/api/preview") return null;
  const { game, preset, ...changes } = JSON.parse(String(body));
  const isEmpty = (/** @type {unknown} */ value) => Object.keys(value ?? {}).length === 0;
  return Object.values(changes).every(isEmpty) && (await known).previews[game]?.[preset];
}

/** Any new match may need them. */
function sendCodes() {
  const body = JSON.stringify({ codes: savedCodes(), hung: hungMatches });
  playing.fetch("/api/bot/code", { method: "POST", body }).catch(() => {}); // what follows fails too
}

/** @param {string} path */
export function connect(path) {
  sendCodes();
  return new WorkerSocket(path);
}

/** @param {import("/static/types.js").Game[]} games */
export function homeNotes(games) {
  const links = games.flatMap(({ name, title }) => [
    " · ",
    h("a", { href: pageAddress(`/bot/${name}`), "aria-label": `A bot for ${title}` }, title),
  ]);
  return [h("p", {}, "Or write a bot in Python: ", ...links.slice(1))];
}

/** @param {string} key @param {string} game @param {string} why */
export function faultLinks(key, game, why) {
  const line = why.match(/(?<=line )\d+(?= of bot\.py)/g)?.at(-1);
  const href = pageAddress(`/bot/${game}?match=${key}`);
  return line ? [h("a", { href }, `Open line ${line} in the editor`)] : [];
}

/** @param {import("/static/types.js").Game} game */
export function gameLinks({ name }) {
  return [
    h("a", { class: "button", href: pageAddress(`/bot/${name}`) }, icon("bulb"), "Write a bot"),
  ];
}

/** @param {string} key */
export function matchLinks(key) {
  return [button("Link", async () => (await import("./game-link.js")).share(key))];
}
