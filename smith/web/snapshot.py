"""One moment of an arena World, as the page draws it. Taking one changes nothing."""

import cmath
from collections.abc import Mapping

import numpy as np

from arena.physics.space import share_in_the_open
from arena.state import Body, Level, Projectile, World
from bridge.game.constants import BODY_RADIUS, EYE_HEIGHT, FIRE_MODES
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.orders import Mark
from bridge.space.geometry import Vector
from bridge.support.enum_names import name_of
from smith.web.protocol import Message
from smith.web.teams import place, recent_signals, standings, team_of

__all__ = ["HIT_WIDTH", "pickups_present", "place", "pose", "snapshot"]

HIT_WIDTH = 4 * BODY_RADIUS  # a shot strays this far from the view, by its spread


def snapshot(world: World, level: Level, names: Mapping[int, str], roles: Mapping[int, int] = {}) -> Message:
    """Everything, as a spectator sees it."""
    present = pickups_present(world)
    return {
        "type": "frame",
        "tick": int(world.tick),
        "time": round(float(world.time), 2),
        "players": [_player(world, player, name, roles.get(player)) for player, name in names.items()],
        "teams": standings(world),
        "signals": recent_signals(world, list(names)),
        "items": present[: level.spot_count].astype(int).tolist(),
        "dropped": [
            {
                "kind": "weapon",
                "weapon": name_of(Weapon(spot.weapon)),
                **place(spot.position),
                "z": round(float(spot.z)),
            }
            for index in np.flatnonzero(present[level.spot_count :]).tolist()
            for spot in [world.pickups[level.spot_count + index].spot]
        ],
        "projectiles": [_projectile(shot) for shot in world.projectiles[: world.projectile_count]],
        "shots": [shot for player in names if (shot := _instant_shot(world, level, player))],
    }


def pickups_present(world: World) -> np.ndarray:
    pickups = np.asarray(world.pickups)[: world.pickup_count]
    present: np.ndarray = (pickups["appears"] <= world.time) & (world.time < pickups["vanishes"])
    return present


def pose(position: Vector, facing: Vector) -> Message:
    return {**place(position), "yaw": round(cmath.phase(facing), 3)}


def _player(world: World, player: int, name: str, role: int | None) -> Message:
    body = world.bodies[player]
    tally = body.tally
    standing = {
        "id": player,
        "name": name,
        "team": team_of(world, player),
        "role": role,
        "score": int(tally.kills - tally.suicides + tally.bonus),
        "deaths": int(tally.deaths),
        "dealt": int(tally.damage_dealt),
    }
    if not body.alive:
        return standing
    return {
        **standing,
        "body": {
            **pose(body.position, body.facing),
            "z": round(float(body.z)),
            "weapon": name_of(Weapon(body.weapon)),
            "hurt": bool(body.hurt_time == world.time),
            "boosted": bool(world.time < body.double_damage_until),
        },
        "vitals": {"health": int(body.health), "armor": int(body.armor), "ammo": int(body.ammo[body.weapon])},
    }


def _projectile(shot: Projectile) -> Message:
    return {
        "id": int(shot.serial),
        "weapon": name_of(Weapon(shot.weapon)),
        "splash": float(FIRE_MODES[shot.weapon, shot.fire].splash_radius),
        **pose(shot.position, shot.direction),
        "z": round(float(shot.z)),
    }


def _instant_shot(world: World, level: Level, player: int) -> Message | None:
    """One that left on this tick. It leaves nothing in the World, but the view has snapped to its line."""
    body = world.bodies[player]
    if not body.alive or body.last_shot_time != world.time:
        return None
    mode = FIRE_MODES[body.weapon, body.firing or Fire.PRIMARY]
    if mode.speed > 0:
        return None
    start, direction = complex(body.position), complex(body.facing)
    eye, target = float(body.z) + EYE_HEIGHT, world.bodies[body.target.player]
    aims_at_player = body.target.mark == Mark.PLAYER
    climb = (target.z - eye) / max(abs(target.position - start), BODY_RADIUS) if aims_at_player else 0.0
    share = share_in_the_open(
        level, start, eye, start + direction * float(mode.reach), eye + climb * mode.reach
    )
    reach = min([mode.reach * share, *_victims_along(world, body)])
    weapon = name_of(Weapon(body.weapon))
    return {"by": player, "weapon": weapon, "from": place(start), "to": place(start + direction * reach)}


def _victims_along(world: World, shooter: Body) -> list[float]:
    """How far ahead of the shooter each body stands that was hurt just now."""
    offsets = (
        (other.position - shooter.position) * shooter.facing.conjugate()
        for other in world.bodies[: world.player_limit]
        if other.alive and other.hurt_time == world.time
    )
    return [offset.real for offset in offsets if offset.real > 0 and abs(offset.imag) < HIT_WIDTH]
