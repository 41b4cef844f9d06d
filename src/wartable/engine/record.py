"""The record: one JSON format for saves, replays and logs."""

import hashlib
from typing import Annotated, Any, Literal

import msgspec

from wartable.engine.contract import State
from wartable.engine.errors import BadRecord, printable, quoted
from wartable.engine.files import MEGABYTE

FORMAT = 4
MAX_RECORD_BYTES = 64 * MEGABYTE
MAX_STEPS = 2_000_000
MAX_REST_BYTES = 8 * MEGABYTE  # of all but the actions; the largest map takes 1 MB

Assist = Literal["undo", "reroll", "hint"]


class Record(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: int = 1
    game: str
    rules_version: int
    options: dict[str, Any]
    names: list[str]
    players: list[str]
    seed: str  # JavaScript's numbers would lose its low digits
    actions: list[str]
    position: Annotated[int, msgspec.Meta(ge=0)]
    rerolls: Annotated[int, msgspec.Meta(ge=0, le=2**31)]
    assists: list[Assist]
    stand_ins: dict[int, int] = {}  # as in `Match`
    digest: str


class _Outline(msgspec.Struct):
    """Enough of a record to check its limits. Decoding it all may take 40 times its size."""

    format: int
    actions: msgspec.Raw = msgspec.Raw()


def digest(record: Record, state: State) -> str:
    """Covers the record as well as the position: two lists of actions can end alike."""
    dice = state.dice
    position = [state.to_move, state.over, state.winner, dice.a, dice.b, dice.c, dice.d]
    options = _whole_floats_as_ints(record.options)
    unsigned = _fields(record) | {"digest": "", "options": options}
    whole = msgspec.json.encode([unsigned, position, state.fingerprint()], order="sorted")
    return hashlib.sha256(whole).hexdigest()


def _fields(record: Record) -> dict[str, Any]:
    fields = msgspec.structs.asdict(record)
    if stand_ins := fields.pop("stand_ins"):
        fields["stand_ins"] = {str(seat): moves for seat, moves in stand_ins.items()}
    return fields


def _whole_floats_as_ints(value: object) -> object:
    """JSON tools write 4.0 as 4, which must not change the digest."""
    if isinstance(value, dict):
        return {key: _whole_floats_as_ints(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_whole_floats_as_ints(entry) for entry in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def encode(record: Record) -> bytes:
    """JSON with a line for each field."""
    fields = _fields(record).items()
    lines = [b'  "%s": %s' % (key.encode(), msgspec.json.encode(value)) for key, value in fields]
    return b"{\n" + b",\n".join(lines) + b"\n}"


def decode(text: str | bytes) -> Record:
    try:
        _check_outline(text.encode() if isinstance(text, str) else text)
        return msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = printable(str(error))[:200]
        raise BadRecord(f"this is not a whole Wartable record ({cause}).") from None


def _check_outline(data: bytes) -> None:
    outline = msgspec.json.decode(data, type=_Outline)
    if not 1 <= outline.format <= FORMAT:
        origin = "a newer Wartable" if outline.format > FORMAT else "no Wartable"
        raise BadRecord(
            f"this record has format {quoted(outline.format)}, from {origin}; "
            f"this one reads formats 1 to {FORMAT}."
        )
    if len(data) - len(outline.actions) > MAX_REST_BYTES:
        raise BadRecord(
            f"apart from its actions, a record holds at most {MAX_REST_BYTES // MEGABYTE} MB."
        )
    if bytes(outline.actions).count(b'"') > 2 * MAX_STEPS:
        raise BadRecord(f"a record holds at most {MAX_STEPS:,} steps.")
