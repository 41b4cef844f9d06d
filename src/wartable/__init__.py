"""Five turn-based games on one deterministic engine."""

from importlib import import_module
from typing import TYPE_CHECKING

from wartable.api import load, new
from wartable.engine.errors import BadInput, BadRecord, IllegalMove
from wartable.engine.game import Outcome
from wartable.engine.match import Match
from wartable.engine.position import Position

__all__ = [
    "BadInput",
    "BadRecord",
    "IllegalMove",
    "Match",
    "Outcome",
    "Position",
    "analyse",
    "balance",
    "compare",
    "load",
    "new",
    "simulate",
    "sweep",
    "tournament",
]

# These load when they are first used, so that playing one match never waits for them.
_LAZY = {
    "analyse": "wartable.lab.analyse",
    "balance": "wartable.lab.balance",
    "compare": "wartable.lab.compare",
    "simulate": "wartable.lab.simulate",
    "sweep": "wartable.lab.sweep",
    "tournament": "wartable.tournaments.ranking",
}

if TYPE_CHECKING:
    from wartable.lab.analyse import analyse
    from wartable.lab.balance import balance
    from wartable.lab.compare import compare
    from wartable.lab.simulate import simulate
    from wartable.lab.sweep import sweep
    from wartable.tournaments.ranking import tournament
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'wartable' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})
