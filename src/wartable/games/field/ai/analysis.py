"""Field's odds, hints and review. Every figure that they show is exact."""

from typing import cast

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Choice, Lesson, Luck
from wartable.engine.bots import Seat, ask
from wartable.engine.contract import Event, State
from wartable.games.field.ai.chances import chances_for
from wartable.games.field.ai.expert import Evaluator, candidates, worth
from wartable.games.field.ai.network import trained
from wartable.games.field.rules import CAPTURE, STRIKE, WEAKEN_ATTACK, WEAKEN_DEFENCE, Field
from wartable.words import counted, listed, percent

LOST = (0, 0)  # the prospects of a seat that cannot stop the last strike
LEAST_COST_OF_A_CHOICE = 0.1  # the network is less sure of a move that overlooks nothing


class FieldAnalyst(Analyst):
    least_cost = 0.05  # of the chance to win

    shares_luck = True

    def hint(self, seat: Seat) -> Hint:
        action = ask(self.expert, seat)
        return Hint(self.actions[action], _reason(_field(seat), action))

    def best_of(self, seat: Seat, moves: list[int]) -> int:
        field = _field(seat)
        evaluator = Evaluator(field.rules, trained())
        weighed = [move for move in candidates(field) if move in moves] or moves
        return max(weighed, key=lambda move: worth(evaluator.of_move(field, move), seat.number))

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

    def judge(self, choice: Choice) -> Lesson | None:
        """The network's chances are good enough to find a mistake, but not to be shown."""
        field, [played] = _field(choice.seat), choice.actions
        evaluator = Evaluator(field.rules, trained())
        best = evaluator.best(field)
        if played == best:
            return None
        # Against `classic` and against an expert. Often one of those games is as good as decided.
        ours, experts = evaluator.of_move(field, played), evaluator.of_move(field, best)
        falls = experts[0] - ours[0], experts[1] - ours[1]
        cost = max(falls) if min(falls) >= 0 else 0
        # Far ahead or behind, no move costs much. The plainest oversights are told all the same.
        if experts != LOST and (ours == LOST or _wastes_move(field, played)):
            cost = max(cost, self.least_cost)
        headline = _oversight(field, played, best)
        if headline is None and cost >= LEAST_COST_OF_A_CHOICE:
            headline = _poor_choice(field, played, best)
        if headline is None:
            return None
        advice = f"It was better to {self.actions[best]}. {_reason(field, best)}"
        return Lesson(headline, f"{_deed(field, played)} {advice}", (self.actions[best],), cost)

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        mover, found = seat.number, []
        for event in events:
            if event["kind"] == "capture":
                won, chance = event["won"], _chance(_field(seat), mover)
                found.append(Luck.chanced(mover, "captures you won", won, chance))
                found.append(Luck.chanced(1 - mover, "captures they won", won, chance, False))
        return found


def _field(seat: Seat) -> Field:
    return cast(Field, seat.guess())


def _chance(field: Field, seat: int, attack_fall: int = 0, defence_fall: int = 0) -> float:
    attack, defence = field.side(seat).attack, field.side(1 - seat).defence
    return chances_for(field.rules).of(attack - attack_fall, defence - defence_fall)


def _wastes_move(field: Field, played: int) -> bool:
    """Whether it passes up a clear strike, or lowers something that need not be any lower."""
    worthwhile = candidates(field)
    is_idle = played in (WEAKEN_ATTACK, WEAKEN_DEFENCE) and played not in worthwhile
    return worthwhile == [STRIKE] or (is_idle and _chance(field, field.to_move) > 0)


def _oversight(field: Field, played: int, best: int) -> str | None:
    if best == STRIKE:
        return f"You missed {'the winning' if field.rival.hearts == 1 else 'a'} strike."
    if _stops_strikes(field, best) and not _stops_strikes(field, played):
        return "You left them a path."
    if _completes_path(field, best) and not _completes_path(field, played):
        return "You could have completed a path."
    if played in (WEAKEN_ATTACK, WEAKEN_DEFENCE):
        _, now, then = _weakening(field, played)
        return "Your sabotage changed no chance." if now == then else None
    return None


def _poor_choice(field: Field, played: int, best: int) -> str | None:
    """None if the facts that a lesson could give would not show the move to be worse."""
    if played == STRIKE:
        return "You struck too early."
    if _completes_path(field, played) or _reason(field, played) == _reason(field, best):
        return None
    if not _is_capture(field, played):
        return "You spent your coins badly."
    if _is_capture(field, best):
        return "Another square was worth more."
    return "You missed a good use for your coins."


def _deed(field: Field, action: int) -> str:
    if action == STRIKE:
        return "You struck, but they had a path too, and more hearts."
    if _is_capture(field, action):
        chance = percent(_chance(field, field.to_move))
        return f"Your capture had a chance of {chance}. If it works, it {_gains(field, action)}."
    paid = f"You paid {field.price(action):,} of your {field.mover.coins:,} coins"
    if action >= CAPTURE:
        return f"{paid} for a sabotage that {_gains(field, action)}."
    whose, now, then = _weakening(field, action)
    if now == then:
        return f"{paid}, and {whose} chance of a capture stayed at {percent(now)}."
    return f"{paid} to move {whose} chance of a capture from {percent(now)} to {percent(then)}."


def _is_capture(field: Field, action: int) -> bool:
    return CAPTURE <= action < field.rules.first_sabotage


def _square(field: Field, action: int) -> int:
    return (action - CAPTURE) % field.rules.squares


def _takes_square(field: Field, action: int) -> bool:
    return _is_capture(field, action) or (action >= CAPTURE and field.rules.steal)


def _completes_path(field: Field, action: int) -> bool:
    lines = field.rules.lines_through[_square(field, action)]
    return _takes_square(field, action) and any(field.mover.gaps(line) == 1 for line in lines)


def _stops_strikes(field: Field, action: int) -> bool:
    """Whether it breaks every path that they have."""
    paths, square = field.paths(field.rival.seat), _square(field, action)
    return action >= CAPTURE and bool(paths) and all(square in path for path in paths)


def _reason(field: Field, action: int) -> str:
    if action == STRIKE:
        hearts = field.rival.hearts - 1
        return f"It leaves them {counted(hearts, 'heart')}." if hearts else "It wins the game."
    if _is_capture(field, action):
        chance = percent(_chance(field, field.to_move))
        return f"If it works ({chance}), it {_gains(field, action)}."
    price = f"For {field.price(action):,} coins"
    if action >= CAPTURE:
        return f"{price} and with no dice, it {_gains(field, action)}."
    whose, now, then = _weakening(field, action)
    if now == then:
        return f"{price}, the chances stay the same for now, but more sabotage could change them."
    return f"{price}, {whose} chance of a capture goes from {percent(now)} to {percent(then)}."


def _weakening(field: Field, action: int) -> tuple[str, float, float]:
    """Whose chance of a capture it changes, and that chance before and after."""
    us, fall = field.to_move, field.rules.weaken_by
    if action == WEAKEN_ATTACK:
        return "their", _chance(field, 1 - us), _chance(field, 1 - us, attack_fall=fall)
    return "your", _chance(field, us), _chance(field, us, defence_fall=fall)


def _gains(field: Field, action: int) -> str:
    """The two most important effects of a move on a square, and any harm that it does, in words."""
    square, becomes_ours = _square(field, action), _takes_square(field, action)
    lines = field.rules.lines_through[square]
    size, gains = field.rules.size, []
    ours = min(field.mover.gaps(line) for line in lines) - 1
    theirs = min(field.rival.gaps(line) for line in lines)
    is_theirs = field.holder[square] == field.rival.seat
    amounts = field.damage_on[square], field.defence_on[square], field.coins_on[square]
    boosts = list(zip(amounts, ("attack", "defence", "coins"), strict=True)) if becomes_ours else []
    if is_theirs and theirs == 0:
        is_enough = _stops_strikes(field, action)
        gains.append("breaks a path of theirs" if is_enough else "breaks a path but leaves another")
    if _completes_path(field, action):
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
