"""Gymnasium's environments: one learner against one bot. Only the time limit ends a round."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from agent.bots import Bot
from smith.envs.game import METADATA, EnvGame


class DuelEnv(gymnasium.Env[Any, Any], EzPickle):
    metadata = METADATA

    def __init__(self, opponent: str | Bot = "hunter", **options: Any) -> None:
        EzPickle.__init__(self, opponent, **options)
        self._game = game = EnvGame(options, 1, 1, [opponent])
        self.observation_space, self.action_space = game.observation_space(), game.action_space()
        self.render_mode, self.metadata = game.options.render_mode, self.metadata | game.metadata

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        return self._game.reset([self.np_random])[0, 0], {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observations, rewards = self._game.step(action)
        over = self._game.over
        info = {name: values.item() for name, values in self._game.results().items()} if over else {}
        return observations[0, 0], rewards.item(), False, over, info

    def render(self) -> Any:
        return self._game.render(0)


class DuelVectorEnv(VectorEnv[Any, Any, Any], EzPickle):
    """With `seed`, its match N plays as a DuelEnv would with `seed + N`. All end on the same step."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1, opponent: str | Bot = "hunter", **options: Any) -> None:
        EzPickle.__init__(self, num_envs, opponent, **options)
        self._game = game = EnvGame(options, num_envs, 1, [opponent])
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = (
            game.observation_space(),
            game.action_space(),
        )
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode, self.metadata = game.options.render_mode, self.metadata | game.metadata
        self._dice = [np_random()[0] for _ in range(num_envs)]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Any = None
    ) -> tuple[Any, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError("these matches begin together, so reset_mask cannot be used")
        if seed is not None:
            seeds = seed if isinstance(seed, Sequence) else range(seed, seed + self.num_envs)
            pairs = zip(seeds, self._dice, strict=True)
            self._dice = [dice if each is None else np_random(each)[0] for each, dice in pairs]
        return self._game.reset(self._dice)[:, 0], {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        count, info = self.num_envs, dict[str, Any]()
        if self._game.over:
            return self.reset()[0], np.zeros(count), np.zeros(count, bool), np.zeros(count, bool), {}
        observations, rewards = self._game.step(actions)
        if over := self._game.over:
            for name, values in self._game.results().items():
                info |= {name: values[:, 0], f"_{name}": np.ones(count, bool)}
        return observations[:, 0], rewards[:, 0], np.zeros(count, bool), np.full(count, over), info

    def render(self) -> Any:
        return tuple(map(self._game.render, range(self.num_envs))) if self.render_mode else None
