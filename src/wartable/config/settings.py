"""Gathers a match's options. Each overrides the last: preset, rules file, changes, data files."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from wartable.config import text
from wartable.config.options import read_change
from wartable.config.text import Source
from wartable.engine.errors import BadInput, quoted, unknown
from wartable.engine.files import FilePath
from wartable.engine.game import FileOption, Game
from wartable.engine.options import Options, build, plain
from wartable.engine.registry import GameArgument, open_game

if TYPE_CHECKING:
    from wartable.config.rules_file import RulesFile

_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}$")


@dataclass(frozen=True)
class Folder:
    """Where named files are read from. Each is read once, because a pipe gives its text once."""

    path: Path = Path()
    is_confined: bool = False  # a rules file may be a stranger's, so it cannot name just any file
    _sources: dict[Path, Source] = field(default_factory=dict)

    def holds(self, name: str) -> bool:
        return os.path.isfile(self.path / name)  # noqa: PTH113 (unlike Path's, it never raises)

    def read(self, name: Path) -> Source:
        if self.is_confined and (name.anchor or ".." in name.parts):
            raise BadInput(f"{quoted(str(name))} must be a name inside the rules file's folder.")
        if name not in self._sources:
            self._sources[name] = text.read(self.path / name)
        return self._sources[name]


@dataclass(frozen=True)
class _Unparsed:
    """An option that was given as files. They are parsed once the other options are known."""

    flag: str
    entries: Sequence[object]  # a Source for each file; a seat without one has data


@dataclass(frozen=True)
class _Refused:
    """Stands for options that are not valid so far. Only a reader that needs them fails."""

    error: BadInput

    def __getattr__(self, name: str) -> NoReturn:
        raise self.error


@dataclass
class Settings:
    game: Game
    preset: str | None = None
    rules: Source | None = None
    changes: dict[str, object] = field(default_factory=dict)
    files: dict[str, Sequence[Source]] = field(default_factory=dict)  # by flag
    # Where the files that options name are read. With None, as for a web visitor, none is read.
    folder: Folder | None = None

    def options(self) -> Options:
        """The checked options, which the rules are known to accept."""
        options = self._with_files(self._chosen(), self._blaming_rules_file)
        with self._blaming_rules_file():
            self.game.rules_for(options)
        return options

    def gives(self, *names: str) -> bool:
        """Whether any of these options is already chosen, and so need not be asked for."""
        from_files = {kind.option for flag, kind in self.game.files.items() if flag in self.files}
        return any(name in from_files or name in self._chosen() for name in names)

    def rules_paths(self) -> list[Path]:
        """The rules file, if there is one."""
        return [Path(self.rules.name).absolute()] if self.rules else []

    def _chosen(self, with_rules_file: bool = True) -> dict[str, Any]:
        chosen: dict[str, Any] = {}
        self._apply(chosen, self._preset(self.preset))
        if self.rules is not None and with_rules_file:
            file, key = _read(self.rules, self.game.name), "preset"
            beside = self.folder and Folder(Path(self.rules.name).parent, is_confined=True)
            try:
                self._apply(chosen, self._preset(file.preset) if self.preset is None else {})
                for key, value in file.changes.items():
                    self._apply(chosen, {key: value}, beside)
            except BadInput as error:
                raise file.blame(error, key) from None
        self._apply(chosen, self.changes, self.folder)
        return chosen

    @contextmanager
    def _blaming_rules_file(self) -> Iterator[None]:
        """If the options are valid without the rules file, an error names that file."""
        try:
            yield
        except BadInput as error:
            if self.rules is None or not self._is_valid_without_rules_file():
                raise
            raise _read(self.rules, self.game.name).blame(error) from None

    def _is_valid_without_rules_file(self) -> bool:
        with suppress(BadInput):
            chosen = self._chosen(with_rules_file=False)
            try:
                options = self._built(chosen)
            except BadInput:
                options = self._with_files(chosen, nullcontext)
            self.game.rules_for(options)
            return True
        return False

    def _apply(
        self, chosen: dict[str, Any], changes: Mapping[str, object], folder: Folder | None = None
    ) -> None:
        defaults = plain(self.game.options()) if changes else {}
        from_files = {kind.option: (flag, kind) for flag, kind in self.game.files.items()}
        for key, value in changes.items():
            flag, kind = from_files.get(key.strip().lower(), ("", None))
            if kind and (entries := _with_sources(kind, value, folder)):
                chosen[kind.option] = _Unparsed(flag, entries)
            elif key in from_files and isinstance(value, str):  # a file's own text
                chosen[key] = _Unparsed(flag, [Source(key, value)])
            else:
                chosen |= read_change(self.game.options, defaults | chosen, key, value)

    def _preset(self, name: str | None) -> Mapping[str, object]:
        known = self.game.all_presets
        if name is not None and name not in known:
            raise BadInput(unknown(f"{self.game.title} preset", name, known))
        return known[name or "standard"].changes

    def _built(self, chosen: dict[str, Any]) -> Options:
        """The checked options, apart from those that are still files."""
        data = {name: value for name, value in chosen.items() if not isinstance(value, _Unparsed)}
        return build(self.game.options, plain(self.game.options()) | data)

    def _with_files(
        self, chosen: dict[str, Any], blaming: Callable[[], AbstractContextManager[None]]
    ) -> Options:
        """A file may put the other options right, as a map does a width with too little room."""
        named = {one.flag: one.entries for one in chosen.values() if isinstance(one, _Unparsed)}

        def checked() -> Options | _Refused:
            try:
                with blaming():
                    return self._built(chosen)
            except BadInput as error:
                return _Refused(error)

        options = checked()
        for flag, entries in {**named, **self.files}.items():
            kind = self.game.files.get(flag)
            if kind is None:
                raise BadInput(f"{self.game.title} takes no {flag} file.")
            read = [kind.read(one, options) if isinstance(one, Source) else one for one in entries]
            value = read if kind.per_seat else read[-1]
            try:
                values = plain(self.game.options())
                chosen = chosen | read_change(self.game.options, values, kind.option, value)
                options = checked() if isinstance(options, _Refused) else self._built(chosen)
            except BadInput as error:
                last = entries[-1]
                raise (last.error(str(error)) if isinstance(last, Source) else error) from None
        if isinstance(options, _Refused):
            raise options.error
        return options


def settings_of(
    game: GameArgument, preset: str | None = None, rules: FilePath | None = None, **options: object
) -> Settings:
    """Settings from Python's keywords, where one line of text for a file option is its path."""
    found = open_game(game)
    for kind in found.files.values():
        if isinstance(value := options.get(kind.option), str) and "\n" not in value:
            options[kind.option] = Path(value)
    source = None if rules is None else text.read(rules)
    return Settings(found, preset, source, options, folder=Folder())


@lru_cache(maxsize=1)
def _read(rules: Source, game: str) -> "RulesFile":
    """TOML is slow to read, and the options are gathered again after each question."""
    from wartable.config.rules_file import read_rules

    return read_rules(rules, game)


def _with_sources(kind: FileOption, value: object, folder: Folder | None) -> list[object] | None:
    """A value's entries, with a Source for each file. None if the value names no file.

    Without a folder, the disk is never touched, and a file's name is refused.
    """
    entries = list(value) if isinstance(value, list | tuple) else [value]
    are_paths = all(isinstance(entry, os.PathLike) for entry in entries)
    if len(entries) > 1 and not (kind.per_seat or are_paths):  # the rows of one table
        return None
    if kind.per_seat and isinstance(value, str) and not (folder and folder.holds(value)):
        names = [part.strip() for part in value.split(",", 100)]
        if all(_is_file_name(name, folder) for name in names):
            entries = list(names)
    found = [_source_or_data(kind, entry, folder) for entry in entries]
    return found if any(isinstance(entry, Source) for entry in found) else None


def _source_or_data(kind: FileOption, entry: object, folder: Folder | None) -> object:
    if isinstance(entry, os.PathLike) or (isinstance(entry, str) and _is_file_name(entry, folder)):
        if folder is None:
            raise BadInput(
                f"{kind.option} cannot name a file here. Upload {quoted(str(entry))} instead."
            )
        return folder.read(Path(entry))
    # A line break beside a comma only wraps a list. Any other means that this is a file's text.
    lines = isinstance(entry, str) and any("\n" in part.strip() for part in entry.split(","))
    return Source(kind.option, str(entry)) if lines and kind.per_seat else entry


def _is_file_name(value: str, folder: Folder | None) -> bool:
    if "\n" in value:
        return False
    has_extension = "#" not in value and bool(_EXTENSION.search(value))  # a comment may have one
    return has_extension or (folder is not None and folder.holds(value))
