"""Sky Wars' odds, hints and review."""

from collections.abc import Sequence
from statistics import fmean
from typing import cast

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import Event, State
from wartable.engine.dice import Dice
from wartable.games.skywars.ai.calibration import life_scale
from wartable.games.skywars.ai.expert import Evaluator, evaluator_for
from wartable.games.skywars.rules import AGGRESSIVE, HEADINGS, MODES, NO_LIMIT, PASSIVE, Sky
from wartable.words import percent


class SkyWarsAnalyst(Analyst):
    def hint(self, seat: Seat) -> Hint:
        sky, evaluator = _with_evaluator(seat.guess())
        action, encounters = evaluator.best(sky), evaluator.encounters
        mode = action % 2
        risk, other = encounters.fatal(sky, action), encounters.fatal(sky, action ^ 1)
        reason = _why_mode(sky, mode, risk, other)
        # The chances count strength, so they would miss the kill of an enemy that has none.
        if sky.rules.steer and 0 not in list(sky.rules.strengths):
            kill = encounters.chance(sky, action, 1, sky.rules.limits[mode])
            reason += f" The chance of a kill is {percent(kill)}." if kill else ""
        return Hint(self.actions[action], reason)

    def odds(self, seat: Seat) -> Odds:
        """The chance of a fatal move by mode and, when steering, by heading and mode.

        A steered ship's `modes` are for a heading taken at random.
        """
        sky, evaluator = _with_evaluator(seat.guess())
        courses = {
            action // 2: {
                name: evaluator.encounters.fatal(sky, action + mode)
                for mode, name in enumerate(MODES)
            }
            for action in seat.legal()
            if action % 2 == PASSIVE
        }
        by_mode = {name: [risks[name] for risks in courses.values()] for name in MODES}
        usable = MODES if sky.aggressive_left else MODES[:1]
        words = ", ".join(f"{_spread(by_mode[name])} if {name}" for name in usable)
        if not any(any(by_mode[name]) for name in usable):
            words = "none on this move"
        names = list(HEADINGS)
        headings = {names[at]: risks for at, risks in courses.items() if sky.rules.steer}
        modes = {name: fmean(risks) for name, risks in by_mode.items()}
        return Odds(f"Risk of being destroyed: {words}.", {"modes": modes, "headings": headings})

    def cost_unit(self) -> str:
        return "moves of expected score"

    def cost(self, seat: Seat, played: int, best: int) -> float:
        sky, evaluator = _with_evaluator(seat.guess())
        lives = evaluator.lives(sky)
        return (lives[best] - lives[played]) * life_scale(sky.rules)

    def standing_name(self) -> str:
        return "expected score with expert play"

    def standing(self, state: State, dice: Dice) -> float:
        sky, evaluator = _with_evaluator(state)
        if sky.over:
            return float(sky.moves)
        after_next = max(evaluator.lives(sky).values()) - 1
        return float(sky.moves) + 1 + after_next * life_scale(sky.rules)

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        sky, evaluator = _with_evaluator(seat.guess())
        died = any(event.get("fatal") for event in events)
        spawned = any(event["kind"] == "spawn" for event in events)
        risk = evaluator.encounters.fatal(sky, action)
        return [
            Luck(0, "deaths", died, risk, risk * (1 - risk), welcome=False, is_final=True),
            Luck.chanced(
                0, "new enemies", spawned, evaluator.encounters.spawn_chance, welcome=False
            ),
        ]


def _with_evaluator(state: State) -> tuple[Sky, Evaluator]:
    sky = cast(Sky, state)
    return sky, evaluator_for(sky.rules)


def _why_mode(sky: Sky, mode: int, risk: float, other: float) -> str:
    if risk < other and sky.aggressive_left:
        return f"Being {MODES[mode]} cuts the risk from {percent(other)} to {percent(risk)}."
    if risk == 0:
        return "This move is safe."
    if mode != AGGRESSIVE and other < risk and sky.aggressive_left not in (0, NO_LIMIT):
        return f"The risk is {percent(risk)}, but aggressive moves are worth more later."
    return f"The risk is {percent(risk)}."


def _spread(chances: Sequence[float]) -> str:
    least, most = percent(min(chances)), percent(max(chances))
    return least if least == most else f"{least} to {most}"


ANALYST = SkyWarsAnalyst
