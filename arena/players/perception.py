"""What a player can see, and its Observation: never more than GameBots would tell."""

import math

import numpy as np

from arena.physics.doors import no_door_between
from arena.physics.space import is_visible, is_visible_now
from arena.players.hearing import listen
from arena.players.item_visibility import (
    foothold_of,
    has_line_to_spot,
    is_blocked,
    may_have_line_to_spot,
    spots_visible_from,
)
from arena.players.teams import are_mates
from arena.rules.pickups import is_present
from arena.state import Body, Flag, HeightLevel, Level, ServerEvent, ServerEventKind, Spot, World
from bridge.game.capacities import MAX_SEEN_ITEMS, MAX_SEEN_PROJECTILES
from bridge.game.constants import (
    ALL_ROUND_RANGE,
    BODY_HALF_HEIGHT,
    CONE_COSINE,
    EYE_HEIGHT,
    ITEM_SIGHT_RANGE,
    LEDGE_RAY_DROP,
    LEDGE_RAY_REACH,
    LEDGE_RAYS,
    LIFT_NEAR_RANGE,
    PLAYER_SIGHT_COSINE,
    PLAYER_SIGHT_RANGE,
    SPOT_TOUCH_RANGE,
)
from bridge.game.teams import BATCHES_A_SCORE, Mode
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire
from bridge.jit import by_layout, compiled, entry_point, inlined
from bridge.records import Array
from bridge.space.columns import column_at, is_open_between, span_below
from bridge.space.geometry import Vector, dot, heading, length, squared
from bridge.space.walls import NO_WALL, first_wall, is_behind
from bridge.world import NO_ITEM, NOBODY, Event, EventKind, Observation, SeenFlag, SeenPlayer, Self

NEXT_LEDGE_RAY = heading(math.tau / LEDGE_RAYS)


@compiled
def in_cone(body: Body, position: Vector, z: float) -> bool:
    """Whether a point is in the narrow field of view, walls aside."""
    offset = position - body.position
    apart_squared = squared(offset) + (z - body.z - EYE_HEIGHT) ** 2
    ahead = dot(body.facing, offset)
    return (apart_squared < ALL_ROUND_RANGE**2) | (ahead > 0) & (ahead**2 > CONE_COSINE**2 * apart_squared)


@entry_point
def sees_thing(level: Level, body: Body, position: Vector, z: float) -> bool:
    return _faces_thing(body, position, z) and is_visible(
        level, body.position, body.z + EYE_HEIGHT, position, z
    )


@compiled
def _faces_thing(body: Body, position: Vector, z: float) -> bool:
    return in_cone(body, position, z) & (squared(position - body.position) < ITEM_SIGHT_RANGE**2)


@inlined
def _sees_again(
    level: Level, body: Body, position: Vector, z: float, suspects: Array[int], index: int
) -> bool:
    """As `sees_thing`, for one that is looked for again and again."""
    return _faces_thing(body, position, z) and _has_line_to(level, body, position, z, suspects, index)


@compiled
def _has_line_to(
    level: Level, body: Body, position: Vector, z: float, suspects: Array[int], index: int
) -> bool:
    return is_visible_now(level, body.position, body.z + EYE_HEIGHT, position, z, suspects, index)


@entry_point
def sees_player(level: Level, body: Body, other: Body) -> bool:
    offset = other.position - body.position
    apart = length(offset)
    if apart >= PLAYER_SIGHT_RANGE or dot(body.facing, offset) < PLAYER_SIGHT_COSINE * apart:
        return False
    if not _has_line_to_player(level, body, other):
        return False
    if body.crouch == 0 and other.crouch == 0:
        line = body.clear_lines[other.player]
        line.start, line.z, line.end, line.end_z = body.position, body.z + EYE_HEIGHT, other.position, other.z
    return True


def _has_line_past_walls(level: Level, body: Body, other: Body) -> bool:
    """A wall that hid either from the other, or that has just hidden a third, mostly spares the search."""
    walls, suspects = level.walls, body.wall_before_player
    for wall in (suspects[other.player], other.wall_before_player[body.player], body.latest_wall):
        if is_behind(walls, wall, body.position, other.position):
            suspects[other.player] = wall
            return False
    wall, _ = first_wall(walls, body.position, other.position)
    if wall != NO_WALL:
        suspects[other.player] = body.latest_wall = wall
    return wall == NO_WALL


def _has_line_through_columns(level: HeightLevel, body: Body, other: Body) -> bool:
    eye, centre = body.z + EYE_HEIGHT - 2 * body.crouch, other.z - other.crouch
    return is_visible_now(
        level, body.position, eye, other.position, centre, body.wall_before_player, other.player
    )


_has_line_to_player = by_layout(_has_line_past_walls, HeightLevel, _has_line_through_columns)


@entry_point
def observe(world: World, level: Level, player: int, observation: Observation) -> None:
    """Fill in a living player's Observation. This delivers its notices."""
    body = world.bodies[player]
    observation.time = world.time
    observation.me.player = player
    _observe_self(body, observation.me)
    _observe_players(world, level, player, observation)
    _observe_height(world, level, body, observation)
    listen(world, body, observation)
    if world.mode != Mode.DM:
        _observe_teams(world, level, player, observation)
    observation.item_count = observation.projectile_count = 0
    if body.watches_projectiles:
        _observe_projectiles(world, level, body, observation)
    if not body.ignores_items:
        _observe_items(world, level, body, observation)
    observation.event_count = 0
    for notice in body.notices[: body.notice_count]:
        if notice.news <= ServerEventKind.PICKED_UP:
            _report(notice, player, level, observation.events[observation.event_count])
            observation.event_count += 1
    body.notice_count = 0


@inlined
def _observe_self(body: Body, me: Self) -> None:
    me.position, me.z, me.velocity, me.facing = body.position, body.z, body.velocity, body.facing
    me.z_velocity = body.z_velocity
    me.health, me.armor = body.health, math.floor(body.armor)
    me.weapon, me.shooting = body.weapon, body.firing != Fire.HOLD
    for weapon in range(WEAPON_COUNT):
        me.owns[weapon], me.ammo[weapon] = body.owns[weapon], body.ammo[weapon]


@inlined
def _observe_players(world: World, level: Level, player: int, observation: Observation) -> None:
    body, observation.player_count, observation.mate_count = world.bodies[player], 0, 0
    for index in range(world.player_limit):
        other, is_mate = world.bodies[index], are_mates(world, player, index)
        if (
            index != player
            and other.alive
            and not (is_mate and body.ignores_mates)
            and sees_player(level, body, other)
            and no_door_between(world, level, body.position, body.z + EYE_HEIGHT, other.position, other.z)
        ):
            if is_mate:
                _describe(observation.mates[observation.mate_count], index, other)
                observation.mate_count += 1
            else:
                _describe(observation.players[observation.player_count], index, other)
                observation.player_count += 1


@inlined
def _describe(seen: SeenPlayer, player: int, body: Body) -> None:
    seen.player, seen.position, seen.z = player, body.position, body.z
    seen.velocity, seen.facing = body.velocity, body.facing
    seen.weapon, seen.firing = body.weapon, body.firing


@compiled
def _observe_teams(world: World, level: Level, player: int, observation: Observation) -> None:
    body = world.bodies[player]
    observation.mode, observation.me.team = world.mode, body.team
    if body.looks % BATCHES_A_SCORE == 0:
        observation.team_lead = world.team_scores[body.team] - world.team_scores[1 - body.team]
    body.looks += 1
    for index in range(body.signal_count):
        observation.signals[index] = body.signals[index]
    observation.signal_count, body.signal_count = body.signal_count, 0
    if world.mode == Mode.CTF:
        _observe_flag(world, level, player, world.team_flags[body.team], observation.own_flag)
        _observe_flag(world, level, player, world.team_flags[1 - body.team], observation.enemy_flag)


@compiled
def _observe_flag(world: World, level: Level, player: int, flag: Flag, seen: SeenFlag) -> None:
    seen.state, seen.visible = flag.state, sees_flag(world, level, player, flag)
    if seen.visible:
        seen.position, seen.z, seen.holder = flag.position, flag.z, flag.holder
    else:
        seen.position, seen.z, seen.holder = 0j, 0.0, NOBODY


@entry_point
def sees_flag(world: World, level: Level, player: int, flag: Flag) -> bool:
    body = world.bodies[player]
    return flag.holder == player or (
        in_cone(body, flag.position, flag.z)
        and _has_line_to(level, body, flag.position, flag.z, body.wall_before_flag, flag.team)
        and no_door_between(world, level, body.position, body.z + EYE_HEIGHT, flag.position, flag.z)
    )


@compiled
def _observe_projectiles(world: World, level: Level, body: Body, observation: Observation) -> None:
    for shot in world.projectiles[: world.projectile_count]:
        if (
            observation.projectile_count < MAX_SEEN_PROJECTILES
            and _sees_again(level, body, shot.position, shot.z, body.wall_before_shots, shot.owner)
            and no_door_between(world, level, body.position, body.z + EYE_HEIGHT, shot.position, shot.z)
        ):
            seen = observation.projectiles[observation.projectile_count]
            observation.projectile_count += 1
            seen.weapon, seen.fire, seen.position, seen.z = shot.weapon, shot.fire, shot.position, shot.z
            seen.velocity, seen.z_velocity = shot.direction * shot.speed, shot.climb * shot.speed


def _observe_items_past_walls(world: World, level: Level, body: Body, observation: Observation) -> None:
    """An item spot is reported full or empty; a dropped weapon only while it lies there."""
    for prospect in body.spots_to_look_at[: _list_prospects_in_view(level, body)]:
        index = int(np.int64(level.prospects[np.uint64(prospect)]))
        spot = level.spots[np.uint64(index)]
        if squared(spot.position - body.position) < SPOT_TOUCH_RANGE**2 or (
            not is_blocked(level, prospect, body.position, spot.position)
            if level.has_blockers_listed[np.uint64(prospect)]
            else _has_line_to(level, body, spot.position, spot.z, body.wall_before_pickup, index)
        ):
            _list_item(observation, spot, index, is_present(world, world.pickups[np.uint64(index)]))
    for index in range(level.spot_count, level.spot_count + world.player_limit):
        dropped = world.pickups[index]
        if is_present(world, dropped) and _sees_again(
            level, body, dropped.spot.position, dropped.spot.z, body.wall_before_pickup, index
        ):
            _list_item(observation, dropped.spot, NO_ITEM, True)


@inlined
def _list_prospects_in_view(level: Level, body: Body) -> int:
    """Those in touch, or in view but for the walls. A branch here could not be predicted."""
    count = 0
    for prospect in spots_visible_from(level, body.position):
        spot = level.spots[np.uint64(level.prospects[np.uint64(prospect)])]
        body.spots_to_look_at[np.uint64(count)] = prospect
        in_touch = squared(spot.position - body.position) < SPOT_TOUCH_RANGE**2
        count += in_touch | _faces_thing(body, spot.position, spot.z)
    return count


def _observe_items_with_height(
    world: World, level: HeightLevel, body: Body, observation: Observation
) -> None:
    foothold, eye = foothold_of(level, body), body.z + EYE_HEIGHT
    for index in body.spots_to_look_at[: _list_spots_to_look_at(level, body, foothold)]:
        spot = level.spots[index]
        if squared(spot.position - body.position) + (spot.z - body.z) ** 2 < SPOT_TOUCH_RANGE**2 or (
            _faces_thing(body, spot.position, spot.z)
            and has_line_to_spot(level, body, foothold, index)
            and no_door_between(world, level, body.position, eye, spot.position, spot.z)
        ):
            _list_item(observation, spot, index, is_present(world, world.pickups[index]))
    for index in range(level.spot_count, level.spot_count + world.player_limit):
        dropped = world.pickups[index].spot
        if (
            is_present(world, world.pickups[index])
            and _sees_again(level, body, dropped.position, dropped.z, body.wall_before_pickup, index)
            and no_door_between(world, level, body.position, eye, dropped.position, dropped.z)
        ):
            _list_item(observation, dropped, NO_ITEM, True)


@inlined
def _list_spots_to_look_at(level: HeightLevel, body: Body, foothold: int) -> int:
    """Those that are near, or ahead and not known to be hidden. A branch here could not be predicted."""
    position, facing, count = body.position, body.facing, 0
    for index in range(level.spot_count):
        offset = level.spots[np.uint64(index)].position - position
        ahead, apart_squared = dot(facing, offset), squared(offset)
        is_ahead = ahead * abs(ahead) >= CONE_COSINE**2 * apart_squared
        body.spots_to_look_at[np.uint64(count)] = index
        count += (apart_squared < ALL_ROUND_RANGE**2) | is_ahead & may_have_line_to_spot(
            level, foothold, index
        )
    return count


_observe_items = by_layout(_observe_items_past_walls, HeightLevel, _observe_items_with_height)


def _observe_no_height(world: World, level: Level, body: Body, observation: Observation) -> None:
    pass


def _observe_lifts_and_ledges(world: World, level: HeightLevel, body: Body, observation: Observation) -> None:
    _observe_lifts(world, level, body, observation)
    reach, end_z = body.facing * LEDGE_RAY_REACH, body.z - LEDGE_RAY_DROP
    for ray in range(LEDGE_RAYS):
        end = body.position + reach
        _, ceiling = span_below(level.sight, column_at(level.sight, end), end_z)  # most end in the floor
        observation.ledges[ray] = (
            ceiling >= end_z
            and is_open_between(level.sight, body.position, body.z, end, end_z)
            and no_door_between(world, level, body.position, body.z, end, end_z)
        )
        reach *= NEXT_LEDGE_RAY


_observe_height = by_layout(_observe_no_height, HeightLevel, _observe_lifts_and_ledges)


@compiled
def _observe_lifts(world: World, level: HeightLevel, body: Body, observation: Observation) -> None:
    """GameBots tells of a lift's centre that is in view, or nearby whatever lies between."""
    observation.lift_count = 0
    for index in range(level.lift_count):
        position = level.lifts[index].position
        z = level.lifts[index].bottom + world.lifts[index].raised + BODY_HALF_HEIGHT
        near = squared(position - body.position) + (z - body.z) ** 2 < LIFT_NEAR_RANGE**2
        if near or _sees_again(level, body, position, z, body.wall_before_lift, index):
            seen = observation.lifts[observation.lift_count]
            seen.position, seen.z = position, z
            observation.lift_count += 1


@inlined
def _list_item(observation: Observation, spot: Spot, index: int, present: bool) -> None:
    if observation.item_count < MAX_SEEN_ITEMS:
        seen = observation.items[observation.item_count]
        observation.item_count += 1
        seen.index, seen.present = index, present
        seen.kind, seen.weapon, seen.position, seen.z = spot.kind, spot.weapon, spot.position, spot.z


@compiled
def _report(notice: ServerEvent, player: int, level: Level, event: Event) -> None:
    event.player, event.killer, event.amount, event.index = NOBODY, NOBODY, 0, NO_ITEM
    if notice.news == ServerEventKind.SPAWNED:
        event.what = EventKind.SPAWNED
    elif notice.news == ServerEventKind.HURT:
        event.what, event.amount = EventKind.HURT, notice.amount
        event.player = notice.attacker if notice.seen else NOBODY
    elif notice.news == ServerEventKind.HIT:
        event.what, event.player, event.amount = EventKind.HIT, notice.victim, notice.amount
    elif notice.news == ServerEventKind.DIED:
        event.what, event.player, event.killer = EventKind.DIED, player, notice.attacker
    elif notice.news == ServerEventKind.PLAYER_DIED:
        event.what, event.player, event.killer = EventKind.PLAYER_DIED, notice.victim, notice.attacker
    else:
        event.what = EventKind.PICKED_UP
        event.index = notice.pickup if notice.pickup < level.spot_count else NO_ITEM
