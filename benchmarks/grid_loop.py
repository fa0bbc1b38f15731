"""Grid decisions in a compiled loop, as a round makes them."""

import numpy as np

from agent.grid.matching import GridRuleSet, nearest_rule
from agent.grid.perception import Grid, perceive
from bridge.jit import entry_point
from bridge.space.floors import Floors
from bridge.world import Observation


@entry_point
def decide_all(
    frames: np.ndarray,
    floors: Floors,
    grid: Grid,
    rule_set: GridRuleSet,
    seen: Observation,
    fired: np.ndarray,
) -> None:
    """Fill `fired` with the rule for each frame's pose."""
    for index, frame in enumerate(frames):
        seen.me.position, seen.me.z, seen.me.facing = frame.position, frame.z, frame.facing
        seen.player_count = frame.opponent_count
        for player in range(frame.opponent_count):
            seen.players[player].position = frame.opponents[player]
        perceive(grid, floors, seen)
        fired[index] = nearest_rule(rule_set, grid)
