# mypyc: compile
"""Sky Wars' rules. Squares are numbered row by row from the hole, at the top left."""

from __future__ import annotations

from math import fsum
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64, u16

from wartable.engine.contract import NOBODY, Rules, State, View
from wartable.engine.dice import PLAY, SET_UP, Dice, Seed, odds

if TYPE_CHECKING:
    from wartable.games.skywars.options import SkyWarsOptions

HOLE: Final = 0
OUTSIDE: Final = -1
NO_LIMIT: Final = -1

# An action is a mode. With `steer`, it is 2 * heading + mode.
PASSIVE: Final = 0
AGGRESSIVE: Final = 1
MODES: Final = ("passive", "aggressive")
HEADINGS: Final = {
    "north": (0, -1),
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (-1, -1),
}

MOST_NEIGHBOURS: Final = 8


@final
class SkyWarsRules(Rules):
    def __init__(self, options: SkyWarsOptions) -> None:
        size: int = options.size
        self.size: i64 = size
        self.steer: bool = options.steer
        allowed = options.aggressive_moves
        self.aggressive_moves: i64 = NO_LIMIT if allowed is None else allowed
        self.limits: Final = vec[i64]([options.passive_limit, options.aggressive_limit])
        self.spawn_odds: i64 = odds(options.spawn_chance)

        types = options.enemies
        weights: list[float] = [one.weight for one in types]
        self.names: list[str] = [one.name for one in types]
        self.looks: list[str] = [one.look.strip() or one.name.strip()[0] for one in types]
        self.speeds: Final = vec[i64]([one.speed for one in types])
        self.strengths: Final = vec[i64]([one.strength for one in types])
        # Cumulative odds of each type, so the last is a certainty.
        self.type_odds: Final = vec[i64](
            [odds(fsum(weights[: index + 1]) / fsum(weights)) for index in range(len(weights))]
        )

        ahead = [
            [_step(square, across, down, size) for across, down in HEADINGS.values()]
            for square in range(size * size)
        ]
        self.ahead: Final = vec[vec[i64]]([vec[i64](squares) for squares in ahead])
        self.neighbours: Final = vec[vec[i64]](
            [vec[i64]([one for one in squares if one != OUTSIDE]) for squares in ahead]
        )
        self.drift: Final = Drift(self.neighbours, self.speeds)
        steered = [f"{heading} {mode}" for heading in HEADINGS for mode in MODES]
        super().__init__(1, steered if self.steer else list(MODES))

    def start(self, seed: Seed) -> Sky:
        master = 1 + seed.dice(SET_UP, 0).below(self.size * self.size - 1)
        return Sky(self, seed.dice(PLAY, 0), master)


def _step(square: int, across: int, down: int, size: int) -> int:
    column, row = square % size + across, square // size + down
    return row * size + column if 0 <= column < size and 0 <= row < size else OUTSIDE


@final
class Sky(State):
    def __init__(self, rules: SkyWarsRules, dice: Dice, master: i64) -> None:
        super().__init__(rules, dice)
        self.rules: Final = rules
        self.master = master
        self.mode: i64 = PASSIVE
        self.aggressive_left: i64 = rules.aggressive_moves
        self.squares = vec[i64](capacity=16)  # where each enemy is
        self.types = vec[i64](capacity=16)  # and what it is
        self.moves: i64 = 0
        self.kills: i64 = 0

    def objection(self, action: i64) -> str | None:
        if action % 2 == AGGRESSIVE and self.aggressive_left == 0:
            return "No aggressive moves are left."
        if self.rules.steer and self.rules.ahead[self.master][action // 2] == OUTSIDE:
            return "Nothing ever leaves the sky."
        return None

    def apply(self, action: i64) -> None:
        self.moves += 1
        self.mode = action % 2
        if self.mode == AGGRESSIVE and self.aggressive_left != NO_LIMIT:
            self.aggressive_left -= 1
        self._move_master(action // 2)
        self.rules.drift.move_enemies(self.squares, self.types, self.dice)
        if self.events is not None:
            self._report_flight()
        if self.dice.happens(self.rules.spawn_odds):
            self._spawn()
        if self.master in self.squares:
            self._conflict()

    def _move_master(self, heading: i64) -> None:
        if self.rules.steer:
            self.master = self.rules.ahead[self.master][heading]
        else:
            self.master = self.rules.drift.hop(self.master, self.dice)

    def _spawn(self) -> None:
        roll = self.dice.lane()
        kind: i64 = 0
        while roll >= self.rules.type_odds[kind]:
            kind += 1
        self.squares = append(self.squares, HOLE)
        self.types = append(self.types, kind)
        if self.events is not None:
            self.report("spawn", enemy=self.rules.names[kind])

    def _conflict(self) -> None:
        fatal = self._strength_on(self.master) >= self.rules.limits[self.mode]
        if self.events is not None:
            self._report_conflict(fatal)
        if fatal:
            self.finish(NOBODY)
        else:
            self._destroy_enemies_on(self.master)

    def _strength_on(self, square: i64) -> i64:
        total: i64 = 0
        for enemy in range(len(self.squares)):
            if self.squares[enemy] == square:
                total += self.rules.strengths[self.types[enemy]]
        return total

    def _destroy_enemies_on(self, square: i64) -> None:
        """The survivors move to the front, in order, and the places left over are dropped."""
        squares, types = self.squares, self.types
        survivors: i64 = 0
        for enemy in range(len(squares)):
            if squares[enemy] != square:
                squares[survivors], types[survivors] = squares[enemy], types[enemy]
                survivors += 1
        while len(self.squares) > survivors:
            self.squares, self.types = pop(self.squares)[0], pop(self.types)[0]
            self.kills += 1

    def _report_flight(self) -> None:
        self.report(
            "flight",
            move=self.moves,
            mode=MODES[self.mode],
            master=self._place(self.master),
            enemies=[self._place(square) for square in self.squares],
        )

    def _report_conflict(self, fatal: bool) -> None:
        squares, types, names = self.squares, self.types, self.rules.names
        met = [names[types[at]] for at in range(len(squares)) if squares[at] == self.master]
        self.report("conflict", square=self._place(self.master), enemies=met, fatal=fatal)

    def _place(self, square: i64) -> list[int]:
        return [square % self.rules.size + 1, square // self.rules.size + 1]

    def view(self, seat: i64) -> View:
        rules = self.rules
        return {
            "size": rules.size,
            "steer": rules.steer,
            "master": self._place(self.master),
            "mode": MODES[self.mode],
            "aggressive_left": None if self.aggressive_left == NO_LIMIT else self.aggressive_left,
            "enemies": [
                {"type": self.types[enemy], "square": self._place(self.squares[enemy])}
                for enemy in range(len(self.squares))
            ],
            "types": [
                {
                    "name": rules.names[kind],
                    "look": rules.looks[kind],
                    "speed": rules.speeds[kind],
                    "strength": rules.strengths[kind],
                }
                for kind in range(len(rules.names))
            ],
            "moves": self.moves,
            "kills": self.kills,
        }

    def copy(self) -> Sky:
        sky = Sky(self.rules, self.dice.copy(), self.master)
        sky.take_progress(self)
        sky.mode, sky.aggressive_left = self.mode, self.aggressive_left
        sky.squares, sky.types = self.squares[:], self.types[:]
        sky.moves, sky.kills = self.moves, self.kills
        return sky

    def metrics(self) -> list[int]:
        return [self.moves, self.kills]

    def score(self, seat: i64) -> int:
        return self.moves

    def fingerprint(self) -> list[int]:
        numbers: list[int] = [self.master, self.mode, self.aggressive_left, self.moves, self.kills]
        return numbers + [square for square in self.squares] + [kind for kind in self.types]


@final
class Drift:
    """Random flight. In one hop, a ship is equally likely to reach each neighbouring square."""

    def __init__(self, neighbours: vec[vec[i64]], speeds: vec[i64]) -> None:
        # One flat table is quicker to read than nested rows. Short rows repeat to fill their width.
        table = [row[at % len(row)] for row in neighbours for at in range(MOST_NEIGHBOURS)]
        self._neighbours: Final = vec[u16]([u16(square) for square in table])
        self._counts: Final = vec[u16]([u16(len(row)) for row in neighbours])
        self._speeds: Final = speeds
        self._every_speed_is_one: Final[bool] = {speed for speed in speeds} == {1}

    def hop(self, square: i64, dice: Dice) -> i64:
        choice = dice.below_unchecked(i64(self._counts[square]))
        return i64(self._neighbours[square * MOST_NEIGHBOURS + choice])

    def move_enemies(self, squares: vec[i64], types: vec[i64], dice: Dice) -> None:
        """Each enemy hops as many times as its type's speed."""
        if self._every_speed_is_one:  # the usual case, which is quicker without the inner loop
            for enemy in range(len(squares)):
                squares[enemy] = self.hop(squares[enemy], dice)
        else:
            for enemy in range(len(squares)):
                for _hop in range(self._speeds[types[enemy]]):
                    squares[enemy] = self.hop(squares[enemy], dice)
