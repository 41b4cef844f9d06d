# mypyc: compile
"""Episodes as agents meet them: bots' moves and forced moves are played through."""

from typing import Any, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64, mypyc_attr, u8

from wartable.encoding.base import NOT_FORCED, Encoding
from wartable.encoding.buffer import ObservationBuffer
from wartable.engine.bots import Bot, RandomBot, Seat, ask
from wartable.engine.contract import Rules
from wartable.engine.dice import BOTS, GAMES, Dice, Seed
from wartable.engine.errors import IllegalMove

# In place of the agent's seat.
EVERY_SEAT: Final = -1
RANDOM_SEAT: Final = -2

NEVER: Final = -1

# A step touches only the latest actions. They lie apart from the log, so a batch stays in cache.
MOST_RECENT: Final = 32
MOVED_TO_LOG: Final = 28  # each time that they fill their room


@final
class EpisodeSetup:
    """What all of an environment's episodes share."""

    def __init__(
        self, rules: Rules, encoding: Encoding, bot: Bot | None, seat: i64, cap: i64, strict: bool
    ) -> None:
        self.rules = rules
        self.encoding: Final = encoding
        self.bot: Final = bot  # with None, an episode waits for the opponent's `reply`
        self.seat = seat
        self.cap = cap
        self.strict = strict
        self.action_count: i64 = len(rules.actions)
        self.no_game: Final = rules.start(Seed(0, 0))  # an Episodes' state between two games


@final
class Forfeit:
    """An agent's illegal action, which ends its episode."""

    def __init__(self, seat: i64, action: i64, reason: str, returns: float) -> None:
        self.seat: Final = seat
        self.action: Final = action
        self.reason: Final = reason
        self.returns: Final = returns


@final
@mypyc_attr(acyclic=True)
class Episodes:
    """One environment's run of games. The first has the seed, and the rest are drawn from it."""

    def __init__(self, setup: EpisodeSetup, seed: Seed, number: i64 = 0) -> None:
        self.setup: Final = setup
        self.state = setup.no_game
        self.seat: i64 = setup.seat  # the agent's in this episode, or EVERY_SEAT
        self.recent: Final = vec[i32]([0] * MOST_RECENT)  # the actions after those in the log
        self.logged: i64 = 0
        self.taken: i64 = 0
        self.forfeit: Forfeit | None = None
        self.steps: i64 = 0  # the agent's
        self.is_done = False
        self.is_spent = False  # a batch has reported its end
        self.bot_dice: Final = Dice(0, 0, 0, 0)
        self.log = vec[i32]([0] * (8 * MOVED_TO_LOG))  # the first `logged` actions, and spare room
        self.seed = seed  # of this episode
        self.first_seed = seed
        self.number = number
        self.match: Any = None  # the episode as a Match, once one has been needed
        self._legal: list[int] = []
        self._listed_at: i64 = NEVER  # the count of actions taken when `_legal` was listed
        self._begin()

    def actions(self, first: i64 = 0) -> list[int]:
        return [
            int(self.log[at] if at < self.logged else self.recent[at - self.logged])
            for at in range(first, self.taken)
        ]

    def restart(self) -> None:
        self.number += 1
        self._begin()

    def _begin(self) -> None:
        self.seed = self.first_seed.game(self.number) if self.number > 0 else self.first_seed
        bot_dice = self.seed.dice(BOTS, 0)
        self._free_old_game()
        self.state = self.setup.rules.start(self.seed)
        if self.setup.seat == RANDOM_SEAT:  # no episode's seed is drawn as game 0
            self.seat = self.seed.dice(GAMES, 0).below(self.state.seats)
        self.bot_dice.take_after(bot_dice)
        self.logged, self.taken, self.steps, self.forfeit = 0, 0, 0, None
        self.is_done = self.is_spent = False
        self._listed_at = NEVER
        self._play_through(False)

    def _free_old_game(self) -> None:
        """Freed just before the next game starts, it leaves that game its memory, dice included.

        So a batch stays in order in memory, and the processor can read ahead.
        """
        self.state, self.match = self.setup.no_game, None

    def viewer(self) -> i64:
        """The seat that the agent sees from."""
        return self.state.to_move if self.seat == EVERY_SEAT else self.seat

    def is_waiting(self) -> bool:
        """Whether the next move is the opponent's, which must come through `reply`."""
        return not self.is_done and self.state.to_move != self.viewer()

    def is_truncated(self) -> bool:
        return self.is_done and not self.state.over

    def returns(self, seat: i64) -> float:
        if self.forfeit is not None and self.forfeit.seat == seat:
            return self.forfeit.returns
        return self.setup.encoding.returns(self.state, seat)

    def check(self, action: i64) -> None:
        if not 0 <= action < self.setup.action_count:
            raise IllegalMove(f"Actions run from 0 to {self.setup.action_count - 1}, not {action}.")
        if self.setup.strict and not self.is_done and self.state.objection(action) is not None:
            raise IllegalMove(self._why_illegal(action))

    def step(self, action: i64) -> None:
        """Take the agent's checked action. An illegal one forfeits the game."""
        self.steps += 1
        if self.is_done:
            return
        if self.state.objection(action) is None:
            self._apply(action)
            self._play_through(True)
        else:
            self._forfeit(action)

    def _forfeit(self, action: i64) -> None:
        seat = self.state.to_move
        worst = self.setup.encoding.worst_return(self.state, seat)
        self.forfeit = Forfeit(seat, action, self._why_illegal(action), worst)
        self.state.resign(seat)
        self.is_done = True

    def _why_illegal(self, action: i64) -> str:
        name = self.setup.rules.actions[action]
        return f"{action}, {name}, is illegal: {self.state.objection(action)}"

    def reply(self, action: i64) -> None:
        """Take the opponent's legal action."""
        self._apply(action)
        self._play_through(self.steps > 0)

    def bot_action(self, bot: Bot) -> i64:
        """What the bot would do for the agent, or 0 at the end. It changes nothing."""
        if self.is_done:
            return 0
        # The opponent's dice have the number 0, so these count from 1.
        return self._ask(bot, self.seed.dice(BOTS, self.taken + 1))

    def _apply(self, action: i64) -> None:
        self.state.apply(action)
        if self.taken - self.logged == MOST_RECENT:
            self._move_to_log()
        _store(self.recent, self.taken - self.logged, action)
        self.taken += 1

    def _move_to_log(self) -> None:
        if self.logged + MOVED_TO_LOG > len(self.log):
            self.log = extend(self.log, self.log[:])
        log, recent = self.log, self.recent
        for at in range(i64(MOVED_TO_LOG)):
            log[self.logged + at] = recent[at]
        for at in range(i64(MOST_RECENT - MOVED_TO_LOG)):
            recent[at] = recent[at + MOVED_TO_LOG]
        self.logged += MOVED_TO_LOG

    def _play_through(self, agents_forced_too: bool) -> None:
        state, setup = self.state, self.setup
        while not (state.over or state.is_endless) and self.taken < setup.cap:
            is_opponents_move = state.to_move != self.viewer()
            if is_opponents_move and setup.bot is not None:
                action = self._ask(setup.bot, self.bot_dice)
            elif is_opponents_move or agents_forced_too:
                action = self._forced_action()
                if action == NOT_FORCED:
                    return
            else:
                return
            self._apply(action)
        self.is_done = True

    def _ask(self, bot: Bot, dice: Dice) -> i64:
        if isinstance(bot, RandomBot):  # it needs no seat
            return self.state.random_action(dice)
        return ask(bot, Seat(self.state, self.state.to_move, dice))

    def _legal_actions(self) -> list[int]:
        """Listed once for a position, since they tell both what is forced and the mask."""
        if self._listed_at != self.taken:
            self._legal = self.state.legal()
            self._listed_at = self.taken
        return self._legal

    def _forced_action(self) -> i64:
        if not self.setup.encoding.uses_legal:
            return self.setup.encoding.forced_action(self.state)
        legal = self._legal_actions()
        return legal[0] if len(legal) == 1 else NOT_FORCED

    def mark_legal(self, buffer: ObservationBuffer) -> None:
        if not self.setup.encoding.uses_legal:
            self.setup.encoding.mark_legal(self.state, buffer)
            return
        buffer.forbid_all()
        for action in self._legal_actions():
            buffer.allow(action, True)

    def mask(self) -> vec[u8]:
        buffer = self.setup.encoding.buffer(1, True)
        if not self.is_done:
            self.mark_legal(buffer)
        return buffer.masks

    def saved(self) -> list[int]:
        """Plain numbers from which `restored` makes the same episode."""
        illegal = i64(0) if self.forfeit is None else ~self.forfeit.action  # below 0 if any
        numbers: list[int] = [self.first_seed.number(), self.number, illegal]
        return numbers + self.bot_dice.lanes() + self.actions()

    @staticmethod
    def restored(setup: EpisodeSetup, saved: list[int]) -> "Episodes":
        episodes = Episodes(setup, Seed.of(saved[0]), saved[1])
        for action in saved[7 + episodes.taken :]:
            episodes._apply(action)
        if saved[2] < 0:
            episodes._forfeit(~saved[2])
        episodes.bot_dice.take_after(Dice(saved[3], saved[4], saved[5], saved[6]))
        episodes._play_through(False)
        return episodes


def _store(actions: vec[i32], at: i64, action: i64) -> None:
    actions[at] = i32(action)  # through an argument, a store counts no reference
