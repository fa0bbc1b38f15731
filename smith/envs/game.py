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
from agent.policies.driver import checked_steering
from agent.policies.features import SHAPES, Features, Numbers
from agent.policies.steering import STEERING_SIZES
from agent.vocabulary import POLICY_BEHAVIOURS
from arena.match_batch import MatchBatch, Rewards
from arena.rounds import PreparedMap
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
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


class EnvOptions(Model):
    map: Annotated[str, BeforeValidator(lambda name: str(name) if isinstance(name, Path) else name)] = "duel"
    observations: Literal["conditions", "grid", "vector"] = "vector"
    actions: Literal["smith", "steering"] = "smith"
    seconds: Annotated[float, Field(ge=1, le=86_400)] = 120.0
    reward: RewardWeights = Field(default_factory=RewardWeights)
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = 0.25
    weapon_stay: bool = False
    only_weapon: Annotated[Weapon, by_name(Weapon, "weapon")] = Weapon.NONE
    render_mode: Literal["rgb_array"] | None = None


class EnvGame:
    """`learners` seats are chosen for, and `opponents` follow them."""

    def __init__(
        self, options: dict[str, Any], matches: int, learners: int, opponents: Sequence[str | Bot]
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
        self._choices = matches * learners * (len(STEERING_SIZES) if self._steers else 1)
        self._names = [f"player_{each}" for each in range(learners)] + [
            Path(each).stem if isinstance(each, str | Path) else each.kind for each in opponents
        ]
        self._batch = MatchBatch(
            PreparedMap(load_map(chosen.map)),
            [learner] * learners + bots,
            matches,
            chosen.seconds,
            new(Rewards, **dict(chosen.reward)),
            self._steers,
            chosen.weapon_stay,
            chosen.only_weapon,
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
        return (
            spaces.MultiDiscrete(list(STEERING_SIZES)) if self._steers else spaces.Discrete(POLICY_BEHAVIOURS)
        )

    def reset(self, dice: Sequence[np.random.Generator]) -> Numbers:
        """Each match draws its seed from its own `dice`."""
        self._has_begun = True
        return self._batch.reset([int(each.integers(2**63)) for each in dice])

    def step(self, actions: Any) -> tuple[Numbers, NDArray[np.float64]]:
        if not self._has_begun or self.over:
            raise RuntimeError("No round is going on. Call reset() first.")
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
        """By match and learner. `lead` is its score less the best of the others'."""
        tallies = self._batch.tallies()
        scores = tallies["kills"] - tallies["suicides"]
        best_other = [np.delete(scores, each, axis=1).max(axis=1) for each in range(self._learners)]
        counts = {name: tallies[name] for name in ("kills", "deaths", "damage_dealt", "damage_taken")}
        own = {name: values[:, : self._learners] for name, values in (counts | {"score": scores}).items()}
        return own | {"lead": own["score"] - np.stack(best_other, axis=1)}

    def render(self, match: int) -> Any:
        if self.options.render_mode is None:
            return None
        return np.array(self._picture.draw(self._batch.worlds[match], dict(enumerate(self._names))))

    @functools.cached_property
    def _picture(self) -> MatchPicture:
        return MatchPicture(self._batch.stage)


_ACTIONS = frozenset(range(POLICY_BEHAVIOURS))
