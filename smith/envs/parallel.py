"""PettingZoo's environment: several learners in one match, alone or in two teams, and any bots."""

from collections.abc import Sequence
from typing import Annotated, Any

from gymnasium.spaces import Space
from gymnasium.utils import EzPickle
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv
from pydantic import Field, StrictInt

from agent.bots import Bot
from bridge.errors import InputError
from bridge.game.teams import MAX_TEAM_SIZE, TEAM_NAMES, Mode
from bridge.maps.load import USUAL_MAPS
from bridge.support.enum_names import by_name
from bridge.support.files import Model, validate
from smith.envs.game import METADATA, EnvGame

ByAgent = dict[str, Any]

USUAL_PLAYERS = 2


class Sides(Model):
    mode: Annotated[Mode, by_name(Mode, "mode")]
    team_size: Annotated[StrictInt, Field(ge=1, le=MAX_TEAM_SIZE)] | None

    def seats(self, players: int, bots: Sequence[str | Bot]) -> tuple[list[str], Sequence[str | Bot]]:
        """The learners' names, and the bot in each further seat."""
        if self.mode == Mode.DM:
            if self.team_size is not None:
                raise InputError("Environment: team_size is for teams. Add mode='tdm' or mode='ctf'.")
            return [f"player_{number}" for number in range(players)], bots
        if players != USUAL_PLAYERS:
            raise InputError("Environment: players is for mode='dm'. Give team_size instead.")
        if len(bots) > 1:
            raise InputError("Environment: bots: name one, which takes every blue place, or none.")
        size, teams = self.team_size or MAX_TEAM_SIZE, TEAM_NAMES[:1] if bots else TEAM_NAMES
        return [f"{team}_{number}" for team in teams for number in range(size)], [*bots] * size


class ArenaParallelEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    metadata = METADATA | {"name": "smith_arena_v0"}

    def __init__(
        self,
        map: str | None = None,
        players: int = USUAL_PLAYERS,
        bots: Sequence[str | Bot] = (),
        mode: str = "dm",
        team_size: int | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, map, players, bots, mode, team_size, **options)
        sides = validate(Sides, {"mode": mode, "team_size": team_size}, "Environment")
        self.possible_agents, opponents = sides.seats(players, [bots] if isinstance(bots, str) else bots)
        options = {"map": USUAL_MAPS[sides.mode] if map is None else map, **options}
        if sides.mode != Mode.DM:
            options = {"observations": "team_vector", **options}
            self.metadata = self.metadata | {"name": "smith_teams_v0"}
        self._game = game = EnvGame(options, 1, len(self.possible_agents), opponents, sides.mode)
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
