"""Asking a Python policy for a Mind's next action."""

import operator
from typing import Any, cast

import numpy as np

from agent.bots import Limits, PolicyBot
from agent.mind import AS_IT_STANDS, Mind, carry_out, new_mind, take_in
from agent.plugins.user_code import blamed_on
from agent.policies.features import GRID_SIDE, GRID_WIDTH, SHAPES, Features, write_features
from agent.policies.steering import STEERING_SIZES, signal_mates, steer
from agent.policies.team_features import TEAM_CONDITION_BITS
from agent.rules.matching import limits_record
from agent.vocabulary import POLICY_CONDITIONS, Behaviour
from bridge.errors import InputError
from bridge.game.teams import SIGNALS
from bridge.navigation.atlas import Atlas
from bridge.records import is_a, new
from bridge.support.enum_names import member_named
from bridge.support.files import LONGEST_QUOTE
from bridge.world import NOBODY, Action, Observation, find_player, is_sound, stand_still

_ANSWERS = (
    f"Return an action's name, its number from 0 to {len(Behaviour) - 1}, "
    f"five whole numbers below {STEERING_SIZES}, or a new_action(). "
    f"A name or numbers may be followed by a signal, from 0 for none to {SIGNALS}."
)
_LENGTHS_WITH_SIGNAL = (2, len(STEERING_SIZES) + 1)


def new_action(**fields: object) -> Action:
    """An Action that does nothing but what `fields` say."""
    action = new(Action)
    stand_still(action)
    for name, value in fields.items():
        setattr(action, name, value)
    return action


def prepare_senses(mind: Mind, features: Features | None = None) -> None:
    """So that a policy's Mind judges its features' conditions, by the usual limits, and can lay a grid."""
    mind.rule_set.limits, mind.rule_set.tested = limits_record(Limits()), (1 << POLICY_CONDITIONS) - 1
    if features is Features.TEAM_VECTOR:
        mind.rule_set.tested |= TEAM_CONDITION_BITS
    mind.grid_player.grid.side, mind.grid_player.grid.width = GRID_SIDE, GRID_WIDTH


class PolicyDriver:
    """One policy in one round."""

    def __init__(self, bot: PolicyBot, mind: Mind) -> None:
        self._mind = mind
        self._file = bot.file or "The policy"
        self._features = Features.__members__.get(bot.observes.upper())
        prepare_senses(mind, self._features)
        with blamed_on(self._file):
            self._policy = bot.new_policy()

    def think(self, atlas: Atlas, observation: Observation) -> None:
        """In place of `agent.mind.think`."""
        take_in(self._mind, atlas, observation)
        self.choose(atlas, observation)
        carry_out(self._mind, atlas, observation)

    def choose(self, atlas: Atlas, observation: Observation) -> None:
        shown = self._shown(atlas, observation)
        with blamed_on(self._file):
            answer = self._policy(shown)
        try:
            self._take(answer, observation)
        except (TypeError, ValueError) as error:
            cause = str(error).rstrip(".") if isinstance(answer, str) or is_a(answer, Action) else ""
            cause = cause or f"it returned {answer!r:.{LONGEST_QUOTE}}"
            raise InputError(f"{self._file}: {cause}. {_ANSWERS}") from error

    def _shown(self, atlas: Atlas, observation: Observation) -> object:
        """A copy, which the policy may keep."""
        if self._features is None:
            return cast(Any, observation).copy()
        numbers = np.empty(SHAPES[self._features], np.float32)
        write_features(int(self._features), self._mind, atlas, observation, numbers.reshape(-1))
        return numbers

    def _take(self, answer: Any, observation: Observation) -> None:
        if is_a(answer, Action):
            self._mind.chosen, self._mind.action = AS_IT_STANDS, _checked(answer, observation)
        elif isinstance(answer, str):
            self._mind.chosen = member_named(Behaviour, answer, "action")
        elif np.ndim(answer) == 0:
            self._mind.chosen = Behaviour(operator.index(answer))
        elif np.ndim(answer) == 1 and len(answer) in _LENGTHS_WITH_SIGNAL:
            *choice, signal = answer
            self._take(choice if choice[1:] else choice[0], observation)
            if not 0 <= operator.index(signal) <= SIGNALS:
                raise ValueError("there is no such signal")
            signal_mates(self._mind, observation, int(signal))
        else:
            steer(self._mind, observation, checked_steering(answer))


def checked_steering(answer: Any) -> Any:
    """One set of controls, or several as rows."""
    controls = np.asarray(answer)
    has_shape = controls.shape[-1:] == (len(STEERING_SIZES),) and controls.dtype.kind in "iu"
    if not has_shape or (controls < 0).any() or (controls >= STEERING_SIZES).any():
        raise ValueError(f"steering is five whole numbers from 0, below {STEERING_SIZES}")
    return controls.astype(np.int64)


def _checked(action: Action, observation: Observation) -> Action:
    if not is_sound(action):
        raise ValueError(
            "its action has a weapon or a fire that the game lacks, or a number that is not finite"
        )
    action = cast(Action, cast(Any, action).copy())
    if find_player(observation, action.target) == NOBODY:
        action.target = NOBODY
    return action


def rehearse(bot: PolicyBot, atlas: Atlas) -> None:
    """Compile or load all that the policy can need, without asking it."""
    stand_in = bot.model_copy(update={"new_policy": lambda: lambda _: [0] * _LENGTHS_WITH_SIGNAL[-1]})
    PolicyDriver(stand_in, new_mind(bot, 0)).think(atlas, new(Observation))
