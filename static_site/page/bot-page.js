/** Write a bot: the task, the editor and a test game, side by side. */

import { currentPage, fileAddress, pageAddress } from "/static/host.js";
import { download, goToNewMatch, request } from "/static/kit/api.js";
import { button, enable, fill, h, set } from "/static/kit/dom.js";
import { onLeave } from "/static/kit/lifetime.js";
import { announce, confirm, showDialog, toast } from "/static/kit/notify.js";
import { rulesButton } from "/static/kit/rules.js";
import { loadView } from "/static/kit/stage.js";
import { followCode, isUnsaved, saveCode, savedCodes } from "./bot-code.js";
import { faultParts, GoalList, standing, withCode } from "./bot-goals.js";
import { warmUp } from "./bot-tester.js";
import { latestResults, Trials } from "./bot-trials.js";
import { Viewer } from "./bot-viewer.js";
import { codeEditor } from "./code-editor.js";
import { workButton } from "./your-work.js";

/** @import {Game} from "/static/types.js" */
/** @import {Fault, Trial} from "./bot-trials.js" */

const UNSAVED =
  "Your code is not saved, because this browser's storage is full or blocked. Press Download to keep it.";
const KEYS = "Ctrl+Enter runs your bot. Escape and then Tab leaves the editor.";

/** @type {Map<string, Trials>} the latest run of each game */
const runs = new Map();

/** @type {import("/static/types.js").OpenPage} */
export async function open(main, games, name) {
  const game = games.find((one) => one.name === name);
  if (!game) throw new Error(`There is no game called '${name}'.`);
  document.title = `A bot for ${game.title} · Wartable`;
  warmUp();
  const [task, module] = await Promise.all([
    fetch(fileAddress(`/site/task-${name}.json`)).then((file) => file.json()),
    loadView(game),
  ]);
  if (!main.isConnected) return;

  const pane = h("div", { class: "editor" });
  const problem = h("p", { class: "problem", role: "alert" }, isUnsaved(name) && UNSAVED);
  const save = (/** @type {string} */ code) => {
    saveCode(name, code);
    fill(problem, isUnsaved(name) && UNSAVED);
  };
  const editor = codeEditor(pane, savedCodes()[name] ?? task.starter, save);
  followCode(name, editor.follow);
  onLeave(editor.destroy);
  document.body.classList.add("has-workshop");
  onLeave(() => document.body.classList.remove("has-workshop"));

  const viewer = new Viewer(game, module, task.example);
  const watch = (/** @type {Trial} */ trial) => {
    viewer.watch(trial);
    goals.mark(trial);
  };
  const goals = new GoalList(task.report, (trial) => {
    watch(trial);
    viewer.element.scrollIntoView({ block: "nearest" });
  });
  const [status, faultBox] = [h("p", { class: "standing" }), h("div", { class: "fault stack" })];
  const rules = rulesChoice(game, task.graded_preset, runs.get(name)?.preset ?? "");

  /** @type {Fault | null} */
  let shownFault = null;
  const showFault = (/** @type {Fault | null} */ fault) => {
    if (fault === shownFault) return;
    shownFault = fault;
    const line = fault?.line ? lineNow(editor.read(), fault) : null;
    const gone = `That line has changed since. It was: ${fault?.source.trim()}`;
    fill(faultBox, ...(fault ? faultParts(fault) : []), line === 0 && h("p", {}, gone));
    faultBox.querySelector("pre")?.scrollTo(0, 1e6);
    editor.blame(line, fault?.words);
    if (fault) announce(fault.words);
  };
  const showRun = () => {
    if (!main.isConnected) return;
    const latest = runs.get(name);
    const trials = latest?.preset === rules.value ? latest : undefined;
    goals.show(trials, !rules.value, trials?.earlier ?? latestResults(name, rules.value));
    fill(status, standing(trials));
    if (trials && !trials.isRunning) announce(standing(trials));
    enable(stop, Boolean(trials?.isRunning));
    showFault(trials?.fault ?? null);
    const played = trials?.games ?? [];
    const wanted = played.find((one) => one.fault);
    if (wanted && wanted !== viewer.trial) watch(wanted);
    else if (played[0] && !played.some((one) => one === viewer.trial)) watch(played[0]);
  };
  const run = () => {
    const trials = new Trials(name, rules.value, editor.read());
    runs.set(name, trials);
    trials.onChange = showRun;
    trials.run();
    // On a phone the results are under the code.
    if (matchMedia("(width < 62rem)").matches) tools.scrollIntoView();
  };
  const play = async () => {
    if (!(name in savedCodes())) save(editor.read());
    const players = ["human", ...Array(game.seats - 1).fill("bot:mine")];
    const options = rules.value ? { preset: rules.value } : { rules: task.rules };
    goToNewMatch("/api/matches", { game: name, players, ...options }).catch(toast);
  };
  const restart = async () => {
    if (await confirm("Replace your code with the example bot?", "Replace"))
      editor.write(task.starter);
  };
  const stopRun = () => runs.get(name)?.stop();
  set(rules, {
    onchange: () => {
      stopRun();
      showRun();
    },
  });
  const runByKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.stopPropagation();
    event.preventDefault();
    run();
  };
  pane.addEventListener("keydown", runByKey, { capture: true });

  const stop = button("Stop", stopRun);
  const tools = h(
    "div",
    { class: "row run" },
    button("Run", run, { icon: "play", class: "primary" }),
    stop,
    rules,
  );
  const more = h(
    "div",
    { class: "row more" },
    rulesButton(game),
    button("Fields of view", () => showFields(task.fields), { icon: "list" }),
    game.seats > 1 && button("Play against it", play),
    button("Download", () => download("bot.py", editor.read()), { icon: "download" }),
    button("Start again", restart, { class: "quiet" }),
    workButton("All your work"),
  );
  const link = h("a", { href: pageAddress(`/new/${name}`) }, game.title);
  const about = h("p", { class: "faint" }, game.summary);
  fill(
    main,
    h(
      "div",
      { class: "workshop" },
      h("div", { class: "heading" }, h("h1", {}, "A bot for ", link), about),
      h("div", { class: "code" }, problem, pane, h("p", { class: "faint keys" }, KEYS)),
      tools,
      h("section", { class: "task panel stack", tabindex: 0 }, status, faultBox, goals.element),
      viewer.element,
      more,
    ),
  );
  viewer.showExample();
  const latest = runs.get(name);
  if (latest) latest.onChange = showRun;
  showRun();
  const match = currentPage().searchParams.get("match")?.match(/^\w+$/);
  if (match) request(`/api/matches/${match[0]}/fault`).then(showFault, toast);
}

/** The nearest line with the fault's text, since the code may have changed. It is 0 if none has.
 * @param {string} code @param {Fault} fault */
function lineNow(code, { line, source }) {
  const found = code.split("\n").flatMap((text, at) => (text === source ? [at + 1] : []));
  return found.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? 0;
}

/** @param {Game} game @param {string} graded the preset that has the goals' rules, if any
 * @param {string} chosen */
function rulesChoice(game, graded, chosen) {
  const others = game.presets
    .filter(({ name }) => name !== graded)
    .map(({ name }) =>
      h("option", { value: name, selected: name === chosen }, `Practice: ${name}`),
    );
  const own = h(
    "option",
    { value: "" },
    graded ? `The goals' rules: ${graded}` : "The goals' rules",
  );
  return h("select", { "aria-label": "Preset" }, own, ...others);
}

/** @param {{path: string, type: string, about: string}[]} fields */
function showFields(fields) {
  const entries = fields.flatMap(({ path, type, about }) => [
    h("dt", {}, h("code", {}, subscripts(path)), " ", h("span", { class: "faint" }, type)),
    h("dd", {}, ...withCode(about)),
  ]);
  showDialog("Fields of view", h("dl", { class: "view-fields" }, ...entries));
}

/** `seas[i].marks` as `view["seas"][i]["marks"]`. @param {string} path */
function subscripts(path) {
  return `view${path.replace(/(?:^|\.)([^.[]+)/g, '["$1"]')}`;
}
