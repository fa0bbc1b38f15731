"""The order in which players act within a tick."""

from arena.state import World
from bridge.jit import compiled


@compiled
def in_turn(world: World, first: int, place: int) -> int:
    """The player at this place of a turn that begins with `first`."""
    player = first + place
    return player if player < world.player_limit else player - world.player_limit
