"""The facts in Dungeon's rules.md that are worked out from the options."""

from wartable.config.rulebook import Fact
from wartable.games.dungeon.options import DungeonOptions
from wartable.games.dungeon.terrain import MOST_GUARDS
from wartable.words import counted


def facts(options: DungeonOptions) -> dict[str, Fact]:
    return {
        "own_map": bool(options.map),  # and no more, since what is on it is secret
        "enemy_count": counted(options.enemies, "enemy", "enemies"),
        "pile_count": counted(options.piles, "pile"),
        "is_guarded": not options.map and options.enemies >= MOST_GUARDS,
    }
