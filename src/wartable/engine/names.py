"""Players' names: what may be one, and when two are the same."""

import unicodedata
from collections.abc import Sequence

from wartable.engine.errors import BadInput, quoted

_CONTROLS = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_OVERRIDES = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}


def clean_name(typed: str, length: tuple[int, int], taken: Sequence[str] = ()) -> str:
    """The name without its outer spaces. It must differ from those `taken` by more than case."""
    if not isinstance(typed, str):
        raise BadInput(f"A name is text, not {quoted(typed)}.")
    name = unicodedata.normalize("NFC", typed.strip())
    least, most = length
    if not least <= len(name) <= most:
        raise BadInput(f"A name has {least} to {most} characters, and that has {len(name)}.")
    for sign in name:
        if unicodedata.category(sign) in _CONTROLS or ord(sign) in _DIRECTION_OVERRIDES:
            raise BadInput(f"A name cannot hold the control character {quoted(sign)}.")
    if name and not gist(name):
        raise BadInput("A name needs a character that can be seen.")
    if gist(name) in map(gist, taken):
        raise BadInput(f"Another player is already called {name}. Choose another name.")
    return name


def gist(name: str) -> list[str]:
    """A key that is equal for two names if a reader would take them for the same."""
    seen = "".join(sign for sign in name if unicodedata.category(sign) != "Cf")
    return unicodedata.normalize("NFKC", seen).casefold().split()
