"""Armies' odds, hints and review, all from battles played out against the player in the seat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Choice, Lesson, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import NOBODY, Event, State
from wartable.engine.dice import BOTS, Seed
from wartable.games.armies.ai.chances import (
    Chances,
    Side,
    Sides,
    assumption,
    before_start,
    best_army,
    best_of,
    by_strategy,
    experts_plans,
    in_battle,
    is_predictable,
    with_best_strategy,
    with_choice,
)
from wartable.games.armies.ai.expert import armies_seen, as_war
from wartable.games.armies.ai.plans import Army, plans_for
from wartable.games.armies.orders import STRATEGIES
from wartable.games.armies.rules import BATTLE, CLASH, DRAFT, ENLIST, ArmiesRules, War
from wartable.games.armies.ui.narration import army_in_words
from wartable.runs.intervals import wilson
from wartable.words import listed

MOST_REPLAYS, REPLAYED_UNITS = 40, 4_000  # limits on replaying a clash to see how it usually goes
FEW_BATTLES = 100  # fewer can be out by over 10 points
CLEAR_GAP = 2  # standard errors; a smaller gap between two chances may be noise
TOO_LONG = "This battle is too long to forecast."


class ArmiesAnalyst(Analyst):
    rules: ArmiesRules
    shows_odds = False
    judges_whole_turns = True
    shares_luck = True
    least_cost = 0.1  # of the chance to win

    def hint(self, seat: Seat) -> Hint:
        if seat.allows(CLASH):
            return Hint("clash", "The units fight by themselves now. There is nothing to choose.")
        sides, us = self._known(seat), seat.number
        if seat.allows(ENLIST):
            return self._draft_hint(sides, us)
        tried = by_strategy(self.rules, sides, us)
        best = best_of(tried, us)
        name = STRATEGIES[best]
        if not tried[best].is_finished:
            return Hint(name, f"{TOO_LONG} In its first part, {name} was ahead most often.")
        reason = f"With this army, {name} wins most often ({_percent(tried[best], us)})"
        leads = zip(STRATEGIES, (tried[best].lead(one, us) for one in tried), strict=True)
        close = [one for one, (gap, error) in leads if one != name and gap <= CLEAR_GAP * error]
        if close:
            reason += f", and {listed(close)} {'is' if len(close) == 1 else 'are'} about as good"
        return Hint(name, f"{reason}. {self._assumes(us)}")

    def _draft_hint(self, sides: Sides, us: int) -> Hint:
        army = best_army(self.rules, sides, us)
        chosen = with_best_strategy(self.rules, sides, us, army)
        chances = before_start(self.rules, chosen)
        added = [want - have for want, have in zip(army, sides[us].army, strict=True)]
        reason = f"Enlist {army_in_words(dict(zip(self.rules.table.names, added, strict=True)))}."
        if chances.is_finished:
            reason += (
                f" Playing {STRATEGIES[chosen[us].strategy]}, the army wins "
                f"{_percent(chances, us)} of the time. {self._assumes(us)}"
            )
        actions = self._enlistments(added)
        return Hint(actions[0], reason, actions)

    def odds(self, seat: Seat) -> Odds | None:
        return self._forecast(seat, None)

    def rough_odds(self, seat: Seat, trials: int) -> Odds | None:
        return self._forecast(seat, trials)

    def _forecast(self, seat: Seat, battles: int | None) -> Odds | None:
        war, us = as_war(seat.guess()), max(seat.number, 0)
        if war.phase == DRAFT:
            return None
        if war.phase == BATTLE:
            chances, assumes = in_battle(war, battles), "The units fight on by themselves."
            ending = " from here."
        elif seat.number == NOBODY:
            chances = before_start(self.rules, self._known(seat), battles)
            assumes = "This assumes that a bot chooses as usual, and anyone else at random."
            ending = f". {assumes}"
        else:
            return self._strategy_odds(self._known(seat), us, battles)
        if not chances.is_finished:
            return Odds(TOO_LONG)
        wins = "The first army wins" if seat.number == NOBODY else "You win"
        summary = f"{wins} {_percent(chances, us)} of the time{ending}"
        return Odds(summary, _figures(chances, us, assumes))

    def _strategy_odds(self, sides: Sides, us: int, battles: int | None) -> Odds:
        tried = zip(STRATEGIES, by_strategy(self.rules, sides, us, battles), strict=True)
        known = {name: one for name, one in tried if one.is_finished}
        if not known:
            return Odds(TOO_LONG, {"strategies": {}, "assumes": TOO_LONG})
        assumes = self._assumes(us)
        if unknown := [name for name in STRATEGIES if name not in known]:
            assumes += f" With {listed(unknown)}, the battle is too long to forecast."
        each = ", ".join(f"{name} {_percent(one, us)}" for name, one in known.items())
        figures = {name: _figures(one, us, assumes) for name, one in known.items()}
        return Odds(
            f"Your chance to win: {each}. {assumes}", {"strategies": figures, "assumes": assumes}
        )

    def judge(self, choice: Choice) -> Lesson | None:
        """The expert's choice is never a mistake: it is sound against any opponent."""
        us = choice.seat.number
        sides = _against(self._known(choice.seat), us, self._stand_ins(us)[0])
        if choice.actions[0] < CLASH:
            return self._judge_strategy(sides, us, choice.actions[0])
        return self._judge_draft(sides, us, _enlisted(sides[us].army, choice.actions))

    def _judge_strategy(self, sides: Sides, us: int, strategy: int) -> Lesson | None:
        army = sides[us].army
        if any(plan.strategy == strategy for plan in experts_plans(self.rules, sides, us, army)):
            return None
        played = with_choice(sides, us, army, strategy)
        for player in self._stand_ins(us):
            other = with_best_strategy(self.rules, _against(sides, us, player), us, army)[
                us
            ].strategy
            best = with_choice(sides, us, army, other)
            if gap := self._gap(played, best, us):
                break
        else:
            return None
        name = STRATEGIES[best[us].strategy]
        ours, better = (_percent(before_start(self.rules, one), us) for one in (played, best))
        detail = (
            f"{self._rival(us)}, your army wins {ours} of its battles with "
            f"{STRATEGIES[strategy]}, and {better} with {name}."
        )
        return Lesson("You chose a weak strategy.", detail, (name,), *gap)

    def _judge_draft(self, sides: Sides, us: int, army: Army) -> Lesson | None:
        if sum(army) < self.rules.sizes[us] or any(
            plan.army == army for plan in plans_for(self.rules, us)
        ):
            return None
        played = with_best_strategy(self.rules, sides, us, army)
        best = with_best_strategy(self.rules, sides, us, best_army(self.rules, sides, us))
        if (gap := self._gap(played, best, us)) is None:
            return None
        ours, better = (
            f"{_percent(before_start(self.rules, one), us)} of its battles with "
            f"{STRATEGIES[one[us].strategy]}"
            for one in (played, best)
        )
        detail = (
            f"{self._rival(us)}, it wins {ours}, the strategy that suits it. "
            f"The better army wins {better}."
        )
        return Lesson("You drafted a weak army.", detail, self._enlistments(best[us].army), *gap)

    def _gap(self, played: Sides, best: Sides, us: int) -> tuple[float, float] | None:
        """The chance to win that a choice gave up, and its standard error."""
        if played == best:
            return None
        gaps = []
        for player in self._stand_ins(us):
            ours, better = (
                before_start(self.rules, _against(one, us, player)) for one in (played, best)
            )
            gaps.append(better.lead(ours, us))
            if not (ours.is_finished and better.is_finished) or gaps[-1][0] < self.least_cost:
                return None
        return gaps[0]  # the one whose figures are told

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        if action != CLASH:
            return []
        war = as_war(after)
        return _clash_luck(as_war(seat.guess()), war) + self._result_luck(war)

    def _result_luck(self, war: War) -> list[Luck]:
        if not war.over:
            return []
        sides = tuple(map(Side, self.players, map(tuple, war.armies), war.strategies))
        chances = before_start(self.rules, sides)
        if chances.battles < FEW_BATTLES or not chances.is_finished:
            return []  # such a forecast is too rough to measure luck against
        return [
            Luck.chanced(seat, "battles won", war.winner == seat, chances.cautious(seat))
            for seat in (0, 1)
        ]

    def _known(self, seat: Seat) -> Sides:
        """The two sides as the seat sees them, with the strategies left open."""
        return tuple(map(Side, self.players, armies_seen(seat)))

    def _assumes(self, us: int) -> str:
        return assumption(self.players[1 - us], self.rules.drafts[1 - us])

    def _stand_ins(self, us: int) -> list[str]:
        """Nobody can tell what a person will do, so a mistake must be one against both extremes."""
        rival = self.players[1 - us]
        return [rival] if is_predictable(rival) else ["expert", "random"]

    def _rival(self, us: int) -> str:
        is_known = is_predictable(self.players[1 - us])
        return "Against this opponent" if is_known else "Against an expert"

    def _enlistments(self, counts: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.actions[ENLIST + kind] for kind, n in enumerate(counts) for _ in range(n))


def _against(sides: Sides, us: int, player: str) -> Sides:
    return tuple(
        one if seat == us else replace(one, player=player) for seat, one in enumerate(sides)
    )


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
        "assumes": assumes,
    }


def _percent(chances: Chances, seat: int) -> str:
    """Never 0% or 100%, and a range if the battles were few. Halves round up, as on the page."""
    percent = int(chances.wins[seat] * 100 + 0.5)
    if chances.battles < FEW_BATTLES:
        low, high = _interval(chances, seat)
        return f"{low * 100:.0f} to {high:.0%}"
    return {0: "under 1%", 100: "over 99%"}.get(percent, f"{percent}%")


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
