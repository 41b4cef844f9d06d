"""Sky Wars' odds, hints and review. Every figure that they show is exact."""

from collections.abc import Sequence
from statistics import fmean
from typing import cast

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Choice, Lesson, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import Event, State
from wartable.games.skywars.ai.expert import Evaluator, evaluator_for
from wartable.games.skywars.rules import AGGRESSIVE, HEADINGS, MODES, NO_LIMIT, PASSIVE, Sky
from wartable.words import counted, percent

CLEAR_GAP = 0.01  # two risks that are closer than this are much the same


class SkyWarsAnalyst(Analyst):
    least_cost = 0.03  # a share of the life to come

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

    def best_of(self, seat: Seat, moves: list[int]) -> int:
        sky, evaluator = _with_evaluator(seat.guess())
        return max(moves, key=evaluator.lives(sky).__getitem__)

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

    def judge(self, choice: Choice) -> Lesson | None:
        """The expert's estimate of life is good enough to rank moves, but not to be shown."""
        sky, evaluator = _with_evaluator(choice.seat.guess())
        [played], lives = choice.actions, evaluator.lives(sky)
        risk = evaluator.encounters.fatal(sky, played)
        is_fatal = choice.end.over and cast(Sky, choice.end).moves == sky.moves + 1

        def lesson(headline: str, better: int, opening: str = "") -> Lesson:
            action, other = self.actions[better], evaluator.encounters.fatal(sky, better)
            detail = (
                f"{opening}The chance of being destroyed was {percent(risk)}. "
                f"If you had {_flown(action)}, it would have been {percent(other)}."
            )
            cost = 1 - lives[played] / lives[better]
            return Lesson(headline, detail, (action,), cost, is_fatal=is_fatal)

        best = evaluator.best(sky)
        experts = evaluator.encounters.fatal(sky, best)
        is_riskier = risk - experts >= CLEAR_GAP
        if is_fatal and (is_riskier or experts == 0):
            return lesson("A needless risk ended your flight.", best)
        if is_fatal:
            return _sound_death(risk, "Your last move took no needless risk, but its")
        if is_riskier:
            return lesson("You took a needless risk.", best)
        if played == best or played % 2 == PASSIVE or sky.aggressive_left == NO_LIMIT:
            return None
        if evaluator.encounters.fatal(sky, passive := played - 1) - risk >= CLEAR_GAP:
            return None
        left = f"You had {counted(sky.aggressive_left, 'aggressive move')} left. "
        return lesson("You wasted an aggressive move.", passive, left)

    def explain_death(self, seat: Seat, action: int, end: State) -> Lesson | None:
        sky, evaluator = _with_evaluator(seat.guess())
        risk = evaluator.encounters.fatal(sky, action)
        return _sound_death(risk, "You had no aggressive moves left, and your last move's")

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


def _sound_death(risk: float, opening: str) -> Lesson:
    cause = "Bad luck" if risk < 0.5 else "A crowded sky"
    detail = f"{opening} chance of death was {percent(risk)}."
    return Lesson(f"{cause} ended your flight.", detail, better=(), cost=0)


def _flown(action: str) -> str:
    heading, _, mode = action.rpartition(" ")
    return f"flown {heading} and been {mode}" if heading else f"been {mode}"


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
