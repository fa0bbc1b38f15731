"""Bodies against walls and against each other."""

from arena.physics.space import height_between
from arena.physics.sweep import sweep
from arena.players.events import notify
from arena.state import Body, HeightLevel, Level, ServerEventKind, World
from bridge.game.constants import BODY_HEIGHT, BODY_RADIUS
from bridge.jit import by_layout, compiled
from bridge.space.geometry import Vector, dot, length, nearest_on_segment, scaled, squared, unit
from bridge.space.walls import Walls, cell_at, clearance

LONGEST_STEP = BODY_RADIUS - 1  # so that a centre never crosses a wall
OVERLAP_ALLOWED = 0.5
PUSHES = 4
BUMP_REPORT_PERIOD = 0.5


def _slide_on_one_floor(world: World, level: Level, body: Body, shift: Vector) -> None:
    is_short = squared(shift) < (LONGEST_STEP - 1) ** 2  # as at a run; it spares waiting for the root
    if is_short and clearance(level.walls, body.position + shift) >= BODY_RADIUS:
        body.position += shift
    else:
        steps = 1 if is_short else int(length(shift) / LONGEST_STEP) + 1
        _slide_along_walls(world, level, body, shift, steps)


@compiled
def _slide_along_walls(world: World, level: Level, body: Body, shift: Vector, steps: int) -> None:
    """Move a body, sliding it along the walls that it meets. In a wedge it stays where it was."""
    for _ in range(steps):
        position = body.position + scaled(shift, 1.0 / steps)
        for _ in range(PUSHES):
            push = push_out_of_wall(level.walls, position)
            if push == 0:
                body.position = position
                break
            position += push
            _strike_wall(world, body, unit(push))


def _slide_through_columns(world: World, level: HeightLevel, body: Body, shift: Vector) -> None:
    normal = sweep(world, level, body, shift)
    if normal != 0:
        _strike_wall(world, body, normal)


slide = by_layout(_slide_on_one_floor, HeightLevel, _slide_through_columns, inline=True)


@compiled
def push_out_of_wall(walls: Walls, position: Vector) -> Vector:
    """The shift that frees a body at `position` from the wall that it overlaps most, or zero."""
    if clearance(walls, position) >= BODY_RADIUS:
        return 0j
    cell = cell_at(walls, position)
    nearest = complex(BODY_RADIUS - OVERLAP_ALLOWED)
    push = 0j
    for listing in range(walls.first_listing[cell], walls.first_listing[cell + 1]):
        wall = walls.segments[int(walls.listings[listing])]
        away = position - nearest_on_segment(position, wall.start, wall.end)
        if squared(away) < squared(nearest):
            nearest, push = away, unit(away) * BODY_RADIUS - away
    return push


@compiled
def _strike_wall(world: World, body: Body, normal: Vector) -> None:
    body.velocity -= normal * min(0.0, dot(body.velocity, normal))
    if _may_report_bump(world, body):
        notify(body, ServerEventKind.HIT_WALL).normal = normal


@compiled
def _may_report_bump(world: World, body: Body) -> bool:
    if world.time - body.bump_time < BUMP_REPORT_PERIOD:
        return False
    body.bump_time = world.time
    return True


@compiled
def separate_bodies(world: World, level: Level) -> None:
    """Bodies that overlap give way equally."""
    for first in range(world.player_limit):
        for second in range(first):
            one, other = world.bodies[first], world.bodies[second]
            offset = one.position - other.position
            touch = one.alive and other.alive and squared(offset) < (2 * BODY_RADIUS) ** 2
            if touch and height_between(level, one.z, other.z) < BODY_HEIGHT:
                away = unit(offset) if offset != 0 else one.facing
                overlap = 2 * BODY_RADIUS - length(offset)
                _give_way(world, level, one, second, away, overlap / 2)
                _give_way(world, level, other, first, -away, overlap / 2)


@compiled
def _give_way(world: World, level: Level, body: Body, other: int, away: Vector, distance: float) -> None:
    body.velocity -= away * min(0.0, dot(body.velocity, away))
    if _may_report_bump(world, body):
        notify(body, ServerEventKind.BUMPED).victim = other
    slide(world, level, body, away * distance)
