"""Finding cover without knowing the walls.

Where the route between two navigation points is much longer than the straight line, something stands
between them. That is all that a server's handshake gives away, and it is usually enough.
"""

import math

from agent.memory import Memory, TripGoal
from agent.skills.travel import carry_on, set_out
from bridge.jit import compiled
from bridge.navigation.atlas import NO_NODE, Atlas, nearest_node, route_length
from bridge.space.geometry import Vector, length, squared
from bridge.world import NOBODY, Action, Observation, Self

OPEN_DETOUR = 1.1  # a route up to this many times the straight line may be in plain view
SURE_COVER = 400.0  # of detour beyond that
EFFORT_COST = 0.3
LEAST_RUN = 200.0


@compiled
def run_for_cover(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """False if there is no enemy to run from, or nowhere to run."""
    enemy, errand, me = memory.enemy, memory.errand, observation.me
    if enemy.player == NOBODY or observation.time - enemy.seen_time > memory.technique.threat_time:
        return False
    cut_off = enemy.visible and squared(errand.position - enemy.position) < squared(
        errand.position - me.position
    )
    if errand.purpose != TripGoal.HIDE or cut_off:
        node = _hiding_place(atlas, me, enemy.position, enemy.z, memory.technique.cover_worth)
        if node == NO_NODE:
            return False
        set_out(memory, observation, TripGoal.HIDE, atlas.nodes[node].position, atlas.nodes[node].z)
    carry_on(memory, action)
    return True


@compiled
def _hiding_place(atlas: Atlas, me: Self, threat: Vector, threat_z: float, cover_worth: float) -> int:
    """A node that is probably out of the threat's sight, that leads away from it, and that is not too far."""
    here, there = nearest_node(atlas, me.position, me.z), nearest_node(atlas, threat, threat_z)
    best, best_worth = NO_NODE, -math.inf
    for node in range(atlas.node_count):
        mine = route_length(atlas, here, node)
        if not LEAST_RUN <= mine < math.inf:
            continue
        straight = length(atlas.nodes[node].position - atlas.nodes[there].position)
        theirs = min(route_length(atlas, there, node), straight + mine + SURE_COVER)
        cover = min(max(theirs - OPEN_DETOUR * straight, 0.0), SURE_COVER)
        lead = theirs - mine  # negative where the way leads past the threat
        worth = cover_worth * cover + (lead if lead > 0 else cover_worth * lead) - EFFORT_COST * mine
        if worth > best_worth:
            best, best_worth = node, worth
    return best
