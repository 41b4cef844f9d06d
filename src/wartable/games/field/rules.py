# mypyc: compile
"""Field's rules. Squares are numbered row by row from the top left."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i8, i64, u8

from wartable.engine.contract import NOBODY, Rules, State, View
from wartable.engine.dice import PLAY, SET_UP, Dice, Seed
from wartable.games.field.side import LinePacking, Side

if TYPE_CHECKING:
    from wartable.games.field.options import FieldOptions

# After these three come a capture for each square, then a sabotage for each.
STRIKE: Final = 0
WEAKEN_ATTACK: Final = 1
WEAKEN_DEFENCE: Final = 2
CAPTURE: Final = 3


@final
class FieldRules(Rules):
    def __init__(self, options: FieldOptions) -> None:
        size: int = options.size
        self.size: i64 = size
        self.squares: i64 = size * size
        self.first_sabotage: i64 = CAPTURE + size * size
        self.steal: bool = options.sabotage == "steal"
        self.coins = vec[i64](options.coins)
        self.attack: i64 = options.attack
        self.defence: i64 = options.defence
        self.hearts: i64 = options.hearts
        self.attack_dice: i64 = options.attack_dice
        self.defence_dice: i64 = options.defence_dice
        self.die_sides: i64 = options.die_sides
        self.weaken_by: i64 = options.weaken_by
        self.weaken_price: tuple[i64, i64] = options.weaken_price
        self.square_price: tuple[i64, i64] = options.square_price
        self.boosts = vec[vec[i64]]([vec[i64](boost) for boost in options.boosts])
        # Blank boards: copying one is quicker than filling one.
        self.no_boosts: Final = vec[i64]([0] * self.squares)
        self.no_holders: Final = vec[i8]([NOBODY] * self.squares)

        lines = [[row * size + column for row in range(size)] for column in range(size)]
        if options.diagonals:
            lines.append([row * size + row for row in range(size)])
            lines.append([row * size + size - 1 - row for row in range(size)])
        self.lines: Final = vec[vec[i64]]([vec[i64](line) for line in lines])
        self.lines_through = [
            [number for number, line in enumerate(lines) if square in line]
            for square in range(size * size)
        ]
        self._packing: Final = LinePacking(self.lines_through, size)

        places = [f"{square % size + 1},{square // size + 1}" for square in range(size * size)]
        actions = ["strike", "weaken attack", "weaken defence"]
        actions += [f"{verb} {place}" for verb in ("capture", "sabotage") for place in places]
        # By action. The first three have no square, and 0 stands in.
        self.square_of: Final = vec[u8]([u8(n) for n in [0] * CAPTURE + [*range(size * size)] * 2])
        super().__init__(2, actions, actions_per_turn=2)

    def start(self, seed: Seed) -> Field:
        damage, defence, coins = self.no_boosts[:], self.no_boosts[:], self.no_boosts[:]
        dice = seed.dice(SET_UP, 0)
        for boost in self.boosts:
            square = dice.below(self.squares)
            damage[square] += boost[0]
            defence[square] += boost[1]
            coins[square] += boost[2]
        field = Field(
            self,
            seed.dice(PLAY, 0),
            (damage, defence, coins),
            self.no_holders[:],
            Side(0, self.attack, self.defence, self.hearts, self.coins[0], self._packing),
            Side(1, self.attack, self.defence, self.hearts, self.coins[1], self._packing),
        )
        field.draw_prices()
        return field


@final
class Field(State):
    def __init__(
        self,
        rules: FieldRules,
        dice: Dice,
        boosts: tuple[vec[i64], vec[i64], vec[i64]],
        holder: vec[i8],
        mover: Side,
        rival: Side,
    ) -> None:
        super().__init__(rules, dice)
        self.rules: Final = rules
        self.damage_on: Final = boosts[0]  # by square, the sum of its boosts
        self.defence_on: Final = boosts[1]
        self.coins_on: Final = boosts[2]  # until its first holder takes them
        self.holder: Final = holder
        self.mover = mover
        self.rival = rival
        self.moves: i64 = 0
        self.attack_price: i64 = 0
        self.defence_price: i64 = 0
        self.square_price: i64 = 0
        self._unreported_rolls: tuple[list[int], ...] = ()

    def objection(self, action: i64) -> str | None:
        if action >= self.rules.first_sabotage:
            if not self.holds(self.rival.seat, action - self.rules.first_sabotage):
                return "They do not hold that square."
        elif action >= CAPTURE:
            is_own = self.holds(self.mover.seat, action - CAPTURE)
            return "You already hold that square." if is_own else None
        elif action == STRIKE:
            if self.mover.has_path():
                return None
            return "You need a path to strike: a whole straight line from your end to theirs."
        return "You are short of coins." if self.mover.coins < self.price(action) else None

    def random_action(self, dice: Dice) -> i64:
        while True:  # a side with no square left to capture has a path, and may strike
            action = dice.below_unchecked(self.action_count)
            if self._is_worth_checking(action) and self.objection(action) is None:
                return action

    def apply(self, action: i64) -> None:
        self.moves += 1
        if action == STRIKE:
            self._strike()
        elif action < CAPTURE:
            self._weaken(action)
        elif action < self.rules.first_sabotage:
            self._capture(action - CAPTURE)
        else:
            self._sabotage(action - self.rules.first_sabotage)
        if not self.over:
            self.mover, self.rival = self.rival, self.mover
            self.to_move = self.mover.seat
            self.draw_prices()

    def _capture(self, square: i64) -> None:
        attack = self._roll(self.rules.attack_dice) + self.mover.attack
        defence = self._roll(self.rules.defence_dice) + self.rival.defence
        if self.events is not None:
            self._report_capture(square, attack, defence)
        if attack > defence:
            self.win_square(square)

    def win_square(self, square: i64) -> None:
        self._release(square)
        self._take(square)

    def _weaken(self, action: i64) -> None:
        self.mover.coins -= self.price(action)
        if action == WEAKEN_ATTACK:
            self.rival.attack_sum -= self.rules.weaken_by
        else:
            self.rival.defence_sum -= self.rules.weaken_by
        if self.events is not None:
            self._report_weakening(action)

    def _sabotage(self, square: i64) -> None:
        self.mover.coins -= self.square_price
        if self.events is not None:
            self.report(
                "sabotage",
                seat=self.to_move,
                square=self._place(square),
                price=self.square_price,
                stolen=self.rules.steal,
            )
        self._release(square)
        if self.rules.steal:
            self._take(square)

    def _strike(self) -> None:
        self.rival.hearts -= 1
        if self.events is not None:
            self.report("strike", seat=self.to_move, hearts=self.rival.hearts)
        if self.rival.hearts == 0:
            self.finish(self.to_move)

    def _release(self, square: i64) -> None:
        if self.holds(self.rival.seat, square):
            rival = self.rival
            self.holder[square] = NOBODY
            rival.lost += 1
            rival.remove_from_lines(square)
            rival.attack_sum -= self.damage_on[square]
            rival.defence_sum -= self.defence_on[square]

    def _take(self, square: i64) -> None:
        damage, defence = self.damage_on[square], self.defence_on[square]
        coins, mover = self.coins_on[square], self.mover
        self.holder[square] = i8(mover.seat)
        self.coins_on[square] = 0
        mover.captured += 1
        mover.add_to_lines(square)
        mover.attack_sum += damage
        mover.defence_sum += defence
        mover.coins += coins
        if self.events is not None and (damage != 0 or defence != 0 or coins != 0):
            self.report("boost", seat=self.to_move, damage=damage, defence=defence, coins=coins)

    def draw_prices(self) -> None:
        dice = self.dice
        least, most = self.rules.weaken_price
        self.attack_price = dice.between_unchecked(least, most)
        self.defence_price = dice.between_unchecked(least, most)
        least, most = self.rules.square_price
        self.square_price = dice.between_unchecked(least, most)

    def price(self, sabotage: i64) -> i64:
        if sabotage == WEAKEN_ATTACK:
            return self.attack_price
        return self.defence_price if sabotage == WEAKEN_DEFENCE else self.square_price

    def holds(self, seat: i64, square: i64) -> bool:
        return i64(self.holder[square]) == seat

    def has_path(self, seat: i64) -> bool:
        return self.side(seat).has_path()

    def paths(self, seat: i64) -> list[list[int]]:
        lines, side = self.rules.lines, self.side(seat)
        whole = [line for line in range(len(lines)) if side.gaps(line) == 0]
        return [[square for square in lines[line]] for line in whole]

    def side(self, seat: i64) -> Side:
        return self.mover if self.mover.seat == seat else self.rival

    def _is_worth_checking(self, action: i64) -> bool:
        """A shortcut for random play, which turns most illegal draws away before `objection`."""
        can_pay = self.mover.coins >= self.square_price
        affordable = self.action_count if can_pay else self.rules.first_sabotage
        is_own = self.holds(self.mover.seat, i64(self.rules.square_of[action]))
        # With `&` and `|`, the processor has one branch to guess and not three.
        return (action < affordable) & ((action < CAPTURE) | (not is_own))

    def _roll(self, count: i64) -> i64:
        if self.events is None:
            return self.dice.roll_unchecked(count, self.rules.die_sides)
        return self._roll_for_report(count)

    def _roll_for_report(self, count: i64) -> i64:
        faces = self.dice.faces(count, self.rules.die_sides)
        self._unreported_rolls += (faces,)
        return sum(faces)

    def _report_capture(self, square: i64, attack: i64, defence: i64) -> None:
        rolls, self._unreported_rolls = self._unreported_rolls, ()
        self.report(
            "capture",
            seat=self.to_move,
            square=self._place(square),
            attack_dice=rolls[0],
            attack=attack,
            defence_dice=rolls[1],
            defence=defence,
            won=attack > defence,
        )

    def _report_weakening(self, action: i64) -> None:
        total = self.rival.attack_sum if action == WEAKEN_ATTACK else self.rival.defence_sum
        self.report(
            "weaken",
            seat=self.to_move,
            what="attack" if action == WEAKEN_ATTACK else "defence",
            now=max(total, 0),
            deficit=max(-total, 0),
            price=self.price(action),
        )

    def _place(self, square: i64) -> list[int]:
        return [square % self.rules.size + 1, square // self.rules.size + 1]

    def view(self, seat: i64) -> View:
        rules = self.rules
        return {
            "size": rules.size,
            "die_sides": rules.die_sides,
            "dice": [rules.attack_dice, rules.defence_dice],
            "weaken_by": rules.weaken_by,
            "steal": rules.steal,
            "lines": [[square for square in line] for line in rules.lines],
            "turn": (self.moves + 1) // 2 if self.over else self.moves // 2 + 1,
            "holders": [None if holder == NOBODY else int(holder) for holder in self.holder],
            "boosts": [
                [self.damage_on[square], self.defence_on[square], self.coins_on[square]]
                for square in range(rules.squares)
            ],
            "sides": [self._side_view(self.side(0)), self._side_view(self.side(1))],
            "prices": {
                "attack": self.attack_price,
                "defence": self.defence_price,
                "square": self.square_price,
            },
        }

    def _side_view(self, side: Side) -> View:
        return {
            "attack": side.attack,
            "defence": side.defence,
            "attack_deficit": side.attack - side.attack_sum,
            "defence_deficit": side.defence - side.defence_sum,
            "hearts": side.hearts,
            "coins": side.coins,
            "captured": side.captured,
            "lost": side.lost,
            "paths": self.paths(side.seat),
        }

    def copy(self) -> Field:
        field = Field(
            self.rules,
            self.dice.copy(),
            (self.damage_on, self.defence_on, self.coins_on[:]),  # only the coins ever change
            self.holder[:],
            self.mover.copy(),
            self.rival.copy(),
        )
        field.take_progress(self)
        field.moves = self.moves
        field.attack_price = self.attack_price
        field.defence_price = self.defence_price
        field.square_price = self.square_price
        return field

    def metrics(self) -> list[int]:
        return [(self.moves + 1) // 2]

    def fingerprint(self) -> list[int]:
        numbers: list[int] = [self.moves, self.attack_price, self.defence_price, self.square_price]
        for side in (self.side(0), self.side(1)):
            numbers += [side.attack_sum, side.defence_sum, side.hearts, side.coins]
        return numbers + [int(holder) for holder in self.holder]
