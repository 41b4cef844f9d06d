"""Finds the optional parts of a game's folder. Each loads only when a front end needs it."""

import re
from difflib import SequenceMatcher
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from types import ModuleType

from wartable.engine.errors import BadInput

# Each part's usual place. A small game may leave out the `ai/` or `ui/`.
PLACES = {
    "rulebook": "rules.md",
    "analysis": "ai/analysis.py",
    "dialogue": "ui/dialogue.py",
    "encoding": "encoding.py",
    "page": "ui/page.py",
    "view": "ui/static/view.js",
    "static": "ui/static",
    "starters": "starters",
    "view_fields": "view_fields.py",
}
# What each module sets, and where it imports the base of that from.
_DEFINES = {
    "analysis": ("ANALYST", "wartable.engine.analyst"),
    "dialogue": ("DIALOGUE", "wartable.terminal.dialogue"),
    "encoding": ("ENCODING", "wartable.encoding.base"),
    "page": ("PAGE", "wartable.service.page"),
    "view_fields": ("VIEW", "wartable.engine.view_fields"),
}
_NEAR = 0.85  # how alike two names are when one is a misspelling of the other


def find_path(package: str, part: str) -> Path | None:
    if not package:
        return None
    paths = [Path(str(files(package)), place) for place in _places(part)]
    return next((path for path in paths if path.exists()), None)


def find_module(package: str, part: str) -> ModuleType | None:
    if (path := find_path(package, part)) is None:
        return None
    inner = path.relative_to(str(files(package))).with_suffix("").parts
    return import_module(".".join([package, *inner]))


def check_spelling(package: str) -> None:
    """Refuse a misnamed part. Otherwise the generic part would silently take its place."""
    for part, place in PLACES.items():
        suffix = Path(place).suffix
        if not (package and suffix) or find_path(package, part):
            continue
        folder = Path(str(files(package)))
        for file in folder.rglob(f"*{suffix}"):
            name = file.relative_to(folder).as_posix()
            if _is_meant_as(part, name, file):
                raise BadInput(f"{name} looks like the game's {part}. Rename it to {place}.")


def _places(part: str) -> tuple[str, str]:
    return PLACES[part], re.sub("^(ai|ui)/", "", PLACES[part])


def _is_meant_as(part: str, name: str, file: Path) -> bool:
    if part not in _DEFINES:
        return any(SequenceMatcher(a=name.lower(), b=at).ratio() >= _NEAR for at in _places(part))
    (constant, base), source = _DEFINES[part], file.read_text("utf-8", "replace")
    return base in source and re.search(f"^{constant} = ", source, re.MULTILINE) is not None
