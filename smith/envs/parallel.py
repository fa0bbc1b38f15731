"""PettingZoo's environment: several learners in one match, and any bots beside them."""

from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Space
from gymnasium.utils import EzPickle
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from agent.bots import Bot
from smith.envs.game import METADATA, EnvGame

ByAgent = dict[str, Any]


class ArenaParallelEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    metadata = METADATA | {"name": "smith_arena_v0"}

    def __init__(
        self, map: str = "duel", players: int = 2, bots: Sequence[str | Bot] = (), **options: Any
    ) -> None:
        EzPickle.__init__(self, map, players, bots, **options)
        self._game = game = EnvGame(
            {"map": map, **options}, 1, players, [bots] if isinstance(bots, str) else bots
        )
        self.possible_agents = [f"player_{number}" for number in range(players)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: game.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: game.action_space() for agent in self.possible_agents}
        self.render_mode, self.metadata = game.options.render_mode, self.metadata | game.metadata
        self._dice = np_random()[0]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._dice = np_random(seed)[0]
        self.agents = list(self.possible_agents)
        return self._by_agent(self._game.reset([self._dice])[0]), {agent: {} for agent in self.agents}

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise RuntimeError("No round is going on. Call reset() first.")
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise ValueError(f"every player acts on every step, and {missing[0]} has no action")
        observations, rewards = self._game.step([actions[agent] for agent in self.agents])
        agents, over = self.agents, self._game.over
        results = self._game.results() if over else {}
        infos = (
            {name: int(values[0, index]) for name, values in results.items()} for index in range(len(agents))
        )
        self.agents = [] if over else agents
        return (
            self._by_agent(observations[0]),
            self._by_agent(rewards[0].tolist()),
            dict.fromkeys(agents, False),
            dict.fromkeys(agents, over),
            self._by_agent(infos),
        )

    def render(self) -> Any:
        return self._game.render(0)

    def _by_agent(self, values: Any) -> ByAgent:
        return dict(zip(self.possible_agents, values, strict=True))
