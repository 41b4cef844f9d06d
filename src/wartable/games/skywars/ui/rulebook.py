"""The facts in Sky Wars' rules.md that are worked out from the options."""

from wartable.config.rulebook import Fact, Sign
from wartable.games.skywars.options import SkyWarsOptions
from wartable.words import counted, percent


def facts(options: SkyWarsOptions) -> dict[str, Fact]:
    total = sum(enemy.weight for enemy in options.enemies)
    rows: list[list[str | Sign]] = [
        [
            Sign(enemy.name, enemy.look or enemy.name[0]),
            enemy.name,
            percent(enemy.weight / total),
            str(enemy.speed),
            str(enemy.strength),
        ]
        for enemy in options.enemies
    ]
    return {
        "passive_danger": counted(options.passive_limit, "enemy", "enemies"),
        "aggressive_danger": counted(options.aggressive_limit, "enemy", "enemies"),
        "never_aggressive": options.aggressive_moves == 0,
        "spawn_percent": percent(options.spawn_chance),
        "enemy_table": [["Sign", "Name", "Share", "Speed", "Strength"], *rows],
    }
