/** The set-up page, built from what the server says of the game. */

import { gameLinks, go } from "../host.js";
import { artOf, download, request } from "../kit/api.js";
import { button, fill, h } from "../kit/dom.js";
import { rulesButton } from "../kit/rules.js";
import { recall, remember } from "../kit/storage.js";
import { PeopleForm } from "./people-form.js";
import { RulesForm } from "./rules-form.js";

/** @import {Game} from "../types.js" */

const RECHECK_MILLISECONDS = 250;
// A large file must not use up the storage that the rest of the page needs.
const MOST_REMEMBERED = 100_000; // characters

/** @param {HTMLElement} main @param {Game[]} games @param {string} name */
export async function open(main, games, name) {
  const game = games.find((one) => one.name === name);
  if (!game) {
    const names = games.map((one) => one.name).join(", ");
    throw new Error(`Unknown game '${name}'. Choose from: ${names}.`);
  }
  document.title = `New game of ${game.title} · Wartable`;

  const problem = h("p", { class: "problem", role: "alert" });
  const complain = (/** @type {Error | null} */ error) => {
    fill(problem, error && rules.inOwnWords(error.message));
  };
  const people = new PeopleForm(game);
  const rules = new RulesForm(game, () => people.isByLink, complain);
  const memory = memoryOf(game);
  const last = memory.read();
  if (last) people.restore(last.people);
  const reset = () => {
    memory.write(null);
    rules.drafts.forget();
    go(`/new/${game.name}`, true);
  };
  let counted = Promise.resolve();
  const wanted = async () => {
    const [chosen] = await Promise.all([rules.read(), counted]);
    return { ...people.read(), ...chosen };
  };
  const preview = async () => request("/api/preview", await wanted());
  const previewRules = async () => request("/api/preview", { ...(await rules.read()), seed: null });
  const ruleFacts = async () => (await previewRules()).rule_facts;
  const saveRules = () =>
    preview().then(({ rules_file }) => download(`${game.name}-rules.toml`, rules_file), complain);
  const actions = h(
    "div",
    { class: "row" },
    h("button", { class: "primary start" }, "Start"),
    button("Save rules", saveRules, { icon: "download", class: "quiet" }),
    rules.drafts.undoButton,
  );
  const parts = [
    last &&
      h(
        "div",
        { class: "row" },
        h("p", { class: "faint" }, "This is the set-up that you played last."),
        button("Reset", reset),
      ),
    people.element,
    ...rules.elements,
    h("div", { class: "finish stack" }, problem, actions),
  ];
  const form = h("form", { class: "panel stack", novalidate: true }, ...parts);

  // The rules decide how many seats there are. If they are faulty, Start will say so.
  const countSeats = async () => {
    const answer = await previewRules().catch(() => null);
    if (answer) people.setSeats(answer.seats);
  };
  const recount = () => {
    counted = counted.then(countSeats).catch(() => {});
  };
  form.addEventListener(
    "change",
    ({ target }) => people.element.contains(/** @type {Node} */ (target)) || recount(),
  );

  // An error goes as soon as it is put right. None is raised while someone is still typing.
  let [timer, checks] = [0, 0];
  const recheck = () => {
    clearTimeout(timer);
    checks += 1;
    const mine = checks;
    const check = async () => {
      const error = await preview().then(
        () => null,
        (refusal) => refusal,
      );
      if (mine === checks) complain(error);
    };
    if (problem.textContent) timer = setTimeout(check, RECHECK_MILLISECONDS);
  };
  form.addEventListener("input", recheck);

  let starting = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (starting) return;
    starting = true;
    try {
      const { key } = await request("/api/matches", await wanted());
      memory.write({ people: people.state(), rules: rules.drafts.read() });
      go(`/match/${key}`);
    } catch (error) {
      complain(/** @type {Error} */ (error));
      starting = false;
    }
  });
  await rules.attach(form, last?.rules);

  const words = [
    h("h1", {}, game.title),
    h("p", {}, game.summary),
    h("div", { class: "row" }, rulesButton(game, ruleFacts), ...gameLinks(game)),
  ];
  fill(
    main,
    h("div", { class: "set-up" }, h("div", { class: "stack" }, artOf(game), ...words), form),
  );
}

/** The set-up that was last played. It is dropped if the game's form has changed since.
 * @param {Game} game */
function memoryOf({ name, defaults, presets, seat_names }) {
  const place = `last set-up of ${name}`;
  const heading = `${JSON.stringify([defaults, presets, seat_names])}\n`;
  return {
    read() {
      const text = recall(place);
      return text?.startsWith(heading) ? JSON.parse(text.slice(heading.length)) : null;
    },
    /** @param {object | null} setUp */
    write(setUp) {
      const text = JSON.stringify(setUp);
      remember(place, text.length > MOST_REMEMBERED ? "" : heading + text);
    },
  };
}
