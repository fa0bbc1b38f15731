"""All that a Python policy needs."""

from agent.policies.driver import new_action
from agent.policies.features import TEAM_VECTOR_NAMES, VECTOR_NAMES
from agent.policies.loading import policy_bot
from agent.vocabulary import Behaviour, Condition
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.world import NOBODY, Action, EventKind, Observation

__all__ = [
    "NOBODY",
    "TEAM_VECTOR_NAMES",
    "VECTOR_NAMES",
    "Action",
    "Behaviour",
    "Condition",
    "EventKind",
    "Fire",
    "ItemKind",
    "Observation",
    "Weapon",
    "new_action",
    "policy_bot",
]
