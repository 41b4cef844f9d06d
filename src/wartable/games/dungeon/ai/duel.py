# mypyc: compile
"""The exact chance of winning one fight under the best use of potions."""

from math import gcd
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from wartable.games.dungeon.rules import ALWAYS, DungeonRules, Fighter

MOST_CELLS: Final = 3_000_000  # the work allowed for one question
MOST_DEPTH: Final = 250
ROW_COST: Final = 40  # making a row takes about as long as filling this many cells
SURE: Final = 1 - 1e-12


class TooBig(Exception):
    """The table would take too long to fill."""


@final
class Blows:
    """The harm that one fighter does to another."""

    def __init__(self, striker: Fighter, target: Fighter, factor: i64) -> None:
        self.chance: float = min(int(striker.critical) / ALWAYS, 1.0)  # of a critical
        self.plain: i64 = striker.blow(target, factor if self.chance == 1 else 1)
        self.critical: i64 = striker.blow(target, factor if self.chance > 0 else 1)
        self.harmless: float = 0.0 if self.plain else 1 - self.chance if self.critical else 1.0
        extra = float(self.critical - self.plain)
        self.mean: float = float(self.plain) + self.chance * extra
        self.variance: float = self.chance * (1 - self.chance) * extra * extra


@final
class Row:
    """Winning chances by the player's health. Each list stops where the win becomes sure."""

    def __init__(self, my_turn: vec[float], their_turn: vec[float]) -> None:
        self.my_turn = my_turn
        self.their_turn = their_turn


def _at(chances: vec[float], health: i64) -> float:
    if health <= 0:
        return 0.0
    return chances[health] if health < len(chances) else 1.0


@final
class Duel:
    """Dynamic programming, with a row for each enemy health and each side's count of potions."""

    def __init__(self, rules: DungeonRules, player: Fighter, enemy: Fighter, cells: i64) -> None:
        self.player = player
        self.enemy = enemy
        self.cells = cells  # what is left of the work allowed
        self.heal: i64 = rules.potion_heal
        self.dealt = Blows(player, enemy, rules.critical_factor)
        self.taken = Blows(enemy, player, rules.critical_factor)
        # The player's health moves in multiples of this, so counting in them loses nothing.
        self.unit: i64 = max(1, gcd(self.taken.plain, self.taken.critical, self.heal))
        self.rows: dict[int, Row] = {}
        self.won = Row(vec[float](), vec[float]())

    def best(self) -> float:
        return 1.0 if self._cannot_lose() else max(self.attacking(), self.drinking())

    def attacking(self) -> float:
        """The chance after attacking now, and playing as well as can be from then on."""
        player, enemy, dealt = self.player, self.enemy, self.dealt
        plain = self._row(enemy.health - dealt.plain, enemy.potions, player.potions, 0)
        critical = self._row(enemy.health - dealt.critical, enemy.potions, player.potions, 0)
        health = self._units(player.health)
        usual = _at(plain.their_turn, health)
        return usual + dealt.chance * (_at(critical.their_turn, health) - usual)

    def drinking(self) -> float:
        player, enemy = self.player, self.enemy
        if player.potions == 0:
            return 0.0
        row = self._row(enemy.health, enemy.potions, player.potions - 1, 0)
        return _at(row.their_turn, self._units(min(player.health + self.heal, player.max_health)))

    def _cannot_lose(self) -> bool:
        """Whether the player survives even the worst dice, so that no table is needed."""
        player, enemy, worst = self.player, self.enemy, self.taken.critical
        if self.dealt.plain == 0 or player.health <= worst:
            return False
        gain: i64 = min(self.heal, player.max_health - 2 * worst) - worst
        blows = (enemy.health + enemy.potions * self.heal - 1) // self.dealt.plain
        return player.health + player.potions * max(gain, 0) > (blows + 1) * worst

    def _units(self, health: i64) -> i64:
        return (health + self.unit - 1) // self.unit

    def _row(self, left: i64, theirs: i64, mine: i64, depth: i64) -> Row:
        """The row for an enemy with this health left, and with their potions and mine."""
        if left <= 0:
            return self.won
        key: int = (mine * (self.enemy.potions + 1) + theirs) * (self.enemy.max_health + 1) + left
        row = self.rows.get(key)
        if row is None:
            if depth > MOST_DEPTH:
                raise TooBig
            row = self.rows[key] = self._fill(left, theirs, mine, depth + 1)
        return row

    def _fill(self, left: i64, theirs: i64, mine: i64, depth: i64) -> Row:
        dealt, taken, full = self.dealt, self.taken, self.enemy.max_health
        drinks = float(full - left) / float(full) if theirs > 0 else 0.0
        healed = plain = critical = drunk = self.won
        if drinks > 0:
            healed = self._row(min(left + self.heal, full), theirs - 1, mine, depth)
        if mine > 0:
            drunk = self._row(left, theirs, mine - 1, depth)
        lands = lands_critical = 0.0
        if dealt.plain > 0:
            plain, lands = self._row(left - dealt.plain, theirs, mine, depth), 1 - dealt.chance
        if dealt.critical > 0:
            critical = self._row(left - dealt.critical, theirs, mine, depth)
            lands_critical = dealt.chance
        hurts = (1 - drinks) * (1 - taken.chance) if taken.plain > 0 else 0.0
        hurts_critical = (1 - drinks) * taken.chance if taken.critical > 0 else 0.0

        # Two harmless blows lead back to the same position, so solve for that case directly.
        glances, spares = dealt.harmless, (1 - drinks) * taken.harmless
        scale = 1 / (1 - glances * spares) if dealt.critical > 0 else 0.0
        harm, harm_critical = taken.plain // self.unit, taken.critical // self.unit
        heal, most = self.heal // self.unit, self._units(self.player.max_health)
        my_turn, their_turn = vec[float]([0.0]), vec[float]([0.0])
        self.cells -= ROW_COST
        for health in range(1, most + 1):
            self.cells -= 1
            if self.cells < 0:
                raise TooBig
            reply = drinks * _at(healed.my_turn, health) + hurts * _at(my_turn, health - harm)
            reply += hurts_critical * _at(my_turn, health - harm_critical)
            chance = lands * _at(plain.their_turn, health) + glances * reply
            chance = scale * (chance + lands_critical * _at(critical.their_turn, health))
            if mine > 0:
                chance = max(chance, _at(drunk.their_turn, min(health + heal, most)))
            reply += spares * chance
            if chance >= SURE and reply >= SURE:
                break
            my_turn, their_turn = append(my_turn, chance), append(their_turn, reply)
        return Row(my_turn, their_turn)
