"""The words that work at every prompt."""

from collections.abc import Callable
from pathlib import Path

from rich.text import Text

from wartable.config.rulebook import filled
from wartable.engine.errors import BadInput, IllegalMove, printable
from wartable.engine.options import Options
from wartable.engine.outputs import RECORD, check_replaceable
from wartable.play.session import Session
from wartable.terminal.dialogue import Dialogue, Interrupted, Quit
from wartable.terminal.plain import card_lines
from wartable.terminal.screen import read_number
from wartable.words import listed

REMINDER = "help  hint  undo  redo  save  quit"
LOG_LENGTH = 500  # events to a page
MOST_LOG_PAGES = 100_000

_HELP = {
    "undo, redo": "take back your last turn, or play it again",
    "hint": "see the expert's move; the result will say that you used a hint",
    "odds": "show or hide your chances",
    "save [FILE]": "write the game to a file that you can resume or replay",
    "log [PAGE]": "read everything that has happened, newest first",
    "rules": "read the rules",
    "quit": "leave the game; run `wartable resume` to continue it later",
}


class SetUpCommands:
    """Those that need no match."""

    def __init__(self, dialogue: Dialogue, options: Callable[[], Options]) -> None:
        self._dialogue = dialogue
        self._options = options
        self._screen = dialogue.screen

    def __call__(self, typed: str) -> bool:
        commands = {"help": self._help, "?": self._help, "rules": self._rules}
        if self._dialogue.game.card_texts:
            commands["cards"] = self._cards
        if typed.lower() not in commands:
            return quit_only(typed)
        commands[typed.lower()]()
        return True

    def _help(self) -> None:
        lines = [Text(line) for line in self._dialogue.help.splitlines()]
        lines += [Text(), Text("To choose from a menu, type an entry's number or its name.")]
        lines += [Text("During a game, you can also type:")]
        lines += [Text.assemble((f"{word:13}", "bold cyan"), use) for word, use in _HELP.items()]
        self._screen.page(lines)

    def _cards(self) -> None:
        texts = self._dialogue.game.card_texts
        self._screen.page(card_lines(texts, texts))

    def _rules(self) -> None:
        from rich.markdown import Markdown

        rules = filled(self._dialogue.game, self._options())
        rendered = self._screen.console.render_lines(Markdown(rules))
        self._screen.page(
            [Text.assemble(*[(part.text, part.style or "") for part in line]) for line in rendered]
        )


class Commands(SetUpCommands):
    def __init__(
        self,
        dialogue: Dialogue,
        session: Callable[[], Session],
        viewer: Callable[[], int | None],
        listener: Callable[[], int | None],
    ) -> None:
        super().__init__(dialogue, lambda: session().match.options)
        self._session = session
        self._viewer = viewer
        self._listener = listener
        self._confirming = False

    def __call__(self, typed: str) -> bool:
        word, _, rest = typed.partition(" ")
        if word.lower() == "save":
            self._save(rest.strip().strip("\"'"))
            return True
        if word.lower() == "log" and (not rest or rest.strip().isdigit()):
            self._log(read_number(rest.strip() or "1", 1, MOST_LOG_PAGES))
            return True
        commands = {"undo": self._undo, "redo": self._redo, "hint": self._hint, "odds": self._odds}
        if typed.lower() not in commands:
            return super().__call__(typed)
        commands[typed.lower()]()
        return True

    def _undo(self) -> None:
        session = self._session()
        if len(session.people) > 1 and not session.after_undo().is_shared():
            people = listed([session.match.names[seat] for seat in session.people])
            every = "both" if len(session.people) == 2 else "all"
            if not self._confirm(f"{people}, do you {every} agree to undo the last turn?"):
                return
        session.undo()
        self._screen.forget()
        self._screen.say("Undone.")
        raise Interrupted

    def _redo(self) -> None:
        self._session().redo()
        self._screen.say("Redone.")
        raise Interrupted

    def _confirm(self, prompt: str) -> bool:
        """Commands work at this question too, but one such question never opens another."""
        if self._confirming:
            raise BadInput("Answer this question first, with Y or N.")
        self._confirming = True
        try:
            return self._screen.confirm(prompt)
        finally:
            self._confirming = False

    def _hint(self) -> None:
        session = self._session()
        if self._viewer() != session.match.to_move and not session.is_shared():
            raise IllegalMove("You can ask for a hint only during your own turn.")
        hint = session.hint()
        move = session.match.label(hint.action)
        if len(hint.actions) > 1:
            self._screen.say(f"Hint: {hint.reason} Begin with {move}.", "yellow")
        else:
            self._screen.say(f"Hint: {move}. {hint.reason}", "yellow")
        raise Interrupted  # which saves the mark, and asks the question that the hint answers

    def _odds(self) -> None:
        if not self._session().match.analyst.has_odds:
            raise IllegalMove("This game has no odds to show. Try hint.")
        self._dialogue.shows_odds = not self._dialogue.shows_odds
        self._screen.say(f"Odds are {'on' if self._dialogue.shows_odds else 'off'}.")
        raise Interrupted

    def _save(self, name: str) -> None:
        match = self._session().match
        try:
            path = Path(name).expanduser() if name else _unused_path(match.game.name)
            check_replaceable(path, RECORD)
            if path.is_file() and not self._confirm(f"Replace {printable(str(path))}?"):
                return
            match.save(path)
        except (OSError, ValueError, RuntimeError) as error:
            cause = str(getattr(error, "strerror", None) or error)
            raise BadInput(f"Not saved: {cause.removesuffix('.')}.") from None
        self._screen.say(f"Saved to {printable(str(path))}.", "green")

    def _log(self, page: int) -> None:
        match, end = self._session().match, page * LOG_LENGTH
        latest = match.latest_events(self._listener(), end + 1)[::-1]
        told = [match.tell(event, whole=True) for event in latest[end - LOG_LENGTH : end]]
        if len(latest) > end:
            told.append(f"Type log {page + 1} to read the earlier events.")
        nothing = "The log is not that long." if latest else "Nothing has happened yet."
        lines = [Text(line) for entry in told or [nothing] for line in entry.splitlines()]
        self._screen.page(lines)


def quit_only(typed: str) -> bool:
    if typed.lower() in ("quit", "exit"):
        raise Quit
    return False


def _unused_path(game: str) -> Path:
    number = 1
    while (path := Path(f"{game}-{number}.json")).exists():
        number += 1
    return path
