# mypyc: compile
"""Field's `expert`: it looks one move ahead with exact odds, and a network values the result."""

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.bots import Bot, Seat
from wartable.games.field.ai.chances import chances_for
from wartable.games.field.ai.network import Features, ValueNetwork, trained
from wartable.games.field.rules import (
    CAPTURE,
    STRIKE,
    WEAKEN_ATTACK,
    WEAKEN_DEFENCE,
    Field,
    FieldRules,
)

# The weight of the chance of beating an expert. The rest goes to the chance of beating `classic`.
# Set by hand: seat 0 usually faces `classic`, and seat 1 a person.
FIRST_SEATS_WEIGHT: Final = 0.15
SECOND_SEATS_WEIGHT: Final = 0.8

# The network learned from shorter games. After this many moves, only paths matter.
LONG_GAME: Final = 240

Prospects = tuple[float, float]  # the chances of beating `classic`, and of beating the expert


@final
class Expert(Bot):
    def choose(self, seat: Seat) -> i64:
        field = cast(Field, seat.guess())
        return Evaluator(field.rules, trained()).best(field)


@final
class Evaluator:
    def __init__(self, rules: FieldRules, network: ValueNetwork) -> None:
        self.features = Features(rules)
        self.network = network

    def best(self, field: Field) -> i64:
        unchanged = self.prospects(field, field.to_move)
        best: i64 = STRIKE
        most = -1.0
        for action in candidates(field):
            value = worth(self._of_move(field, action, unchanged), field.to_move)
            if value > most:
                best, most = action, value
        return best

    def prospects(self, field: Field, seat: i64) -> Prospects:
        """For a seat that has just moved."""
        if field.over:
            return (1.0, 1.0) if field.winner == seat else (0.0, 0.0)
        if field.side(seat).hearts == 1 and field.has_path(1 - seat):
            return 0.0, 0.0
        self.features.measure(field, seat)
        return self.network.chances(self.features.values)

    def of_move(self, field: Field, action: i64) -> Prospects:
        return self._of_move(field, action, self.prospects(field, field.to_move))

    def _of_move(self, field: Field, action: i64, failed: Prospects) -> Prospects:
        after = field.copy()
        if not CAPTURE <= action < field.rules.first_sabotage:
            after.apply(action)
            return self.prospects(after, field.to_move)
        after.win_square(action - CAPTURE)
        won = self.prospects(after, field.to_move)
        chance = self.features.chances.of(field.mover.attack, field.rival.defence)
        return failed[0] + chance * (won[0] - failed[0]), failed[1] + chance * (won[1] - failed[1])


def worth(prospects: Prospects, seat: i64) -> float:
    weight = FIRST_SEATS_WEIGHT if seat == 0 else SECOND_SEATS_WEIGHT
    return (1.0 - weight) * prospects[0] + weight * prospects[1]


def candidates(field: Field) -> list[int]:
    """The legal moves that are worth weighing. There is always one."""
    mover, rival, rules = field.mover, field.rival, field.rules
    if field.has_path(mover.seat) and (
        mover.hearts >= rival.hearts or not field.has_path(rival.seat)
    ):
        return [STRIKE]
    actions: list[int] = [STRIKE]
    chances = chances_for(rules)
    if rules.weaken_by > 0 and rival.attack > 0 and chances.of(rival.attack, mover.defence) > 0.0:
        actions.append(WEAKEN_ATTACK)
    if rules.weaken_by > 0 and rival.defence > 0 and chances.of(mover.attack, rival.defence) < 1.0:
        actions.append(WEAKEN_DEFENCE)
    matters = _squares_that_matter(field)
    for square in range(rules.squares):
        if matters[square]:
            actions.append(CAPTURE + square)
            actions.append(rules.first_sabotage + square)
    return [action for action in actions if field.objection(action) is None]


def _squares_that_matter(field: Field) -> vec[bool]:
    """Those with a boost, on the mover's nearest lines, or on a line that is nearly a path."""
    rules = field.rules
    matters = vec[bool]([False] * rules.squares)
    is_long = field.moves >= LONG_GAME
    near: i64 = 0 if is_long else 2
    for square in range(rules.squares):
        matters[square] = not is_long and (
            field.damage_on[square] > 0
            or field.defence_on[square] > 0
            or field.coins_on[square] > 0
        )
    fewest = rules.size
    for line in range(len(rules.lines)):
        fewest = min(fewest, field.mover.gaps(line))
    for line in range(len(rules.lines)):
        ours, theirs = field.mover.gaps(line), field.rival.gaps(line)
        if ours == fewest or ours <= near or theirs <= near:
            for square in rules.lines[line]:
                matters[square] = True
    return matters
