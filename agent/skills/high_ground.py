"""Taking a high place, and waiting there."""

import math

from agent.memory import Memory, TripGoal
from agent.skills.travel import carry_on, has_arrived, set_out
from bridge.game.constants import BODY_HEIGHT
from bridge.jit import compiled
from bridge.navigation.atlas import NO_NODE, Atlas, nearest_node, route_length
from bridge.world import NOBODY, Action, Observation, Self


@compiled
def is_above_enemy(memory: Memory, me: Self) -> bool:
    return memory.enemy.player != NOBODY and me.z - memory.enemy.z > BODY_HEIGHT


@compiled
def take_high_ground(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Go to the navigation point whose height is worth most for the way. False if it can reach none."""
    me = observation.me
    if memory.errand.purpose != TripGoal.HIGH_GROUND:
        here, best, best_worth = nearest_node(atlas, me.position, me.z), NO_NODE, -math.inf
        for node in range(atlas.node_count):
            worth = memory.technique.height_worth * atlas.nodes[node].z - route_length(atlas, here, node)
            if worth > best_worth:
                best, best_worth = node, worth
        if best == NO_NODE:
            return False
        if has_arrived(me, atlas.nodes[best].position, atlas.nodes[best].z):
            memory.errand.purpose, action.turn = TripGoal.NONE, memory.technique.look_round_turn
            return True
        set_out(memory, observation, TripGoal.HIGH_GROUND, atlas.nodes[best].position, atlas.nodes[best].z)
    carry_on(memory, action)
    return True
