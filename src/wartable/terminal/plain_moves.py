"""Reads a move in a game with no dialogue of its own: by its cells, its card, or from a menu."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile

from wartable.engine.contract import View
from wartable.engine.errors import BadInput, IllegalMove, quoted
from wartable.engine.view_parts import board_moves, boards_in
from wartable.terminal.screen import Question, Screen, menu, read_choice

_CELLS = re.compile(r"([a-z][0-9]{1,2})(?:\s*(?:[-x,]|to)?\s*([a-z][0-9]{1,2}))?")
_SUIT_LETTERS = str.maketrans("♠♥♦♣", "shdc")
_NUMBER = re.compile(r"[-+]?[\d,]+\.?")
_MARK = "#"
MOST_FLAT = 12  # more actions than this are chosen in steps, as in the page's picker.js


class MoveMenu:
    """A number never means two things: if any action is named by one, entries are #1, #2, ..."""

    def __init__(self, actions: Sequence[str], legal: Sequence[str]) -> None:
        self._actions = actions
        self._legal = legal
        self._has_numbers = any(map(_NUMBER.fullmatch, actions))
        self._worded = [name for name in legal if not _NUMBER.fullmatch(name)]

    def question(self, prompt: str) -> Question:
        if not self._has_numbers:
            return menu(prompt, self._legal)
        numbers = [name for name in self._legal if _NUMBER.fullmatch(name)]
        worded = [f"{_MARK}{n} {name}" for n, name in enumerate(self._worded, start=1)]
        return Question(prompt, numbers + worded)

    def read(self, typed: str) -> str:
        """The action that was meant. One that is given by its name may be illegal."""
        if typed in self._actions:
            return typed
        if not self._has_numbers:
            return self._legal[read_choice(typed, self._legal)]
        if self._worded and not _NUMBER.fullmatch(typed):
            with suppress(BadInput):
                return self._worded[read_choice(typed.removeprefix(_MARK), self._worded)]
        raise BadInput(f"{quoted(typed, 20)} is not one of these moves.")


class MenuStep:
    """Some actions as a menu. If there are many, those with the same next word share an entry."""

    def __init__(
        self, actions: Sequence[str], words_of: Callable[[str], list[str]], is_first: bool = False
    ) -> None:
        words = {action: words_of(action) for action in actions}
        shared = _shared(words.values())
        groups: dict[object, list[str]] = {}
        is_flat = is_first and len(actions) <= MOST_FLAT
        for action in actions:
            key = action if is_flat else tuple(words[action][: len(shared) + 1])
            groups.setdefault(key, []).append(action)
        chosen = [] if is_first else shared
        self.actions = actions
        self.chosen = " ".join(chosen)
        self.entries: dict[str, list[str]] = {}
        for group in groups.values():
            label = " ".join(_shared(words[one] for one in group)[len(chosen) :] or chosen)
            goes_on = len(group) > 1 and not _NUMBER.fullmatch(label)
            self.entries[label + " …" * goes_on] = group
        self.menu = MoveMenu(list(self.entries), list(self.entries))


def _shared(actions: Iterable[list[str]]) -> list[str]:
    """The words with which they all begin."""
    columns = zip(*actions, strict=False)
    return [same[0] for same in takewhile(lambda words: len(set(words)) == 1, columns)]


class MoveQuestion:
    """Moves on a board are typed as cells, so the menu lists only the others."""

    def __init__(
        self,
        view: View,
        actions: Sequence[str],
        legal: Sequence[str],
        words_of: Callable[[str], list[str]],
    ) -> None:
        self._actions = actions
        self._legal = set(legal)
        self._words_of = words_of
        self._on_board = [move for board in boards_in(view) for move in board_moves(board, actions)]
        self._playable = [cells for cells, action in self._on_board if action in self._legal]
        unlisted = {action for _, action in self._on_board}
        self._listed = [action for action in legal if action not in unlisted]
        self._first = MenuStep(self._listed, words_of, is_first=True)
        self._menu = MoveMenu([*actions, *self._first.entries], list(self._first.entries))

    def ask(self, screen: Screen, name: str, checked: Callable[[str], str]) -> str:
        """`checked` refuses an illegal action, with the rules' own reason."""
        steps: list[MenuStep] = []

        def read(meanings: Callable[[str], list[str]], typed: str) -> list[str]:
            meant = meanings(typed) if typed else []
            legal = [action for action in meant if action in self._legal]
            return legal or [checked(action) for action in meant[:1]]

        example = f", such as {self._playable[0]}" if self._playable else ""
        while True:
            if steps:
                asked = f"{steps[-1].chosen} …" if steps[-1].chosen else "Which move?"
                question = steps[-1].menu.question(f"{asked} (Enter goes back)")
                meanings = partial(self._read_step, steps[-1])
                actions = screen.ask(question, partial(read, meanings), blank=True)
            else:
                question = self._menu.question(f"{name}, your move{example}")
                actions = screen.ask(question, partial(read, self._read))
            if len(actions) == 1:
                return actions[0]
            steps = [*steps, MenuStep(actions, self._words_of)] if actions else steps[:-1]

    def _read_step(self, step: MenuStep, typed: str) -> list[str]:
        """An entry of this step comes first. A whole action works here too."""
        if meant := self._beginning(f"{step.chosen} {typed}".strip(), step.actions, typed):
            return meant
        try:
            return step.entries[step.menu.read(typed)]
        except BadInput:
            if not typed.isdigit() and (meant := self._named(typed)):
                return meant
            raise

    def _beginning(self, words: str, actions: Sequence[str], typed: str) -> list[str]:
        """The action that reads as these words, or else all that begin with them."""
        if typed.isdigit():  # a bare number is a menu's
            return []
        wanted = " ".join(words.lower().split())
        shown = {action: " ".join(self._words_of(action)).lower() for action in actions}
        return [action for action in actions if wanted in (shown[action], action.lower())] or [
            action
            for action in actions
            if action in self._legal
            and any(name.startswith(f"{wanted} ") for name in (shown[action], action.lower()))
        ]

    def _named(self, typed: str) -> list[str]:
        return [typed] if typed in self._actions else self._beginning(typed, self._actions, typed)

    def _read(self, typed: str) -> list[str]:
        """The actions that may be meant, legal or not."""
        if typed in self._actions:
            return [typed]
        wanted = typed.lower()
        found = _CELLS.fullmatch(wanted)
        cells = "-".join(filter(None, found.groups())) if found else None
        meant = [action for at, action in self._on_board if cells == at or wanted == action.lower()]
        meant += [action for action in self._actions if wanted in _card_spellings(action)]
        meant = meant or self._named(typed)
        # A card by its name alone. A bare number is a menu's.
        if not (meant or wanted.isdigit()):
            meant = [action for action in self._listed if action.lower().endswith(f" {wanted}")]
        if meant:
            return list(dict.fromkeys(meant))
        if pairs := [pair for pair in self._playable if pair.startswith(f"{cells}-")]:
            raise IllegalMove(f"Type both cells. From {cells} you can play {', '.join(pairs)}.")
        try:
            entry = self._menu.read(typed)
            return self._first.entries.get(entry, [entry])
        except BadInput:
            if not self._playable:
                raise
        raise BadInput(f"{quoted(typed, 20)} is not a move. Type one such as {self._playable[0]}.")


def _card_spellings(action: str) -> list[str]:
    """A suit is hard to type, so `play Q♠` is also `play qs`, `qs` and `q♠`."""
    if not action.endswith(("♠", "♥", "♦", "♣")):
        return []
    name = action.lower()
    spelt = name.translate(_SUIT_LETTERS)
    return [spelt, spelt.rpartition(" ")[2], name.rpartition(" ")[2]]
