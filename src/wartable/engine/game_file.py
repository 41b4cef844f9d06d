"""Runs a .py file that defines GAME. A stored pickle of such a game names `GameFile` here."""

import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from wartable.engine.errors import BadInput, printable
from wartable.engine.game import Game

_GAMES: dict["GameFile", Game] = {}


@dataclass(frozen=True)
class GameFile:
    """It keeps the code, so that a worker plays the same game even if the file has changed."""

    path: str
    code: bytes
    typed: str = field(compare=False)  # the path as the user gave it

    @staticmethod
    def read(path: str | os.PathLike[str]) -> "GameFile":
        typed = os.fspath(path)
        if not typed.lower().endswith(".py"):
            raise BadInput(f"{printable(typed)} is not a .py file, so it cannot hold a game.")
        try:
            file = Path(typed).expanduser()
            return GameFile(os.path.realpath(file), file.read_bytes(), typed)
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            raise BadInput(f"{printable(typed)} cannot be read: {cause}.") from None

    def game(self) -> Game:
        if self not in _GAMES:
            game = self._run().get("GAME")
            if not isinstance(game, Game):
                raise BadInput(
                    f"{printable(self.typed)} defines no game. It needs a line GAME = Game(...)."
                )
            _GAMES.setdefault(self, game)
        return _GAMES[self]

    def _run(self) -> dict[str, object]:
        from hashlib import sha256
        from importlib.machinery import SourceFileLoader
        from importlib.util import module_from_spec, spec_from_file_location
        from traceback import walk_tb

        # Under its own name, a file such as random.py would hide another module.
        name = "wartable_file_" + sha256(os.fsencode(self.path) + self.code).hexdigest()[:16]
        spec = spec_from_file_location(name, self.path, loader=SourceFileLoader(name, self.path))
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        try:
            exec(compile(self.code, self.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:  # the user's code can fail in any way
            frames = walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == self.path]
            cause = str(error)
            if isinstance(error, SyntaxError) and not lines:
                lines, cause = [error.lineno or 1], error.msg
            place = f"{self.typed}, line {lines[-1]}" if lines else self.typed
            raise BadInput(printable(f"{place}: {type(error).__name__}: {cause}")) from error
        return vars(module)


def file_of(game: Game) -> GameFile | None:
    return next((file for file, one in list(_GAMES.items()) if one is game), None)


def as_typed(game: Game) -> str:
    """What to type for GAME in a command."""
    if (file := file_of(game)) is None:
        return game.name
    return file.typed if re.fullmatch(r"[\w./\\:~-]+", file.typed) else f'"{printable(file.typed)}"'
