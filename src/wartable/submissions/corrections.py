"""What a teacher changes in a class: the file to run, a student's work, and who takes part."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from wartable.config import text
from wartable.engine.errors import BadInput, printable, quoted
from wartable.engine.files import write_atomically
from wartable.programs.program import Program


@dataclass(frozen=True)
class Corrections:
    """Each is for a student's name or id, as the teacher typed it."""

    entries: Mapping[str, str] = field(default_factory=dict)
    replacements: Mapping[str, Path] = field(default_factory=dict)
    withdrawn: Sequence[str] = ()


@dataclass(frozen=True)
class Entrants:
    programs: list[Program]
    withdrawn: tuple[str, ...] = ()  # their names and ids
    absent: tuple[str, ...] = ()  # given to --withdraw, but in no class

    def by_name(self) -> dict[str, Program]:
        return {one.name: one for one in self.programs}

    def checked(self, former: Collection[str] = ()) -> dict[str, Program]:
        """`former` has the names and ids of those who took part before, and may be withdrawn."""
        if unknown := [name for name in self.absent if name not in former]:
            raise nobody("--withdraw", unknown[0], [*self.by_name(), *former])
        return self.by_name()


class KeptCorrections:
    """An `--out` folder's note of them, so that leaving out a flag cannot silently undo one."""

    def __init__(self, folder: Path, programs: Mapping[str, Program]) -> None:
        self._file = folder / "corrections.json"
        self._given = {name: one.correction for name, one in programs.items() if one.correction}
        for name, flags in self._earlier().items():
            if name in programs and name not in self._given:
                raise BadInput(
                    printable(
                        f"These results were made with {flags} for {name}. Give that again. To go "
                        f"back to what was handed in, delete {self._file} first."
                    )
                )

    def save(self) -> None:
        if self._given:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file, msgspec.json.encode(self._given))

    def _earlier(self) -> dict[str, str]:
        if not self._file.exists():
            return {}
        source = text.read(self._file)
        try:
            return msgspec.json.decode(source.text, type=dict[str, str])
        except msgspec.DecodeError:
            raise source.error("this is damaged. Delete it, and repeat the command.") from None


def nobody(flag: str, typed: str, names: Iterable[str]) -> BadInput:
    from difflib import get_close_matches

    close = get_close_matches(typed, names, 1)
    hint = f"Did you mean {printable(close[0])}?" if close else "`wartable bot check` lists them."
    return BadInput(f"{flag}: --bots has no student called {quoted(typed, 100)}. {hint}")
