"""Measuring how long a body is stuck.

It is stuck while it stays near one spot for `STUCK_AFTER` or longer, whether it runs against a wall,
dithers or just stands. Standing to fight does not count, nor does a life in which it never set off.
"""

from arena.state import Body
from bridge.game.constants import TICK
from bridge.jit import compiled
from bridge.orders import Mark, Move
from bridge.space.geometry import squared

STUCK_RADIUS = 100.0
STUCK_AFTER = round(1.5 / TICK)


@compiled
def watch_progress(body: Body) -> None:
    body.has_set_off |= body.move != Move.STOP
    if not body.has_set_off or squared(body.position - body.progress_position) > STUCK_RADIUS**2:
        body.progress_position, body.idle_ticks = body.position, 0
    elif body.move != Move.STOP or body.focus.mark != Mark.PLAYER:
        body.idle_ticks += 1
        if body.idle_ticks >= STUCK_AFTER:
            body.tally.stuck_ticks += STUCK_AFTER if body.idle_ticks == STUCK_AFTER else 1
