/** A finished match: the board, its moves and its review, side by side. */

import { currentPage } from "../host.js";
import { request } from "../kit/api.js";
import { AutoPlay } from "../kit/autoplay.js";
import { button, enable, fill, h, set } from "../kit/dom.js";
import { shortcuts } from "../kit/input.js";
import { onLeave } from "../kit/lifetime.js";
import { toast } from "../kit/notify.js";
import { buildStage, downloads } from "../kit/stage.js";
import { MoveList } from "./moves.js";
import { remarks, reviewProgress, standingChart } from "./review.js";

/** @import {Frame, Game, GameEvent, MatchHandle} from "../types.js" */
/** @typedef {Frame & {move: number, length: number, log?: GameEvent[]}} Still */

const PLAY_MILLISECONDS = 650;
const nothing = async () => false;
/** @type {MatchHandle} */
const WATCHING = {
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

/** @param {HTMLElement} main @param {Game[]} games @param {string} key */
export async function open(main, games, key) {
  const address = `/api/matches/${key}`;
  const firstSeat = Number(currentPage().searchParams.get("seat")) || 0;
  /** @type {Still} */
  const first = await request(`${address}/replay?move=0&seat=${firstSeat}&fresh=1`);
  const stage = await buildStage(main, games, first.game, WATCHING);

  const slider = h("input", { type: "range", max: first.length, value: 0, "aria-label": "Move" });
  const viewers = first.names.map((name, seat) =>
    h("option", { value: seat, selected: seat === firstSeat }, `As ${name} saw it`),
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
  const progress = reviewProgress(first.length, first.names.length > 1, jump);
  const chart = h("div", { class: "standing panel" }, progress.element);
  const extras = h("div", { class: "row" }, viewer, ...downloads(key, first));
  const review = h("section", { class: "review panel stack", "aria-label": "Review" }, extras);
  const at = () => Number(slider.value);
  let shown = first;
  let fetching = false;
  const auto = new AutoPlay(() => auto.label(play));
  let markChart = (/** @type {number} */ _move) => {};

  /** @param {Still} still */
  function show(still) {
    shown = still;
    stage.show({ ...still, fresh: "log" in still, events: still.log ?? still.events, legal: [] });
    const place = `Move ${still.move} of ${still.length}`;
    stage.setStatus(still.verdict ? `${still.verdict} ${place}` : place); // a phone cuts the end
    list.mark(still.move);
    markChart(still.move);
    enable(back, still.move > 0);
    enable(next, still.move < still.length);
  }

  /** Dragging asks for one position at a time, and always ends on the last one wanted. */
  async function catchUp() {
    if (fetching) return;
    fetching = true;
    try {
      while (shown.move !== at() || shown.seat !== Number(viewer.value)) {
        const follows = at() === shown.move + 1 && shown.seat === Number(viewer.value);
        show(
          await request(
            `${address}/replay?move=${at()}&seat=${viewer.value}${follows ? "" : "&fresh=1"}`,
          ),
        );
      }
    } catch (problem) {
      toast(problem);
      auto.stop();
    }
    fetching = false;
  }

  /** @param {number} move */
  function goTo(move) {
    slider.value = String(move);
    return catchUp();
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
    const seat = viewer.value;
    const turns = await request(`${address}/moves?seat=${seat}`).catch(toast);
    if (turns && seat === viewer.value) list.show(first, turns);
  }

  set(slider, { oninput: () => jump(at()) });
  set(viewer, { onchange: () => Promise.all([catchUp(), listMoves()]) });
  shortcuts(stage.screen, {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    Home: () => jump(0),
    End: () => jump(first.length),
  });
  stage.screen.append(
    h("div", { class: "scrubber" }, play, back, next, slider),
    chart,
    list.element,
    review,
  );
  auto.label(play);
  onLeave(() => auto.stop());
  show(first);
  listMoves();

  try {
    const found = await progress.follow(`${address}/review?progress=1`);
    const drawn = standingChart(found, jump, first.length);
    fill(chart, drawn.element);
    markChart = drawn.mark;
    markChart(shown.move);
    list.fault(new Set(found.faulted));
    review.prepend(...remarks(found, jump));
  } catch (problem) {
    fill(
      chart,
      h("p", { class: "faint" }, `There is no review. ${/** @type {Error} */ (problem).message}`),
    );
  }
}
