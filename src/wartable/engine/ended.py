"""A match that bots played with no history, for a caller that may want only its end."""

from collections.abc import Callable
from typing import Any

from wartable.engine.contract import Rules, State
from wartable.engine.game import Game
from wartable.engine.match import Match
from wartable.engine.position import Playable


class EndedMatch(Match):
    """Its views and outcome cost nothing. Asked for more, it plays again and becomes that Match."""

    def __init__(self, game: Game, rules: Rules, end: State, replay: Callable[[], Match]) -> None:
        Playable.__init__(self, game, rules)
        self.stand_ins = {}
        self._end, self._replay = end, replay

    @property
    def _state(self) -> State:
        return self._end

    def _is_over(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        own = vars(self)
        own.update(vars(own.pop("_replay")()) | own)
        del own["_end"]
        self.__class__ = Match  # type: ignore[assignment]
        return getattr(self, name)
