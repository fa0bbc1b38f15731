"""Who is whose team-mate, and the signals that pass between them."""

from arena.state import World
from bridge.game.teams import MAX_HEARD_SIGNALS, Mode
from bridge.jit import compiled, inlined
from bridge.orders import Signal


@inlined
def are_mates(world: World, player: int, other: int) -> bool:
    """Nobody is their own."""
    return world.mode != Mode.DM and player != other and world.bodies[player].team == world.bodies[other].team


@compiled
def send_signal(world: World, player: int, signal: Signal) -> None:
    """As a team message, it reaches every mate at once, and each learns of it when it next looks."""
    world.bodies[player].sent, world.bodies[player].sent_time = signal, world.time
    for other in range(world.player_limit):
        mate = world.bodies[other]
        if mate.present and are_mates(world, player, other) and mate.signal_count < MAX_HEARD_SIGNALS:
            mate.signals[mate.signal_count] = signal
            mate.signal_count += 1
