/** A finished match: the board, its moves and its review, side by side. */

import { currentPage } from "../host.js";
import { goToNewMatch, request } from "../kit/api.js";
import { AutoPlay } from "../kit/autoplay.js";
import { button, enable, h, set } from "../kit/dom.js";
import { shortcuts } from "../kit/input.js";
import { onLeave } from "../kit/lifetime.js";
import { toast } from "../kit/notify.js";
import { buildStage, downloads, WATCHING } from "../kit/stage.js";
import { MoveList } from "./moves.js";
import { Review } from "./review.js";

/** @import {Frame, Game, GameEvent} from "../types.js" */
/** @import {Moment} from "./review.js" */
/** @typedef {Frame & {move: number, length: number, log?: GameEvent[], reader?: number}} Still */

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
