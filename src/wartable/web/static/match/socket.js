/** The socket to a match. It reconnects by itself, and no command is ever applied twice. */

import { connect } from "../host.js";

/** @import {Frame, Hint, Odds, Room, Socket} from "../types.js" */
/** @typedef {{do: string, revision: number, actions?: string[]}} Command */
/** @typedef {{match?: Frame, room?: Room, error?: string, fatal?: boolean, done?: string, stale?: boolean, go?: string, notice?: string, hint?: Hint, odds?: Odds | null, revision?: number}} Message */

const MOST_WAIT = 4000;
const SILENCE = 12_000; // the server sends something every 5 seconds
const LONGEST_JOB = 35_000; // longer than the server lets any job take

export class MatchSocket {
  /** @type {Socket | null} */
  #socket = null;
  /** @type {{command: Command, sent: boolean, settle: (done: boolean) => void} | null} */
  #pending = null;
  #wait = 250;
  #timer = 0;
  #watchdog = 0;
  #joined = false;
  #ended = false;

  /**
   * @param {string} key
   * @param {(message: Message) => void} onMessage
   * @param {(connected: boolean) => void} onState
   */
  constructor(key, onMessage, onState) {
    this.address = `/api/matches/${key}/socket?heartbeat`;
    this.onMessage = onMessage;
    this.onState = onState;
    this.#connect();
  }

  get isBusy() {
    return this.#pending !== null;
  }

  /** Resolves to whether it was carried out. One command is under way at a time.
   * @param {Command} command @returns {Promise<boolean>} */
  send(command) {
    if (this.#pending || this.#ended) return Promise.resolve(false);
    return new Promise((settle) => {
      this.#pending = { command, sent: false, settle };
      this.#flush();
    });
  }

  /** Asks something that changes nothing, and so need not be answered.
   * @param {"sync" | "odds"} question @param {number} revision */
  ask(question, revision) {
    if (this.#joined && !this.#pending)
      this.#socket?.send(JSON.stringify({ do: question, revision }));
  }

  close() {
    this.#ended = true;
    this.#drop();
    this.#settle(false);
  }

  #connect() {
    if (this.#ended) return;
    const socket = connect(this.address);
    this.#socket = socket;
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#drop();
    this.#awaitHeartbeat();
  }

  /** A connection can die with no word of it, as when a phone changes network. */
  #awaitHeartbeat() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#drop(), SILENCE);
  }

  #drop() {
    clearTimeout(this.#watchdog);
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#joined = false;
    if (this.#ended) return;
    if (this.#pending) this.#pending.sent = false;
    this.onState(false);
    setTimeout(() => this.#connect(), this.#wait);
    this.#wait = Math.min(this.#wait * 2, MOST_WAIT);
  }

  /** @param {Message} message */
  #receive(message) {
    this.#awaitHeartbeat();
    this.#ended ||= Boolean(message.fatal);
    this.onMessage(message);
    if (this.#ended) this.#drop();
    if (message.match && !this.#joined) {
      this.#joined = true;
      this.#wait = 250;
      this.onState(true);
      // A command that got through before the drop has moved the revision on.
      if (this.#pending?.command.revision === message.match.revision) this.#flush();
      else this.#settle(false);
    } else if (
      message.error ||
      message.stale ||
      (message.done && message.done === this.#pending?.command.do)
    ) {
      this.#settle(Boolean(message.done));
    }
  }

  #flush() {
    if (!this.#joined || !this.#pending || this.#pending.sent) return;
    this.#pending.sent = true;
    this.#socket?.send(JSON.stringify(this.#pending.command));
    this.#timer = setTimeout(() => this.#drop(), LONGEST_JOB);
  }

  /** @param {boolean} done */
  #settle(done) {
    clearTimeout(this.#timer);
    const pending = this.#pending;
    this.#pending = null;
    pending?.settle(done);
  }
}
