"""From the engine's Report to an Observation. A bot sees as it does in the arena, and no more."""

import math

from bridge.game.capacities import MAX_EVENTS
from bridge.game.constants import BODY_HALF_HEIGHT, PLAYER_SIGHT_COSINE, WEAPONS
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import compiled, entry_point
from bridge.quake3.messages import FRAME, SLOTS, Damage, PlayerState, Point3, Report
from bridge.space.geometry import Vector, dot, heading, length
from bridge.space.walls import Walls, in_sight
from bridge.world import NO_ITEM, NOBODY, EventKind, Observation


@compiled
def on_plan(place: Point3) -> Vector:
    return complex(place.x, -place.y)


@compiled
def facing_of(player: PlayerState) -> Vector:
    return heading(-math.radians(player.yaw))


@compiled
def sees(walls: Walls, player: PlayerState, other: PlayerState) -> bool:
    here, there = on_plan(player.position), on_plan(other.position)
    in_field = dot(facing_of(player), there - here) >= PLAYER_SIGHT_COSINE * length(there - here)
    return other.alive != 0 and in_field and in_sight(walls, here, there)


@entry_point
def observe(report: Report, walls: Walls, slot: int, weapon: Weapon, observation: Observation) -> None:
    """All but the events. Nobody jumps, so heights are those of bodies on the floor."""
    player, me = report.players[slot], observation.me
    observation.time = report.frame * FRAME
    me.player, me.position, me.z = slot, on_plan(player.position), BODY_HALF_HEIGHT
    me.velocity, me.facing = on_plan(player.velocity), facing_of(player)
    me.health, me.weapon, me.shooting = player.health, weapon, player.attack != 0
    me.owns[weapon], me.ammo[weapon] = True, WEAPONS[weapon].max_ammo
    observation.player_count = 0
    for index in range(SLOTS):
        other = report.players[index]
        if index != slot and other.alive and sees(walls, player, other):
            seen = observation.players[observation.player_count]
            observation.player_count += 1
            seen.player, seen.position, seen.z = index, on_plan(other.position), BODY_HALF_HEIGHT
            seen.velocity, seen.facing, seen.weapon = on_plan(other.velocity), facing_of(other), weapon
            seen.firing = Fire.PRIMARY if other.attack else Fire.HOLD


@compiled
def hear_of_blow(blow: Damage, slot: int, observation: Observation) -> None:
    attacker = blow.attacker if blow.attacker < SLOTS else NOBODY
    if blow.victim == slot:
        add_event(observation, EventKind.HURT, NOBODY, NOBODY, blow.damage)
    if attacker == slot:
        add_event(observation, EventKind.HIT, blow.victim, NOBODY, blow.damage)
    if blow.damage >= blow.health:
        what = EventKind.DIED if blow.victim == slot else EventKind.PLAYER_DIED
        add_event(observation, what, blow.victim, attacker, 0)


@compiled
def add_event(observation: Observation, what: EventKind, player: int, killer: int, amount: int) -> None:
    if observation.event_count < MAX_EVENTS:
        event = observation.events[observation.event_count]
        observation.event_count += 1
        event.what, event.player, event.killer = what, player, killer
        event.amount, event.index = amount, NO_ITEM
