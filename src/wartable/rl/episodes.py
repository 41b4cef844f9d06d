# mypyc: compile
"""Episodes as agents meet them: bots' moves and forced moves are played through."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from wartable.engine.bots import Bot, Seat, ask
from wartable.engine.contract import Rules
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.encoding import Encoding, Sheet
from wartable.engine.errors import IllegalMove


@final
class Table:
    """What all of an environment's episodes share."""

    def __init__(
        self, rules: Rules, encoding: Encoding, bots: list[Bot | None], cap: i64, strict: bool
    ) -> None:
        self.rules = rules
        self.encoding = encoding
        self.bots = bots  # by seat; None where an agent sits
        self.cap = cap
        self.strict = strict
        self.action_count: i64 = len(rules.actions)


@final
class Episodes:
    """One environment's run of games. The first has the seed, and the rest are drawn from it."""

    def __init__(self, table: Table, seed: Seed, number: i64 = 0) -> None:
        self.table = table
        self.first_seed = seed
        self.number = number
        self.seed = seed if number == 0 else seed.game(number)
        self.state = table.rules.start(self.seed)
        self.bot_dice = self.seed.dice(BOTS, 0)
        self.actions = vec[i64](capacity=64)
        self.wasted: i64 = 0  # illegal actions, which count towards the cap
        self.mask = vec[u8]([0] * table.action_count)
        self._play_through(False)

    def following(self) -> "Episodes":
        return Episodes(self.table, self.first_seed, self.number + 1)

    def is_truncated(self) -> bool:
        return not self.state.over and len(self.actions) + self.wasted >= self.table.cap

    def is_done(self) -> bool:
        return self.state.over or self.is_truncated()

    def check(self, action: i64) -> None:
        if not 0 <= action < self.table.action_count:
            raise IllegalMove(f"Actions run from 0 to {self.table.action_count - 1}, not {action}.")
        if self.table.strict and self.mask[action] == 0 and not self.is_done():
            name = self.table.rules.actions[action]
            raise IllegalMove(f"{action}, {name}, is illegal: {self.state.objection(action)}")

    def step(self, action: i64) -> float:
        """Take a checked action, and return the mover's reward. An illegal one changes nothing."""
        state, encoding = self.state, self.table.encoding
        if self.is_done():
            return 0.0
        seat = state.to_move
        before = encoding.earnings(state, seat)
        if self.mask[action] == 0:
            self.wasted += 1
        else:
            self._apply(action)
        self._play_through(True)
        return encoding.earnings(state, seat) - before

    def _apply(self, action: i64) -> None:
        self.state.apply(action)
        self.actions = append(self.actions, action)

    def _play_through(self, forced_too: bool) -> None:
        state = self.state
        while not self.is_done():
            bot = self.table.bots[state.to_move]
            if bot is not None:
                self._apply(ask(bot, Seat(state, state.to_move, self.bot_dice)))
            elif state.mark_legal(self.mask) == 1 and forced_too:
                self._apply(_first_marked(self.mask))
            else:
                return
        self.mask = vec[u8]([0] * self.table.action_count)

    def observe(self, seat: i64) -> vec[i32]:
        sheet = Sheet(self.table.encoding.size)
        self.table.encoding.observe(self.state, seat, sheet)
        return sheet.cells

    def saved(self) -> list[int]:
        """Plain numbers from which `restored` makes the same episode."""
        dice = self.bot_dice
        numbers: list[int] = [self.first_seed.number(), self.number, self.wasted]
        numbers += [dice.a, dice.b, dice.c, dice.d]
        return numbers + [action for action in self.actions]

    @staticmethod
    def restored(table: Table, saved: list[int]) -> "Episodes":
        episodes = Episodes(table, Seed.of(saved[0]), saved[1])
        for action in saved[7 + len(episodes.actions) :]:
            episodes._apply(action)
        episodes.wasted = saved[2]
        episodes.bot_dice = Dice(saved[3], saved[4], saved[5], saved[6])
        episodes._play_through(False)
        return episodes


def _first_marked(mask: vec[u8]) -> i64:
    action: i64 = 0
    while mask[action] == 0:
        action += 1
    return action


@final
class Batch:
    """Many environments, stepped in one call. One that has ended restarts on its next step."""

    def __init__(self, table: Table, seat: i64, runs: list[Episodes]) -> None:
        self.table = table
        self.seat = seat
        self.runs = runs
        self.rewards = vec[float]([0.0] * len(runs))
        self.terminated = vec[bool]([False] * len(runs))
        self.truncated = vec[bool]([False] * len(runs))
        self.masks = vec[u8]([0] * (len(runs) * table.action_count))
        self.sheet = Sheet(len(runs) * table.encoding.size)

    def step(self, actions: vec[i64]) -> None:
        runs = self.runs
        for index in range(len(runs)):  # all first, so that a refusal changes nothing
            if not runs[index].is_done():
                runs[index].check(actions[index])
        self.sheet = Sheet(len(self.sheet.cells))
        for index in range(len(runs)):
            run = runs[index]
            if run.is_done():
                runs[index] = run = run.following()
                self.rewards[index] = 0.0
            else:
                self.rewards[index] = run.step(actions[index])
            self._write(index, run)

    def look(self) -> None:
        self.sheet = Sheet(len(self.sheet.cells))
        for index in range(len(self.runs)):
            self._write(index, self.runs[index])

    def _write(self, index: i64, run: Episodes) -> None:
        self.terminated[index] = run.state.over
        self.truncated[index] = run.is_truncated()
        self.sheet.row = index * self.table.encoding.size
        self.table.encoding.observe(run.state, self.seat, self.sheet)
        masks, mask, row = self.masks, run.mask, index * self.table.action_count
        for action in range(len(mask)):
            masks[row + action] = mask[action]
