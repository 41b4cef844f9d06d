"""The menu of a game's moves, where a number never means two things."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from wartable.engine.errors import BadInput, quoted
from wartable.terminal.screen import Question, menu, read_choice

_NUMBER = re.compile(r"[-+]?[\d,]+\.?")
_MARK = "#"
MOST_FLAT = 12  # more actions than this are chosen in steps, as in the page's picker.js


class MoveMenu:
    """If any of the game's actions is named by a number, entries are numbered #1, #2 and so on."""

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
