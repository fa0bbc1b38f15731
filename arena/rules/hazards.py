"""What a map with height does on each tick. Harm from falls, lava and pits is nobody's credit."""

from arena.physics.space import NO_LAVA, lava_at
from arena.rules.damage import NO_CAUSE, die, tell
from arena.rules.devices import move_doors, move_lifts, ride_lift, touch_throwers
from arena.state import Body, Hazard, HeightLevel, Level, ServerEventKind, World
from bridge.game.constants import BODY_HALF_HEIGHT, FULL_HEALTH, SAFE_FALL_SPEED
from bridge.jit import by_layout, compiled

BURN_PERIOD = 1.0


def _work_flat_map(world: World, level: Level) -> None:
    pass


def _work_map_with_height(world: World, level: HeightLevel) -> None:
    move_lifts(world, level)
    move_doors(world, level)
    for player in range(world.player_limit):
        body = world.bodies[player]
        if body.alive:
            ride_lift(world, level, body)
            touch_throwers(level, body)
            for hazard, points in (
                (Hazard.FALL, _fall_damage(body)),
                (Hazard.LAVA, _lava_damage(world, level, body)),
            ):
                if points > 0 and body.health > 0 and not body.invulnerable:
                    _harm(world, player, hazard, points)
            if body.health <= 0 or body.z < level.kill_z:
                body.tally.map_deaths += 1
                body.tally.damage_taken += max(0, body.health)
                die(world, level, player, NO_CAUSE)


work_map = by_layout(_work_flat_map, HeightLevel, _work_map_with_height)


@compiled
def _fall_damage(body: Body) -> int:
    excess, body.landing_speed = body.landing_speed / SAFE_FALL_SPEED - 1, 0.0
    return max(0, int(FULL_HEALTH * excess))


@compiled
def _lava_damage(world: World, level: HeightLevel, body: Body) -> int:
    lava = lava_at(level, body.position, body.z - BODY_HALF_HEIGHT)
    if lava == NO_LAVA or world.time < body.burn_time:
        return 0
    body.burn_time = world.time + BURN_PERIOD
    return level.lava[lava].damage


@compiled
def _harm(world: World, player: int, hazard: Hazard, points: int) -> None:
    """Armour does not stop it."""
    body = world.bodies[player]
    body.tally.damage_taken += min(points, body.health)
    body.health -= points
    body.hurt_time = world.time
    notice = tell(body, ServerEventKind.HURT, player, NO_CAUSE)
    notice.amount, notice.seen, notice.hazard = points, False, hazard
