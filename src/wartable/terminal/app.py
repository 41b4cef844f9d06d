"""What the terminal commands do: find a match, open a screen, and leave it tidy."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from rich.text import Text

from wartable.api import load
from wartable.config import text
from wartable.config.settings import Settings
from wartable.engine.errors import BadInput, BadRecord, printable
from wartable.engine.match import Match
from wartable.engine.registry import all_games
from wartable.play.session import Session, with_people
from wartable.store.database import StoreError
from wartable.store.matches import MatchStore
from wartable.submissions.discovery import Program
from wartable.terminal.dialogue import Dialogue, Quit, SetUp, dialogue_for
from wartable.terminal.live import LiveScreen
from wartable.terminal.play import PlayLoop
from wartable.terminal.prompt_words import SetUpCommands, quit_only
from wartable.terminal.replay import Commentary, Replay
from wartable.terminal.screen import Picture, Screen, ScrollingScreen, open_console
from wartable.words import counted

MOST_TRIED = 20  # saved games, in search of one that opens
PATIENCE = 3  # seconds of loading, before the wait is explained


class App:
    def __init__(self, screen: Screen, store: MatchStore, outcome_file: Path | None) -> None:
        self.screen = screen
        self.store = store
        self.outcome_file = outcome_file
        self.programs: Mapping[str, Program] = {}
        self.farewell: Callable[[], Picture] = list
        screen.commands = quit_only

    def menu(self) -> None:
        games = all_games()
        choices = [f"{game.title + ':':12}{game.summary}" for game in games]
        titles = {game.name: game.title for game in games}
        unfinished = []
        with suppress(StoreError):  # playing will say so
            unfinished = [
                one
                for one in self.store.recent(False, 3)
                if one.game in titles and not one.is_damaged
            ]
        for one in unfinished:
            who = " against ".join(one.names)
            choices.append(f"Resume:     {titles[one.game]}, {who}, {counted(one.moves, 'move')}")
        self.screen.show([Text(), Text("W A R T A B L E", "bold yellow")])
        choice = self.screen.choose("Choose a game, or type quit", choices)
        if choice < len(games):
            self.play(SetUp(with_usual_files(Settings(games[choice]))), None)
        else:
            self.go_on(self.store.load(unfinished[choice - len(games)].key))

    def play(self, set_up: SetUp, seed: int | None) -> None:
        settings = set_up.settings
        dialogue = dialogue_for(settings.game, self.screen)
        summary, console = Text(settings.game.summary, "bold yellow"), self.screen.console
        self.screen.show([Text(), *summary.wrap(console, console.width)])
        for sources in settings.files.values():
            self.screen.say(f"Read {', '.join(printable(source.name) for source in sources)}.")
        self.screen.commands = SetUpCommands(dialogue, settings.options)
        dialogue.set_up(set_up)
        match = Match(settings.game, settings.options(), seed, set_up.names, set_up.players)
        self._run(Session(match), dialogue)

    def go_on(self, session: Session) -> None:
        self._run(session, dialogue_for(session.match.game, self.screen))

    def replay(self, match: Match, commentary: Commentary | None = None) -> None:
        dialogue = dialogue_for(match.game, self.screen)
        self.go_on(Session(Replay(match, dialogue, commentary or Commentary()).run()))

    def _run(self, session: Session, dialogue: Dialogue) -> None:
        dialogue.outcome_file = self.outcome_file
        loop = PlayLoop(session, dialogue, self.store, self.programs)
        self.farewell = loop.farewell
        loop.run()


@contextmanager
def opened(store: MatchStore, outcome_file: Path | None = None) -> Iterator[App]:
    """The terminal, put back as it was however the player leaves."""
    console = open_console()
    is_live = sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()
    is_live = is_live and not (console.is_dumb_terminal or console.legacy_windows)
    screen = LiveScreen(console) if is_live else ScrollingScreen(console)
    app = App(screen, store, outcome_file)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with closing(store), screen.running(), suppress(Quit, EOFError):
            yield app
    finally:
        with suppress(OSError):  # the terminal may be gone
            for line in app.farewell():
                console.print(line, soft_wrap=not console.is_terminal)


def with_usual_files(settings: Settings) -> Settings:
    """Add the files, such as a map, that lie in the working folder under their usual names."""
    for flag, kind in settings.game.files.items():
        if kind.usual_name and Path(kind.usual_name).exists() and not settings.gives(kind.option):
            settings.files[flag] = [text.read(kind.usual_name)]
    settings.options()  # a bad file is refused before any question
    return settings


def to_resume(store: MatchStore, file: Path | None) -> Session:
    with _explaining_a_wait():
        if file is None:
            return _latest(store, finished=False)
        return Session(with_people(load(file)), notes={"imported": True})


def to_replay(store: MatchStore, file: Path | None) -> Match:
    with _explaining_a_wait():
        return _latest(store, finished=True).match if file is None else load(file)


@contextmanager
def _explaining_a_wait() -> Iterator[None]:
    words = "Still loading, because every move must be replayed. Press Ctrl-C to stop."
    notice = threading.Timer(PATIENCE, print, [words], {"file": sys.stderr})
    notice.start()
    try:
        yield
    finally:
        notice.cancel()


def _latest(store: MatchStore, finished: bool) -> Session:
    for summary in (saved := store.recent(finished, MOST_TRIED)):
        try:
            return store.load(summary.key)
        except BadRecord as error:
            print(f"Skipped a game of {printable(summary.game)}. {error}", file=sys.stderr)
    kind = "finished" if finished else "unfinished"
    lack = "can be opened" if saved else "is saved"
    raise BadInput(f"No {kind} game {lack}. Give a file's name, or run `wartable` to play.")
