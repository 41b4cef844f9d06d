"""A game with an agent in each seat, as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import AECEnv

from wartable.encoding.observer import Observation
from wartable.engine.registry import GameArgument
from wartable.rl.arena import RENDERING, Arena, BaseEnv, checked_action, mask_of, result_of


class TurnEnv(BaseEnv, AECEnv[str, Observation, int | None]):  # type: ignore[misc]
    def __init__(
        self,
        game: GameArgument,
        *,
        strict: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(Arena.new(game, None, None, strict, options), render_mode)
        self.metadata = RENDERING | {
            "name": f"wartable_{self._arena.game.name}_v0",
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self._arena.setup.rules.seats)]
        agents = self.possible_agents
        self.observation_spaces = {agent: self._arena.observation_space() for agent in agents}
        self.action_spaces = {agent: self._arena.action_space() for agent in agents}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._take_stock()

    def step(self, action: int | None) -> None:
        run, mover = self._run(), self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        before = self._returns()
        run.step(checked_action(run, action))
        self.rewards = {agent: now - before[agent] for agent, now in self._returns().items()}
        self._cumulative_rewards[mover] = 0.0
        self._accumulate_rewards()
        self._take_stock()

    def observe(self, agent: str) -> Observation:
        return self._arena.observer.observe(self._run().state, self.possible_agents.index(agent))

    def render(self) -> Any:
        return self._render(self._run())

    def close(self) -> None:
        """Nothing is held open."""

    def _returns(self) -> dict[str, float]:
        return {agent: self._run().returns(seat) for seat, agent in enumerate(self.agents)}

    def _take_stock(self) -> None:
        run = self._run()
        self.agent_selection = self.agents[run.state.to_move]
        self.terminations = dict.fromkeys(self.agents, run.state.over)
        self.truncations = dict.fromkeys(self.agents, run.is_truncated())
        mask = mask_of(run)
        self.infos = {
            agent: {"action_mask": mask if agent == self.agent_selection else np.zeros_like(mask)}
            | result_of(run, self._arena.game)
            for agent in self.agents
        }
