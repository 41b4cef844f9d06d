# mypyc: compile
"""How a game looks to a learning agent: a row of numbers, a mask of its actions, and a reward."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i8, i32, i64, mypyc_attr, u8

from wartable.encoding.buffer import LARGEST, ObservationBuffer
from wartable.encoding.spelling import Spelling
from wartable.engine.contract import NOBODY, Rules, State, is_winner
from wartable.engine.dice import BOTS, Seed

NOT_FORCED: Final = -1
BYTE_BITS: Final = 7  # besides the sign
# The most random play that is spent to see how far a score can fall.
TRIAL_GAMES: Final = 200
TRIAL_MOVES: Final = 20_000


@final
class Part:
    """A run of numbers in an observation. An agent sees each divided by the unit."""

    def __init__(
        self, name: str, start: int, length: int, least: int, most: int, unit: int
    ) -> None:
        self.name = name
        self.start = start
        self.length = length
        self.least = least
        self.most = most
        self.unit = unit
        # As int8, the part loses this many low bits, so that it reaches one and a half units.
        self.shift = max(min(most, unit * 3 // 2, LARGEST).bit_length() - BYTE_BITS, 0)


@final
class Planes:
    """The stretch of an observation that is a stack of grids."""

    def __init__(self, start: int, end: int, rows: int, columns: int, is_by_cell: bool) -> None:
        self.start = start
        self.end = end
        self.count = (end - start) // (rows * columns)
        self.rows = rows
        self.columns = columns
        self.is_by_cell = is_by_cell  # each cell's numbers lie together, rather than each grid's


@mypyc_attr(allow_interpreted_subclasses=True)
class Encoding:
    """A game's `encoding` module refines this. As it stands, it spells out the seat's view."""

    def __init__(self, rules: Rules) -> None:
        self.parts: list[Part] = []
        self.size: i64 = 0
        self.can_update = False
        self.uses_legal = False  # if set, `State.legal` replaces `mark_legal` and `forced_action`
        self.rewards_score = rules.seats == 1
        self.pays_only_at_end = False  # if set, a batch asks for `returns` only then
        self.planes: Planes | None = None
        self.spelling: Spelling | None = None
        self.floats = slice(0, 0)  # the cells of a wide buffer that hold the bits of a float32
        self._rules = rules
        self._action_count: i64 = len(rules.actions)
        self._furthest_fall: float | None = None  # found when first needed
        self.lay_out(rules)
        self._shifts = vec[u8]([u8(part.shift) for part in self.parts for _ in range(part.length)])

    def buffer(self, rows: i64, is_narrow: bool) -> ObservationBuffer:
        narrow_count = rows * self.size * i64(is_narrow)
        return ObservationBuffer(
            self._shifts,
            self._action_count,
            vec[i32]([0] * (rows * self.size - narrow_count)),
            vec[i8]([0] * narrow_count),
            vec[u8]([0] * (rows * self._action_count)),
        )

    def observed(self, state: State, seat: i64, is_narrow: bool) -> ObservationBuffer:
        """A buffer of one row, which holds the seat's observation."""
        buffer = self.buffer(1, is_narrow)
        self.observe(state, seat, buffer)
        return buffer

    def lay_out(self, rules: Rules) -> None:
        """Declare the observation's parts, in order."""
        self.flags("seat", rules.seats)
        self.spelling = Spelling(rules)
        for name, length in self.spelling.lengths.items():
            self.amounts(name, length, 1)

    def observe(self, state: State, seat: i64, buffer: ObservationBuffer) -> None:
        """Write all that the seat may see, and nothing else."""
        buffer.put(seat, 1)
        if self.spelling is None:
            raise NotImplementedError("An encoding with its own `lay_out` needs its own `observe`.")
        self.spelling.write(state.view(seat), buffer)

    def mark_legal(self, state: State, buffer: ObservationBuffer) -> None:
        """Write the mover's whole mask. A game may refine this and `forced_action` for speed."""
        for action in range(state.action_count):
            buffer.allow(action, state.objection(action) is None)

    def forced_action(self, state: State) -> i64:
        """The mover's only legal action, or NOT_FORCED."""
        forced: i64 = NOT_FORCED
        for action in range(state.action_count):
            if state.objection(action) is None:
                if forced != NOT_FORCED:
                    return NOT_FORCED
                forced = action
        return forced

    def update(
        self,
        state: State,
        seat: i64,
        buffer: ObservationBuffer,
        actions: vec[i32],
        first: i64,
        end: i64,
    ) -> None:
        """Bring up to date a row and a mask from the seat's move before `actions[first:end]`.

        The result must be what `observe` and `mark_legal` write. It is for speed alone: a game
        that provides it sets `can_update` in `lay_out`.
        """
        raise NotImplementedError

    def returns(self, state: State, seat: i64) -> float:
        """The sum of the seat's rewards so far."""
        if self.rewards_score:
            return float(state.score(seat))
        if state.winner == NOBODY:
            return 0.0
        return 1.0 if is_winner(seat, state.winner) else -1.0

    def worst_return(self, state: State, seat: i64) -> float:
        """The least that `returns` may still come to. An illegal action earns this."""
        if not self.rewards_score:
            return -1.0
        if self._furthest_fall is None:
            self._furthest_fall = self._fall_in_random_play()
        return self.returns(state, seat) - self._furthest_fall

    def _fall_in_random_play(self) -> float:
        """Rules state no lowest score, so this is twice the largest fall that random play shows."""
        fall, moves = 0.0, 0
        for game in range(TRIAL_GAMES):
            seed = Seed.of(game)
            state, dice = self._rules.start(seed), seed.dice(BOTS, 0)
            peaks = [self.returns(state, seat) for seat in range(state.seats)]
            while not state.over and moves < TRIAL_MOVES:
                state.apply(state.random_action(dice))
                moves += 1
                for seat in range(state.seats):
                    returns = self.returns(state, seat)
                    peaks[seat] = max(peaks[seat], returns)
                    fall = max(fall, peaks[seat] - returns)
        return 2 * fall

    def flags(self, name: str, length: int) -> i64:
        """A part of zeros and ones. Like `amounts`, it returns where the part starts."""
        return self.amounts(name, length, 1, 0, 1)

    def amounts(
        self, name: str, length: int, unit: int, least: int = -LARGEST, most: int = LARGEST
    ) -> i64:
        start = self.size
        self.parts.append(Part(name, start, length, least, max(most, least + 1), max(unit, 1)))
        self.size += length
        return start

    def mark_planes(self, start: int, rows: int, columns: int, is_by_cell: bool = False) -> None:
        """Declare that the parts laid out from `start` up to here are grids of this size."""
        self.planes = Planes(start, self.size, rows, columns, is_by_cell)
