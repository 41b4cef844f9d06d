"""A game under way: its moves, with their undo, redo and reroll."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from wartable.engine import record as records
from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, analyst_for
from wartable.engine.bots import Bot, Seat, ask
from wartable.engine.contract import Event, State, seen_by
from wartable.engine.dice import BOTS, LANE, Dice, Seed
from wartable.engine.errors import BadInput, BadRecord, IllegalMove, quoted
from wartable.engine.files import FilePath
from wartable.engine.functions import Chooser, ask_function
from wartable.engine.game import HUMAN, Game, Outcome, tell_resignation
from wartable.engine.options import Options, plain
from wartable.engine.outputs import RECORD, write_output
from wartable.engine.position import Playable, Position
from wartable.engine.record import Assist, Record
from wartable.engine.search import is_team_win
from wartable.engine.seeds import checked_seed
from wartable.engine.steps import (
    ABORT,
    RESIGN,
    Practice,
    Redraw,
    Reroll,
    Resignation,
    Step,
    count_moves,
    has_moved,
)
from wartable.engine.timeline import Timeline
from wartable.engine.view_parts import wording
from wartable.engine.work import Work

STILL = "wartable.terminal.still:Still"  # by name, so that imports run one way
STAND_IN = "stand-in"  # the kind of the event that tells people of one


@dataclass(frozen=True)
class PracticeStart:
    step: Practice
    step_count: int  # with that step
    move_count: int


class Match(Playable):
    """One game, from its seed to its end. Make one with `wartable.new` or `wartable.load`.

    docs/python.md lists the public members. The others serve the store and the front ends.
    """

    def __init__(
        self,
        game: Game,
        options: Options,
        seed: int | None = None,
        names: Sequence[str] = (),
        players: Sequence[str] = (),
    ) -> None:
        super().__init__(game, game.rules_for(options))
        self.options = options
        self.players: tuple[str, ...] = ()  # empty when a program makes every move
        self._most_steps = options.most_steps()
        self._full_cap = game.cap(options, self.rules)  # where no person plays
        self.restart(seed)
        self.assign_seats(names or game.seat_names[: self.seats], players)

    def restart(self, seed: int | None) -> None:
        """Begin a new game in the same seats. That is much quicker than making another match."""
        self.seed = checked_seed(seed)
        self.assists: set[Assist] = set()
        self.rerolls = 0
        self.practice: PracticeStart | None = None  # it is no result, and no undo passes its start
        # The seats whose bots failed while the others played on, and after how many moves.
        self.stand_ins: dict[int, int] = {}
        halves = Seed.of(self.seed)
        self._timeline = Timeline(self.rules, halves, self.rules.start(halves), self._most_steps)
        self._events: list[Event] | None = []  # the last step's, or None if nobody listened
        self._limit_moves()

    def assign_seats(self, names: Sequence[str], players: Sequence[str]) -> None:
        if isinstance(names, str) or len(names) != self.seats:
            raise BadInput(f"Give one name for each of the {self.seats} seats.")
        if players:
            self.game.check_players(players, self.seats)
        cleaned: list[str] = []
        for name in names:
            cleaned.append(self.game.clean_name(name, cleaned))
        self.names = tuple(cleaned)
        self.players = tuple(players)
        vars(self).pop("analyst", None)  # it knows who sits where
        self._limit_moves()

    def copy(self) -> "Match":
        """An independent match with the same secrets, dice and history."""
        twin = Match.__new__(Match)
        vars(twin).update(
            vars(self),
            assists=set(self.assists),
            stand_ins=dict(self.stand_ins),
            _timeline=self._timeline.copy(),
            _events=deepcopy(self._events),
        )
        return twin

    def __repr__(self) -> str:
        return f"<Match of {self.game.title} after {self.move_count} moves: {self._status()}>"

    def __str__(self) -> str:
        return str(self.picture())

    def _repr_html_(self) -> str:
        return str(self.picture()._repr_html_())

    def picture(self, seat: int | None = None) -> Any:
        """What a seat sees, to print or show in a notebook. By default, what all of them see."""
        return resolve_name(STILL)(self, 0 if seat is None and self.seats == 1 else seat)

    # Playing

    def legal(self) -> list[str]:
        return self._timeline.legal()  # in one compiled call

    def play(self, action: str) -> list[Event]:
        """Make a move, and return the events that the mover sees."""
        number, self._events = self._checked(action), []
        return self._timeline.play(number, self._events)

    def play_out(self, bots: list[Bot], may_be_slow: bool = True) -> None:
        """A bot in each seat plays the whole match, with the dice that it has in a simulation.

        If one move may be slow, Ctrl-C is checked for after every move.
        """
        self._events = None
        self._timeline.play_out(bots, may_be_slow)

    def reroll(self) -> None:
        """Change the dice to come. This is a recorded step, and ends any redo."""
        self._check_running()
        self._add(Reroll(self.rules, self.rerolls + 1))
        self.rerolls += 1
        self.assists.add("reroll")

    def begin_practice(self, seat: int, number: int | None = None) -> None:
        """Go on from here as a practice game. The number decides its dice and secrets."""
        self._check_running()
        self._add(Practice(self.rules, self._viewer(seat), checked_seed(number) & LANE))
        self._note_practice()
        self.assists, self.stand_ins = set(), {}

    def resign(self, seat: int, cause: str = RESIGN) -> None:
        self._check_running()
        if seat is None:
            raise IllegalMove("A spectator cannot resign.")
        self._add(Resignation(self.rules, self._viewer(seat), cause))

    def can_stand_in(self) -> bool:
        """Whether one more bot could fail, and still leave two seats to play for the win."""
        return self.seats - len(self.stand_ins) > 2

    # What happened

    @property
    def outcome(self) -> Outcome | None:
        """A stand-in never wins. Unless a partner has it, its win goes to the best other score."""
        outcome = super().outcome
        if outcome is None or not self.stand_ins or outcome.capped:
            return outcome
        last, scores = self.resignation, outcome.scores
        if last and last.cause == ABORT:
            return outcome
        playing = [seat for seat in range(self.seats) if seat not in self._stopped_seats()]
        if not last and (winners := [seat for seat in outcome.winners if seat in playing]):
            return outcome.won_by(winners)
        best = max(scores[seat] for seat in playing)
        if not (last or outcome.winners or any(scores[seat] == best for seat in self.stand_ins)):
            return outcome
        leaders = [seat for seat in playing if scores[seat] == best]
        return outcome.won_by(leaders if len(leaders) == 1 else ())

    def tell_stand_ins(self, move: int) -> list[str]:
        """Who failed just before the move of this number, in words."""
        seats = [seat for seat, moves in self.stand_ins.items() if moves == move - 1]
        return [self.tell({"kind": STAND_IN, "seat": seat}) for seat in seats]

    @property
    def steps(self) -> Sequence[Step]:
        """The first `step_count` of them stand. The rest are undone, and can be redone."""
        return self._timeline.steps

    @property
    def step_count(self) -> int:
        return self._timeline.position

    @property
    def move_count(self) -> int:
        """The steps that stand, without the redraws."""
        return self._timeline.moves

    @property
    def is_full(self) -> bool:
        """Whether it has stopped only because a record can hold no more steps."""
        line, state = self._timeline, self._state
        has_ended = state.over or state.is_endless or line.moves >= line.most_moves
        return line.position >= line.most_steps and not has_ended

    @property
    def resignation(self) -> Resignation | None:
        """The step that ended the match, if a seat stopped playing."""
        last = self.steps[self.step_count - 1] if self.step_count else None
        return last if isinstance(last, Resignation) else None

    @property
    def is_cut_short(self) -> bool:
        """Whether a seat stopped and left several. They may be partners, so none is said to win."""
        return self.resignation is not None and self.seats - len(self._stopped_seats()) > 1

    def placings(self) -> list[int]:
        """Each seat's place, from 1: the winners, the rest by score, and whoever stopped."""
        outcome, stopped = self.outcome, self._stopped_seats()
        assert outcome is not None
        # Where teams win, a loser must gain no place by playing for its own score.
        scores = [0] * self.seats if is_team_win(self._state) else outcome.scores
        merits = [
            (0, 0) if seat in stopped else (2, 0) if seat in outcome.winners else (1, score)
            for seat, score in enumerate(scores)
        ]
        return [1 + sum(other > own for other in merits) for own in merits]

    def verdict(self) -> str | None:
        """The outcome in words."""
        if (outcome := self.outcome) is None:
            return None
        words, last = self.game.tell_outcome(outcome, self.names), self.resignation
        how = [f"{self.names[seat]} forfeited, and had a stand-in." for seat in self.stand_ins]
        if last and (last.cause != RESIGN or self.seats > 2):
            how.append(tell_resignation(self.names[last.seat], last.cause))
            if not outcome.winners and self.seats > 1:
                words = "Nobody wins."
            elif self.is_cut_short:
                words = f"Of the others, {self.names[outcome.winners[0]]} has the best score."
        return " ".join(["Practice game."] * bool(self.practice) + [*how, words])

    def events(self, seat: int | None) -> list[Event]:
        """What the seat saw of the move just played or redone."""
        if self._events is None:
            return self.events_since(seat, max(self.step_count - 1, 0))
        return seen_by(self._viewer(seat), self._events)

    def history(self, seat: int | None) -> Iterator[Event]:
        """Every event that the seat has seen, from the start."""
        viewer = self._viewer(seat)
        for _, events, _ in self.replay():
            yield from seen_by(viewer, events)

    def events_since(self, seat: int | None, step_count: int) -> list[Event]:
        return self._timeline.events_since(step_count, self._viewer(seat))

    def events_since_choice(self, seat: int) -> list[Event]:
        """What the seat has seen since it last chose among several actions."""
        return self.events_since(seat, self._timeline.last_choice(seat))

    def latest_events(self, seat: int | None, most: int) -> list[Event]:
        """The end of the seat's `history`, found by replaying only the last steps."""
        return self._timeline.latest_events(self._viewer(seat), most)

    def tell(self, event: Event, whole: bool = False) -> str:
        if event["kind"] == STAND_IN:
            return f"{self.names[event['seat']]} forfeits, and a stand-in takes the seat."
        return self.game.tell(event, self.names, self.options, whole)

    def first_state(self) -> State:
        """A new state, as the match began. Like `replay`, it holds secrets: it is for reviews."""
        return self.rules.start(self._timeline.seed)

    def last_state(self) -> State:
        return self._state.copy()

    @property
    def may_pause(self) -> bool:
        """Only a plug-in's state can, so no other game is replayed in search of pauses."""
        return hasattr(self._state, "pause")

    def label(self, action: str) -> str:
        """An action as people read it, with players' names for seats."""
        return " ".join(wording(self.rules.actions, self.names)(action))

    def replay(self, start: int = 0) -> Iterator[tuple[Step, list[Event], State]]:
        """Each step that stands, with all its events and the one state that the steps move on."""
        state = self._timeline.state_at(start) if start else self.first_state()
        for step in self.steps[start : self.step_count]:
            events: list[Event] = []
            self._timeline.apply(step, state, events)
            yield step, events, state

    # Going back and forth

    @property
    def can_undo(self) -> bool:
        return self.move_count not in (0, self.practice and self.practice.move_count)

    @property
    def can_redo(self) -> bool:
        return self.step_count < len(self.steps)

    def undo(self) -> None:
        """Take back the last move. The dice go back too: the same move has the same result."""
        self.take_back()
        self.assists.add("undo")

    def take_back(self) -> None:
        """As `undo`, for a move that told its player nothing and so is no assistance."""
        self._rewind(self._timeline.position_before(1) if self.can_undo else None)

    def turn_start(self, seats: Sequence[int]) -> int | None:
        """The step with which the last turn of any of these seats began."""
        start = self._timeline.turn_start(list(seats), self.game.shared_action)
        if start is None or not self.practice or start >= self.practice.step_count:
            return start
        since = self.steps[self.practice.step_count : self.step_count]  # it may begin in mid-turn
        return self.practice.step_count if any(has_moved(since, one) for one in seats) else None

    def undo_turn(self, seats: Sequence[int]) -> None:
        """Take back the last whole turn of any of these seats, and all that came after it."""
        self._rewind(self.turn_start(seats))
        self.assists.add("undo")

    def redo(self) -> list[Event]:
        """Repeat the move last undone, just as it happened."""
        if not self.can_redo:
            raise IllegalMove("There is nothing to redo.")
        mover, self._events = self.to_move, []
        self._pass_redraws()
        if self.can_redo:
            self._timeline.forward(self._events)
        self._pass_redraws()
        return self.events(mover)

    def seek(self, moves: int) -> None:
        """Undo or redo until this many moves stand. `events` then gives the last one's."""
        before = max(moves - 1, 0)
        if self.move_count > before:
            self._rewind(self._timeline.position_before(self.move_count - before))
        while self.move_count < before:
            self._timeline.forward(None)
        if self.move_count < moves:
            self.redo()

    # Bots, search and advice

    def bot_move(self, player: str | Chooser) -> str:
        """The move that a bot or a function would make for the mover. It changes nothing."""
        self._check_running()
        if callable(player):
            return ask_function(player, self)
        number = self.step_count + (self.practice.step.number if self.practice else 0)
        dice = self._timeline.seed.dice(BOTS + self.to_move, number)
        return self.ask_bot(self.game.bot(player), dice)

    def ask_bot(self, bot: Bot, dice: Dice) -> str:
        return self.rules.actions[ask(bot, Seat(self._state, self.to_move, dice))]

    def guess(self, seat: int | None, seed: int | None = None) -> Position:
        """A position that agrees with all that the seat has seen. The seed decides the rest."""
        dice = Seed.of(checked_seed(seed)).dice(BOTS, 0)
        # The cap starts afresh, since the count of moves may include a rival's secret ones.
        cap = 0 if self._is_over() else self._full_cap
        return Position(self.game, self.rules, self._state.guess(self._viewer(seat), dice), cap)

    @cached_property
    def analyst(self) -> Analyst:
        return analyst_for(self.game, self.rules, self.players)

    def hint(self) -> Hint:
        """The expert's move for the mover, and why. It only marks the match as assisted."""
        self._check_running()
        hint = self.analyst.hint(self.advised(self.to_move))
        self.assists.add("hint")
        return hint

    def odds(self, seat: int) -> Odds | None:
        """The chances that matter for the next move, from what the seat knows."""
        viewer = self.advised(seat)
        return None if self._is_over() else self.analyst.odds(viewer)

    def rough_odds(self, seat: int, trials: int) -> Odds | None:
        viewer = self.advised(seat)
        return None if self._is_over() else self.analyst.rough_odds(viewer, trials)

    # Records

    def save(self, path: FilePath) -> None:
        """Write the record, whole or not at all. Only another record is ever replaced."""
        write_output(path, records.encode(self.to_record()), RECORD)

    def to_record(self) -> Record:
        record = Record(
            format=records.FORMAT,
            game=self.game.name,
            rules_version=self.game.rules_version,
            options=plain(self.options),
            names=list(self.names),
            players=list(self.players),
            seed=str(self.seed),
            actions=[step.text for step in self.steps],
            position=self.step_count,
            rerolls=self.rerolls,
            assists=sorted(self.assists),
            stand_ins=dict(self.stand_ins),
            digest="",
        )
        record.digest = self.digest(record)
        return record

    def digest(self, record: Record) -> str:
        """What the record's digest must be, if it leads to where this match stands."""
        return records.digest(record, self._state)

    def restoring(self, steps: Sequence[str], step_count: int) -> Work[None]:
        """Check and replay a record's steps on a new match. Those past the count are undone."""
        # Play stops at these same limits, so whatever is saved can be loaded.
        most_steps, cap = self._timeline.most_steps, self._timeline.most_moves
        if len(steps) > most_steps:
            raise BadRecord(f"With these options a match holds at most {most_steps:,} steps.")
        if step_count > len(steps):
            raise BadRecord("this record's position lies past its last action.")
        if len(steps) > cap and count_moves(self.rules, steps) > cap:
            raise BadRecord(f"this record runs past the {cap:,} moves that max_turns allows.")
        for number, step in enumerate(steps, start=1):
            try:
                self._timeline.add_recorded(step, step_count)
            except IllegalMove as error:
                message = f"action {number}, {quoted(step)}, cannot be played: {error}"
                raise BadRecord(message) from None
            self._note_practice()
            yield number / len(steps)
        if self.practice and step_count < self.practice.step_count:
            raise BadRecord("this record's position lies before the start of its practice game.")
        if step_count < len(steps):
            self._rewind(step_count)

    # Private

    @property
    def _state(self) -> State:
        return self._timeline.state

    def _is_over(self) -> bool:
        return self._timeline.is_over()

    def _limit_moves(self) -> None:
        self._timeline.most_moves = self._most_steps if HUMAN in self.players else self._full_cap

    def _stopped_seats(self) -> set[int]:
        last = self.resignation
        return {*self.stand_ins, *([last.seat] if last and last.cause != ABORT else [])}

    def _check_running(self) -> None:
        if self._is_over():
            raise IllegalMove("The game is over.")

    def _add(self, step: Step) -> None:
        self._events = []
        self._timeline.add(step, self._events)

    def _note_practice(self) -> None:
        if isinstance(last := self.steps[-1], Practice):
            self.practice = PracticeStart(last, self.step_count, self.move_count)

    def _rewind(self, step_count: int | None) -> None:
        if step_count is None:
            raise IllegalMove("There is nothing to undo.")
        self._timeline.rewind(step_count)
        self._events = []

    def _pass_redraws(self) -> None:
        while self.can_redo and isinstance(self.steps[self.step_count], Redraw):
            self._timeline.forward(None)
