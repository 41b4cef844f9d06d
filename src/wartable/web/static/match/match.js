/** A live match: frames come in and are shown in order, and commands go out. */

import { go } from "../host.js";
import { request, upload } from "../kit/api.js";
import { motion, set, sleep } from "../kit/dom.js";
import { keepFocus, PressGuard, TypeAhead } from "../kit/input.js";
import { onLeave, whileOnPage } from "../kit/lifetime.js";
import { announce, hush, toast } from "../kit/notify.js";
import { playSounds } from "../kit/sound.js";
import { buildStage } from "../kit/stage.js";
import { recall, remember } from "../kit/storage.js";
import { NoticeArea, noticeFor } from "./notices.js";
import { PlayerBars, Presence } from "./player-bars.js";
import { followSeatLink } from "./players.js";
import { MatchSocket } from "./socket.js";
import { Advice, allowsAdvice, Log, statusOf, Tools } from "./tools.js";

/** @import {Frame, Game, MatchHandle, Room} from "../types.js" */
/** @import {Message} from "./socket.js" */

const ACTIONS_PER_MESSAGE = 1000;
const LAST_LOOK = 900; // milliseconds to see a move land, before something covers the board

/** Settles only if the match cannot be shown.
 * @param {HTMLElement} main @param {Game[]} games @param {string} key @returns {Promise<void>} */
export async function open(main, games, key) {
  await followSeatLink(key);
  return new Promise((_, fail) => new LiveMatch(main, games, key, fail));
}

class LiveMatch {
  /** @type {Awaited<ReturnType<typeof buildStage>> | null} */
  stage = null;
  /** @type {Frame | null} */
  frame = null;
  /** @type {Room | null} */
  room = null;
  shown = Promise.resolve();
  queued = 0;
  standsUntil = 0;
  connected = true;
  wasMyMove = true;
  claimTimer = 0;
  /** When the room was last heard of, since its times count from then. */
  heardAt = 0;
  /** @type {(() => void)[]} */
  pauseListeners = [];
  /** @type {number | null} the seat that the page was drawn for */
  viewer = null;
  /** @type {Set<string>} where the game's view keeps things for this viewer */
  places = new Set();
  log = new Log();
  notices = new NoticeArea();
  bars = new PlayerBars();
  presence = new Presence(() => this.update());

  /** @param {HTMLElement} main @param {Game[]} games @param {string} key @param {(error: unknown) => void} fail */
  constructor(main, games, key, fail) {
    this.main = main;
    this.games = games;
    this.key = key;
    this.fail = fail;
    this.guard = new PressGuard(main);
    this.typeAhead = new TypeAhead(
      () => this.connected && (this.isBusy() || this.awaitsBot()),
      this.guard,
    );
    this.advice = new Advice(
      (revision) => this.socket.ask("odds", revision),
      () => this.give("hint"),
      (actions) => this.play(actions),
    );
    this.tools = new Tools(key, (command) => this.give(command), {
      hint: this.advice.hintButton,
      odds: this.advice.oddsButton,
      log: this.log.button,
    });
    this.socket = new MatchSocket(
      key,
      (message) => this.receive(message),
      (connected) => {
        this.connected = connected;
        this.typeAhead.clear();
        this.update();
      },
    );
    addEventListener(
      "focus",
      () => this.frame && !this.queued && this.socket.ask("sync", this.frame.revision),
      whileOnPage(),
    );
    // Whoever turns from the board, to the rules or another tab, must not come back to a lost game.
    document.addEventListener("visibilitychange", () => this.pause(), whileOnPage());
    onLeave(() => {
      this.pause();
      this.socket.close();
      this.stage = null;
      this.show = async () => {}; // frames may still be queued
    });
    const pauseIfAway = (/** @type {Event} */ { target }) =>
      this.stage?.board.contains(/** @type {Node} */ (target)) || this.pause();
    main.addEventListener("click", pauseIfAway, { capture: true });
  }

  /** @returns {MatchHandle} */
  handle() {
    const places = new Set();
    this.places = places;
    // A view that was thrown away may still have work under way, which must reach nobody.
    const isCurrent = () => this.places === places;
    const place = (/** @type {string} */ name) => {
      const whole = `${this.key} ${this.frame?.seat} ${name}`;
      places.add(whole);
      return whole;
    };
    return {
      live: true,
      play: async (...actions) => isCurrent() && this.play(actions),
      takeBack: async () => isCurrent() && this.give("take_back"),
      onOdds: (listener) => this.advice.oddsListeners.push(listener),
      onHint: (listener) => this.advice.hintListeners.push(listener),
      onPause: (listener) => this.pauseListeners.push(listener),
      recall: (name) => JSON.parse(recall(place(name)) ?? "null"),
      remember: (name, value) => {
        if (isCurrent()) remember(place(name), JSON.stringify(value));
      },
      readActions: async (file) => {
        try {
          return await request(`/api/matches/${this.key}/file`, await upload(file));
        } catch (problem) {
          toast(problem);
          return [];
        }
      },
    };
  }

  pause() {
    for (const listener of this.pauseListeners) listener();
  }

  /** @param {string[]} actions */
  async play(actions) {
    const command = () => (this.frame?.early.length ? "prepare" : "play");
    for (let sent = 0; sent < actions.length; sent += ACTIONS_PER_MESSAGE)
      if (!(await this.give(command(), actions.slice(sent, sent + ACTIONS_PER_MESSAGE))))
        return false;
    return true;
  }

  /** @param {string} command @param {string[]} [actions] */
  async give(command, actions) {
    if (!this.frame || this.socket.isBusy) return false;
    toast("");
    this.guard.noteCommand();
    const sent = this.socket.send({ do: command, revision: this.frame.revision, actions });
    this.markBusy();
    const done = await sent;
    await this.shown;
    this.markBusy();
    return done;
  }

  /** @param {Message} message */
  receive({ match, room, error, fatal, go: rematch, notice, hint, odds, revision }) {
    if (error) {
      this.typeAhead.clear();
      if (fatal) this.fail(new Error(error));
      else if (!room?.stalled) toast(error);
    }
    if (notice) toast(notice);
    if (rematch) go(`/match/${rematch}`);
    if (hint) this.shown = this.shown.then(() => this.advice.showHint(hint));
    if (revision) this.shown = this.shown.then(() => this.advice.showOdds(odds ?? null, revision));
    if (!room) return;
    this.queued += 1;
    this.markBusy();
    const heardAt = performance.now();
    this.shown = this.shown.then(() => this.show(match, room, heardAt)).catch(this.fail);
  }

  /** @param {Frame | undefined} frame @param {Room} room @param {number} heardAt */
  async show(frame, room, heardAt) {
    const hadFocus = this.main.contains(document.activeElement);
    const { hand_over, by_link } = room;
    const legal =
      frame && !room.awaits_friend && !hand_over ? [...frame.legal, ...frame.early] : [];
    const has_odds = Boolean(frame?.has_odds && allowsAdvice(room));
    if (frame) await this.showFrame({ ...frame, legal, has_odds, hand_over, by_link });
    // The last viewer has seen their move land. A fresh frame follows, for the next one.
    if (this.frame && this.isForAnother(this.frame)) {
      this.queued -= 1;
      return;
    }
    // Whoever has the move knows what help they asked for.
    if (this.room && room.help_used !== this.room.help_used && !this.frame?.legal.length)
      toast(room.help_used);
    [this.room, this.heardAt] = [room, heardAt];
    this.queued -= 1;
    this.update();
    if (hadFocus) keepFocus(this.main, this.stage?.board);
    this.markBusy();
  }

  /** @param {Frame} frame */
  async showFrame(frame) {
    this.stage ??= await this.build(frame);
    const isWatched = !frame.fresh && !document.hidden;
    const wait = this.standsUntil - performance.now();
    if (wait > 0 && isWatched) await sleep(wait / Math.max(this.queued - 3, 1));
    if (this.isForAnother(frame) && (frame.fresh || frame.by_link)) this.changeViewer(frame);
    if (!this.isForAnother(frame)) this.viewer = frame.seat;
    this.frame = frame;
    this.log.show(frame);
    const stands = this.stage.show(frame);
    this.advice.show(frame);
    this.guard.noteChange();
    this.standsUntil = frame.legal.length === 0 && motion() ? performance.now() + stands : 0;
    const isCovered = frame.hand_over || (frame.outcome && motion());
    if (isCovered && isWatched && frame.events.length > 0) await sleep(Math.max(stands, LAST_LOOK));
  }

  /** At one device, a game with secrets passes from seat to seat only through a spectator's view.
   * @param {Frame} frame */
  isForAnother({ seat, by_link }) {
    if (!this.frame || seat === this.viewer) return false;
    return by_link || seat === null || this.viewer === null;
  }

  /** Throws away all that was drawn, said or remembered for the last viewer. @param {Frame} frame */
  changeViewer({ seat, by_link, events }) {
    this.pause();
    this.pauseListeners = [];
    if (this.viewer !== null) for (const place of this.places) remember(place, "null");
    this.advice.changeViewer(this.viewer, seat);
    this.viewer = seat;
    this.typeAhead.clear();
    this.log.clear();
    this.notices.show(null);
    hush();
    if (!by_link) toast(""); // by link, it may say why the seat has changed
    this.stage?.startAgain(this.handle());
    for (const { text } of events.slice(-1)) announce(text);
  }

  /** @param {Frame} frame */
  async build({ game, by_link, players, outcome, is_practice }) {
    const stage = await buildStage(this.main, this.games, game, this.handle());
    if (by_link) stage.bar.append(this.bars.element);
    if (players.length === 1 && !outcome && !is_practice)
      request(`/api/matches/${this.key}/medals`).then(
        ({ targets }) => stage.showTargets(targets),
        () => {}, // the result asks again, and says what is wrong
      );
    stage.strip.append(this.advice.element);
    stage.screen.append(this.notices.element, this.tools.element, this.log.element);
    return stage;
  }

  update() {
    const { frame, room: heard, stage } = this;
    if (!frame || !heard || !stage) return;
    const room = heard.by_link ? { ...heard, present: this.presence.follow(frame, heard) } : heard;
    const isOver = Boolean(frame.outcome);
    this.tools.show(frame, room);
    stage.screen.classList.toggle("over", isOver);
    set(stage.board, { inert: room.hand_over && !isOver });

    const isMyMove = room.by_link && frame.legal.length > 0 && !room.seat_is_open;
    if (isMyMove && !this.wasMyMove) playSounds(["turn"]);
    this.wasMyMove = isMyMove;
    const [words, seat] = this.connected ? statusOf(frame, room) : ["Reconnecting…", null];
    stage.setStatus(words, seat, isMyMove);
    if (room.by_link) this.keepTime(frame, room);
    if (!this.notices.show(noticeFor(this.key, frame, room, (command) => this.give(command))))
      return;
    this.typeAhead.clear();
    this.guard.noteChange(this.notices.element);
  }

  /** @param {Frame} frame @param {Room} room */
  keepTime(frame, room) {
    const after = (/** @type {number} */ seconds) => this.heardAt + seconds * 1000;
    this.bars.show(frame, room, room.seconds_left === null ? null : after(room.seconds_left));
    clearTimeout(this.claimTimer);
    if (!room.seconds_to_claim) return;
    const allowClaim = () => {
      if (this.room) this.room.seconds_to_claim = 0;
      this.update();
    };
    this.claimTimer = setTimeout(allowClaim, after(room.seconds_to_claim) - performance.now());
  }

  /** @returns {boolean} */
  isBusy() {
    return this.queued > 0 || this.socket.isBusy;
  }

  awaitsBot() {
    const { frame } = this;
    const isWaiting = frame && !frame.outcome && frame.legal.length === 0;
    return Boolean(isWaiting && frame.players[frame.to_move] !== "human");
  }

  markBusy() {
    this.typeAhead.replay();
    set(this.main, { "data-busy": String(this.isBusy()) });
  }
}
