/** The home page: the matches that wait for you, a card for each game, and your other matches. */

import { go, homeNotes, linkObjection, pageAddress } from "./host.js";
import { artOf, goToNewMatch, request, upload } from "./kit/api.js";
import { button, counted, enable, figure, fill, h } from "./kit/dom.js";
import { onLeave, whileOnPage } from "./kit/lifetime.js";
import { levelMark } from "./kit/marks.js";
import { confirm, toast } from "./kit/notify.js";
import { recall, remember } from "./kit/storage.js";

/** @import {Game} from "./types.js" */
/** @import {Child} from "./kit/dom.js" */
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
/**
 * @typedef {object} Waiting A match by link in which a friend waits for you.
 * @property {string} key
 * @property {string} game
 * @property {string[]} friends
 * @property {keyof typeof WANTS} wants
 * @property {number | null} seconds_left
 */
/**
 * @typedef {object} Progress A visitor's results in one game, on its recommended rules.
 * @property {number[]} beaten levels, from 1
 * @property {number[]} unaided those beaten without hints or undo
 * @property {{day: string, key: string, score: number | null}[]} days the latest games of the day
 * @property {string[]} unmeasured finished matches whose medals are not worked out yet
 */

const DAMAGED = "This saved match is damaged, and cannot be opened.";
const LACKS_TOKEN =
  "If you started this server, open the whole address that it printed to see all your matches.";
const REFRESH_MILLISECONDS = 10_000;
const SHELVES = {
  unfinished: { page: "match", hasMore: "has_more_unfinished" },
  finished: { page: "replay", hasMore: "has_more" },
};
const WANTS = { move: "Your move", rematch: "Rematch offered", undo: "Undo requested" };
// Nobody waits in a match at this device, so old ones must not push the games off the screen.
const MOST_AT_THIS_DEVICE = 2;
/** @type {Progress} */
const NO_PROGRESS = { beaten: [], unaided: [], days: [], unmeasured: [] };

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

/** The latest unfinished matches that are not by link. @param {Saved[]} unfinished */
function atThisDevice(unfinished) {
  return unfinished.filter((one) => !one.by_link && !one.is_damaged).slice(0, MOST_AT_THIS_DEVICE);
}

/** @param {{waiting: Waiting[], unfinished: Saved[]}} saved @param {Game[]} games */
function yourMove({ waiting, unfinished }, games) {
  /** @param {{key: string, game: string}} match @param {string} company @param {string} news */
  const row = ({ key, game: name }, company, news, isUrgent = false) => {
    const game = games.find((one) => one.name === name);
    if (!game) return [];
    const words = [h("p", { class: "label" }, game.title, company), h("p", {}, news)];
    const look = { class: isUrgent ? "panel urgent" : "panel", href: pageAddress(`/match/${key}`) };
    return [h("li", {}, h("a", look, artOf(game), h("div", {}, ...words)))];
  };
  const rows = [
    ...waiting.flatMap((one) => {
      const news = WANTS[one.wants] + timeLeft(one.seconds_left);
      return row(one, ` with ${one.friends.join(", ")}`, news, true);
    }),
    ...atThisDevice(unfinished).flatMap((one) =>
      row(one, one.opponent ? `, ${one.opponent}` : "", "Go on playing"),
    ),
  ];
  if (rows.length === 0) return [];
  return [h("h2", {}, "Waiting for you"), h("ul", { class: "matches" }, ...rows)];
}

/** Rounded down, so that it never promises too much. @param {number | null} seconds */
function timeLeft(seconds) {
  if (seconds === null) return "";
  const [days, hours, minutes] = [86_400, 3600, 60].map((unit) => Math.floor(seconds / unit));
  if (days > 1) return ` · ${counted(days, "day")} left`;
  if (hours > 1) return ` · ${counted(hours, "hour")} left`;
  return ` · ${minutes > 0 ? counted(minutes, "minute") : "less than a minute"} left`;
}

/** By this device's calendar, as 2027-01-02. */
function today() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

class GameCard {
  #progress = NO_PROGRESS;
  #isStarting = false;
  #page = whileOnPage().signal;
  #marks = h("p", { class: "medals" });
  #level = new Text();
  #dayNote = new Text();

  /** @param {Game} game @param {Promise<unknown>} loaded settles once `show` has had its first call */
  constructor(game, loaded) {
    this.game = game;
    this.loaded = loaded;
    const id = `card-${game.name}`;
    /** @param {Child} label @param {Child} note @param {() => Promise<string>} keyOf */
    const start = (label, note, keyOf, kind = "") => {
      const made = button("", () => this.#open(keyOf), { class: kind, "aria-describedby": id });
      return fill(made, h("span", {}, label), " ", h("small", {}, note));
    };
    const original = () => this.#create(null, game.original_opponent);
    const nextLevel = () => this.#create(game.recommended, game.ladder[this.#nextLevel() - 1]);
    const starts = [
      start(game.recommended === "standard" ? "Play" : "Original", "Standard rules", original),
      start(this.#level, "Recommended", nextLevel, "primary"),
    ];
    const daily = game.seats === 1 && start("Today's game", this.#dayNote, () => this.#todaysKey());
    const href = pageAddress(`/new/${game.name}`);
    const setUp = game.seats > 1 ? "Set up, or play a friend" : "Set up";
    this.element = h(
      "li",
      { class: "game panel" },
      h("a", { class: "cover", href, tabindex: -1, "aria-hidden": true }, artOf(game)),
      h(
        "div",
        { class: "about stack" },
        h("h2", { id }, h("a", { href }, game.title)),
        h("p", { class: "faint" }, game.summary),
        this.#marks,
      ),
      h(
        "div",
        { class: "ways stack stacked" },
        h("div", { class: "starts" }, ...starts),
        daily,
        h("a", { href, "aria-describedby": id }, setUp),
      ),
    );
    this.show();
  }

  show(progress = NO_PROGRESS) {
    this.#progress = progress;
    const stateOf = (/** @type {number} */ level) => {
      if (progress.unaided.includes(level)) return "beaten";
      return progress.beaten.includes(level) ? "beaten with help" : "not beaten";
    };
    fill(this.#marks, ...this.game.ladder.map((_, at) => levelMark(at + 1, stateOf(at + 1))));
    this.#level.data = `Level ${this.#nextLevel()}`;
    const score = this.#todays()?.score;
    const begun = typeof score === "number" ? `You scored ${figure(score)}` : "Go on playing";
    this.#dayNote.data = score === undefined ? "The same for everyone" : begun;
  }

  #nextLevel() {
    return Math.min(Math.max(0, ...this.#progress.beaten) + 1, this.game.ladder.length);
  }

  #todays() {
    return this.#progress.days.find(({ day }) => day === today());
  }

  async #todaysKey() {
    const seed = today().replaceAll("-", "");
    return this.#todays()?.key ?? this.#create(this.game.recommended, "", seed);
  }

  /** @param {string | null} preset @param {string} opponent @param {string} [seed] */
  async #create(preset, opponent, seed) {
    const players = ["human", ...Array(this.game.seats - 1).fill(opponent)];
    return (await request("/api/matches", { game: this.game.name, preset, players, seed })).key;
  }

  /** What to start depends on your results, which may still be loading.
   * @param {() => Promise<string>} keyOf */
  async #open(keyOf) {
    if (this.#isStarting) return;
    this.#isStarting = true;
    this.element.setAttribute("aria-busy", "true");
    try {
      await this.loaded;
      const key = this.#page.aborted ? null : await keyOf();
      if (!this.#page.aborted) go(`/match/${key}`);
    } catch (problem) {
      toast(problem);
      this.#isStarting = false;
      this.element.removeAttribute("aria-busy");
    }
  }
}
