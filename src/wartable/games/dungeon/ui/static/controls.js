/** The buttons. None lies where the one that leads to it was, so a tap too many does nothing. */

import { AutoPlay } from "/static/kit/autoplay.js";
import { button, enable, fill, h, percent, set, titled } from "/static/kit/dom.js";
import { shortcuts } from "/static/kit/input.js";
import { announce } from "/static/kit/notify.js";
import { WAYS } from "./sight.js";

/** @import {MatchHandle, Odds} from "/static/types.js" */
/** @import {Fighter, Frame} from "./sight.js" */

const BLOW_MILLISECONDS = 380; // between the attacks of Fight on
const MOST_WAITING = 4; // taps that are kept while a move is on its way
const USUAL = "“Fight on” keeps attacking, and stops if you need a potion.";
const DANGER = "The enemy's next blow could kill you!";
const ENDLESS = "Nobody can win: no blow gets through armour. Undo to leave this fight.";

export class Controls {
  /** @type {Frame | null} */
  #frame = null;
  #criticalFactor = 1;
  #run = new AutoPlay(() => this.#showRun());
  /** @type {string[]} */
  #taps = [];
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  /** @type {Record<string, HTMLElement>} */
  #chances = {};
  #sight = h("p", { class: "sight" });
  #warning = h("p", { class: "warning" });
  #fightOn = button("", () => this.#toggleRun(), { class: "fight-on" });

  /** @param {HTMLElement} root @param {MatchHandle} match */
  constructor(root, match) {
    this.match = match;
    const arrows = Object.keys(WAYS).map((way) =>
      this.#button(way, "", { icon: "chevron", "aria-label": `Walk ${way}`, "data-repeat": true }),
    );
    // The pad takes the focus as a whole, so that one Enter too many in a fight walks nowhere.
    this.pad = set(group("pad", "Walk", ...arrows), { tabindex: -1, "data-focus": true });
    this.phases = {
      walking: h(
        "div",
        { class: "walking" },
        this.#sight,
        h("p", { class: "keys faint" }, "Arrow keys walk."),
      ),
      facing: group(
        "facing",
        "Fight this enemy?",
        this.#choice("fight", "Y", { class: "fight primary", "data-focus": true }),
        this.#choice("decline", "N"),
      ),
      fighting: group(
        "fighting",
        "Attack or drink",
        this.#warning,
        this.#choice("attack", "A", { "data-focus": true, "data-repeat": true }),
        this.#fightOn,
        this.#choice("drink", "D"),
      ),
    };
    this.element = h("div", { class: "controls stacked" }, ...Object.values(this.phases), this.pad);

    match.onOdds((odds) => this.#showOdds(odds));
    match.onPause(() => this.#run.stop());
    const letters = { y: "fight", n: "decline", a: "attack", d: "drink" };
    const keys = [
      ...Object.entries(letters),
      ...Object.keys(WAYS).map((way) => [`Arrow${titled(way)}`, way]),
    ];
    const bound = keys.map(([key, action]) => [key, () => this.#play(action)]);
    shortcuts(root, { ...Object.fromEntries(bound), f: () => this.#toggleRun() });
  }

  /** @param {Frame} frame @param {string} sight what lies around the player, in words */
  show(frame, sight) {
    const { view, legal, fresh } = frame;
    this.#frame = frame;
    if (fresh) this.#criticalFactor = frame.recap.critical_factor;
    fill(this.#sight, sight);
    for (const [phase, part] of Object.entries(this.phases)) part.hidden = phase !== view.phase;
    this.pad.hidden = view.phase === "fighting";
    for (const [action, one] of this.#buttons) enable(one, legal.includes(action));
    const alarm = this.#isEndless() ? ENDLESS : view.in_danger && DANGER;
    fill(this.#warning, alarm ? h("b", {}, alarm) : USUAL);
    if (this.#isEndless()) announce(ENDLESS);
    this.#buttons.get("drink")?.classList.toggle("needed", this.#needsPotion());
    if (fresh || !this.#isRoutine()) this.#run.stop();
    this.#showRun();
    // Arrow keys work with nothing focused; the question that they lead to needs the keyboard.
    const isAdrift =
      document.activeElement === document.body || document.activeElement === this.pad;
    if (!fresh && isAdrift)
      (this.phases[view.phase].querySelector("button") ?? this.pad).focus({ preventScroll: true });
  }

  /** @param {string | undefined} action */
  markHint(action) {
    for (const [name, one] of this.#buttons) one.classList.toggle("hinted", name === action);
  }

  /** Quick taps wait their turn, and are dropped if they are no longer legal by then.
   * @param {string} action */
  async tap(action) {
    const taps = this.#taps;
    if (taps.length > MOST_WAITING || taps.push(action) > 1) return;
    while (taps.length > 0) {
      if (await this.#play(taps[0])) taps.shift();
      else taps.length = 0;
    }
  }

  /** @param {string} action */
  #play(action) {
    if (!this.#frame?.legal.includes(action)) return false;
    this.#run.stop();
    return this.match.play(action);
  }

  /** Whether the fight goes on, with nothing to decide. */
  #isRoutine() {
    const mayAttack = Boolean(this.#frame?.legal.includes("attack"));
    return mayAttack && !this.#needsPotion() && !this.#isEndless();
  }

  #needsPotion() {
    return Boolean(this.#frame?.view.in_danger && this.#frame.legal.includes("drink"));
  }

  /** Whether neither fighter's hardest blow gets through the other's armour. */
  #isEndless() {
    const { player, enemy } = this.#frame?.view ?? {};
    if (!player || !enemy) return false;
    const hardest = (/** @type {Fighter} */ { damage, critical }) =>
      damage * (critical > 0 ? this.#criticalFactor : 1);
    return hardest(player) <= enemy.armour && hardest(enemy) <= player.armour;
  }

  #toggleRun() {
    if (this.#run.isOn || !this.#isRoutine()) this.#run.stop();
    else
      this.#run.start(async () => ((await this.match.play("attack")) ? BLOW_MILLISECONDS : null));
  }

  #showRun() {
    fill(this.#fightOn, h("span", {}, this.#run.isOn ? "Stop" : "Fight on", keyCap("F")));
    enable(this.#fightOn, this.#isRoutine());
    this.#fightOn.classList.toggle("primary", this.#isRoutine());
  }

  /** Each chance of winning goes on the button that takes it. @param {Odds | null} odds */
  #showOdds(odds) {
    const { win, attack, drink, without_potions: dry } = odds?.figures ?? {};
    const how = dry === undefined ? "to win" : "with potions";
    const without = dry === undefined ? "" : `, ${percent(dry)}\u00a0without`;
    // Beside an Attack that names its condition, the same figure on Drink would seem the safer.
    const showsDrink = drink !== undefined && (!without || percent(drink) !== percent(attack));
    fill(this.#chances.fight, win !== undefined && `${percent(win)} ${how}${without}`);
    fill(this.#chances.attack, attack !== undefined && `${percent(attack)} ${how}`);
    fill(this.#chances.drink, showsDrink && `${percent(drink)} to win`);
  }

  /** @param {string} action @param {string} label @param {Parameters<typeof button>[2]} attributes */
  #button(action, label, attributes) {
    const made = button(label, () => this.tap(action), { class: action, ...attributes });
    this.#buttons.set(action, made);
    return made;
  }

  /** @param {string} action @param {string} key @param {Parameters<typeof button>[2]} attributes */
  #choice(action, key, attributes = {}) {
    // The odds' summary says the same to a screen reader, so the button's name stays as it is.
    this.#chances[action] = h("small", { class: "chance", "aria-hidden": "true" });
    const label = h("span", {}, titled(action), keyCap(key));
    return fill(this.#button(action, "", attributes), label, this.#chances[action]);
  }
}

/** @param {string} kind @param {string} label @param {HTMLElement[]} parts */
function group(kind, label, ...parts) {
  return h("div", { class: kind, role: "group", "aria-label": label }, ...parts);
}

/** @param {string} key */
function keyCap(key) {
  return h("kbd", { class: "keys", "aria-hidden": "true" }, key);
}
