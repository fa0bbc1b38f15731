"""What all the environments share: their options, their spaces and their matches."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from agent.bots import HUNTER_SKILL, Bot, DecisionPeriod, PolicyBot, Skill, check_playable, load_bot
from agent.performance import FLAG_COUNTS
from agent.policies.driver import checked_steering
from agent.policies.features import SHAPES, Features
from agent.policies.places import Numbers
from agent.policies.steering import STEERING_SIZES
from agent.policies.team_features import TEAM_BEHAVIOURS
from agent.vocabulary import POLICY_BEHAVIOURS
from arena.match_batch import MatchBatch, Rewards
from arena.rounds import PreparedMap
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.teams import SIGNALS, TEAM_NAMES, Mode
from bridge.game.weapons_and_items import Weapon
from bridge.maps.load import load_map
from bridge.records import new
from bridge.support.enum_names import by_name
from bridge.support.files import Model, validate
from smith.image_files.match import MatchPicture

MAX_MATCHES = 1024
METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 4}


class RewardWeights(Model):
    kill: float = 1.0
    death: float = 1.0
    damage_dealt: float = 0.0
    damage_taken: float = 0.0
    capture: float = 5.0
    enemy_capture: float = 5.0
    flag_grab: float = 0.0
    flag_return: float = 0.0


class EnvOptions(Model):
    map: Annotated[str, BeforeValidator(lambda name: str(name) if isinstance(name, Path) else name)] = "duel"
    observations: Literal["conditions", "grid", "vector", "team_vector"] = "vector"
    actions: Literal["smith", "steering"] = "smith"
    seconds: Annotated[float, Field(ge=1, le=86_400)] = 120.0
    reward: RewardWeights = Field(default_factory=RewardWeights)
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = 0.25
    weapon_stay: bool = False
    only_weapon: Annotated[Weapon, by_name(Weapon, "weapon")] = Weapon.NONE
    render_mode: Literal["rgb_array"] | None = None


class EnvGame:
    """`learners` seats are chosen for, and `opponents` follow them. Of teams, the first half is red."""

    def __init__(
        self,
        options: dict[str, Any],
        matches: int,
        learners: int,
        opponents: Sequence[str | Bot],
        mode: Mode = Mode.DM,
    ) -> None:
        self.options = chosen = validate(EnvOptions, options, "Environment")
        bots = [load_bot(str(each)) if isinstance(each, str | Path) else each for each in opponents]
        check_playable(*bots)
        if not (learners >= 1 and 2 <= learners + len(bots) <= MAX_PLAYERS):
            raise InputError(
                f"Environment: the arena holds 2 to {MAX_PLAYERS} players, of which one must learn."
            )
        if not 1 <= matches <= MAX_MATCHES:
            raise InputError(f"Environment: num_envs: give a number from 1 to {MAX_MATCHES}.")
        if any(isinstance(bot, PolicyBot) for bot in bots):
            raise InputError("Environment: a policy cannot be the opponent. Give it a seat in parallel_env.")
        learner = PolicyBot(
            new_policy=lambda: id,
            observes=chosen.observations,
            skill=chosen.skill,
            decision_period=chosen.decision_period,
        )
        self._steers, self._learners = chosen.actions == "steering", learners
        self._mode, self._sizes = mode, _sizes(mode, steers=self._steers)
        self._choices = matches * learners * len(self._sizes)
        self._names = [f"player_{each}" for each in range(learners)] + [
            Path(each).stem if isinstance(each, str | Path) else each.kind for each in opponents
        ]
        if mode != Mode.DM:
            self._names = [f"{team}_{each}" for team in TEAM_NAMES for each in range(len(self._names) // 2)]
        self._batch = MatchBatch(
            PreparedMap(load_map(chosen.map)),
            [learner] * learners + bots,
            matches,
            chosen.seconds,
            new(Rewards, **dict(chosen.reward)),
            self._steers,
            chosen.weapon_stay,
            chosen.only_weapon,
            mode,
        )
        self._has_begun = False

    @property
    def over(self) -> bool:
        return self._batch.over

    @property
    def metadata(self) -> dict[str, Any]:
        return {"render_fps": max(1, round(1 / self.options.decision_period))}

    def observation_space(self) -> spaces.Box:
        features = Features[self.options.observations.upper()]
        return spaces.Box(0.0 if features is Features.CONDITIONS else -1.0, 1.0, SHAPES[features], np.float32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(list(self._sizes)) if self._sizes[1:] else spaces.Discrete(self._sizes[0])

    def reset(self, dice: Sequence[np.random.Generator]) -> Numbers:
        """Each match draws its seed from its own `dice`."""
        self._has_begun = True
        return self._batch.reset([int(each.integers(2**63)) for each in dice])

    def step(self, actions: Any) -> tuple[Numbers, NDArray[np.float64]]:
        if not self._has_begun or self.over:
            raise RuntimeError("No round is going on. Call reset() first.")
        if self._mode != Mode.DM:
            return self._batch.step(self._checked_in_teams(actions))
        choices = checked_steering(actions) if self._steers else np.asarray(actions)
        if choices.size != self._choices:
            raise ValueError(f"expected {self._choices} numbers as the actions, not {choices.size}")
        if not self._steers and not (
            choices.dtype.kind in "iu" and _ACTIONS.issuperset(choices.ravel().tolist())
        ):
            raise ValueError(
                f"an action is a whole number from 0 to {POLICY_BEHAVIOURS - 1}, not {actions!r:.60}"
            )
        return self._batch.step(choices)

    def results(self) -> dict[str, NDArray[np.int64]]:
        """By match and learner. `lead` is its score less the best other's, or its team's less the other's."""
        tallies, has_flags = self._batch.tallies(), self._mode == Mode.CTF
        scores = tallies["captures"] if has_flags else tallies["kills"] - tallies["suicides"]
        names = ("kills", "deaths", "damage_dealt", "damage_taken", *FLAG_COUNTS * has_flags)
        counts = {name: tallies[name] for name in names} | {"score": scores, "lead": self._leads(scores)}
        return {name: values[:, : self._learners] for name, values in counts.items()}

    def render(self, match: int) -> Any:
        if self.options.render_mode is None:
            return None
        return np.array(self._picture.draw(self._batch.worlds[match], dict(enumerate(self._names))))

    def _leads(self, scores: Any) -> Any:
        matches, players = scores.shape
        if self._mode == Mode.DM:
            return scores - np.stack([np.delete(scores, each, 1).max(1) for each in range(players)], 1)
        by_team = scores.reshape(matches, 2, -1).sum(2)
        return np.repeat(by_team - by_team[:, ::-1], players // 2, axis=1)

    def _checked_in_teams(self, actions: Sequence[Any]) -> NDArray[np.int64]:
        for action in actions:
            numbers = np.asarray(action)
            is_whole = numbers.shape == (len(self._sizes),) and numbers.dtype.kind in "iu"
            if not is_whole or (numbers < 0).any() or (numbers >= self._sizes).any():
                raise ValueError(
                    f"an action is whole numbers from 0, below {self._sizes}, not {action!r:.60}"
                )
        return np.array(actions, np.int64)

    @functools.cached_property
    def _picture(self) -> MatchPicture:
        return MatchPicture(self._batch.stage)


def _sizes(mode: Mode, *, steers: bool) -> tuple[int, ...]:
    """Of each number in an action."""
    if mode == Mode.DM:
        return STEERING_SIZES if steers else (POLICY_BEHAVIOURS,)
    return *(STEERING_SIZES if steers else (TEAM_BEHAVIOURS,)), SIGNALS + 1


_ACTIONS = frozenset(range(POLICY_BEHAVIOURS))
