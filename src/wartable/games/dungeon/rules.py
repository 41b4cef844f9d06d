# mypyc: compile
"""Dungeon's rules. An enemy's numbers and a pile's gold are drawn when the player meets them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr, u8

from wartable.engine.contract import NOBODY, Rules, State, View
from wartable.engine.dice import PLAY, SET_UP, Dice, Seed
from wartable.games.dungeon.terrain import (
    ANYWHERE,
    EMPTY,
    ENEMY,
    FINISH,
    GOLD,
    MOST_GUARDS,
    SEEN,
    SIGNS,
    UNSEEN,
    VISITED,
    Terrain,
    count_of,
)

if TYPE_CHECKING:
    from wartable.games.dungeon.options import DungeonOptions

ALWAYS: Final = 10_000  # chances are whole hundredths of a percent

ACTIONS: Final = ["up", "down", "right", "left", "fight", "decline", "attack", "drink"]
FIGHT: Final = 4
DECLINE: Final = 5
ATTACK: Final = 6
DRINK: Final = 7

WALKING: Final = 0
FACING: Final = 1
FIGHTING: Final = 2
PHASES: Final = ("walking", "facing", "fighting")

WINDOW: Final = 31  # a view shows this many cells each way at most, and scrolls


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

    def blow(self, target: Fighter, factor: i64) -> i64:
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

    def copy(self) -> Fighter:
        fighter = Fighter(self.max_health, self.damage, self.armour, self.critical, self.potions)
        fighter.health, fighter.experience = self.health, self.experience
        return fighter


@final
class DungeonRules(Rules):
    def __init__(self, options: DungeonOptions, version: i64) -> None:
        self.version: Final = version
        rows = options.map
        width, height = (len(rows[0]), len(rows)) if rows else (options.width, options.height)
        self.terrain: Final = Terrain(width, height, options.wrap_sight)
        # The map from the options. It is empty if each game generates its own.
        self.drawn = vec[u8]([max(SIGNS.find(sign), EMPTY) for sign in "".join(rows)])
        self.seen: Final = self.terrain.blank[:]  # as a game begins
        self.terrain.look_around(self.terrain.start, self.seen)
        self.enemies: i64 = options.enemies
        self.piles: i64 = options.piles
        self.density: float = width * height / (options.width * options.height)
        self.memory: bool = options.memory
        self.loot: i64 = options.loot
        self.gold: i64 = options.gold
        self.pile_gold: tuple[i64, i64] = options.pile_gold
        self.player = Fighter(
            options.health,
            options.damage,
            options.armour,
            chance(options.critical),
            options.potions,
        )
        self.enemy_health: tuple[i64, i64] = options.enemy_health
        self.enemy_damage: i64 = options.enemy_damage
        self.enemy_armour: i64 = options.enemy_armour
        least, most = options.enemy_critical
        self.enemy_critical: tuple[i64, i64] = chance(least), chance(most)
        self.enemy_potions: i64 = options.enemy_potions
        self.enemy_experience: tuple[i64, i64] = options.enemy_experience
        self.critical_factor: i64 = options.critical_factor
        self.potion_heal: i64 = options.potion_heal
        self.potion_drop: i64 = chance(options.potion_drop)
        self.first_need: i64 = options.first_need
        self.level_need: i64 = options.level_need
        self.level_health: i64 = options.level_health
        self.level_damage: i64 = options.level_damage
        self.level_armour: i64 = options.level_armour
        self.level_critical: i64 = chance(options.level_critical)
        super().__init__(1, ACTIONS)

    def start(self, seed: Seed) -> Dungeon:
        if len(self.drawn) > 0:
            cells = self.drawn[:]
        else:
            cells = self.terrain.generate(self.enemies, self.piles, seed.dice(SET_UP, 0))
        return Dungeon(self, seed.dice(PLAY, 0), cells, self.seen[:], self.player.copy())

    def new_enemy(self, health: i64, critical: i64) -> Fighter:
        return Fighter(health, self.enemy_damage, self.enemy_armour, critical, self.enemy_potions)

    def earns_level(self, experience: i64, need: i64) -> bool:
        return experience >= need if self.version == 1 else experience > need

    def level_up(self, player: Fighter, need: i64) -> i64:
        """Trade the experience needed for a level, and return what the next one needs."""
        player.experience -= need
        player.health += self.level_health
        player.max_health += self.level_health
        player.damage += self.level_damage
        player.armour += self.level_armour
        player.critical += self.level_critical
        return need + self.level_need


@final
class Dungeon(State):
    def __init__(
        self, rules: DungeonRules, dice: Dice, cells: vec[u8], seen: vec[u8], player: Fighter
    ) -> None:
        super().__init__(rules, dice)
        self.rules: Final = rules
        self.cells: Final = cells
        self._seen: Final = seen
        self._steps_since_seen: i64 = 0
        self.player: Final = player
        self.enemy = player  # a stand-in until the first fight
        self.phase: i64 = WALKING
        self.position: i64 = rules.terrain.start
        self.faced: i64 = rules.terrain.start  # the enemy's cell, when not walking
        self.gold: i64 = rules.gold
        self.level: i64 = 1
        self.need: i64 = rules.first_need
        self.kills: i64 = 0
        self.piles_taken: i64 = 0

    def objection(self, action: i64) -> str | None:
        if self.phase == WALKING:
            return None if action < FIGHT else "There is no enemy before you."
        if self.phase == FACING:
            return None if FIGHT <= action <= DECLINE else "First fight this enemy, or decline."
        if action < ATTACK:
            return "A fight is to the death: attack or drink."
        return "You have no potion." if action == DRINK and self.player.potions == 0 else None

    def random_action(self, dice: Dice) -> i64:
        if self.phase == WALKING:
            return dice.below(4)
        if self.phase == FACING:
            return FIGHT + dice.below(2)
        return ATTACK + dice.below(2) if self.player.potions > 0 else i64(ATTACK)

    def apply(self, action: i64) -> None:
        if action < FIGHT:
            self._walk(action)
        elif action == FIGHT:
            self._begin_fight()
        elif action == DECLINE:
            self.phase = WALKING
            if self.events is not None:
                self.report("decline")
        else:
            self._exchange(action)

    def _walk(self, direction: i64) -> None:
        cell = self.rules.terrain.step(self.position, direction)
        found = self.cells[cell]
        if found == ENEMY:
            self._face(cell)
            return
        self._enter(cell)
        if self.events is not None:
            self.report("walk", direction=ACTIONS[direction], position=self._place(cell))
        if found == GOLD:
            amount = self._draw(self.rules.pile_gold)
            self.gold += amount
            self.piles_taken += 1
            self.cells[cell] = EMPTY
            if self.events is not None:
                self.report("gold", amount=amount, gold=self.gold)
        elif found == FINISH:
            self.report("finish", gold=self.gold)
            self.finish(0)

    def _enter(self, cell: i64) -> None:
        self.position = cell
        self._seen[cell] = VISITED
        self._steps_since_seen += 1

    def _face(self, cell: i64) -> None:
        self.phase = FACING
        self.faced = cell
        self._seen[cell] = SEEN  # even across an edge, where sight does not reach
        if self.events is not None:
            self.report("face", position=self._place(cell))

    def _begin_fight(self) -> None:
        rules = self.rules
        self.phase = FIGHTING
        health, critical = self._draw(rules.enemy_health), self._draw(rules.enemy_critical)
        self.enemy = rules.new_enemy(health, critical)
        self.enemy.experience = self._draw(rules.enemy_experience)
        if self.events is not None:
            self.report("fight", enemy=self.enemy.view())

    def _exchange(self, action: i64) -> None:
        player, enemy = self.player, self.enemy
        if action == ATTACK:
            self._strike(player, enemy)
        else:
            self._drink(player)
        if enemy.health == 0:
            self._kill()
        elif enemy.potions > 0 and self.dice.below(enemy.max_health) >= enemy.health:
            self._drink(enemy)  # with a chance equal to its share of missing health
        else:
            self._strike(enemy, player)
            if player.health == 0:
                self.report("death")
                self.finish(NOBODY)

    def _strike(self, striker: Fighter, target: Fighter) -> None:
        critical = self.dice.below(ALWAYS) < striker.critical
        harm = striker.blow(target, self.rules.critical_factor if critical else i64(1))
        target.health = target.health - harm if target.health > harm else i64(0)
        if self.events is not None:
            self.report(
                "blow", by=self._who(striker), harm=harm, critical=critical, left=target.health
            )

    def _drink(self, drinker: Fighter) -> None:
        gain = drinker.drink(self.rules.potion_heal)
        if self.events is not None:
            self.report("drink", by=self._who(drinker), gain=gain, health=drinker.health)

    def _kill(self) -> None:
        self.phase = WALKING
        self.cells[self.faced] = EMPTY
        self._enter(self.faced)
        self.kills += 1
        self.gold += self.rules.loot
        self.player.experience += self.enemy.experience
        potion = self.dice.below(ALWAYS) < self.rules.potion_drop
        if potion:
            self.player.potions += 1
        if self.events is not None:
            self.report(
                "kill", experience=self.enemy.experience, potion=potion, loot=self.rules.loot
            )
        while self.rules.earns_level(self.player.experience, self.need):
            self._level_up()

    def _level_up(self) -> None:
        self.need = self.rules.level_up(self.player, self.need)
        self.level += 1
        if self.events is not None:
            self.report("level", level=self.level, player=self.player.view(), need=self.need)

    def _draw(self, span: tuple[i64, i64]) -> i64:
        return self.dice.between(span[0], span[1])

    def _who(self, fighter: Fighter) -> str:
        return "player" if fighter is self.player else "enemy"

    def _place(self, cell: i64) -> list[int]:
        width = self.rules.terrain.width
        return [cell % width + 1, cell // width + 1]

    def view(self, seat: i64) -> View:
        terrain = self.rules.terrain
        left = window_start(self.position % terrain.width, terrain.width)
        top = window_start(self.position // terrain.width, terrain.height)
        sight = terrain.in_sight(self.position)
        rows = [
            "".join(
                [
                    self._sign(row * terrain.width + column, sight)
                    for column in range(left, min(left + WINDOW, terrain.width))
                ]
            )
            for row in range(top, min(top + WINDOW, terrain.height))
        ]
        return {
            "width": terrain.width,
            "height": terrain.height,
            "corner": [left + 1, top + 1],
            "rows": rows,
            # Sight that wraps can reach cells outside the window.
            "sight": [
                {"position": self._place(cell), "sign": self._sign(cell, sight)} for cell in sight
            ],
            "position": self._place(self.position),
            "phase": PHASES[self.phase],
            "faced": None if self.phase == WALKING else self._place(self.faced),
            "player": self.player.view(),
            "enemy": self.enemy.view() if self.phase == FIGHTING else None,
            "gold": self.gold,
            "level": self.level,
            "need": self.need,
            "kills": self.kills,
            "in_danger": self.phase == FIGHTING and self._in_danger(),
        }

    def _in_danger(self) -> bool:
        """Whether the enemy may outlive an attack, and kill the player with its answer."""
        player, enemy = self.player, self.enemy
        worst = enemy.blow(player, self.rules.critical_factor if enemy.critical > 0 else i64(1))
        return 0 < player.health <= worst and enemy.health > player.blow(enemy, 1)

    def _sign(self, cell: i64, sight: vec[i64]) -> str:
        if cell == self.position:
            return "P"
        if cell in sight or (self.rules.memory and self.seen()[cell] != UNSEEN):
            return SIGNS[int(self.cells[cell])]
        return "#"

    def seen(self) -> vec[u8]:
        """By cell: UNSEEN, SEEN or VISITED. It catches up only here, so that walking is quick."""
        terrain, seen = self.rules.terrain, self._seen
        if self._steps_since_seen == 1:
            terrain.look_around(self.position, seen)
        elif self._steps_since_seen > 1:
            for cell in range(len(seen)):
                if seen[cell] == VISITED:
                    terrain.look_around(cell, seen)
        self._steps_since_seen = 0
        return seen

    def redraw_secrets(self, seat: i64) -> None:
        rules = self.rules
        enemies, piles = rules.enemies, rules.piles
        guards = min(enemies, MOST_GUARDS)
        if len(rules.drawn) > 0:  # a file's counts are secret too: expect the usual crowding
            enemies, piles = int(int(enemies) * rules.density), int(int(piles) * rules.density)
            guards = ANYWHERE
        enemies, piles = enemies - self.kills, piles - self.piles_taken
        rules.terrain.redraw(self.cells, self.seen(), enemies, piles, guards, self.dice)

    def copy(self) -> Dungeon:
        dungeon = Dungeon(
            self.rules, self.dice.copy(), self.cells[:], self.seen()[:], self.player.copy()
        )
        dungeon.take_progress(self)
        dungeon.enemy = self.enemy.copy()
        dungeon.phase, dungeon.position, dungeon.faced = self.phase, self.position, self.faced
        dungeon.gold, dungeon.level, dungeon.need = self.gold, self.level, self.need
        dungeon.kills, dungeon.piles_taken = self.kills, self.piles_taken
        return dungeon

    def count(self, thing: u8) -> i64:
        return count_of(thing, self.cells)

    def metrics(self) -> list[int]:
        return [self.gold, self.kills, self.count(GOLD)]

    def score(self, seat: i64) -> int:
        return self.gold if self.winner == 0 else 0

    def fingerprint(self) -> list[int]:
        player = self.player
        numbers: list[int] = [self.position, self.phase, self.gold, self.level, self.kills]
        numbers += [player.health, player.potions, player.experience]
        numbers.append(self.enemy.health if self.phase == FIGHTING else 0)
        return numbers + [int(cell) for cell in self.cells]


def window_start(at: i64, length: i64) -> i64:
    return max(0, min(at - WINDOW // 2, length - WINDOW))
