# mypyc: compile
"""The player or an enemy, as a fight sees them."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from wartable.engine.contract import View

ALWAYS: Final = 10_000  # chances are whole hundredths of a percent


def chance(percent: float) -> i64:
    return round(percent * 100)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Fighter:
    def __init__(self, health: i64, damage: i64, armour: i64, critical: i64, potions: i64) -> None:
        self.health = health
        self.max_health = health
        self.damage = damage
        self.armour = armour
        self.critical = critical
        self.potions = potions
        self.experience: i64 = 0  # the player's own, or what an enemy gives

    def blow(self, target: "Fighter", factor: i64) -> i64:
        """Damage, multiplied on a critical, less the target's armour, and never below 0."""
        harm = self.damage * factor - target.armour
        return harm if harm > 0 else i64(0)

    def drink(self, heal: i64) -> i64:
        """Use a potion, and return the health gained. What passes the maximum is wasted."""
        missing = self.max_health - self.health
        gain = heal if heal < missing else missing
        self.potions -= 1
        self.health += gain
        return gain

    def view(self) -> View:
        return {
            "health": self.health,
            "max_health": self.max_health,
            "damage": self.damage,
            "armour": self.armour,
            "critical": int(self.critical) / 100,
            "potions": self.potions,
            "experience": self.experience,
        }

    def copy(self) -> "Fighter":
        fighter = Fighter(self.max_health, self.damage, self.armour, self.critical, self.potions)
        fighter.health, fighter.experience = self.health, self.experience
        return fighter
