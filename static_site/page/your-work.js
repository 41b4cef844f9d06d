/** Asks the browser to keep what is stored, and lets people take their work out of it. */

import { download, request } from "/static/kit/api.js";
import { button, counted, h } from "/static/kit/dom.js";
import { confirm, showDialog, toast } from "/static/kit/notify.js";
import { recall, remember } from "/static/kit/storage.js";
import { savedCodes } from "./bot-code.js";
import { downloadMatch } from "./engines.js";
import { known } from "./known.js";

const WARNING =
  "This browser may erase your matches and bots. Safari does so after seven days without a visit.";

const warning = h(
  "aside",
  { class: "storage-warning", "aria-label": "Storage" },
  h("span", { class: "faint" }, WARNING),
  workButton("Download your work"),
);
/** @type {Promise<void> | undefined} */
let asked;

async function askToKeep() {
  const isKept = await navigator.storage?.persist().catch(() => false); // it needs HTTPS
  remember("storage", isKept ? "kept" : "refused");
}

/** @param {string} page its kind, such as `bot`, or "" for the home page */
export async function warnUnlessKept(page) {
  // Firefox puts the question to the player, so it waits until they are about to make something.
  if (page) asked ??= askToKeep();
  warning.remove();
  const address = location.hash;
  await asked;
  const hasRoom = ["", "new", "bot"].includes(page); // a match fills the screen
  if (hasRoom && address === location.hash && recall("storage") === "refused")
    document.querySelector("main")?.before(warning);
}

/** @param {string} label */
export function workButton(label) {
  return button(label, () => showWork().catch(toast), { class: "quiet" });
}

async function showWork() {
  const [{ games }, { matches, test_games }] = await Promise.all([known, request("/api/work")]);
  const titleOf = (/** @type {string} */ name) =>
    games.find((game) => game.name === name)?.title ?? name;
  const bots = Object.entries(savedCodes()).map(([game, code]) =>
    button(`Your bot for ${titleOf(game)}`, () => download("bot.py", code), { icon: "download" }),
  );
  const records = matches.map(
    (/** @type {{key: string, game: string, updated: number}} */ { key, game, updated }) => {
      const label = `${titleOf(game)}, ${new Date(updated * 1000).toLocaleString()}`;
      return button(label, () => downloadMatch(key, `${game}.json`), { icon: "download" });
    },
  );
  const deleteTestGames = async () => {
    if (!(await confirm("Delete the test games that you watched?", "Delete"))) return;
    request("/api/bot/exhibit", undefined, "DELETE").then(() => tidy.remove(), toast);
  };
  const tidy = button(`Delete ${counted(test_games, "watched test game")}`, deleteTestGames, {
    icon: "bin",
  });
  const files = [...bots, ...records];
  const about = files.length
    ? "To open a match's file again, use Records on the home page."
    : "You have no matches or bots yet.";
  showDialog("Your work", h("p", {}, about), ...files, test_games > 0 && tidy);
}
