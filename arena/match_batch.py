"""Many matches on one map, whose first seats are chosen for from outside, stepped in one compiled call."""

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from agent.bots import Bot, PolicyBot
from agent.policies.driver import prepare_senses
from agent.policies.features import SHAPES, Features, write_features
from agent.policies.places import Numbers
from agent.policies.steering import STEERING_SIZES, signal_mates, steer
from arena.match import new_world
from arena.rounds import PreparedMap, Seat, play_to_choice, seat_bots
from arena.state import Level, World
from bridge.game.constants import TICK
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import Weapon
from bridge.jit import compiled, entry_point
from bridge.maps.load import check_mode
from bridge.navigation.atlas import Atlas
from bridge.records import Array, Record, new, new_array, wipe


class Rewards(Record):
    """What each is worth. The last of each pair counts against."""

    kill: float
    death: float
    damage_dealt: float
    damage_taken: float
    capture: float  # by any member of its team
    enemy_capture: float

    # Its own. Both count for it
    flag_grab: float
    flag_return: float


class BatchRules(Record):
    features: Features
    steers: bool
    last_tick: int
    rewards: Rewards


class MatchBatch:
    """`bots` begin with the PolicyBots, which are never asked. All matches begin and end together.

    In a mode with teams the first half of them is red, and each choice ends with a signal.
    """

    def __init__(
        self,
        stage: PreparedMap,
        bots: Sequence[Bot],
        count: int,
        seconds: float,
        rewards: Rewards,
        steers: bool = False,
        weapon_stay: bool = False,
        only_weapon: Weapon = Weapon.NONE,
        mode: Mode = Mode.DM,
    ) -> None:
        check_mode(stage.map, mode)
        policies = [bot for bot in bots if isinstance(bot, PolicyBot)]
        features = Features[policies[0].observes.upper()]
        self.stage, self._bots, self._game = stage, bots, (weapon_stay, only_weapon, mode)
        self.worlds, self._seats = new_array(World, count), cast(Any, new_array(Seat, count, len(bots)))
        self._shape = (count, len(policies), *SHAPES[features])
        width = (len(STEERING_SIZES) if steers else 1) + (mode != Mode.DM)
        self._features, self._choices = features, np.zeros((count, len(policies), width), np.int64)
        self._totals = np.zeros((count, len(policies)))
        self._ticks = np.asarray(self.worlds)["tick"]
        self._last_tick = round(seconds / TICK)
        self._rules = new(
            BatchRules, features=features, steers=steers, last_tick=self._last_tick, rewards=rewards
        )

    @property
    def over(self) -> bool:
        return bool(self._ticks[0] >= self._last_tick)

    def reset(self, seeds: Sequence[int]) -> Numbers:
        """The first observations, by match and policy."""
        for index, seed in enumerate(seeds):
            self.worlds[index] = new_world(self.stage.level, seed, *self._game)
            for seat in self._seats[index]:
                wipe(seat)
            seat_bots(self.worlds[index], self.stage, self._seats[index], self._bots, seed)
            for seat in self._seats[index, : self._shape[1]]:
                seat.keeps_schedule = True
                prepare_senses(seat.mind, self._features)
        self._totals[:] = 0
        return self.step(0)[0]

    def step(self, choices: Any) -> tuple[Numbers, NDArray[np.float64]]:
        """The next observations and the rewards. `choices` must be within their ranges."""
        self._choices.reshape(-1)[:] = np.ravel(choices)
        observations = np.empty((*self._totals.shape, math.prod(self._shape[2:])), np.float32)
        before, stage = self._totals.copy(), self.stage
        _step_all(
            self.worlds,
            stage.level,
            stage.atlas,
            self._seats,
            self._rules,
            self._choices,
            observations,
            self._totals,
        )
        return observations.reshape(self._shape), self._totals - before

    def tallies(self) -> Any:
        """By match and player."""
        return np.asarray(self.worlds)["bodies"]["tally"][:, : len(self._bots)].copy()


@entry_point
def _step_all(
    worlds: Array[World],
    level: Level,
    atlas: Atlas,
    seats: Any,
    rules: BatchRules,
    choices: NDArray[np.int64],
    observations: Numbers,
    totals: NDArray[np.float64],
) -> None:
    for match in range(len(worlds)):
        world = worlds[match]
        for player in range(choices.shape[1]):
            seat = seats[match, player]
            if rules.steers:
                steer(seat.mind, seat.observation, choices[match, player])
            else:
                seat.mind.chosen = choices[match, player, 0]
            if world.mode != Mode.DM:
                signal_mates(seat.mind, seat.observation, choices[match, player, -1])
        play_to_choice(world, level, atlas, seats[match], rules.last_tick)
        for player in range(choices.shape[1]):
            seat = seats[match, player]
            write_features(rules.features, seat.mind, atlas, seat.observation, observations[match, player])
            totals[match, player] = _worth(world, player, rules.rewards)


@compiled
def _worth(world: World, player: int, rewards: Rewards) -> float:
    tally, team = world.bodies[player].tally, world.bodies[player].team
    damage = rewards.damage_dealt * tally.damage_dealt - rewards.damage_taken * tally.damage_taken
    worth = rewards.kill * tally.kills - rewards.death * tally.deaths + damage
    if world.mode == Mode.CTF:
        worth += (
            rewards.capture * world.team_scores[team] - rewards.enemy_capture * world.team_scores[1 - team]
        )
        worth += rewards.flag_grab * tally.flag_grabs + rewards.flag_return * tally.flag_returns
    return worth
