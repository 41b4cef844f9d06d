/** A finished match: the board, its moves and its review, side by side. */

import { currentPage } from "../host.js";
import { goToNewMatch, request } from "../kit/api.js";
import { AutoPlay } from "../kit/autoplay.js";
import { button, enable, figure, fill, h, set } from "../kit/dom.js";
import { shortcuts } from "../kit/input.js";
import { onLeave } from "../kit/lifetime.js";
import { moveSign } from "../kit/marks.js";
import { announce, toast } from "../kit/notify.js";
import { buildStage, downloads, seatClass, WATCHING } from "../kit/stage.js";

/** @import {Frame, Game, GameEvent} from "../types.js" */
/** @typedef {Frame & {move: number, length: number, log?: GameEvent[], reader?: number}} Still */
/** @typedef {{move: number, seat: number, lines: string[], printed?: string}} Turn `move` is its last */
/**
 * @typedef {object} Moment
 * @property {number} move its position is the one before this move
 * @property {string} headline
 * @property {string} detail
 * @property {string[]} played
 * @property {string[]} better
 * @property {string} played_text
 * @property {string} better_text
 *
 * @typedef {{seat: number, name: string, verdict: string, moments: Moment[], luck: string[]}} Story
 */

const PLAY_MILLISECONDS = 650;

/** From the seat that the address names, or else from the reader's own.
 * @param {string} address @returns {Promise<Still>} */
async function firstStill(address) {
  const startOf = (/** @type {number} */ seat) =>
    request(`${address}/replay?move=0&seat=${seat}&fresh=1`);
  const named = currentPage().searchParams.get("seat");
  const still = await startOf(Number(named) || 0);
  return named || still.reader === still.seat ? still : startOf(still.reader);
}

/** @param {HTMLElement} main @param {Game[]} games @param {string} key */
export async function open(main, games, key) {
  const address = `/api/matches/${key}`;
  const first = await firstStill(address);
  const stage = await buildStage(main, games, first.game, WATCHING);

  const slider = h("input", { type: "range", max: first.length, value: 0, "aria-label": "Move" });
  const viewers = first.names.map((name, seat) =>
    h("option", { value: seat, selected: seat === first.seat }, `As ${name} saw it`),
  );
  const viewer = h(
    "select",
    { "aria-label": "Point of view", hidden: viewers.length < 2 },
    ...viewers,
  );
  const back = button("", () => step(-1), { icon: "back", "aria-label": "Previous move" });
  const next = button("", () => step(1), { icon: "next", "aria-label": "Next move" });
  const play = button("", () => (auto.isOn ? auto.stop() : auto.start(playOn)), {
    class: "primary",
  });
  const list = new MoveList(jump);
  const review = new Review(showMoment, tryAgain);
  const practise = button("Practise from this position", () => tryAgain(shown.move, seat()));
  const extras = h("div", { class: "extras row" }, viewer, practise, ...downloads(key, first));
  const seat = () => Number(viewer.value);
  let shown = first;
  /** @type {{move: number, moment?: Moment}} */
  let wanted = { move: 0 };
  const at = () => wanted.move;
  let fetching = false;
  let isLeaving = false;
  const auto = new AutoPlay(() => auto.label(play));

  /** @param {Still} still @param {Moment} [moment] */
  function show(still, moment) {
    shown = { ...still, moment };
    stage.show({ ...shown, fresh: "log" in still, events: still.log ?? still.events, legal: [] });
    const place = `Move ${still.move} of ${still.length}`;
    if (moment) stage.setStatus(`Before move ${moment.move}`);
    else stage.setStatus(still.verdict ? `${still.verdict} ${place}` : place); // a phone cuts the end
    review.open(moment);
    list.mark(moment?.move ?? still.move);
    enable(back, still.move > 0);
    enable(next, still.move < still.length);
    enable(practise, !still.outcome);
  }

  /** Dragging asks for one position at a time, and always ends on the last one wanted. */
  async function catchUp() {
    if (fetching) return;
    fetching = true;
    try {
      while (shown.move !== at() || shown.seat !== seat() || shown.moment !== wanted.moment) {
        const { move, moment } = wanted;
        const follows = move === shown.move + 1 && shown.seat === seat() && !moment;
        const query = `move=${move}&seat=${seat()}${follows ? "" : "&fresh=1"}`;
        show(await request(`${address}/replay?${query}`), moment);
      }
    } catch (problem) {
      toast(problem);
      auto.stop();
    }
    fetching = false;
  }

  /** @param {number} move @param {Moment} [moment] */
  function goTo(move, moment) {
    wanted = { move: Math.min(move, first.length), moment };
    placeSlider();
    return catchUp();
  }

  function placeSlider() {
    slider.max = String(list.stepOf(first.length));
    slider.value = String(list.stepOf(at()));
  }

  /** @param {Moment} moment @param {number} reader */
  function showMoment(moment, reader) {
    auto.stop();
    if (reader !== seat()) {
      viewer.value = String(reader);
      listMoves();
    }
    return goTo(moment.move - 1, moment);
  }

  /** @param {number} move @param {number} seat */
  async function tryAgain(move, seat) {
    if (isLeaving) return;
    isLeaving = true;
    await goToNewMatch(`${address}/practice`, { move, seat }).catch(toast);
    isLeaving = false;
  }

  function tellReview() {
    const people = first.players.filter((player) => player === "human");
    review.tell(seat(), first.names.length > 1 && people.length !== 1);
    list.fault(new Set(review.story?.moments.map((moment) => moment.move)));
  }

  /** @param {number} move */
  function jump(move) {
    auto.stop();
    return goTo(move);
  }

  /** @param {1 | -1} way */
  function step(way) {
    return jump(list.neighbour(at(), way));
  }

  /** From the end, it starts again. */
  async function playOn() {
    await goTo(at() === first.length ? 0 : list.neighbour(at(), 1));
    return at() < first.length ? PLAY_MILLISECONDS : null;
  }

  async function listMoves() {
    const asked = seat();
    const turns = await request(`${address}/moves?seat=${asked}`).catch(toast);
    if (turns && asked === seat()) list.show(first, turns);
    placeSlider();
  }

  function changeViewer() {
    tellReview();
    return Promise.all([goTo(at()), listMoves()]);
  }

  set(slider, { oninput: () => jump(list.moveAt(Number(slider.value))) });
  set(viewer, { onchange: changeViewer });
  shortcuts(stage.screen, {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    Home: () => jump(0),
    End: () => jump(first.length),
  });
  stage.screen.append(
    h("div", { class: "scrubber" }, play, back, next, slider),
    review.element,
    list.element,
    extras,
  );
  auto.label(play);
  onLeave(() => auto.stop());
  show(first);
  listMoves();
  await review.load(`${address}/review?progress=1`);
  if (main.isConnected) tellReview();
}

/** The list of turns, each with all that was seen of it. */
class MoveList {
  /** The last move of each turn. A very long match has more moves than are listed. @type {number[]} */
  #ends = [];
  /** @type {Set<number>} */
  #faulted = new Set();
  #move = 0;
  element = h("ol", { class: "move-list panel", tabindex: 0, "aria-label": "Moves" });

  /** @param {(move: number) => unknown} goTo */
  constructor(goTo) {
    // One listener, since a long battle has thousands of rows.
    this.element.addEventListener("click", ({ target }) => {
      const row = /** @type {Element} */ (target).closest("li");
      if (row) goTo(row.value);
    });
  }

  /** @param {Frame} frame @param {Turn[]} turns */
  show(frame, turns) {
    this.#ends = turns.map((turn) => turn.move);
    this.element.replaceChildren();
    for (const [step, { move, seat, lines, printed }] of turns.entries()) {
      const first = this.moveAt(step) + 1;
      const words = h("span", {}, lines.join(" "));
      this.element.append(
        h(
          "li",
          { value: move, class: seatClass(frame, seat) },
          h("b", {}, first < move && `${first}–`, move),
          words,
          printed && h("pre", {}, printed),
        ),
      );
    }
    this.fault(this.#faulted);
    this.mark(this.#move);
  }

  /** Flags the moves that the review has a moment for. @param {Set<number>} moves */
  fault(moves) {
    this.#faulted = moves;
    for (const row of this.element.querySelectorAll(".faulted")) row.classList.remove("faulted");
    for (const move of moves) this.#rowOf(move)?.classList.add("faulted");
  }

  /** @param {number} move */
  mark(move) {
    this.#move = move;
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = move > 0 ? this.#rowOf(move) : undefined;
    if (row) set(row, { "aria-current": "step" });
    this.element.scrollTop = row ? row.offsetTop - this.element.clientHeight / 2 : 0;
  }

  /** How many steps lead to this move. A whole turn, such as a draft, is one. @param {number} move */
  stepOf(move) {
    const unlisted = Math.max(move - (this.#ends.at(-1) ?? 0), 0);
    return this.#ends.filter((end) => end <= move).length + unlisted;
  }

  /** The move at which a step ends. @param {number} step */
  moveAt(step) {
    if (step <= this.#ends.length) return this.#ends[step - 1] ?? 0;
    return (this.#ends.at(-1) ?? 0) + step - this.#ends.length;
  }

  /** Where the turn after, or before, this move ends. @param {number} move @param {1 | -1} way */
  neighbour(move, way) {
    return this.moveAt(way > 0 ? this.stepOf(move) + 1 : this.stepOf(move - 1));
  }

  /** @param {number} move */
  #rowOf(move) {
    const index = this.#ends.findIndex((end) => end >= move);
    return /** @type {HTMLElement | undefined} */ (this.element.children[index]);
  }
}

/** A verdict, the moments to learn from, and luck. */
class Review {
  element = h("section", { class: "review panel stack", "aria-label": "Review" });
  /** @type {Story[]} */
  #stories = [];
  /** @type {Story | undefined} */
  story;
  /** @type {Map<Moment, {heading: HTMLElement, lesson: HTMLElement}>} */
  #parts = new Map();

  /**
   * @param {(moment: Moment, seat: number) => unknown} choose
   * @param {(move: number, seat: number) => unknown} tryAgain
   */
  constructor(choose, tryAgain) {
    this.choose = choose;
    this.tryAgain = tryAgain;
  }

  /** Shows the progress until it is ready. The server holds each answer for a moment.
   * @param {string} address */
  async load(address) {
    const words = h("span", { class: "faint" }, "Reviewing the match…");
    const bar = h("progress", { max: 100, value: 0 });
    fill(this.element, h("label", { class: "reviewing stack" }, words, bar));
    try {
      let answer = await request(address);
      for (; "progress" in answer; answer = await request(address)) {
        bar.value = Math.floor(answer.progress * 100);
        const done = `Reviewing the match: ${bar.value}%`;
        fill(words, answer.progress === 0 ? "Waiting to review the match…" : done);
      }
      this.#stories = answer.seats;
    } catch (problem) {
      const cause = /** @type {Error} */ (problem).message;
      fill(this.element, h("p", { class: "faint" }, `There is no review. ${cause}`));
    }
  }

  /** The computer gets no coaching, so its point of view keeps the reader's story.
   * @param {number} seat @param {boolean} isNamed whether to say who "you" is */
  tell(seat, isNamed) {
    const story = this.#stories.find((one) => one.seat === seat) ?? this.story ?? this.#stories[0];
    if (story === this.story) return;
    this.story = story;
    this.#parts.clear();
    announce(story.verdict);
    const moments = story.moments.map((moment) => this.#entry(moment, story.seat));
    fill(
      this.element,
      isNamed && h("p", { class: "faint" }, `For ${story.name}`),
      h("h2", { class: "verdict" }, story.verdict),
      moments.length > 0 && h("ol", { class: "moments" }, ...moments),
      h("div", { class: "luck faint" }, ...story.luck.map((line) => h("p", {}, line))),
    );
  }

  /** Opens the moment that is on the board, and closes the others. @param {Moment} [shown] */
  open(shown) {
    for (const [moment, { heading, lesson }] of this.#parts) {
      set(heading, { "aria-expanded": moment === shown });
      lesson.hidden = moment !== shown;
      if (moment === shown) lesson.parentElement?.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Moment} moment @param {number} seat */
  #entry(moment, seat) {
    const heading = button("", () => this.choose(moment, seat), { "aria-expanded": false });
    const number = h("span", {}, `Move ${figure(moment.move)}`);
    const lesson = h(
      "div",
      { class: "lesson", hidden: true },
      h("p", {}, moment.detail),
      h("p", {}, moveSign("played"), " Your move: ", h("b", {}, moment.played_text)),
      h("p", {}, moveSign("better"), " Better: ", h("b", {}, moment.better_text)),
      button("Try again from here", () => this.tryAgain(moment.move - 1, seat), {
        class: "primary",
      }),
    );
    this.#parts.set(moment, { heading, lesson });
    return h("li", { class: "moment" }, fill(heading, moment.headline, " ", number), lesson);
  }
}
