# mypyc: compile
"""A match's steps, and the state at any point among them.

Playing keeps no copies. Going back replays from the nearest checkpoint and adds more on the way,
so repeated undos cost O(log n) each, in time and in memory.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from wartable.engine.bots import Bot, ask
from wartable.engine.contract import Event, Rules, State, legal_names, seen_by
from wartable.engine.dice import Seed
from wartable.engine.errors import IllegalMove, UnknownMove, quoted
from wartable.engine.interrupts import allow_interrupt
from wartable.engine.playout import MOVES_PER_CHECK, SeatedBot
from wartable.engine.steps import Move, Redraw, Resignation, Step, read_engine_step

SHORT_REPLAY: Final = 8


@final
class Timeline:
    def __init__(self, rules: Rules, seed: Seed, state: State, most_steps: int) -> None:
        self.most_steps = most_steps
        self.most_moves = most_steps
        self.rules = rules
        self.seed = seed
        self.state = state
        self.steps: list[Step] = []
        self.position = 0  # steps past this one are undone, and can be redone
        self.moves = 0  # steps up to the position, not counting redraws
        self.checkpoints: list[tuple[int, State]] = []  # in order; none is ever changed

    def copy(self) -> "Timeline":
        twin = Timeline(self.rules, self.seed, self.state.copy(), self.most_steps)
        twin.most_moves = self.most_moves
        twin.steps, twin.checkpoints = self.steps[:], self.checkpoints[:]
        twin.position, twin.moves = self.position, self.moves
        return twin

    def is_over(self) -> bool:
        is_full = self.moves >= self.most_moves or self.position >= self.most_steps
        return self.state.over or self.state.is_endless or is_full

    def legal(self) -> list[str]:
        return [] if self.is_over() else legal_names(self.rules, self.state)

    def add(self, step: Step, events: list[Event] | None) -> None:
        """Take a new step, in place of any that were undone."""
        if self.position < len(self.steps):
            del self.steps[self.position :]
        self.steps.append(step)
        self.forward(events)

    def play(self, action: i64, events: list[Event]) -> list[Event]:
        """Add a legal move. Of its events, the ones that the mover sees are returned."""
        move = Move(self.rules, action, self.state)
        self.add(move, events)
        return seen_by(move.seat, events)

    def play_out(self, bots: list[Bot], may_be_slow: bool) -> None:
        """The bots play the same game as in `playout.play_out`, and here its steps are kept."""
        assert not self.steps
        state, seed = self.state, self.seed
        players = vec[SeatedBot]([SeatedBot(bots[at], state, at, seed) for at in range(len(bots))])
        while not self.is_over():
            mover = players[state.to_move]
            action = ask(mover.bot, mover.seat)
            self.steps.append(Move(self.rules, action, state))
            state.apply(action)
            self.position += 1
            self.moves += 1
            if may_be_slow or self.moves % MOVES_PER_CHECK == 0:
                allow_interrupt()

    def add_recorded(self, text: str, end: int) -> None:
        """Check and take a record's step. Checkpoints get closer together towards its `end`."""
        if self.state.over:
            raise IllegalMove("The game is over.")
        if self.state.is_endless:
            raise IllegalMove("The game had reached a stalemate, and a match stops there.")
        self.add(read_engine_step(self.rules, text) or self._read_move(text), None)
        left = end - self.position
        if left >= SHORT_REPLAY and left & (left - 1) == 0:
            self.checkpoints.append((self.position, self.state.copy()))

    def _read_move(self, name: str) -> Move:
        action = self.rules.numbers.get(name)
        if action is None:
            raise UnknownMove(f"{quoted(name)} is not a move in this game.")
        if (objection := self.state.objection(action)) is not None:
            raise IllegalMove(objection)
        return Move(self.rules, action, self.state)

    def forward(self, events: list[Event] | None) -> None:
        step = self.steps[self.position]
        self.apply(step, self.state, events)
        self.position += 1
        if not isinstance(step, Redraw):
            self.moves += 1

    def apply(self, step: Step, state: State, events: list[Event] | None) -> None:
        state.events = events
        step.apply(state, self.seed)
        state.events = None

    def rewind(self, position: int) -> None:
        self.checkpoints = [one for one in self.checkpoints if one[0] <= position]
        for step in self.steps[position : self.position]:
            if not isinstance(step, Redraw):
                self.moves -= 1
        self.position = position
        self.state = self.state_at(position)

    def state_at(self, position: int) -> State:
        """A new state, as things stood after this many steps."""
        checkpoints = self.checkpoints
        index = len(checkpoints)
        while index > 0 and checkpoints[index - 1][0] > position:
            index -= 1
        at = checkpoints[index - 1][0] if index else 0
        state = checkpoints[index - 1][1].copy() if index else self.rules.start(self.seed)
        while at < position:
            stop = position if position - at <= SHORT_REPLAY else (at + position) // 2
            for step in self.steps[at:stop]:
                step.apply(state, self.seed)
            at = stop
            if at < position:
                checkpoints.insert(index, (at, state.copy()))
                index += 1
        self._thin_checkpoints()
        return state

    def position_before(self, moves: int) -> int:
        """The position with this many moves taken back."""
        position = self.position
        while moves:
            position -= 1
            moves -= not isinstance(self.steps[position], Redraw)
        return position

    def turn_start(self, seats: list[int], shared_action: str | None) -> int | None:
        """Where the last turn of any of these seats began. The shared action is everyone's."""
        for position in range(self.position - 1, -1, -1):
            step = self.steps[position]
            if isinstance(step, Resignation) and step.seat in seats:
                return position
            if not isinstance(step, Move) or step.continues_turn:
                continue
            if step.seat in seats or step.text == shared_action:
                return position
        return None

    def last_choice(self, seat: int) -> int:
        """The position at which the seat last chose among several actions, or else 0."""
        for position in range(self.position - 1, 0, -1):
            step = self.steps[position]
            is_own = isinstance(step, Move) and step.seat == seat
            if is_own and len(self.state_at(position).legal()) > 1:
                return position
        return 0

    def events_since(self, position: int, seat: int, most: int | None = None) -> list[Event]:
        """What the seat has seen from that position on; with `most`, only the last so many."""
        state = self.state_at(position)
        seen: list[Event] = []
        for step in self.steps[position : self.position]:
            events: list[Event] = []
            self.apply(step, state, events)
            seen += seen_by(seat, events)
            if most is not None:
                del seen[:-most]
        return seen

    def latest_events(self, seat: int, most: int) -> list[Event]:
        """The last events that the seat saw. It goes back only as far as it must."""
        reach = most
        while True:
            latest = self.events_since(max(self.position - reach, 0), seat, most)
            if len(latest) == most or reach >= self.position:
                return latest
            reach *= 4

    def _thin_checkpoints(self) -> None:
        """Keep fewer checkpoints the further back they are, so that they cannot fill the memory."""
        checkpoints = self.checkpoints
        for index in range(len(checkpoints) - 2, 0, -1):
            earlier, later = checkpoints[index - 1][0], checkpoints[index + 1][0]
            if later - earlier <= self.position - later:
                checkpoints.pop(index)
