"""One student's files: which use which, and which one is the bot."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from wartable.engine.errors import BadInput, printable, quoted
from wartable.programs.sources import (
    JAVA,
    JAVASCRIPT,
    LANGUAGES,
    PYTHON,
    is_runnable,
    language,
    read_source,
)
from wartable.submissions.archives import BadSubmission, is_clutter, readable
from wartable.submissions.scripts import script_name

MOST_LISTED = 4  # files in one message
MOST_SEARCHED = 5000

_TEST = re.compile(r"[Tt]ests?([^a-z].*)?|.*(_tests?|\.test|\.spec|Tests?)|conftest|setup")


def files_in(root: Path) -> list[Path]:
    """The author's own files, nearest first. Links to folders are not followed."""
    found: list[Path] = []
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(one for one in inner if not is_clutter(one) and one != "node_modules")
        found += [Path(folder, name) for name in sorted(names) if not is_clutter(name)]
        if len(found) > MOST_SEARCHED:
            break
    return sorted(found, key=lambda file: len(file.parts))


class Project:
    """With no `root`, a file has no helpers, because the files beside it are classmates'."""

    def __init__(
        self, root: Path | None, files: Sequence[Path], originals: Mapping[Path, Path] | None = None
    ) -> None:
        self.root = root
        self.files = files
        self.originals = originals or {}  # of the scripts that were made from other files
        self.sources = [file for file in files if is_runnable(file)]
        self.read = cache(read_source)
        self.uses = cache(self._uses)

    def entry(self) -> Path:
        """The file that a person would run. Raises BadSubmission if that is unclear."""
        found = self.candidates()
        preferences: list[Callable[[Path], bool]] = [
            self.can_play,
            lambda file: self.originals.get(file, file) == file,
            lambda file: not any(file in self.uses(one) for one in found if self.reads_stdin(one)),
            lambda file: file.stem.lower() in ("bot", "main"),
            lambda file: not any(file in self.uses(one) for one in found),
            lambda file: len(file.parts) == min(len(one.parts) for one in found),
            lambda file: (
                self.reads_stdin(file) or language(file) == PYTHON or self.read(file).has_choose
            ),
            lambda file: not self.read(file).only_in_class,
            lambda file: file.stem.lower() == "bot",
            lambda file: file.stem.lower() in ("bot", "main") and language(file) == PYTHON,
        ]
        for is_preferred in preferences:
            found = list(filter(is_preferred, found)) or found
        if len(found) > 1:
            raise BadSubmission(
                f"has several files that could be the bot: {self._listed(found)}. "
                "Keep the right one, and remove the others"
            )
        if found:
            return found[0]
        if self.sources:
            raise BadSubmission(
                f"has nothing to run: no choose or main is defined in {self._listed(self.sources)}"
            )
        held = f"it holds {self._listed(self.files)}, but" if self.files else "it holds"
        raise BadSubmission(f"has nothing to run: {held} no .py, .js or .java file")

    def named(self, typed: str, owner: str) -> Path:
        """The file that a teacher chose, by its path or the end of its path."""
        wanted = "/" + readable(typed).replace("\\", "/").removeprefix("./")
        paths = {file: f"/{self.shown(file)}" for file in self.sources}
        found = [file for file, path in paths.items() if path == wanted] or [
            file for file, path in paths.items() if path.endswith(wanted)
        ]
        if len(found) != 1:
            files = self._listed(found or self.sources)
            raise BadInput(
                f"--entry: {owner} has {'more than one' if found else 'no'} source file called "
                f"{quoted(typed, 100)}." + (f" Choose from {files}." if files else "")
            )
        return found[0]

    def other_entries(self, entry: Path | None) -> tuple[str, ...]:
        """The other files that could have been the bot."""
        used = self.with_helpers(entry) if entry else []
        bots = [one for one in self.sources if self.is_bot(one) and not self.is_test(one)]
        found = dict.fromkeys([*self.candidates(), *bots])
        return tuple(self.shown(one) for one in found if one not in used and self.can_play(one))

    def working_folder(self, entry: Path, usual: Path) -> Path:
        """Where the data files that the code names are: `usual`, or else a folder above it."""
        paths = {path for one in self.with_helpers(entry) for path in self.read(one).paths}
        if self.root is None or any(path.startswith("..") for path in paths):
            return usual
        data = {one for one in self.files if not language(one)}
        data |= {one.parent for one in data if not entry.is_relative_to(one.parent)}
        above = [one for one in usual.parents if one.is_relative_to(self.root)]
        folders = [usual, *above, *self.resource_folders(entry)]
        return next((one for one in folders if any(one / path in data for path in paths)), usual)

    def resource_folders(self, entry: Path) -> list[Path]:
        """Maven and Gradle put `src/main/resources` on the class path."""
        beside = (
            one.with_name("resources") for one in entry.parents if one.name in ("java", "src")
        )
        own = (one for one in beside if self.root and one.is_relative_to(self.root))
        return [one for one in own if one.is_dir() and not one.is_symlink()]

    def is_needed(self, unconverted: Path) -> bool:
        """Whether it is a source file already, or one that a source file imports."""
        module = Path(script_name(unconverted.name) or "").stem
        mentions = {one for file in self.sources for one in self.read(file).mentions}
        is_imported = any(module in re.split(r"[./]", one) for one in mentions)
        return unconverted in self.sources or is_imported

    def can_play(self, file: Path) -> bool:
        """Not an editor's "Hello world", which reads no messages."""
        if language(file) not in (JAVA, JAVASCRIPT):
            return True
        if file in self._functions or file in self._programs:
            return True
        # Beside a `choose`, a `main` that reads its input is its author's way to try it by hand.
        reads = any(self.read(one).speaks_protocol for one in self.with_helpers(file))
        return reads and not self._functions

    def is_function(self, entry: Path) -> bool:
        """Whether a host is to run it. The host also explains a `choose` that is misspelt."""
        if language(entry) == PYTHON:
            return not self.reads_stdin(entry)
        if entry in self._functions:
            return True
        used = [self.read(one) for one in self.with_helpers(entry)]
        return used[0].is_for_host and not any(one.speaks_protocol or one.greets for one in used)

    def is_support(self, file: Path) -> bool:
        """Whether it is a copy of a Java class of Wartable's, which `bot new` left for an editor."""
        source = self.read(file)
        if not re.fullmatch(r"Data|\w*View", source.public_type or file.stem):
            return False
        is_in_place = file.parent.name == "wartable" and file.with_name("View.java") in self.files
        can_play = source.has_choose or source.speaks_protocol
        return (source.package == "wartable" or is_in_place) and not can_play

    @cached_property
    def _programs(self) -> set[Path]:
        """The Java and JavaScript files that clearly run the protocol."""
        found: set[Path] = set()
        for file in self.sources:
            if self.read(file).has_main or language(file) == JAVASCRIPT:
                used = [self.read(one) for one in self.with_helpers(file)]
                if any(one.speaks_protocol for one in used) and any(one.greets for one in used):
                    found.add(file)
        return found

    @cached_property
    def _functions(self) -> set[Path]:
        """The Java and JavaScript files whose `choose` no such program calls."""
        called = {one for file in self._programs for one in self.with_helpers(file)}
        return {one for one in self.sources if self.read(one).has_choose} - called

    def candidates(self) -> list[Path]:
        """The files that could be the bot. The tests go from the surest to the weakest."""
        own = [one for one in self.sources if not self.is_support(one)]
        kinds: list[Callable[[Path], bool]] = [
            lambda file: file.name.lower() == "run" and file.parent == self.sources[0].parent,
            lambda file: self.is_bot(file) and not self.is_test(file),
            self.is_bot,
            lambda file: file.stem.lower() in ("run", "bot", "main"),
            self.reads_stdin,
            lambda file: [file] == own,
        ]
        return next((found for kind in kinds if (found := list(filter(kind, self.sources)))), [])

    def reads_stdin(self, file: Path) -> bool:
        """Whether it reads the messages itself, or through a helper with no main guard."""
        source = self.read(file)
        if source.reads_stdin or language(file) == JAVA:
            return source.reads_stdin
        if source.defines_entry and language(file) == PYTHON:
            return False
        helpers = [self.read(one) for one in self.uses(file)]
        return any(one.speaks_protocol and not one.has_main_guard for one in helpers)

    def with_helpers(self, file: Path) -> list[Path]:
        found = [file]
        for one in found:  # the loop also visits the files that it appends
            declared = {name for own in found for name in self.read(own).types}
            for helper in self.uses(one):
                if helper not in found and not declared & {*self.read(helper).types}:
                    found.append(helper)
                    declared |= {*self.read(helper).types}
        return found

    def shown(self, file: Path) -> str:
        file = self.originals.get(file, file)
        return printable(readable(file.relative_to(self.root or file.parent).as_posix()))

    def is_bot(self, file: Path) -> bool:
        source = self.read(file)
        is_program = self.reads_stdin(file) and (source.speaks_protocol or not source.reads_stdin)
        if language(file) == JAVA:
            return (source.has_main and not self.is_support(file)) or file in self._functions
        return source.defines_entry or is_program

    def is_test(self, file: Path) -> bool:
        return any(map(_TEST.fullmatch, Path(self.shown(file)).with_suffix("").parts))

    def _listed(self, files: Sequence[Path]) -> str:
        more = f" and {len(files) - MOST_LISTED:,} more" if len(files) > MOST_LISTED else ""
        return ", ".join(map(self.shown, files[:MOST_LISTED])) + more

    def _uses(self, file: Path) -> list[Path]:
        if self.root is None:
            return []
        finders = {PYTHON: self._modules, JAVASCRIPT: self._scripts, JAVA: self._types}
        places = finders[kind](file) if (kind := language(file)) else ()
        # isfile never raises, and a name from a source can be too long for a path.
        found = [one for one in places if os.path.isfile(one) and os.access(one, os.R_OK)]  # noqa: PTH113
        return [one for one in dict.fromkeys(found) if one != file]

    def _modules(self, file: Path) -> Iterator[Path]:
        folders = [one for one in file.parents if self.root and one.is_relative_to(self.root)]
        for module in sorted(self.read(file).mentions):
            for place in folders:
                for part in module.split("."):
                    place /= part
                    yield from (place.with_name(f"{part}.py"), place / "__init__.py")

    def _scripts(self, file: Path) -> Iterator[Path]:
        for path in sorted(self.read(file).mentions):
            for ending in ("", ".js", "/index.js"):
                place = Path(os.path.normpath(file.parent / (path + ending)))
                if LANGUAGES.get(place.suffix) == JAVASCRIPT:
                    yield place

    def _types(self, file: Path) -> Iterator[Path]:
        """If two files declare one type, as a backup would, the nearer file is used."""
        source = self.read(file)
        wanted = source.mentions - {*source.types}
        others = [one for one in self.sources if language(one) == JAVA]
        others.sort(key=lambda one: -len(os.path.commonpath([one.parent, file.parent])))
        for other in sorted(
            others, key=lambda one: (self.is_support(one), one.parent != file.parent)
        ):
            if declared := wanted & {*self.read(other).types}:
                wanted -= declared
                yield other
