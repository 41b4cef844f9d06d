/** The home page: the games, your matches, and a place to open a record. */

import { go, homeNotes, linkObjection, pageAddress } from "./host.js";
import { artOf, goToNewMatch, request, upload } from "./kit/api.js";
import { button, enable, figure, fill, h } from "./kit/dom.js";
import { onLeave, whileOnPage } from "./kit/lifetime.js";
import { confirm, toast } from "./kit/notify.js";
import { recall, remember } from "./kit/storage.js";
import { GameCard } from "./starts.js";
import { atThisDevice, yourMove } from "./your-move.js";

/** @import {Game} from "./types.js" */
/**
 * @typedef {object} Saved
 * @property {string} key
 * @property {string} game
 * @property {string[]} names
 * @property {number} updated
 * @property {boolean} by_link
 * @property {boolean} is_damaged
 * @property {boolean} is_imported
 * @property {boolean} is_practice
 * @property {string} rules
 * @property {string} opponent
 * @property {{verdict: string, scores: number[], is_assisted: boolean} | null} result
 */

const DAMAGED = "This saved match is damaged, and cannot be opened.";
const LACKS_TOKEN =
  "If you started this server, open the whole address that it printed to see all your matches.";
const REFRESH_MILLISECONDS = 10_000;
const SHELVES = {
  unfinished: { page: "match", hasMore: "has_more_unfinished" },
  finished: { page: "replay", hasMore: "has_more" },
};

/** @param {HTMLElement} main @param {Game[]} games */
export async function open(main, games) {
  const friend = linkObjection ? "a friend at this device" : "a friend by link";
  const welcome = h(
    "div",
    { class: "welcome" },
    h("h1", {}, "Take your seat"),
    h("p", {}, `Play alone, against the computer, or with ${friend}.`),
    ...homeNotes(games),
  );
  const waiting = h("section", { class: "your-move stack", hidden: true });
  let shownWaiting = "";
  const show = (/** @type {any} */ saved) => {
    const parts = yourMove(saved, games);
    const words = parts.map((part) => part.outerHTML).join("");
    if (words !== shownWaiting) fill(waiting, ...parts).hidden = !words; // or the focus would go
    shownWaiting = words;
    for (const card of cards) card.show(saved.progress[card.game.name]);
  };
  const load = async () => {
    const saved = await request("/api/matches");
    const unfinished = atThisDevice(saved.unfinished);
    remember("home", JSON.stringify({ waiting: [], unfinished, progress: saved.progress }));
    show(saved);
    return saved;
  };
  const loaded = load();
  const cards = games.map((game) => new GameCard(game, loaded));
  // The static site takes seconds to answer. Until then, what it said last time is shown.
  const last = recall("home");
  if (last) show(JSON.parse(last));
  const list = h("ul", { class: "games" }, ...cards.map((card) => card.element));
  const shelves = h("div", { class: "home stack" }, recordOpener());
  fill(main, h("div", { class: "home stack" }, waiting, welcome, list, shelves));

  const saved = await loaded;
  if (main.isConnected) keepFresh(saved, load);
  const { unfinished, finished } = saved;
  const parts = [
    saved.has_results && h("p", {}, h("a", { href: "/results" }, "See the tournament's results")),
    saved.lacks_token && h("p", { class: "faint" }, LACKS_TOKEN),
    unfinished.length > 0 && shelf("unfinished", saved, games),
    finished.length > 0 && shelf("finished", saved, games),
  ];
  shelves.prepend(...parts.filter(Boolean));
}

/** Friends move while this page is open, and some medals may not be worked out yet.
 * @param {any} saved @param {() => Promise<unknown>} load */
function keepFresh(saved, load) {
  // If it fails, the page stays as it is, which is still of use.
  const refresh = () => document.hidden || load().catch(() => {});
  if ([...saved.unfinished, ...saved.finished].some((match) => match.by_link)) {
    const timer = setInterval(refresh, REFRESH_MILLISECONDS);
    onLeave(() => clearInterval(timer));
    document.addEventListener("visibilitychange", refresh, whileOnPage());
  }
  for (const { unmeasured } of Object.values(saved.progress))
    for (const key of unmeasured) request(`/api/matches/${key}/medals`).then(refresh, () => {});
}

/** @param {keyof typeof SHELVES} kind @param {Record<string, any>} first @param {Game[]} games */
function shelf(kind, first, games) {
  const { page, hasMore } = SHELVES[kind];
  const list = h("ul", { class: "matches" }, ...entries(first[kind], games, page));
  let shown = 1;
  const showMore = async () => {
    enable(more, false);
    try {
      const older = await request(`/api/matches?page=${shown}`);
      const added = entries(older[kind], games, page);
      shown += 1;
      list.append(...added);
      added[0]?.querySelector("a")?.focus();
      more.hidden = !older[hasMore];
    } catch (problem) {
      toast(problem);
    }
    enable(more, true);
  };
  const more = button("Show older matches", showMore, { hidden: !first[hasMore] });
  const title = h("h2", {}, `Your ${kind} matches`);
  return h("section", { class: "stack" }, title, list, h("div", {}, more));
}

/** @param {Saved[]} matches @param {Game[]} games @param {string} page */
function entries(matches, games, page) {
  return matches.flatMap((match) =>
    games.filter((game) => game.name === match.game).map((game) => entry(match, game, page)),
  );
}

/** @param {Saved} match */
function resultLine({ result, names, is_practice }) {
  if (!result || is_practice) return null;
  const lacksScore = names.length === 1 && !result.verdict.includes("Score:");
  const score = lacksScore && ` Score: ${figure(result.scores[0])}.`;
  return h(
    "p",
    { class: "label" },
    result.verdict,
    score,
    result.is_assisted && " Played with help.",
  );
}

/** @param {Saved} match @param {Game} game @param {string} page */
function entry(match, game, page) {
  const when = new Date(match.updated * 1000).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const words = h(
    "div",
    {},
    h(
      "h3",
      {},
      game.title,
      match.is_practice && ", practice",
      match.by_link && ", by link",
      match.is_imported && ", from a record",
    ),
    match.names.length > 1 &&
      h("p", {}, match.names.join(" against "), match.opponent && ` (${match.opponent})`),
    resultLine(match),
    h("p", { class: "faint" }, match.is_damaged ? DAMAGED : `${match.rules} · ${when}`),
  );
  const link = h("a", { href: pageAddress(`/${page}/${match.key}`) }, artOf(game), words);
  const item = h("li", { class: "saved panel" }, link);
  const remove = async () => {
    const question = match.by_link
      ? `Remove this match of ${game.title} from your list? The other players will still have it.`
      : `Delete this match of ${game.title}?`;
    if (!(await confirm(question, "Delete"))) return;
    request(`/api/matches/${match.key}`, undefined, "DELETE").then(() => go("/", true), toast);
  };
  const label = `Delete ${game.title}, ${when}`;
  item.append(button("", remove, { icon: "bin", class: "quiet", "aria-label": label }));
  return item;
}

function recordOpener() {
  const problem = h("p", { class: "problem", role: "alert" });
  const input = h("input", { type: "file", accept: ".json,application/json" });
  input.addEventListener("change", async () => {
    const [file] = input.files ?? [];
    fill(problem);
    if (!file) return;
    try {
      await goToNewMatch("/api/records", await upload(file));
    } catch (error) {
      fill(problem, /** @type {Error} */ (error).message);
      input.value = "";
    }
  });
  const about = h(
    "span",
    { class: "faint" },
    "Open a match from a record file, saved in the browser or the terminal.",
  );
  const field = h("label", { class: "field" }, about, input);
  return h("section", { class: "stack" }, h("h2", {}, "Records"), field, problem);
}
