"""Armies' odds, hints and review, all from battles played out against the player in the seat."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Estimate, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import NOBODY, Event, State
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.game import HUMAN
from wartable.games.armies.ai.chances import (
    Chances,
    before_start,
    best_army,
    best_strategy,
    by_strategy,
    in_battle,
    with_choice,
)
from wartable.games.armies.ai.expert import armies_seen, as_war
from wartable.games.armies.ai.plans import Army
from wartable.games.armies.ai.rivals import Side, Sides, assumption
from wartable.games.armies.orders import STRATEGIES
from wartable.games.armies.rules import BATTLE, CLASH, DRAFT, ENLIST, ArmiesRules, War
from wartable.games.armies.ui.narration import army_in_words
from wartable.runs.intervals import wilson
from wartable.words import listed

MOST_REPLAYS, REPLAYED_UNITS = 40, 4_000  # limits on replaying a clash to see how it usually goes
FEW_BATTLES = 100  # fewer can be out by over 10 points


class ArmiesAnalyst(Analyst):
    shows_odds = False

    def hint(self, seat: Seat) -> Hint:
        if seat.allows(CLASH):
            return Hint("clash", "The units fight by themselves now. There is nothing to choose.")
        (rules, sides), us = self._known(seat), seat.number
        if seat.allows(ENLIST):
            return self._draft_hint(rules, sides, us)
        strategy, best = best_strategy(rules, sides, us)
        name = STRATEGIES[strategy]
        reason = f"With this army, {name} wins most often ({_percent(best, us)})"
        tried = zip(STRATEGIES, by_strategy(rules, sides, us), strict=True)
        close = [other for other, one in tried if other != name and not best.clear_lead(one, us)]
        if close:
            reason += f", and {listed(close)} {'is' if len(close) == 1 else 'are'} about as good"
        return Hint(name, f"{reason}. {self._assumes(rules, us)}{_warning([best])}")

    def _draft_hint(self, rules: ArmiesRules, sides: Sides, us: int) -> Hint:
        army = best_army(rules, sides, us)
        strategy, chances = best_strategy(rules, with_choice(sides, us, army), us)
        added = [want - have for want, have in zip(army, sides[us].army, strict=True)]
        actions = [self.actions[ENLIST + kind] for kind, n in enumerate(added) for _ in range(n)]
        reason = (
            f"Enlist {army_in_words(dict(zip(rules.table.names, added, strict=True)))}. "
            f"Playing {STRATEGIES[strategy]}, the army wins {_percent(chances, us)} of the time. "
            f"{self._assumes(rules, us)}{_warning([chances])}"
        )
        return Hint(actions[0], reason, tuple(actions))

    def odds(self, seat: Seat) -> Odds | None:
        return self._forecast(seat, None)

    def rough_odds(self, seat: Seat, trials: int) -> Odds | None:
        return self._forecast(seat, trials)

    def _forecast(self, seat: Seat, battles: int | None) -> Odds | None:
        war, us = as_war(seat.guess()), max(seat.number, 0)
        if war.phase == DRAFT:
            return None
        wins = "The first army wins" if seat.number == NOBODY else "You win"
        if war.phase == BATTLE:
            chances = in_battle(war, battles)
            summary = f"{wins} {_percent(chances, us)} of the time from here.{_warning([chances])}"
            return Odds(summary, _figures(chances, us, "The units fight on by themselves."))
        rules, sides = self._known(seat)
        if seat.number == NOBODY:
            chances = before_start(rules, sides, battles)
            assumes = "This assumes that a bot chooses as usual, and anyone else at random."
            summary = f"{wins} {_percent(chances, us)} of the time. {assumes}{_warning([chances])}"
            return Odds(summary, _figures(chances, us, assumes))
        tried = dict(zip(STRATEGIES, by_strategy(rules, sides, us, battles), strict=True))
        each = ", ".join(f"{name} {_percent(one, us)}" for name, one in tried.items())
        assumes = self._assumes(rules, us)
        figures = {name: _figures(one, us, assumes) for name, one in tried.items()}
        return Odds(
            f"Your chance to win: {each}. {assumes}{_warning(list(tried.values()))}",
            {"strategies": figures, "assumes": assumes},
        )

    def cost(self, seat: Seat, played: int, best: int) -> float:
        return self.turn_cost(seat, [played], [best])

    def turn_cost(self, seat: Seat, played: Sequence[int], best: Sequence[int]) -> float:
        """The expert is not faulted: unlike a hint, it does not know whom it is playing."""
        (rules, sides), us = self._known(seat), seat.number
        if self.players[us] == "expert" or len(played) < len(best):
            return 0.0

        def chances(actions: Sequence[int]) -> Chances:
            if actions[0] < CLASH:
                return by_strategy(rules, sides, us)[actions[0]]
            army = _enlisted(sides[us].army, actions)
            return best_strategy(rules, with_choice(sides, us, army), us)[1]

        return 100 * chances(best).clear_lead(chances(played), us)

    def standing(self, state: State, dice: Dice) -> float | Estimate:
        war = as_war(state)
        if war.over:
            return {0: 100.0, 1: 0.0, NOBODY: 50.0}[war.winner]
        chances = in_battle(war) if war.phase == BATTLE else self._without_hindsight(war)
        return Estimate(100 * chances.share(0), 100 * chances.error(0))

    def story(self, events: list[Event], tell: Callable[[Event], str]) -> str:
        if events and events[0]["kind"] == "enlist":
            army = Counter(event["type"] for event in events)
            return f"The draft: {army_in_words(army)}."
        told = super().story([event for event in events if event["kind"] != "orders"], tell)
        begins = any(event.get("reason") == "opening" for event in events)
        return f"{told} The armies meet, and pick their targets." if begins else told

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        if action != CLASH:
            return []
        war = as_war(after)
        return _clash_luck(as_war(seat.guess()), war) + self._result_luck(war)

    def _result_luck(self, war: War) -> list[Luck]:
        if not war.over:
            return []
        chances = before_start(war.rules, self._true_sides(war))
        if chances.scaled or chances.cut_short:
            return []  # such a forecast is too rough to measure luck against
        return [
            Luck.chanced(seat, "battles won", war.winner == seat, chances.cautious(seat))
            for seat in (0, 1)
        ]

    def _known(self, seat: Seat) -> tuple[ArmiesRules, Sides]:
        """The two sides as the seat sees them, with the strategies left open."""
        return as_war(seat.guess()).rules, tuple(map(Side, self.players, armies_seen(seat)))

    def _true_sides(self, war: War) -> Sides:
        return tuple(map(Side, self.players, map(tuple, war.armies), war.strategies))

    def _without_hindsight(self, war: War) -> Chances:
        """As the first person saw it, so that a review gives the figures that they were shown."""
        watcher = self.players.index(HUMAN) if HUMAN in self.players else 0
        sides, rival = self._true_sides(war), 1 - watcher
        seen = tuple(war.rules.given[rival]) if war.is_secret(rival, watcher) else sides[rival].army
        return before_start(war.rules, with_choice(sides, rival, seen))

    def _assumes(self, rules: ArmiesRules, us: int) -> str:
        return assumption(self.players[1 - us], rules.drafts[1 - us])


def _enlisted(army: Army, actions: Sequence[int]) -> Army:
    added = Counter(actions)
    return tuple(count + added[ENLIST + kind] for kind, count in enumerate(army))


def _interval(chances: Chances, seat: int) -> tuple[float, float]:
    return wilson(round(chances.wins[seat] * chances.battles), chances.battles)


def _figures(chances: Chances, seat: int, assumes: str) -> dict[str, Any]:
    low, high = _interval(chances, seat)
    return {
        "chance": chances.wins[seat],
        "low": low,
        "high": high,
        "playouts": chances.battles,
        "scaled": chances.scaled,
        "cut_short": chances.cut_short,
        "assumes": assumes,
    }


def _percent(chances: Chances, seat: int) -> str:
    """Never 0% or 100%, and a range if the battles were few. Halves round up, as on the page."""
    percent = int(chances.wins[seat] * 100 + 0.5)
    if chances.battles < FEW_BATTLES:
        low, high = _interval(chances, seat)
        return f"{low * 100:.0f} to {high:.0%}"
    return {0: "under 1%", 100: "over 99%"}.get(percent, f"{percent}%")


def _warning(tried: Sequence[Chances]) -> str:
    faults = ["were few"] * any(one.battles < FEW_BATTLES for one in tried)
    faults += ["used smaller armies"] * tried[0].scaled
    faults += ["were stopped early"] * any(one.cut_short for one in tried)
    return f" This is only a rough guide: the trial battles {listed(faults)}." if faults else ""


def _clash_luck(before: War, after: War) -> list[Luck]:
    """Whether a side came out of the clash further ahead in soldiers than it usually would.

    The chance of that is the share of replays in which it did, counting the real clash as one.
    """
    dice = Seed(0, after.rounds).dice(BOTS, 1)  # new for each clash, so that errors do not add up
    leads = [_lead(after)]
    for _ in range(max(min(MOST_REPLAYS, REPLAYED_UNITS // len(before.units.types)), 2)):
        replay = before.copy()
        replay.dice = dice.fork()
        replay.apply(CLASH)
        leads.append(_lead(replay))
    usual, found = sum(leads) / len(leads), []
    for seat in (0, 1):
        went_well = [lead > usual if seat == 0 else lead < usual for lead in leads]
        chance = sum(went_well) / len(leads)
        found.append(Luck.chanced(seat, "clashes that went well", went_well[0], chance))
    return found


def _lead(war: War) -> int:
    return war.soldiers_left(0) - war.soldiers_left(1)


ANALYST = ArmiesAnalyst
