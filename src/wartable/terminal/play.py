"""The play loop: whose move it is, what each person may see, and the autosave."""

from collections import deque
from collections.abc import Mapping

from rich.text import Text

from wartable.engine.contract import Event
from wartable.engine.errors import BadInput, IllegalMove, printable
from wartable.engine.game import OUTSIDE, Outcome
from wartable.engine.game_file import file_of
from wartable.engine.match import Match
from wartable.play.controllers import Controller, LocalController, controllers_of
from wartable.play.loop import take_turns
from wartable.play.pauses import latest_pauses, onlookers, pauses_since, steps_of
from wartable.play.session import Session
from wartable.programs import command_line
from wartable.store.database import StoreError, data_folder
from wartable.store.matches import MatchStore, MovedOn
from wartable.submissions.discovery import Program
from wartable.terminal.dialogue import Dialogue, Interrupted, Turn
from wartable.terminal.prompt_words import REMINDER, Commands
from wartable.terminal.replay import ending
from wartable.terminal.screen import Picture

BOT_SECONDS = 0.5
PAUSE_SECONDS = 2.0  # for a finished trick or round, when only bots play
LAST_LOOK = 0.9  # seconds to see a move land, before a hand-over
RECAP = 5  # events retold on resuming


class PlayLoop:
    def __init__(
        self,
        session: Session,
        dialogue: Dialogue,
        store: MatchStore,
        programs: Mapping[str, Program],
    ) -> None:
        self.session = session
        self.dialogue = dialogue
        self.screen = dialogue.screen
        self.store = store
        self.viewer: int | None = None
        self._players = _players(session.match, programs)
        self._unsaved = ""  # why the last autosave failed
        self._unseen: dict[int | None, deque[Event]] = {}  # by the person who is looking away
        # By person: how many steps they have seen the pauses of.
        self._looked = {
            seat: max(steps_of(session.match, [seat]), default=0) for seat in session.people
        }
        self._closing: list[str] = []
        self._concluded = False

    def run(self) -> None:
        match, people = self.session.match, self.session.people
        self.dialogue.names, self.dialogue.people = match.names, people
        self.dialogue.shows_odds = match.analyst.shows_odds
        self.viewer = people[0] if len(people) == 1 else 0 if match.seats == 1 else None
        self._unseen = {seat: deque(maxlen=50) for seat in people}
        self.screen.commands = Commands(
            self.dialogue, lambda: self.session, lambda: self.viewer, self._listener
        )
        self.screen.reminder = "cards  " * bool(match.game.card_texts) + REMINDER
        self.screen.forget()
        self._tell(match.latest_events(self.viewer, RECAP))
        self._autosave()
        while True:
            try:
                if outcome := self.session.match.outcome:
                    self._end(outcome)
                    return
                self._concluded = False
                self._move()
            except Interrupted:
                steps = self.session.match.step_count  # an undo makes them fewer
                self._looked = {seat: min(seen, steps) for seat, seen in self._looked.items()}
                self.dialogue.stop_running()
                self._publish()

    def farewell(self) -> Picture:
        """What stays on the terminal afterwards: the ending, or how to go on."""
        match = self.session.match
        if match.outcome is not None and self._concluded:
            picture = self.dialogue.final_picture(match, self.viewer)
            last = [*picture, Text(), *map(Text, self._closing)]
            return last if self.screen.wipes else []
        if self._unsaved:
            return [Text(f"The latest moves were not saved: {self._unsaved}", "red")]
        words, folder = ["wartable", "resume"], self.store.database.path.parent
        words += ["--data", printable(str(folder))] * (folder != data_folder())
        if file := file_of(match.game):
            words += ["--game-file", printable(file.typed)]
        return [Text(f"The game is saved. Run `{command_line.join(words)}` to continue it.")]

    def _move(self) -> None:
        session, match = self.session, self.session.match
        if not session.awaits_person():
            self._move_bot()
            if self._publish_move():
                self._watch_bot()
            return
        if not session.is_shared():
            self._seat(match.to_move)
        elif len(session.people) > 1:
            self._turn_to_all()
        self._show_pauses()
        seat = match.to_move if self.viewer is None else self.viewer
        view = match.view(self.viewer)
        self.dialogue.odds = match.odds(seat) if self.dialogue.shows_odds else None
        self.dialogue.draw(view, self.viewer)
        try:
            for action in self.dialogue.choose(Turn(session, seat, view)):
                session.play(action)
        except IllegalMove as error:
            self.dialogue.stop_running()
            self.screen.say(str(error), "red")
        if self._publish_move() and not session.awaits_person() and match.outcome is None:
            self._watch_bot()

    def _publish_move(self) -> bool:
        has_news, match = self._publish(), self.session.match
        if self.session.people:
            self._show_pauses(is_told=True)
        elif self.screen.wipes:
            for pause in latest_pauses(match, self.viewer):
                self.dialogue.draw(pause["view"], self.viewer)
                self._linger(PAUSE_SECONDS)
        return has_news

    def _show_pauses(self, is_told: bool = False) -> None:
        """Each finished trick or round that the people at the screen have not seen yet."""
        match = self.session.match
        if not (match.may_pause and (seats := onlookers(self.session, self.viewer))):
            return
        viewer = self.viewer if len(seats) == 1 else None
        for pause in pauses_since(match, viewer, max(self._looked[seat] for seat in seats)):
            self.dialogue.draw(pause["view"], viewer)
            if not self.screen.wipes:
                self.screen.linger(0, interruptible=True)  # this prints it, and there it stays
            else:
                prompt = f"{'' if is_told else pause['text']} Press Enter to continue"
                self._await_enter(prompt.lstrip(), "Press Enter without typing anything.")
        self._looked.update(dict.fromkeys(seats, match.step_count))

    def _move_bot(self) -> None:
        """One move at a time, since saving it may find that another window has moved on."""
        if forfeit := next(take_turns(self.session, self._players)):
            name = self.session.match.names[forfeit.seat]
            self.screen.say(printable(f"{name} forfeits: it {forfeit.reason}."), "red")

    def _watch_bot(self) -> None:
        if self.session.awaits_person() or not self.screen.wipes:
            return
        self._draw()
        self._linger(BOT_SECONDS)

    def _linger(self, seconds: float) -> None:
        if self.screen.linger(seconds, interruptible=not self.session.people):
            self.screen.wait("Paused. Press Enter to continue")

    def _seat(self, seat: int) -> None:
        """Turn the screen to a person, behind a blank hand-over if the last one had secrets."""
        match = self.session.match
        if seat != self.viewer and self.session.has_secrets():
            if self.viewer is not None and self.screen.wipes:
                self._draw()
                self.screen.settle(LAST_LOOK)  # a second Enter must not answer the hand-over
            self._turn_to(None)
            self.screen.forget()
            self.screen.show([])
            if self.screen.wipes:
                self._tell([event for event in self._unseen[seat] if "only" not in event])
            name = match.names[seat]
            # A move typed by the last player, who missed the turn's end, must not open the screen.
            self._await_enter(
                f"Hand over to {name}. {name}, press Enter when you are ready",
                f"It is {name}'s turn now. Press Enter without typing anything.",
            )
        self._unseen[seat].clear()
        self._turn_to(seat)

    def _turn_to_all(self) -> None:
        """Everyone looks on from here, so what the last person was told in private must go."""
        if self.viewer is not None and self.screen.wipes and self.session.has_secrets():
            self.screen.forget()
            self._tell(self.session.match.latest_events(None, RECAP))
        self._turn_to(None)

    def _turn_to(self, viewer: int | None) -> None:
        """Whoever has the keyboard next must not be able to recall what the last person typed."""
        if viewer != self.viewer:
            self.screen.forget_answers()
        self.viewer = viewer

    def _publish(self) -> bool:
        """Save, and only then narrate. True if there was anything to tell."""
        news = self.session.news()
        if not self._autosave():
            return False
        for seat, unseen in self._unseen.items():
            if seat != self.viewer:
                unseen.extend(news[seat])
        self._tell(news[self._listener()])
        return bool(news[self.viewer])

    def _listener(self) -> int | None:
        """Whose events may be told: a spectator's, if another person will see them too."""
        is_private = self.screen.wipes and not self.session.is_shared()
        return self.viewer if is_private or len(self.session.people) < 2 else None

    def _autosave(self) -> bool:
        """False if the move was dropped, because another window made one first."""
        try:
            try:
                self.store.save(self.session)
                self._unsaved = ""
            except MovedOn as error:
                if self.store.revision_of(self.session.key) is None:  # deleted there
                    self.session = Session(self.session.match, notes=self.session.notes)
                    return self._autosave()
                self.session = self.store.load(self.session.key)
                self.screen.say(f"{error} You now see the latest position.", "yellow")
                return False
        except StoreError as error:
            self._unsaved = str(error)
            self.screen.say(f"Autosave failed: {error} Type save FILE to keep the game.", "red")
        return True

    def _tell(self, events: list[Event]) -> None:
        match = self.session.match
        for event in events:
            self.screen.say(match.tell(event))

    def _draw(self) -> None:
        self.dialogue.draw_match(self.session.match, self.viewer)

    def _end(self, outcome: Outcome) -> None:
        match = self.session.match
        self.dialogue.stop_running()
        if len(self.session.people) > 1:
            self._turn_to(None)
        self._draw()
        if not self._concluded:
            notes = self.dialogue.conclude(outcome, match.view(self.viewer))
            self._closing, self._concluded = [*ending(self.session, self.dialogue), *notes], True
            for line in self._closing:
                self.screen.say(line, "bold")
        # Moves typed ahead must not spill into the shell.
        complaint = "There are no more moves to make. You can still type undo or save."
        self._await_enter("The game is over. Press Enter to leave", complaint)

    def _await_enter(self, prompt: str, complaint: str) -> None:
        def read_nothing(typed: str) -> None:
            if typed:
                raise IllegalMove(complaint)

        self.screen.ask(prompt, read_nothing, blank=True)


def _players(match: Match, programs: Mapping[str, Program]) -> Mapping[int, Controller]:
    def player(recorded: str) -> Controller:
        if not recorded.startswith(OUTSIDE) or match.outcome:
            return LocalController(recorded)
        from wartable.programs.player import ProgramController

        if (name := recorded.removeprefix(OUTSIDE)) not in programs:
            advice = f"The bot {name} plays in this game. To run it, add --bot {name}=COMMAND."
            raise BadInput(printable(advice))
        return ProgramController(programs[name])

    return controllers_of(match, player)
