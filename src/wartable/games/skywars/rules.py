# mypyc: compile
"""Sky Wars' rules. Squares are numbered row by row from the hole, at the top left."""

from __future__ import annotations

from math import fsum
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from wartable.engine.contract import NOBODY, Rules, State, View
from wartable.engine.dice import PLAY, SET_UP, Dice, Seed, odds

if TYPE_CHECKING:
    from wartable.games.skywars.options import SkyWarsOptions

HOLE: Final = 0
OUTSIDE: Final = -1
NO_LIMIT: Final = -1

# An action is its mode plus, when steering, twice its heading.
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
WAYS: Final = 8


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
        self.all_hop_once: Final[bool] = all(one.speed == 1 for one in types)
        self.strengths: Final = vec[i64]([one.strength for one in types])
        # Running totals, the last of them certain.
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
        # The same in flat columns, which every hop reads: how many, and each square's in turn.
        self._ways: Final = vec[i64]([len(around) for around in self.neighbours])
        self._hops: Final = vec[i64](
            [one for squares in ahead for one in sorted(squares, key=_is_outside)]
        )
        steered = [f"{heading} {mode}" for heading in HEADINGS for mode in MODES]
        super().__init__(1, steered if self.steer else list(MODES))

    def start(self, seed: Seed) -> Sky:
        master = 1 + seed.dice(SET_UP, 0).below(self.size * self.size - 1)
        return Sky(self, seed.dice(PLAY, 0), master)

    def drift(self, square: i64, dice: Dice) -> i64:
        """One of the square's neighbours, each as likely."""
        way = dice.below(self._ways[square])
        return self._hops[square * WAYS + way]


def _is_outside(square: int) -> bool:
    return square == OUTSIDE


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
        if self.rules.steer:
            self.master = self.rules.ahead[self.master][action // 2]
        else:
            self.master = self.rules.drift(self.master, self.dice)
        is_met = self._move_enemies()
        if self.events is not None:
            self._report_flight()
        if self.dice.happens(self.rules.spawn_odds):
            self._spawn()
            is_met |= self.master == HOLE
        if is_met:
            self._conflict()

    def _move_enemies(self) -> bool:
        """Returns whether any ends on the master ship's square."""
        squares, rules, dice, is_met = self.squares, self.rules, self.dice, False
        for enemy in range(len(squares)):
            square = rules.drift(squares[enemy], dice) if rules.all_hop_once else self._fly(enemy)
            squares[enemy] = square
            is_met |= square == self.master
        return is_met

    def _fly(self, enemy: i64) -> i64:
        square = self.squares[enemy]
        for _hop in range(self.rules.speeds[self.types[enemy]]):
            square = self.rules.drift(square, self.dice)
        return square

    def _report_flight(self) -> None:
        self.report(
            "flight",
            move=self.moves,
            mode=MODES[self.mode],
            master=self._place(self.master),
            enemies=[self._place(square) for square in self.squares],
        )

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
        squares, types = self.squares, self.types
        strength: i64 = 0
        for enemy in range(len(squares)):
            if squares[enemy] == self.master:
                strength += self.rules.strengths[types[enemy]]
        fatal = strength >= self.rules.limits[self.mode]
        if self.events is not None:
            met = [types[enemy] for enemy in range(len(squares)) if squares[enemy] == self.master]
            self.report(
                "conflict",
                square=self._place(self.master),
                enemies=[self.rules.names[kind] for kind in met],
                fatal=fatal,
            )
        if fatal:
            self.finish(NOBODY)
            return
        left: i64 = 0
        for enemy in range(len(squares)):
            if squares[enemy] != self.master:
                squares[left], types[left] = squares[enemy], types[enemy]
                left += 1
        self.kills += len(squares) - left
        while len(self.squares) > left:
            self.squares = pop(self.squares)[0]
            self.types = pop(self.types)[0]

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
