/** The moves beside the grid: the three sabotage offers, and Strike. */

import { button, enable, figure, fill, h, percent, set, sprite } from "/static/kit/dom.js";
import { announce } from "/static/kit/notify.js";

/** @import {MatchHandle} from "/static/types.js" */
/** @import {Ground} from "./ground.js" */
/** @import {Frame} from "./view.js" */

const OFFERS = /** @type {const} */ (["attack", "defence", "square"]);
/** @typedef {typeof OFFERS[number]} Offer */

/** @param {Frame} frame @param {Offer} offer */
function title({ view }, offer) {
  if (offer !== "square") return `Lower their ${offer}`;
  return view.steal ? "Take a square" : "Free a square";
}

/** @param {string} action @param {Offer} offer */
function isOf(action, offer) {
  return action.startsWith(offer === "square" ? "sabotage" : `weaken ${offer}`);
}

/** @param {Frame} frame @param {Offer} offer */
function isOpen({ legal }, offer) {
  return legal.some((one) => isOf(one, offer));
}

/** Why the mover cannot have an offer. @param {Frame} frame @param {Offer} offer */
function hindrance({ view, to_move }, offer) {
  if (view.prices[offer] > view.sides[to_move].coins) return "Too costly";
  return view.steal ? "None to take" : "None to free";
}

/** @param {Frame} frame @param {Offer} offer */
function warning({ view, to_move }, offer) {
  return offer === "square" ? null : view.warnings[to_move][offer];
}

/** What an offer would do to the odds. @param {Record<string, number>} odds @param {Offer} offer */
function effect(odds, offer) {
  if (offer === "square") return "Always works, with no dice";
  return offer === "attack"
    ? `Their chance: ${percent(odds.their_capture)} → ${percent(odds.theirs_after_weaken_attack)}`
    : `Your chance: ${percent(odds.capture)} → ${percent(odds.after_weaken_defence)}`;
}

/** @param {HTMLElement} root where Escape declines @param {MatchHandle} match @param {Ground} ground */
export function buildMoves(root, match, ground) {
  /** @type {Frame} */
  let frame;
  /** @type {Offer | null} the offer that awaits an answer */
  let asked = null;
  let picking = false;
  let isSending = false;
  /** @type {Record<string, number> | undefined} */
  let odds;
  /** @type {string | undefined} */
  let hinted;

  const offers = OFFERS.map((offer) =>
    button("", () => ask(offer), { class: offer === "defence" ? "offer lower-defence" : "offer" }),
  );
  const reason = h("small", { id: "strike-reason", "aria-hidden": true });
  const strike = button("", () => match.play("strike"), {
    class: "offer strike",
    "aria-describedby": reason.id,
  });
  fill(strike, sprite("heart"), h("span", { class: "name" }, "Strike"), reason);
  const menu = h("div", { class: "offers stacked" }, ...offers, strike);
  const question = h("p", { id: "question" });
  const yes = button("Accept", accept, { "aria-describedby": question.id });
  const no = button("Decline", decline, { "aria-describedby": question.id });
  const deal = h("div", { class: "deal" }, question, yes, no);
  const lead = h("p", { class: "lead" });
  const keys = h("p", { class: "keys faint" }, "Arrow keys and Enter choose a square.");
  const attributes = { class: "moves", role: "group", "aria-label": "Your moves" };
  const element = h("div", attributes, lead, menu, deal, keys);
  root.addEventListener("keydown", (event) => event.key === "Escape" && decline());
  match.onOdds((given) => {
    odds = given?.figures;
    if (frame) draw();
  });
  match.onHint((hint) => {
    hinted = hint?.action;
    if (frame) draw();
  });

  /** @param {Offer} offer */
  function ask(offer) {
    asked = offer;
    draw();
    (warning(frame, offer) ? no : yes).focus();
  }

  function accept() {
    if (asked !== "square") return match.play(`weaken ${asked}`);
    picking = true;
    draw();
    announce(question.textContent ?? "");
    return ground.focusOpenSquare();
  }

  function decline() {
    if (!asked) return;
    const offer = offers[OFFERS.indexOf(asked)];
    [asked, picking] = [null, false];
    draw();
    announce("Declined, at no cost.");
    offer.focus();
  }

  function draw() {
    const { view, legal, seat } = frame;
    ground.offer(legal, picking ? "sabotage" : "capture", hinted?.split(" ")[1]);
    element.inert = seat === null || Boolean(frame.outcome);
    const chance = odds ? ` (${percent(odds.capture)} chance)` : "";
    fill(lead, h("b", {}, "Capture"), ` a square${chance}, or:`);
    for (const [index, offer] of OFFERS.entries()) drawOffer(offers[index], offer);
    const canStrike = legal.includes("strike");
    enable(strike, canStrike);
    strike.classList.toggle("primary", canStrike);
    strike.classList.toggle("hinted", hinted === "strike");
    const hasPath = seat !== null && view.sides[seat].paths.length > 0;
    fill(reason, hasPath ? "Take a heart" : "Needs a path");
    [menu.hidden, deal.hidden] = [asked !== null, asked === null];
    if (asked) drawDeal(asked);
  }

  /** @param {HTMLElement} control @param {Offer} offer */
  function drawOffer(control, offer) {
    const [isOurMove, canBuy] = [frame.legal.length > 0, isOpen(frame, offer)];
    const idle = warning(frame, offer) && "No effect";
    const drawback = isOurMove && (canBuy ? idle : hindrance(frame, offer));
    const note = drawback
      ? h("small", { class: "drawback" }, drawback)
      : h("small", { class: "effect" }, odds && effect(odds, offer));
    // Between this seat's moves, the view's prices are the other side's.
    const price = isOurMove ? figure(frame.view.prices[offer]) : "…";
    const cost = [sprite("coins"), price, h("span", { class: "unseen" }, " coins")];
    const name = h("span", { class: "name" }, title(frame, offer));
    fill(control, sprite(offer), name, note, h("span", { class: "price" }, ...cost));
    enable(control, canBuy);
    control.classList.toggle("hinted", isOf(hinted ?? "", offer));
  }

  /** @param {Offer} offer */
  function drawDeal(offer) {
    const [price, caution] = [figure(frame.view.prices[offer]), warning(frame, offer)];
    const terms = picking
      ? `Choose one of their squares (${price} coins).`
      : `${title(frame, offer)} for ${price} coins?`;
    const note = caution
      ? h("span", { class: "warning" }, caution)
      : h("span", {}, odds && !picking ? `${effect(odds, offer)}.` : "Declining costs nothing.");
    fill(question, h("b", {}, terms), " ", note);
    set(yes, { class: !caution && "primary", hidden: picking });
    set(no, { class: Boolean(caution) && "primary" });
  }

  return {
    element,

    /** A closed square is sent too, so that the rules say why not. @param {string} place */
    async choose(place) {
      if (frame.legal.length === 0 || isSending) return;
      isSending = true;
      ground.markWaiting(place);
      await match.play(`${picking ? "sabotage" : "capture"} ${place}`);
      ground.markWaiting();
      isSending = false;
    },

    /** @param {Frame} next */
    show(next) {
      if (next.revision !== frame?.revision) {
        [asked, picking, isSending] = [null, false, false];
        ground.markWaiting();
      }
      frame = next;
      draw();
    },
  };
}
