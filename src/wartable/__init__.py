"""Five turn-based games on one deterministic engine."""

from wartable.engine.errors import BadInput, BadRecord, IllegalMove
from wartable.engine.match import Match, Outcome, load, new

__all__ = ["BadInput", "BadRecord", "IllegalMove", "Match", "Outcome", "load", "new"]
