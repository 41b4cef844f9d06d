"""Field's odds and hints, and the measures of its review."""

from typing import cast

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Luck
from wartable.engine.bots import Seat, ask
from wartable.engine.contract import Event, State
from wartable.engine.dice import Dice
from wartable.games.field.ai.chances import chances_for
from wartable.games.field.ai.winning import WinningChance
from wartable.games.field.rules import CAPTURE, STRIKE, WEAKEN_ATTACK, WEAKEN_DEFENCE, Field
from wartable.words import counted, listed, percent

WEAK_BOTS = ("random", "classic")


class FieldAnalyst(Analyst):
    def hint(self, seat: Seat) -> Hint:
        action = ask(self.expert, seat)
        return Hint(self.actions[action], _reason(_field(seat), action))

    def odds(self, seat: Seat) -> Odds:
        field, us = _field(seat), max(seat.number, 0)  # a spectator is shown seat 0's
        fall = field.rules.weaken_by
        ours, ours_after = _chance(field, us), _chance(field, us, defence_fall=fall)
        theirs, theirs_after = _chance(field, 1 - us), _chance(field, 1 - us, attack_fall=fall)
        chances = chances_for(field.rules)
        summary = f"Chance of a capture: {percent(ours)}"
        can_lower = us == field.to_move and seat.allows(WEAKEN_DEFENCE)
        if can_lower and percent(ours_after) != percent(ours):
            summary += f", or {percent(ours_after)} after lowering their defence"
        return Odds(
            f"{summary}.",
            {
                "capture": ours,
                "wins": chances.wins(field.side(us).attack, field.side(1 - us).defence),
                "rolls": chances.rolls,
                "after_weaken_defence": ours_after,
                "their_capture": theirs,
                "theirs_after_weaken_attack": theirs_after,
            },
        )

    def cost_unit(self) -> str:
        """`random` lets so many mistakes pass that they are weighed as if against `classic`."""
        unit = "points of winning chance"
        return f"{unit} against a stronger opponent" if "random" in self.players else unit

    def cost(self, seat: Seat, played: int, best: int) -> float:
        chance = WinningChance(_field(seat), against_expert=1 - seat.number not in self._weak())
        return max(100 * (chance.of_move(best) - chance.of_move(played)), 0.0)

    def standing(self, state: State, dice: Dice) -> float:
        """The expert plays on against a weak bot. With none seated, it plays both sides."""
        field, weak = cast(Field, state), self._weak()
        if field.over:
            return 100.0 * (field.winner == 0)
        chance = WinningChance(field, against_expert=not weak)
        first, second = chance.of_seat(0), 1 - chance.of_seat(1)
        return 100 * (first if 1 in weak else second if weak else (first + second) / 2)

    def standing_name(self) -> str:
        if not (weak := self._weak()):
            return "chance to win with expert play on both sides"
        return f"chance to win {'with' if 1 in weak else 'against'} expert play"

    def _weak(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player in WEAK_BOTS]

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        """Luck counts the prices offered. Which of them are paid is a choice, not luck."""
        field, mover = _field(seat), seat.number
        ranges = [field.rules.weaken_price, field.rules.weaken_price, field.rules.square_price]
        chance = _chance(field, mover)
        captures = [
            Luck.chanced(mover, "captures won", event["won"], chance)
            for event in events
            if event["kind"] == "capture"
        ]
        asked = int(field.attack_price + field.defence_price + field.square_price)
        return [*captures, Luck.drawn(mover, "coins asked for sabotage", asked, ranges, False)]


def _field(seat: Seat) -> Field:
    return cast(Field, seat.guess())


def _chance(field: Field, seat: int, attack_fall: int = 0, defence_fall: int = 0) -> float:
    attack, defence = field.side(seat).attack, field.side(1 - seat).defence
    return chances_for(field.rules).of(attack - attack_fall, defence - defence_fall)


def _reason(field: Field, action: int) -> str:
    rules = field.rules
    if action == STRIKE:
        hearts = field.rival.hearts - 1
        return f"It leaves them {counted(hearts, 'heart')}." if hearts else "It wins the game."
    if action < CAPTURE:
        return f"For {field.price(action):,} coins, {_weakening(field, action)}."
    if action < rules.first_sabotage:
        chance, gains = _chance(field, field.to_move), _gains(field, action - CAPTURE, True)
        return f"If it works ({percent(chance)}), it {gains}."
    gains = _gains(field, action - rules.first_sabotage, rules.steal)
    return f"For {field.square_price:,} coins and with no dice, it {gains}."


def _weakening(field: Field, action: int) -> str:
    us, fall = field.to_move, field.rules.weaken_by
    if action == WEAKEN_ATTACK:
        whose, now, then = "their", _chance(field, 1 - us), _chance(field, 1 - us, attack_fall=fall)
    else:
        whose, now, then = "your", _chance(field, us), _chance(field, us, defence_fall=fall)
    if now == then:
        return "the chances stay the same for now, but more sabotage could change them"
    return f"{whose} chance of a capture goes from {percent(now)} to {percent(then)}"


def _gains(field: Field, square: int, becomes_ours: bool) -> str:
    """The two most important effects of taking a square, and any harm that it does, in words."""
    lines = field.rules.lines_through[square]
    size, gains = field.rules.size, []
    ours = min(field.mover.gaps(line) for line in lines) - 1
    theirs = min(field.rival.gaps(line) for line in lines)
    is_theirs = field.holder[square] == field.rival.seat
    amounts = field.damage_on[square], field.defence_on[square], field.coins_on[square]
    boosts = list(zip(amounts, ("attack", "defence", "coins"), strict=True)) if becomes_ours else []
    if is_theirs and theirs == 0:
        gains.append("breaks a path of theirs")
    if becomes_ours and ours == 0:
        gains.append("completes a path")
    if rises := [f"{by:,} {what}" for by, what in boosts if by > 0]:
        gains.append(f"gains {listed(rises)}")
    if is_theirs and theirs == 1:
        gains.append("breaks up a line that they have almost completed")
    if becomes_ours and ours > 0:
        gains.append(f"gives you {size - ours} of a line's {size} squares")
    falls = listed([f"{-by:,} {what}" for by, what in boosts if by < 0])
    return (listed(gains[:2]) or "costs them a square") + (falls and f", but you lose {falls}")


ANALYST = FieldAnalyst
