"""All that a plug-in needs: the decorators, the records that a word is given, and Smith's own skills."""

from agent.memory import Memory, TripGoal
from agent.plugins.declaring import action, condition, fitness
from agent.plugins.loading import load_plugin, using
from agent.plugins.words import Limit
from agent.skills.basic_combat import draw_weapon, pursue
from agent.skills.best_item import fetch_best_item
from agent.skills.combat import fire_at_will
from agent.skills.cover import run_for_cover
from agent.skills.strafing import circle_enemy
from agent.skills.travel import has_arrived, roam
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.navigation.atlas import Atlas
from bridge.records import Array, Record
from bridge.space.geometry import Vector, length
from bridge.support.rng import roll
from bridge.world import NOBODY, Action, EventKind, Observation, face, go_to
from evolution.rounds.round import RoundResult

__all__ = [
    "NOBODY",
    "Action",
    "Array",
    "Atlas",
    "EventKind",
    "Fire",
    "ItemKind",
    "Limit",
    "Memory",
    "Observation",
    "Record",
    "RoundResult",
    "TripGoal",
    "Vector",
    "Weapon",
    "action",
    "circle_enemy",
    "condition",
    "draw_weapon",
    "face",
    "fetch_best_item",
    "fire_at_will",
    "fitness",
    "go_to",
    "has_arrived",
    "length",
    "load_plugin",
    "pursue",
    "roam",
    "roll",
    "run_for_cover",
    "using",
]
