/** What a live match and a replay share: the bar, the game's view, the events and the downloads. */

import { ask, fileAddress, matchLinks, pageAddress } from "../host.js";
import { download, fileOf, loadLook } from "./api.js";
import { figure, fill, h, icon, set } from "./dom.js";
import { onLeave } from "./lifetime.js";
import { clearMarks, markMoves } from "./marks.js";
import { announce, toast } from "./notify.js";
import { rulesButton } from "./rules.js";
import { playSounds, soundSwitch } from "./sound.js";
import { Tips } from "./tips.js";

/** @import {Frame, Game, GameEvent, MatchHandle, ViewModule} from "../types.js" */
/** @import {Sound} from "./sound.js" */

const LATEST_LENGTH = 95; // characters: two lines on a phone

const nothing = async () => false;
/** @type {MatchHandle} */
export const WATCHING = {
  live: false,
  play: nothing,
  takeBack: nothing,
  readActions: async () => [],
  onOdds: nothing,
  onHint: nothing,
  onPause: nothing,
  recall: () => null,
  remember: nothing,
};

/** The module that draws a game, once its styles are in the page.
 * @param {Game} game @returns {Promise<ViewModule>} */
export async function loadView(game) {
  const address = fileAddress(fileOf(game, "view.js") ?? "/static/plain/plain.js");
  const [module] = await Promise.all([import(address), loadLook(game)]);
  return module;
}

/** A game's name is a class only for its own style sheets, since the page may use the same word.
 * @param {Game} game */
export function emptyBoard({ name, static: files }) {
  const isStyled = files.some((address) => address.endsWith(".css"));
  return h("section", { class: isStyled ? `board ${name}` : "board", "aria-label": "The game" });
}

/**
 * The screen fills the window, and every part has a place of its own, so nothing moves the board.
 * @param {HTMLElement} main @param {Game[]} games @param {string} name @param {MatchHandle} match
 */
export async function buildStage(main, games, name, match) {
  const game = /** @type {Game} */ (games.find((one) => one.name === name));
  const module = await loadView(game);
  if (!main.isConnected) await new Promise(() => {}); // another page has been opened meanwhile

  const status = h("p", { class: "status" });
  const emblem = h("img", { src: fileAddress("/static/emblem.svg"), alt: "Wartable: all games" });
  const home = h("a", { class: "brand", href: pageAddress("/") }, emblem);
  /** @type {Frame["rule_facts"]} */
  let ruleFacts;
  const level = h("small");
  const title = h("h1", {}, game.title, level);
  /** The scores that win a lone player's medals. @type {number[]} */
  let targets = [];
  /** @type {Frame | null} */
  let shown = null;
  const nameLevel = () => {
    const score = shown && module.scoreOf?.(shown);
    const next = targets.find((target) => target > (score ?? 0));
    const rival = game.ladder.findIndex((bot) => shown?.players.includes(bot));
    const aim = next && !shown?.outcome && `Medal at ${figure(next)}`;
    fill(level, shown?.is_practice ? "Practice" : rival >= 0 ? `Level ${rival + 1}` : aim);
  };
  const rules = rulesButton(game, () => ruleFacts);
  const theme = /** @type {HTMLElement} */ (document.getElementById("theme"));
  onLeave(() => document.querySelector(".masthead")?.append(theme));
  const switches = [set(rules, { class: "quiet" }), soundSwitch(), theme];
  const bar = h("div", { class: "bar" }, home, title, status, ...switches);
  let board = emptyBoard(game);
  const latest = h("p", { class: "latest" });
  const strip = h("div", { class: "strip" }, latest);
  const screen = h("div", { class: `screen ${match.live ? "live" : "replay"}` }, bar, board, strip);
  const goal = h("p", { class: "goal" });
  const tips = new Tips(name);
  if (match.live) board.before(goal, tips.element);
  fill(main, screen);
  let draw = module.mount(board, match);

  return {
    game,
    screen,
    get board() {
      return board;
    },
    strip,
    bar,

    /** @param {number[]} scores */
    showTargets(scores) {
      targets = scores;
      nameLevel();
    },

    /** Throws away the game's view and all the words, and mounts a new view. @param {MatchHandle} next */
    startAgain(next) {
      const old = board;
      board = emptyBoard(game);
      old.replaceWith(board);
      fill(latest);
      fill(status);
      fill(goal);
      shown = null;
      tips.hide();
      document.title = `${game.title} · Wartable`;
      draw = module.mount(board, next);
    },

    /** Returns how many milliseconds the frame should stand. @param {Frame} frame */
    show(frame) {
      const { events, fresh } = frame;
      ruleFacts = frame.rule_facts ?? ruleFacts;
      if (fresh || events.length > 0) {
        fill(latest, latestWords(withoutRepeats(events).slice(fresh ? -1 : 0)));
        set(latest, { class: `latest ${seatClass(frame, events.at(-1)?.seat)}` });
      }
      if (!fresh) {
        for (const event of events) announce(event.text);
        playSounds(soundsOf(frame, module));
      }
      if (shown?.moment) clearMarks(board);
      const stands = draw(frame) ?? 0;
      if (frame.moment)
        markMoves(frame.moment, (actions) => module.placesOf?.(actions, board, frame) ?? []);
      shown = frame;
      nameLevel();
      fill(goal, module.goal?.(frame) ?? game.summary);
      tips.show(module.tips?.(frame) ?? [], board, frame);
      return stands;
    },

    /** @param {string} words @param {number | null} seat */
    setStatus(words, seat = null, isUrgent = false) {
      if (status.textContent !== words) announce(words);
      set(fill(status, words), { class: seat === null ? "status" : `status seat-${seat}` });
      document.title = `${isUrgent ? "● " : ""}${words} · ${game.title} · Wartable`;
    },
  };
}

/** A draft says the same many times. @param {GameEvent[]} events */
function withoutRepeats(events) {
  /** @type {{text: string, count: number}[]} */
  const runs = [];
  for (const { text } of events) {
    const last = runs.at(-1);
    if (last?.text === text) last.count += 1;
    else runs.push({ text, count: 1 });
  }
  return runs.map(({ text, count }) => (count > 1 ? text.replace(/\.?$/, ` (× ${count}).`) : text));
}

/** The last event, and as many before it as fit. @param {string[]} texts */
function latestWords(texts) {
  let words = texts.at(-1) ?? "";
  for (const text of texts.slice(0, -1).reverse()) {
    if (text.length + words.length >= LATEST_LENGTH) break;
    words = `${text} ${words}`;
  }
  return words;
}

/** @param {Frame} frame @param {ViewModule} module @returns {Sound[]} */
function soundsOf(frame, { soundOf = () => "step" }) {
  const sounds = frame.events.flatMap((event) => soundOf(event, frame) ?? []);
  return frame.outcome ? [...sounds, endingOf(frame)] : sounds;
}

/** Whether several people take turns at this device. @param {Frame} frame */
export function sharesDevice({ players, by_link }) {
  return !by_link && players.filter((one) => one === "human").length > 1;
}

/** How a finished match feels to this viewer. A draw, or other people's match, merely ends.
 * @param {Frame} frame @returns {"win" | "lose" | "end"} */
export function endingOf(frame) {
  const { outcome, players, seat, resignation } = frame;
  const winners = outcome?.winners ?? [];
  if (players.length === 1) return winners.length ? "win" : "lose";
  if (!winners.length) return "end";
  // Those who are left may be partners. A forfeit ends a match only when one seat is left.
  const isCutShort = resignation && resignation.cause !== "forfeit" && players.length > 2;
  if (isCutShort) return seat === resignation.seat ? "lose" : "end";
  if (sharesDevice(frame)) return winners.some((one) => players[one] === "human") ? "win" : "lose";
  if (seat === null || players[seat] !== "human") return "end";
  return winners.includes(seat) ? "win" : "lose";
}

/** @param {Frame} frame @param {number | undefined} seat */
export function seatClass({ names }, seat) {
  return names.length > 1 && seat !== undefined ? `seat-${seat}` : "";
}

/** @param {string} key @param {Frame} frame */
export function downloads(key, frame) {
  const link = (/** @type {string} */ href, /** @type {string} */ file, label = file) =>
    h("a", { class: "button", href, download: file }, icon("download"), label);
  const texts = Object.entries(frame.downloads).map(([file, text]) =>
    link(`data:text/plain;charset=utf-8,${encodeURIComponent(text)}`, file),
  );
  const [address, file] = [`/api/matches/${key}/record`, `${frame.game}.json`];
  const save = (/** @type {Event} */ event) => {
    event.preventDefault();
    ask(address).then(async (answer) => download(file, await answer.text()), toast);
  };
  return [set(link(address, file, "Record"), { onclick: save }), ...texts, ...matchLinks(key)];
}
