"""What the page may send, and the errors with which a request is refused."""

from enum import Enum
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from wartable.engine.errors import BadInput, printable
from wartable.service import limits
from wartable.store.database import StoreError

T = TypeVar("T")
Word = Annotated[str, msgspec.Meta(max_length=200)]
# This is generous, so that a long name or seed reaches the game, which gives a clearer error.
Value = Annotated[str, msgspec.Meta(max_length=10_000)]


class Reason(Enum):
    """Each value is the HTTP status that means the same."""

    FORBIDDEN = 403
    NOT_FOUND = 404
    TAKEN = 409
    TOO_LARGE = 413
    TOO_MANY = 429
    FAILED = 500
    UNAVAILABLE = 503


class Refused(BadInput):
    """A request that is well formed, but cannot be granted."""

    def __init__(self, message: str, reason: Reason) -> None:
        super().__init__(message, reason)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[0])


FULL = "This server is full. Try again later."
NO_SUCH_MATCH = "There is no such match."


def took_too_long() -> Refused:
    words = f"That took more than the limit of {limits.JOB_SECONDS} seconds."
    return Refused(words, Reason.UNAVAILABLE)


def public_message(error: Exception) -> str:
    """The error as a visitor is told it. They must not learn the database's path."""
    if isinstance(error, StoreError):
        cause = error.cause.removesuffix(".")
        return f"The server could not use its saved matches, so nothing was changed: {cause}."
    return str(error)


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    pass


class Upload(Strict):
    name: Word  # only ever shown in a message
    data: bytes


class NewMatch(Strict):
    game: Word
    players: Annotated[list[Word], msgspec.Meta(max_length=16)] = []
    names: Annotated[list[Value], msgspec.Meta(max_length=16)] = []
    by_link: bool = False
    move_seconds: int | None = None  # these two are for a match by link
    advice: bool = True
    seed: Value | None = None
    preset: Word | None = None
    options: Annotated[dict[Word, Any], msgspec.Meta(max_length=200)] = {}  # as JSON holds them
    changes: Annotated[dict[Word, Value], msgspec.Meta(max_length=200)] = {}
    rules: Upload | None = None
    files: dict[Word, Annotated[list[Upload], msgspec.Meta(min_length=1, max_length=4)]] = {}


class TryAgain(Strict):
    move: int  # how many moves stand
    seat: int


class Join(Strict):
    invitation: Word
    name: Value


class TakeSeat(Strict):
    secret: Word


class Address(Strict):
    address: Annotated[str, msgspec.Meta(max_length=500)]


class Command(Strict):
    """A socket message. It applies only to the revision that its sender was looking at."""

    do: Literal[
        "sync",
        "sit",
        "play",
        "prepare",
        "take_back",
        "undo",
        "redo",
        "agree",
        "refuse",
        "resign",
        "abort",
        "claim",
        "rematch",
        "offer",
        "decline",
        "hint",
        "odds",
    ]
    revision: int = -1
    actions: Annotated[list[Word], msgspec.Meta(max_length=limits.ACTIONS_PER_MESSAGE)] = []


def parse(data: bytes | str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise BadInput(f"That request cannot be read: {printable(str(error)[:200])}.") from None
