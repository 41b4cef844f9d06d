/** The fight: both fighters, their numbers, and each blow and potion. */

import { animate, figure, fill, h, set, sprite, stats, titled } from "/static/kit/dom.js";
import { enemyAt } from "./sight.js";

/** @import {GameEvent} from "/static/types.js" */
/** @import {Fighter, Frame} from "./sight.js" */

const BEAT = 280; // milliseconds from the player's act to the enemy's
const PARTING = 900; // how long the scene stays after a kill

/** @param {Fighter} fighter */
export function numbersOf({ damage, armour, critical, potions }) {
  return { Damage: damage, Armour: armour, Critical: `${critical}%`, Potions: potions };
}

class Corner {
  health = new Gauge("Health");
  numbers = h("div");
  act = h("p", { class: "act" });
  name = h("h2");
  body = h("div", { class: "body" });
  stand = h("div", { class: "stand" }, this.body);

  /** @param {number} forward 1 for right, -1 for left */
  constructor(forward) {
    this.forward = forward;
    const card = h("div", { class: "plate stack" }, this.name, this.health.element, this.numbers);
    const side = forward > 0 ? "yours" : "theirs";
    this.element = h("div", { class: `corner ${side}` }, this.act, this.stand, card);
  }

  /** @param {string} name @param {string} look */
  dress(name, look) {
    fill(this.name, name);
    fill(this.body, sprite(look));
  }

  /** @param {Fighter} fighter */
  show(fighter) {
    this.health.show(fighter.health, fighter.max_health);
    fill(this.numbers, stats(numbersOf(fighter)));
    fill(this.act);
    this.element.classList.toggle("fallen", fighter.health === 0);
  }

  /** @param {Corner} target @param {GameEvent} blow @param {number} delay */
  strike(target, { harm, critical }, delay) {
    const lunge = `translateX(${this.forward * (critical ? 60 : 40)}%) rotate(${this.forward * 12}deg)`;
    animate(this.body, [{ transform: lunge, offset: 0.4 }], { duration: BEAT, delay });
    const flinch = { filter: "brightness(2.4)", scale: critical ? 0.8 : 0.93, offset: 0.2 };
    animate(target.body, [flinch], { duration: BEAT, delay: delay + 100 });
    rise(target.stand, `−${figure(harm)}`, critical ? "harm critical" : "harm", delay + 100);
  }

  /** @param {GameEvent} draught @param {number} delay */
  async drink({ gain }, delay) {
    const flask = sprite("potion", "flask");
    this.stand.append(flask);
    rise(this.stand, `+${figure(gain)}`, "heal", delay);
    const tip = [{ opacity: 1 }, { opacity: 1, rotate: `${this.forward * -100}deg` }];
    await animate(flask, tip, { duration: 2 * BEAT, delay });
    flask.remove();
  }
}

export class Arena {
  player = new Corner(1);
  enemy = new Corner(-1);
  element = h(
    "div",
    { class: "arena", role: "group", "aria-label": "The fight" },
    this.player.element,
    this.enemy.element,
  );
  /** @type {Fighter | null} kept because the view drops an enemy once it is slain */
  foe = null;

  /** @param {Frame} frame */
  show({ view, events, fresh }) {
    const slain = !fresh && this.foe && events.some(({ kind }) => kind === "kill");
    const enemy = slain && this.foe ? { ...this.foe, health: 0 } : view.enemy;
    this.foe = view.enemy;
    for (const parting of this.element.getAnimations()) parting.cancel();
    this.element.classList.toggle("shut", !view.enemy);
    if (!enemy) return;
    this.player.dress("You", "adventurer");
    if (view.faced) this.enemy.dress(titled(enemyAt(view.faced)), enemyAt(view.faced));
    this.player.show(view.player);
    this.enemy.show(enemy);

    // A fresh frame's events may reach back over many moves.
    const opens = events.map(({ by, kind }) => by === "player" || kind === "fight");
    for (const event of events.slice(opens.lastIndexOf(true)).filter(({ by }) => by)) {
      const yours = event.by === "player";
      const [actor, other] = yours ? [this.player, this.enemy] : [this.enemy, this.player];
      fill(actor.act, actInWords(event));
      if (fresh) continue;
      if (event.kind === "blow") actor.strike(other, event, yours ? 0 : BEAT);
      else actor.drink(event, yours ? 0 : BEAT);
    }
    if (!slain) return;
    const seen = { visibility: "visible", opacity: 1 };
    const fade = [seen, { ...seen, offset: 0.75 }, { ...seen, opacity: 0 }];
    animate(this.element, fade, { duration: PARTING, easing: "linear" });
  }
}

/** @param {GameEvent} event */
function actInWords({ kind, gain, harm, critical }) {
  if (kind === "drink") return `Potion: +${figure(gain)}`;
  return `${critical ? "Critical!" : "Blow:"} ${figure(harm)}`;
}

/** A named bar with its figures. */
export class Gauge {
  figures = h("span");
  bar = h("div", { class: "meter" });

  /** @param {string} name */
  constructor(name) {
    const words = h("p", {}, h("span", { class: "label" }, name), " ", this.figures);
    this.element = h("div", { class: `gauge ${name.toLowerCase()}` }, words, this.bar);
  }

  /** @param {number} amount @param {number} most */
  show(amount, most) {
    fill(this.figures, `${figure(amount)} of ${figure(most)}`);
    set(this.bar, { "--share": amount / most });
  }
}

/** Words that float up from an element and go.
 * @param {HTMLElement} source @param {string} words @param {string} kind */
export async function rise(source, words, kind, delay = 0) {
  const note = h("span", { class: `rising ${kind}`, "aria-hidden": true }, words);
  source.append(note);
  const path = [
    { opacity: 1 },
    { opacity: 1, offset: 0.7 },
    { opacity: 0, translate: "0 -2.2rem" },
  ];
  await animate(note, path, { duration: 900, delay });
  note.remove();
}
