"""The weapon in hand: changing it, the trigger, and each shot as it leaves."""

import math

from arena.physics.rays import Ray, ray_towards, trace
from arena.players.events import notify
from arena.players.hearing import sound_shot
from arena.rules.aim import aim_shot
from arena.rules.damage import Attack, hurt
from arena.rules.projectiles import burst_ball, launch
from arena.state import Body, Level, ServerEventKind, World
from bridge.game.constants import (
    COMBO_COST,
    FIRE_MODES,
    PUT_DOWN_TIME,
    SPREAD_RESET_TIME,
    WEAPONS,
    FireFigures,
)
from bridge.game.weapons_and_items import ALL_WEAPONS, Fire, Weapon
from bridge.jit import compiled, entry_point
from bridge.space.geometry import TINY, heading
from bridge.support.rng import Rng, between, roll
from bridge.world import NOBODY


@compiled
def change_weapon(world: World, body: Body, weapon: Weapon) -> None:
    changing = body.next_weapon != Weapon.NONE
    if not body.owns[weapon] or (weapon == body.weapon and not changing):
        return
    body.firing, body.next_weapon = Fire.HOLD, weapon
    if not changing:
        body.change_time = world.time + PUT_DOWN_TIME


@entry_point
def best_weapon(body: Body) -> Weapon:
    """The best rated weapon that can fire."""
    best, rating = body.weapon, 0.0
    for weapon in ALL_WEAPONS:
        loaded = body.owns[weapon] and body.ammo[weapon] >= FIRE_MODES[weapon, Fire.PRIMARY].cost
        if loaded and WEAPONS[weapon].rating > rating:
            best, rating = weapon, WEAPONS[weapon].rating
    return best


@compiled
def pull_trigger(world: World, body: Body, fire: Fire) -> None:
    """As in the game, a pull during a reload or a change of weapon is lost."""
    if body.firing == fire:
        return
    body.firing = Fire.HOLD
    if body.next_weapon == Weapon.NONE and body.ready_time <= world.time + TINY:
        body.firing = fire
        body.ready_time = world.time + FIRE_MODES[body.weapon, fire].spin_up


@compiled
def work_weapon(world: World, level: Level, player: int) -> None:
    """One tick of changing or firing. A quick weapon can fire more than once in it."""
    body = world.bodies[player]
    if body.next_weapon != Weapon.NONE and world.time >= body.change_time:
        body.weapon, body.next_weapon = body.next_weapon, Weapon.NONE
        body.ready_time = body.change_time + WEAPONS[body.weapon].bring_up_time
        notice = notify(body, ServerEventKind.CHANGED_WEAPON)
        notice.weapon, notice.amount = body.weapon, body.ammo[body.weapon]
    while body.firing != Fire.HOLD and body.ready_time < world.time - TINY:
        mode = FIRE_MODES[body.weapon, body.firing]
        if body.ammo[body.weapon] >= mode.cost:
            _fire(world, level, player, mode)
        if body.ammo[body.weapon] < mode.cost:
            body.firing = Fire.HOLD
            change_weapon(world, body, best_weapon(body))


@compiled
def _fire(world: World, level: Level, player: int, mode: FireFigures) -> None:
    body = world.bodies[player]
    body.ammo[body.weapon] -= 0 if body.weapon == world.only_weapon else mode.cost
    body.tally.shots += 1
    body.ready_time += mode.interval
    body.protected_until = 0.0
    body.burst_shots = body.burst_shots + 1 if world.time - body.last_shot_time <= SPREAD_RESET_TIME else 0
    body.last_shot_time = world.time
    sound_shot(world, body)

    attack = Attack(player, body.weapon, body.firing)
    aimed = aim_shot(world, level, body, mode)
    spread = min(mode.spread + mode.spread_growth * body.burst_shots, mode.max_spread)
    if mode.speed > 0:
        for _ in range(mode.pellets):
            launch(world, attack, _fanned(world.dice, aimed, spread))
        return
    ray = _scattered(world.dice, aimed, spread)
    reach, victim, _ = trace(world, level, ray, mode.reach, player)
    if body.weapon == Weapon.SHOCK_RIFLE and burst_ball(world, level, player, ray, reach):
        cost = 0 if body.weapon == world.only_weapon else COMBO_COST
        body.ammo[body.weapon] = max(0, body.ammo[body.weapon] - cost)
    elif victim != NOBODY:
        # The roll makes the fraction of a point count as its chance.
        hurt(world, level, victim, attack, mode.damage + roll(world.dice), ray.direction * mode.momentum)


@compiled
def _scattered(rng: Rng, ray: Ray, spread: float) -> Ray:
    """An instant shot's spread: a vector of any direction and of a length up to `spread` is added."""
    size, up = spread * roll(rng), between(rng, -1.0, 1.0)
    sideways = heading(between(rng, 0.0, math.tau)) * math.sqrt(1 - up**2)
    return ray_towards(ray.position, ray.z, ray.direction + sideways * size, ray.climb + up * size)


@compiled
def _fanned(rng: Rng, ray: Ray, spread: float) -> Ray:
    """A projectile's spread: up to `spread` off in yaw, and as much in pitch."""
    yaw, pitch = between(rng, -spread, spread), between(rng, -spread, spread)
    return ray_towards(ray.position, ray.z, ray.direction * complex(1.0, yaw), ray.climb + pitch)
