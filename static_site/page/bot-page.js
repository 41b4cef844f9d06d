/** Write a bot: the editor, and what can be done with its code. */

import { go, pageAddress } from "/static/host.js";
import { download, request } from "/static/kit/api.js";
import { button, enable, fill, h } from "/static/kit/dom.js";
import { onLeave } from "/static/kit/lifetime.js";
import { confirm, toast } from "/static/kit/notify.js";
import { rulesButton } from "/static/kit/rules.js";
import { followCode, isUnsaved, saveCode, savedCodes } from "./bot-code.js";
import { Trials } from "./bot-trials.js";
import { codeEditor } from "./code-editor.js";
import { hungBots, thinking } from "./engines.js";
import { known } from "./known.js";
import { workButton } from "./your-work.js";

const UNSAVED =
  "Your code is not saved, because this browser's storage is full or blocked. Press Download to keep it.";

/** @type {Map<string, Trials>} the latest run of each game */
const runs = new Map();

/** @type {import("/static/types.js").OpenPage} */
export async function open(main, games, name) {
  const game = games.find((one) => one.name === name);
  if (!game) throw new Error(`There is no game called '${name}'.`);
  document.title = `A bot for ${game.title} · Wartable`;
  thinking.start();
  const starter = (await known).starters[name];
  const [pane, results] = [h("div", { class: "editor" }), h("div", { role: "status" })];
  const problem = h("p", { class: "problem", role: "alert" }, isUnsaved(name) && UNSAVED);
  const save = (/** @type {string} */ code) => {
    saveCode(name, code);
    fill(problem, isUnsaved(name) && UNSAVED);
  };
  const editor = codeEditor(pane, savedCodes()[name] ?? starter, save);
  followCode(name, editor.follow);
  onLeave(editor.destroy);

  const showRun = () => {
    const trials = runs.get(name);
    const invitation =
      "Press Run to test your bot. Then choose a game to watch it and see what your bot printed.";
    fill(results, trials?.element ?? h("p", { class: "faint" }, invitation));
    enable(stop, Boolean(trials?.isRunning));
    const failure = trials && trials.code === editor.read() ? trials.failure : null;
    if (main.isConnected) editor.blame(failure?.line ?? null, failure?.forfeit);
  };
  const stopRun = () => {
    const trials = runs.get(name);
    if (trials) trials.isRunning = false;
    showRun();
  };
  const run = async () => {
    stopRun();
    const trials = new Trials(game, editor.read());
    runs.set(name, trials);
    showRun();
    await trials.run();
    showRun();
  };
  const play = async () => {
    if (!(name in savedCodes())) save(editor.read());
    hungBots.now = false;
    const players = ["human", ...Array(game.seats - 1).fill("bot:mine")];
    request("/api/matches", { game: name, players }).then(({ key }) => go(`/match/${key}`), toast);
  };
  const restart = async () => {
    if (await confirm("Replace your code with the example bot?", "Replace")) editor.write(starter);
  };

  const stop = button("Stop", stopRun);
  const tools = h(
    "div",
    { class: "row" },
    button("Run", run, { icon: "play", class: "primary" }),
    stop,
    game.seats > 1 && button("Play against it", play),
    button("Download", () => download("bot.py", editor.read()), { icon: "download" }),
    rulesButton(game),
    button("Start again", restart, { class: "quiet" }),
    workButton("All your work"),
  );
  const title = h(
    "h1",
    {},
    "A bot for ",
    h("a", { href: pageAddress(`/new/${name}`) }, game.title),
  );
  const about =
    "Your code is kept in this browser. To leave the editor by keyboard, press Escape and then Tab.";
  const panes = h("div", { class: "panes" }, pane, h("div", { class: "panel" }, results));
  fill(
    main,
    h(
      "div",
      { class: "workshop stack" },
      title,
      tools,
      problem,
      panes,
      h("p", { class: "faint" }, about),
    ),
  );
  showRun();
}
