"""Looking back at a match: its ending, its review, and stepping through its record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text

from wartable.analysis.review import readers, review
from wartable.analysis.review_text import story
from wartable.engine.errors import BadInput, printable
from wartable.engine.game import HUMAN
from wartable.engine.match import Match
from wartable.play.pauses import latest_pauses
from wartable.play.session import Session, practice_from
from wartable.terminal.dialogue import Dialogue
from wartable.terminal.screen import Question, open_console, read_number
from wartable.terminal.still import HEIGHT, OffScreen
from wartable.words import counted, listed

_KEYS = {"right": "next", "left": "back", " ": "next"}
_HELP = "Press → or Enter to go forward, or ← to go back. Type help for other commands."
_PLAY_SECONDS = 0.4
_LINES_IN_LOG = 3  # of a move's output, where the log has little room


@dataclass(frozen=True)
class Commentary:
    """What is known of a game between bots, beyond its record."""

    opening: str = ""
    printed: Sequence[Mapping[int, str]] = ()  # for each seat, by move; 0 is the start-up
    closing: str = ""


class Replay:
    def __init__(self, match: Match, dialogue: Dialogue, commentary: Commentary) -> None:
        self.commentary = commentary
        self.match = match
        self.dialogue = dialogue
        self.screen = dialogue.screen
        self.length = match.move_count
        self.viewer = 0 if match.seats == 1 else None
        dialogue.names = match.names
        unfinished = ["The record ends here."]
        self._ending = ending(Session(match), dialogue) if match.outcome else unfinished
        self._practice: Match | None = None
        match.seek(0)

    def run(self) -> Match:
        """It ends when the person quits, or with the practice game that they ask for."""
        self.screen.title += " replay"
        self.screen.reminder = "next  back  play  end  try  quit"
        if any(self.commentary.printed):
            self.screen.reminder = "next  back  play  end  try  output  quit"
        if self.commentary.opening:
            self.screen.say(self.commentary.opening, "bold")
        self._tell_output(0)
        while self._practice is None:
            at = self.match.move_count
            if pauses := latest_pauses(self.match, self.viewer):
                self.dialogue.draw(pauses[-1]["view"], self.viewer)
            else:
                self.dialogue.draw_match(self.match, self.viewer)
            if at < self.length and self.dialogue.is_running(_PLAY_SECONDS):
                self._next_turn()
                continue
            self.dialogue.stop_running()
            question = Question(f"Move {at:,} of {self.length:,}", [_HELP], _KEYS)
            self.screen.ask(question, self._handle, blank=True)
        return self._practice

    def _handle(self, typed: str) -> None:
        match typed.lower():
            case "" | "n" | "next" | "redo":
                if self.match.move_count == self.length:
                    raise BadInput("That was the last move. Type quit to leave.")
                self._next_turn()
            case "b" | "back" | "undo":
                self._previous_turn()
            case "e" | "end":
                self._go_to(self.length)
            case "p" | "play":
                self.dialogue.run_on()
            case "t" | "try":
                self._practice = practice_from(self.match, self.match.move_count, self._reader())
            case "o" | "output" | "log":
                if not any(self.commentary.printed):
                    raise BadInput("This replay has no output from a bot.")
                self._page_output()
            case "help" | "?":
                raise BadInput(
                    "You can type next, back, play, end, quit, or the number of a move. "
                    "Type try to play on from here, as practice."
                )
            case _:
                self._go_to(read_number(typed, 0, self.length))

    def _reader(self) -> int:
        seats = readers(self.match)
        return self.match.to_move if self.match.to_move in seats else seats[0]

    def _next_turn(self) -> None:
        """A turn of several actions, such as a draft, is one step."""
        self._go_to(self.match.move_count + 1)
        while self.match.is_mid_turn and self.match.move_count < self.length:
            self._go_to(self.match.move_count + 1)

    def _previous_turn(self) -> None:
        self._go_to(max(self.match.move_count - 1, 0))
        while self.match.is_mid_turn and self.match.move_count > 0:
            self._go_to(self.match.move_count - 1)

    def _go_to(self, move: int) -> None:
        match = self.match
        if move == match.move_count:
            return
        if move != match.move_count + 1:
            self.screen.forget()
        match.seek(move)
        self._tell_output(move)
        for line in match.tell_stand_ins(move):
            self.screen.say(line, "red")
        for event in match.events(self.viewer):
            if not (event["kind"] == "resign" and "cause" in event):  # the ending tells that
                self.screen.say(match.tell(event))
        if move == self.length:
            for line in filter(None, [*self._ending, self.commentary.closing]):
                self.screen.say(line, "bold")

    def _output(self, move: int) -> Iterator[tuple[str, list[str]]]:
        """Each bot that printed something while it chose this move, and the lines."""
        for name, printed in zip(self.match.names, self.commentary.printed, strict=False):
            if lines := printed.get(move, "").expandtabs().rstrip().splitlines():
                yield name, list(map(printable, lines))

    def _tell_output(self, move: int) -> None:
        for name, lines in self._output(move):
            hidden = max(len(lines) - _LINES_IN_LOG, 0) if self.screen.wipes else 0
            more = f" {len(lines):,} lines. Type output to read them all. The last ones are"
            self.screen.say(f"{name} printed{more if hidden else ''}:", "cyan")
            for line in lines[hidden:]:
                self.screen.say(f"  {line}", "cyan")

    def _page_output(self) -> None:
        """All the output so far, the latest move's first."""
        page = []
        for move in range(self.match.move_count, -1, -1):
            for name, lines in self._output(move):
                when = f"Move {move:,}" if move else "At the start"
                page.append(Text(f"{when}, {name} printed:", "bold"))
                page += map(Text, lines)
        self.screen.page(page or [Text("Nothing has been printed so far.")])


def verified(match: Match) -> str:
    status = "finished" if match.outcome else "unfinished"
    assists = f"assisted by {listed(sorted(match.assists))}" if match.assists else "not assisted"
    moves = counted(match.move_count, "move")
    status += " practice game" * bool(match.practice)
    return f"The record is valid: {match.game.title}, {moves}, {status}, {assists}."


def print_review(match: Match) -> None:
    stories, console = [story(match, one) for one in review(match)], open_console()
    result = verdict(Session(match)) if match.outcome else "The game is unfinished."
    console.print(Text(f"{match.game.title}: {result}", "dim"))
    screen, position = OffScreen(match.game, match.names, console.width, HEIGHT), match.copy()
    for told in stories:
        reader = f"For {told.name}: " * (match.players.count(HUMAN) != 1 and match.seats > 1)
        console.print(Text(f"\n{reader}{told.verdict}", "bold"))
        for scene in told.moments:
            console.print(Text(f"\nMove {scene.move:,}: {scene.headline}", "bold yellow"))
            console.print(Text(f"{scene.detail}\n"))
            position.seek(scene.move - 1)
            for line in screen.lines(position.view(told.seat), told.seat):
                console.print(line, no_wrap=True, crop=True)
            console.print(Text.assemble("\nYour move: ", (scene.played_text, "bold red")))
            console.print(Text.assemble("Better:    ", (scene.better_text, "bold green")))
            again = f"To try again: in wartable replay, type {scene.move - 1} and then try."
            console.print(Text(again, "dim"))
        if told.luck:
            console.print(Text("\n".join(["\nYour luck", *told.luck]), "dim"))


def ending(session: Session, dialogue: Dialogue) -> list[str]:
    views = [session.match.view(seat) for seat in range(session.match.seats)]
    return [verdict(session), *dialogue.reveal(views)]


def verdict(session: Session) -> str:
    """How the match ended, and who had help."""
    return f"{session.match.verdict()} {session.help_used()}".rstrip()
