"""The facts in Field's rules.md that are worked out from the options."""

from wartable.config.rulebook import Fact
from wartable.games.field.ai.chances import Chances
from wartable.games.field.options import FieldOptions
from wartable.words import counted, percent


def facts(options: FieldOptions) -> dict[str, Fact]:
    chances = Chances(options.attack_dice, options.defence_dice, options.die_sides)
    return {
        "heart_count": counted(options.hearts, "heart"),
        "first_coins": counted(options.coins[0], "coin"),
        "second_coins": counted(options.coins[1], "coin"),
        "your_dice": counted(options.attack_dice, "die", "dice"),
        "their_dice": counted(options.defence_dice, "die", "dice"),
        "first_chance": percent(chances.of(options.attack, options.defence)),
        "steals": options.sabotage == "steal",
        "has_boosts": bool(options.boosts),
    }
