"""The facts in Battleship's rules.md that are worked out from the options."""

from collections import Counter

from wartable.config.rulebook import Fact
from wartable.games.battleship.options import BattleshipOptions
from wartable.words import counted, listed


def facts(options: BattleshipOptions) -> dict[str, Fact]:
    kinds = sorted(Counter(options.fleet).items(), reverse=True)
    ships = [f"{counted(count, 'ship')} of {counted(length, 'cell')}" for length, count in kinds]
    return {"ships": listed(ships)}
