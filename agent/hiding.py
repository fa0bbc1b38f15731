"""Finding cover without knowing the walls.

Where the route between two navigation points is much longer than the straight line, something stands
between them. That is all that a server's handshake gives away, and it is usually enough.
"""

import math

from bridge.atlas import NO_NODE, Atlas, nearest_node, route_length
from bridge.geometry import Vector, length
from bridge.jit import compiled
from bridge.world import Self

OPEN_DETOUR = 1.1  # a route up to this many times the straight line may be in plain view
SURE_COVER = 400.0  # of detour beyond that
COVER_WORTH = 4.0
EFFORT_COST = 0.3
LEAST_RUN = 200.0


@compiled
def hiding_place(atlas: Atlas, me: Self, threat: Vector, threat_z: float) -> int:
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
        worth = COVER_WORTH * cover + (lead if lead > 0 else COVER_WORTH * lead) - EFFORT_COST * mine
        if worth > best_worth:
            best, best_worth = node, worth
    return best
