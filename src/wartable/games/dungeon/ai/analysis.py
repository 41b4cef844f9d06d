"""Dungeon's hints, odds and review."""

from collections.abc import Sequence

from wartable.engine.advice import Hint, Odds
from wartable.engine.analyst import Analyst, Choice, Lesson, Luck
from wartable.engine.bots import Seat
from wartable.engine.contract import Event, Rules, State
from wartable.engine.game import Game
from wartable.games.dungeon.ai import lessons
from wartable.games.dungeon.ai.campaign import middle
from wartable.games.dungeon.ai.expert import guess_of, plan_for
from wartable.games.dungeon.ai.odds import fight_odds
from wartable.games.dungeon.ai.reasons import reason
from wartable.games.dungeon.fighter import ALWAYS
from wartable.games.dungeon.rules import ACTIONS, DECLINE, FACING, FIGHT, Dungeon, DungeonRules
from wartable.games.dungeon.terrain import ENEMY, GOLD, count_of

TRIFLE = 0.01  # of all the gold in the game


class DungeonAnalyst(Analyst):
    def __init__(self, game: Game, rules: Rules, players: Sequence[str] = ()) -> None:
        super().__init__(game, rules, players)
        assert isinstance(rules, DungeonRules)
        piles, enemies = rules.piles, rules.enemies
        if len(rules.drawn) > 0:
            piles, enemies = count_of(GOLD, rules.drawn), count_of(ENEMY, rules.drawn)
        worth = rules.gold + piles * middle(rules.pile_gold) + enemies * rules.loot
        self.least_cost = max(TRIFLE * int(worth), 1)

    def hint(self, seat: Seat) -> Hint:
        dungeon = guess_of(seat)
        decision = plan_for(dungeon)
        why = reason(dungeon, decision)
        odds = fight_odds(dungeon) if dungeon.phase == FACING else None
        if odds and (odds.figures["win"] < 1 or "without_potions" in odds.figures):
            why = f"{odds.summary} {why}"
        return Hint(ACTIONS[decision.action], why)

    def odds(self, seat: Seat) -> Odds | None:
        if seat.view()["phase"] == "walking":
            return None
        dungeon = guess_of(seat)
        return None if dungeon.over else fight_odds(dungeon)

    def judge(self, choice: Choice) -> Lesson | None:
        seat, [played], end = choice.seat, choice.actions, choice.end
        assert isinstance(end, Dungeon)
        if played < FIGHT:
            (x, y), terrain = seat.view()["position"], end.rules.terrain
            reached = terrain.step((y - 1) * terrain.width + x - 1, played)
            has_left = end.winner == 0 and reached == end.position
            return lessons.of_leaving(guess_of(seat), played, end) if has_left else None
        if played == DECLINE:
            return None
        dungeon = guess_of(seat)
        died = end.player.health == 0 and end.kills == dungeon.kills
        if played == FIGHT:
            return lessons.of_fighting(seat, dungeon, died)
        return lessons.of_blow(seat, dungeon, played, died)

    def luck(self, seat: Seat, action: int, events: list[Event], after: State) -> list[Luck]:
        assert isinstance(after, Dungeon)
        rules, found = after.rules, []
        for event in events:
            if event["kind"] == "gold":
                found.append(Luck.drawn(0, "gold in piles", event["amount"], [rules.pile_gold]))
            elif event["kind"] == "fight":
                health = event["enemy"]["health"]
                found.append(Luck.drawn(0, "enemies' health", health, [rules.enemy_health], False))
            elif event["kind"] == "kill":
                drop = rules.potion_drop / ALWAYS
                found.append(Luck.chanced(0, "potions dropped", event["potion"], drop))
            elif event["kind"] == "blow":
                yours = event["by"] == "player"
                what = "critical blows dealt" if yours else "critical blows taken"
                chance = min(seat.view()[event["by"]]["critical"] / 100, 1)
                found.append(Luck.chanced(0, what, event["critical"], chance, yours))
        return found


ANALYST = DungeonAnalyst
