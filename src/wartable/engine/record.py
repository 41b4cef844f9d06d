"""The record: one JSON format for saves, replays and logs."""

import hashlib
from typing import Annotated, Any, Literal

import msgspec

from wartable.engine.contract import State
from wartable.engine.errors import BadRecord, printable
from wartable.engine.text import MEGABYTE

FORMAT = 1
MAX_RECORD_BYTES = 64 * MEGABYTE
MAX_STEPS = 2_000_000

Assist = Literal["undo", "reroll", "hint"]


class Record(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT
    game: str
    rules_version: int
    options: dict[str, Any]
    names: list[str]
    players: list[str]
    seed: str  # JavaScript's numbers would lose its low digits
    actions: Annotated[list[str], msgspec.Meta(max_length=MAX_STEPS)]
    position: Annotated[int, msgspec.Meta(ge=0)]
    rerolls: Annotated[int, msgspec.Meta(ge=0, le=2**31)]
    assists: list[Assist]
    digest: str


class _Version(msgspec.Struct):
    format: int


def digest(record: Record, state: State) -> str:
    """Covers the record as well as the position: two lists of actions can end alike."""
    dice = state.dice
    position = [state.to_move, state.over, state.winner, dice.a, dice.b, dice.c, dice.d]
    unsigned = msgspec.structs.asdict(record) | {"digest": "", "options": _even(record.options)}
    whole = msgspec.json.encode([unsigned, position, state.fingerprint()], order="sorted")
    return hashlib.sha256(whole).hexdigest()


def _even(value: object) -> object:
    """JSON tools write 4.0 as 4, which must not change the digest."""
    if isinstance(value, dict):
        return {key: _even(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_even(entry) for entry in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def encode(record: Record) -> bytes:
    """JSON with a line for each field."""
    fields = msgspec.structs.asdict(record).items()
    lines = [b'  "%s": %s' % (key.encode(), msgspec.json.encode(value)) for key, value in fields]
    return b"{\n" + b",\n".join(lines) + b"\n}"


def decode(text: str | bytes) -> Record:
    try:
        version = msgspec.json.decode(text, type=_Version).format
        if version != FORMAT:
            origin = "a newer Wartable" if version > FORMAT else "no Wartable"
            raise BadRecord(
                f"this record has format {version}, from {origin}; this one reads format {FORMAT}."
            )
        return msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = printable(str(error))[:200]
        raise BadRecord(f"this is not a whole Wartable record ({cause}).") from None
