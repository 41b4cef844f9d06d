"""One seat of a game, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from wartable.encoding.observer import Observation
from wartable.engine.errors import BadInput
from wartable.engine.registry import GameArgument
from wartable.rl.arena import RENDERING, Arena, BaseEnv, Mask, checked_action, mask_of, result_of


class GameEnv(BaseEnv, gymnasium.Env[Observation, np.int64]):
    metadata = RENDERING

    def __init__(
        self,
        game: GameArgument,
        *,
        opponent: Any = None,
        seat: int | str = 0,
        strict: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if seat is None:
            raise BadInput("seat cannot be None. To move for every seat, use wartable.rl.selfplay.")
        super().__init__(Arena.new(game, seat, opponent, strict, options), render_mode)
        self.observation_space = self._arena.observation_space()
        self.action_space = self._arena.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        run = self._begin(seed)
        return self._arena.observer.observe(run.state, run.seat), self._seat_info()

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        run = self._run()
        seat, state = run.seat, run.state
        before = run.returns(seat)
        run.step(checked_action(run, action))
        if run.is_waiting():
            self._reply(self._runs)
        observation, reward = self._arena.observer.observe(state, seat), run.returns(seat) - before
        if not run.is_done:
            return observation, reward, False, False, self._seat_info()
        info = self._seat_info() | result_of(run, self._arena.game)
        return observation, reward, state.over, run.is_truncated(), info

    def action_masks(self) -> Mask:
        return mask_of(self._run())

    def bot_action(self, bot: str = "expert") -> int:
        """The action that a built-in bot would take in the agent's place. It changes nothing."""
        return self._run().bot_action(self._arena.bot(bot))

    def render(self) -> Any:
        return self._render(self._run())

    def _seat_info(self) -> dict[str, Any]:
        return {"seat": self._run().seat} if self._arena.tells_seat else {}
