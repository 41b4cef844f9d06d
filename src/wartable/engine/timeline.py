# mypyc: compile
"""A match's steps, and the position at any point among them.

A step is an action's name, `reroll N` or `resign SEAT`. Playing keeps no copies. Going back
replays from a checkpoint and leaves new ones at each half of the way, so a long run of undos
costs a logarithm apiece in time and in memory.
"""

from typing import Final, final

from wartable.engine.contract import Event, Rules, State, seen_by
from wartable.engine.dice import LANE, PLAY, Seed
from wartable.engine.errors import IllegalMove, UnknownMove, quoted

REROLL: Final = "reroll "
RESIGN: Final = "resign "
SHORT_REPLAY: Final = 8


@final
class Timeline:
    def __init__(self, rules: Rules, seed: Seed) -> None:
        self.rules = rules
        self.seed = seed
        self.state = rules.start(seed)
        self.steps: list[str] = []
        self.position = 0  # steps past this one are undone, and can be redone
        self.moves = 0  # steps up to the position, rerolls apart
        self._checkpoints: list[tuple[int, State]] = []

    def legal(self) -> list[str]:
        names = self.rules.actions
        return [names[action] for action in self.state.legal()]

    def objection(self, name: str) -> str | None:
        action = self.rules.numbers.get(name)
        if action is None:
            raise UnknownMove(f"{quoted(name)} is not a move in this game.")
        return self.state.objection(action)

    def add(self, step: str, events: list[Event] | None) -> None:
        """Check a step and take it, in place of any that were undone."""
        if self.state.over:
            raise IllegalMove("The game is over.")
        if step in self.rules.numbers or not self._is_engine_step(step):
            objection = self.objection(step)
            if objection is not None:
                raise IllegalMove(objection)
        if self.position < len(self.steps):
            del self.steps[self.position :]
        self.steps.append(step)
        self.forward(events)

    def forward(self, events: list[Event] | None) -> None:
        step = self.steps[self.position]
        self.state.events = events
        self.take(self.state, step)
        self.state.events = None
        self.position += 1
        if not step.startswith(REROLL):
            self.moves += 1

    def rewind(self, position: int) -> None:
        checkpoints = self._checkpoints
        while checkpoints and checkpoints[-1][0] > position:
            checkpoints.pop()
        at = checkpoints[-1][0] if checkpoints else 0
        state = checkpoints[-1][1].copy() if checkpoints else self.rules.start(self.seed)
        while at < position:
            stop = position if position - at <= SHORT_REPLAY else (at + position) // 2
            for index in range(at, stop):
                self.take(state, self.steps[index])
            at = stop
            if at < position:
                checkpoints.append((at, state.copy()))
        for index in range(position, self.position):
            if not self.steps[index].startswith(REROLL):
                self.moves -= 1
        self.state = state
        self.position = position
        self._thin_checkpoints()

    def prepare_rewinds(self, end: int) -> None:
        """On the way to a known end, keep a checkpoint at each half of what is left."""
        left = end - self.position
        if left >= SHORT_REPLAY and left & (left - 1) == 0:
            self._checkpoints.append((self.position, self.state.copy()))

    def position_before(self, moves: int) -> int:
        """The position with this many moves taken back."""
        position = self.position
        while moves:
            position -= 1
            moves -= not self.steps[position].startswith(REROLL)
        return position

    def latest(self, seat: int, most: int) -> list[Event]:
        """The last events that the seat saw. It goes back only as far as it must, and returns."""
        end, reach, kept = self.position, most, self._checkpoints[:]
        while True:
            latest: list[Event] = []
            self.rewind(max(end - reach, 0))
            while self.position < end:
                events: list[Event] = []
                self.forward(events)
                latest += seen_by(seat, events)
                del latest[:-most]
            if len(latest) == most or reach >= end:
                last = self._checkpoints[-1][0] if self._checkpoints else 0
                self._checkpoints += [one for one in kept if one[0] > last]  # they hold still
                return latest
            reach *= 4

    def _thin_checkpoints(self) -> None:
        """Let the gaps widen with distance, or playing on between undos would hoard states."""
        checkpoints = self._checkpoints
        index = len(checkpoints) - 2
        while index > 0:
            earlier, later = checkpoints[index - 1][0], checkpoints[index + 1][0]
            if later - earlier <= self.position - later:
                checkpoints.pop(index)
            index -= 1

    def take(self, state: State, step: str) -> None:
        action = self.rules.numbers.get(step)
        if action is not None:
            state.apply(action)
        elif step.startswith(REROLL):
            state.dice = self.seed.dice(PLAY, int(step[len(REROLL) :]))
        else:
            state.resign(int(step[len(RESIGN) :]))

    def _is_engine_step(self, step: str) -> bool:
        word, _, digits = step.partition(" ")
        if not (digits.isascii() and digits.isdigit() and len(digits) <= 10):
            return False
        if word + " " == REROLL:
            return int(digits) <= LANE
        return word + " " == RESIGN and int(digits) < self.rules.seats
