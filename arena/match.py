"""A match: players join, spawn and leave, and the world steps."""

from arena.physics.collision import separate_bodies
from arena.physics.movement import move, turn
from arena.physics.stuck import watch_progress
from arena.rules.damage import NO_CAUSE, die, remove_body
from arena.rules.flags import reset_teams, work_flags
from arena.rules.hazards import work_map
from arena.rules.pickups import reset_pickups, touch_pickups
from arena.rules.projectiles import fly_projectiles
from arena.rules.spawning import spawn_at, spawn_at_best_start
from arena.rules.turns import in_turn
from arena.rules.weapons import work_weapon
from arena.state import Level, Tally, World
from bridge.game.constants import RUN_SPEED, TICK, TURN_RATE
from bridge.game.teams import RED, Mode
from bridge.game.weapons_and_items import Weapon
from bridge.jit import compiled, entry_point
from bridge.records import new, wipe
from bridge.support.rng import pick, seed_dice

__all__ = ["join", "kill", "leave", "new_world", "restart", "spawn", "spawn_at", "spawn_the_dead", "step"]


def new_world(
    level: Level,
    seed: int,
    weapon_stay: bool = False,
    only_weapon: Weapon = Weapon.NONE,
    mode: Mode = Mode.DM,
) -> World:
    world = new(World)
    prepare_world(world, level, seed, weapon_stay, only_weapon, mode)
    return world


def prepare_world(
    world: World, level: Level, seed: int, weapon_stay: bool, only_weapon: Weapon, mode: Mode = Mode.DM
) -> None:
    """Begin a match in a World that is new or wiped."""
    seed_dice(world.dice, seed)
    world.last_start = -1
    world.weapon_stay, world.only_weapon = weapon_stay, only_weapon
    reset_pickups(world, level)
    if mode != Mode.DM:
        world.mode = mode
        reset_teams(world, level)


def join(world: World, player: int, skill: float, native: bool = False, team: int = RED) -> None:
    """Add a player, as yet without a body."""
    body = world.bodies[player]
    wipe(body)
    body.present, body.native, body.skill, body.accuracy = True, native, skill, 1.0
    body.turn_rate, body.run_speed, body.player, body.team = TURN_RATE, RUN_SPEED, player, team
    world.player_limit = max(world.player_limit, player + 1)


@entry_point
def leave(world: World, player: int) -> None:
    """Its projectiles go with it, so that whoever takes its place is not credited with them."""
    remove_body(world, player)
    world.bodies[player].present = False
    kept = 0
    for shot in world.projectiles[: world.projectile_count]:
        if shot.owner != player:
            world.projectiles[kept] = shot
            kept += 1
    world.projectile_count = kept


@entry_point
def spawn(world: World, level: Level, player: int) -> None:
    """Give a dead player a body at a start that the game picks."""
    if world.bodies[player].present and not world.bodies[player].alive:
        spawn_at_best_start(world, level, player)


@entry_point
def kill(world: World, level: Level, player: int) -> None:
    """A death with no killer, which costs a point."""
    if world.bodies[player].alive:
        die(world, level, player, NO_CAUSE)


def restart(world: World, level: Level) -> None:
    """Everyone dies and spawns again, with scores, flags and pickups as at the start. Time runs on."""
    for player in range(world.player_limit):
        kill(world, level, player)
        world.bodies[player].tally = new(Tally)
    reset_pickups(world, level)
    reset_teams(world, level)
    spawn_the_dead(world, level)


@entry_point
def spawn_the_dead(world: World, level: Level) -> None:
    first = pick(world.dice, world.player_limit)
    for place in range(world.player_limit):
        player = in_turn(world, first, place)
        if not world.bodies[player].manual_spawn:
            spawn(world, level, player)


@entry_point
def step(world: World, level: Level) -> None:
    """One tick. Who shoots and picks up first is drawn anew each time, so no place has an edge."""
    world.tick += 1
    world.time = world.tick * TICK
    for body in world.bodies[: world.player_limit]:
        if body.alive:
            move(world, level, body)
            watch_progress(body)
    separate_bodies(world, level)
    work_map(world, level)
    first = pick(world.dice, world.player_limit)
    for place in range(world.player_limit):
        player = in_turn(world, first, place)
        body = world.bodies[player]
        if body.alive:
            turn(world, body)
            touch_pickups(world, level, body)
            work_weapon(world, level, player)
    fly_projectiles(world, level)
    if world.mode == Mode.CTF:
        work_flags(world, level, first)
    if _is_anyone_dead(world):
        spawn_the_dead(world, level)


@compiled
def _is_anyone_dead(world: World) -> bool:
    for body in world.bodies[: world.player_limit]:  # noqa: SIM110 (numba compiles no generators)
        if body.present and not body.alive:
            return True
    return False
