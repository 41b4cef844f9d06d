# mypyc: compile
"""Episodes as agents meet them: bots' moves and forced moves are played through."""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64, mypyc_attr, u8

from wartable.engine.bots import Bot, Seat, ask
from wartable.engine.contract import NOBODY, Rules
from wartable.engine.dice import BOTS, Dice, Seed
from wartable.engine.encoding import Encoding, Sheet
from wartable.engine.errors import IllegalMove

NO_ACTION: Final = -1


@final
class Table:
    """What all of an environment's episodes share."""

    def __init__(
        self, rules: Rules, encoding: Encoding, bots: list[Bot | None], cap: i64, strict: bool
    ) -> None:
        self.rules = rules
        self.encoding: Final = encoding
        self.bots: Final = bots  # by seat; None where an agent sits
        self.cap = cap
        self.strict = strict
        self.action_count: i64 = len(rules.actions)
        self.blank: Final = vec[i32]([0] * encoding.size)


@final
@mypyc_attr(acyclic=True)
class Episodes:
    """One environment's run of games. The first has the seed, and the rest are drawn from it."""

    def __init__(self, table: Table, seed: Seed, number: i64 = 0) -> None:
        self.table: Final = table
        self.first_seed = seed
        self.number = number
        self.seed = seed if number == 0 else seed.game(number)
        self.state: Final = table.rules.start(self.seed)
        self.bot_dice = self.seed.dice(BOTS, 0)
        self.actions = vec[i64](capacity=32)
        self.wasted: i64 = 0  # illegal actions, which count towards the cap
        self.mask: Final = vec[u8]([0] * table.action_count)
        self.earner: i64 = NOBODY  # who stepped last
        self.earned = 0.0  # and their earnings then
        self._play_through(False, NO_ACTION)

    def following(self) -> "Episodes":
        return Episodes(self.table, self.first_seed, self.number + 1)

    def is_truncated(self) -> bool:
        return self.is_done() and not self.state.over

    def is_done(self) -> bool:
        return self.state.over or len(self.actions) + self.wasted >= self.table.cap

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
        before = self.earned if seat == self.earner else encoding.earnings(state, seat)
        if self.mask[action] == 0:
            self.wasted += 1
            self._play_through(False, NO_ACTION)
        else:
            self._apply(action)
            self._play_through(True, action)
        self.earner, self.earned = seat, encoding.earnings(state, seat)
        return self.earned - before

    def _apply(self, action: i64) -> None:
        self.state.apply(action)
        self.actions = append(self.actions, action)

    def _play_through(self, forced_too: bool, taken: i64) -> None:
        """`taken` is the only action since the mask was marked, or else NO_ACTION."""
        state, mask = self.state, self.mask
        while not self.is_done():
            bot = self.table.bots[state.to_move]
            if bot is not None:
                self._apply(ask(bot, Seat(state, state.to_move, self.bot_dice)))
                taken = NO_ACTION
                continue
            count = state.mark_legal(mask) if taken == NO_ACTION else state.amend_legal(mask, taken)
            if count != 1 or not forced_too:
                return
            taken = _first_marked(mask)
            self._apply(taken)
        for action in range(len(mask)):
            mask[action] = 0

    def observe(self, seat: i64) -> vec[i32]:
        sheet = Sheet(self.table.blank)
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
        episodes._play_through(False, NO_ACTION)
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
        self.table: Final = table
        self.seat = seat
        self.runs: Final = runs
        self.rewards: Final = vec[float]([0.0] * len(runs))
        self.terminated: Final = vec[bool]([False] * len(runs))
        self.truncated: Final = vec[bool]([False] * len(runs))
        self.blank: Final = vec[i32]([0] * (len(runs) * table.encoding.size))
        self.sheet = Sheet(self.blank)
        self.masks = vec[u8]()
        for index in range(len(runs)):
            self.masks = extend(self.masks, runs[index].mask)
            self.sheet.row = index * table.encoding.size
            table.encoding.observe(runs[index].state, seat, self.sheet)

    def step(self, actions: vec[i64]) -> None:
        self._check(actions)
        runs, encoding = self.runs, self.table.encoding
        if not encoding.can_amend:
            self.sheet = Sheet(self.blank)
        sheet, masks = self.sheet, vec[u8](capacity=len(self.masks))
        for index in range(len(actions)):
            run = runs[index]
            restarts = run.is_done()
            first: i64 = len(run.actions)
            if restarts:
                runs[index] = run = run.following()
            self.rewards[index] = 0.0 if restarts else run.step(actions[index])
            sheet.row = index * encoding.size
            if encoding.can_amend and not restarts:
                encoding.amend(run.state, self.seat, sheet, run.actions, first)
            else:
                if encoding.can_amend:
                    sheet.clear(encoding.size)
                encoding.observe(run.state, self.seat, sheet)
            self.terminated[index] = run.state.over
            self.truncated[index] = run.is_truncated()
            masks = extend(masks, run.mask)
        self.masks = masks

    def _check(self, actions: vec[i64]) -> None:
        """All are checked before any is taken, so that a refusal changes nothing."""
        for index in range(len(actions)):
            action = actions[index]
            is_doubtful = self.table.strict or action < 0 or action >= self.table.action_count
            if is_doubtful and not self.runs[index].is_done():
                self.runs[index].check(action)
