"""Damage, armour, death and score."""

import math
from typing import NamedTuple

from arena.physics.movement import knock_back
from arena.players.events import notify
from arena.players.perception import in_cone, sees_player
from arena.players.teams import are_mates
from arena.rules.flags import drop_flag, kill_bonus
from arena.rules.pickups import drop_weapon
from arena.state import Body, Level, ServerEvent, ServerEventKind, World
from bridge.game.constants import (
    FULL_ABSORPTION_ABOVE,
    LARGE_ARMOR_ABSORPTION,
    OWN_KNOCK_BACK_SHARE,
    SMALL_ARMOR_ABSORPTION,
)
from bridge.game.teams import MATE_KNOCK_BACK_SHARE, Mode
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import compiled
from bridge.orders import Aim, Mark
from bridge.space.geometry import TINY, Vector
from bridge.world import NOBODY


class Attack(NamedTuple):
    """Who struck, and with what."""

    attacker: int
    weapon: Weapon
    fire: Fire


NO_CAUSE = Attack(NOBODY, int(Weapon.NONE), int(Fire.HOLD))  # type: ignore[arg-type]  # typed as records are


@compiled
def hurt(world: World, level: Level, victim: int, blow: Attack, damage: float, push: Vector) -> None:
    """`push` is the blow's momentum."""
    body, attacker = world.bodies[victim], world.bodies[blow.attacker]
    own = victim == blow.attacker
    points = math.floor(damage) * (2 if world.time < attacker.double_damage_until else 1)
    from_mate = are_mates(world, victim, blow.attacker)
    if from_mate or body.invulnerable or (world.time < body.protected_until and not own):
        points = 0
    points = absorb(body, points)
    lost = min(points, body.health)
    body.health -= points
    body.hurt_time = world.time
    body.tally.damage_taken += lost
    attacker.tally.damage_dealt += 0 if own else lost
    if push != 0:
        knock_back(
            body, push * (OWN_KNOCK_BACK_SHARE if own else MATE_KNOCK_BACK_SHARE if from_mate else 1.0)
        )

    notice = tell(body, ServerEventKind.HURT, victim, blow)
    notice.amount, notice.seen = points, attacker.alive and in_cone(body, attacker.position, attacker.z)
    if attacker.alive and (body.health > 0 or not body.native):
        tell(attacker, ServerEventKind.HIT, victim, blow).amount = points
    if body.health <= 0:
        die(world, level, victim, blow)


@compiled
def absorb(body: Body, points: int) -> int:
    """Spend armour on a hit, best share first, and return the points that get through."""
    unmet, through = float(points), 0.0
    for floor, absorption in (
        (float(FULL_ABSORPTION_ABOVE), 1.0),
        (body.small_armor, LARGE_ARMOR_ABSORPTION),
        (0.0, SMALL_ARMOR_ABSORPTION),
    ):
        met = min(unmet, max(0.0, body.armor - floor) / absorption)
        body.armor = max(0.0, body.armor - met * absorption)
        through += met * (1 - absorption)
        unmet -= met
    body.small_armor = min(body.small_armor, body.armor)
    return math.floor(through + unmet + TINY)


@compiled
def die(world: World, level: Level, victim: int, blow: Attack) -> None:
    body = world.bodies[victim]
    body.tally.deaths += 1
    if blow.attacker in (NOBODY, victim):
        body.tally.suicides += 1
        world.team_scores[body.team] -= world.mode == Mode.TDM
    else:
        killer = world.bodies[blow.attacker]
        killer.tally.kills += 1
        killer.tally.bonus += kill_bonus(world, killer, victim)
        world.team_scores[killer.team] += world.mode == Mode.TDM
    tell(body, ServerEventKind.DIED, victim, blow)
    for player in range(world.player_limit):
        witness = world.bodies[player]
        if witness.present and player != victim:
            seen = witness.alive and sees_player(level, witness, body)
            tell(witness, ServerEventKind.PLAYER_DIED, victim, blow).seen = seen
    drop_weapon(world, level, victim)
    remove_body(world, victim)


@compiled
def remove_body(world: World, player: int) -> None:
    """Whoever was watching or shooting at it is left aiming at the place where it was."""
    body = world.bodies[player]
    body.alive, body.firing, body.double_damage_until = False, Fire.HOLD, 0.0
    drop_flag(world, player)
    for other in world.bodies[: world.player_limit]:
        _lose_track(other.focus, player, body)
        _lose_track(other.target, player, body)


@compiled
def _lose_track(aim: Aim, player: int, body: Body) -> None:
    if aim.mark == Mark.PLAYER and aim.player == player:
        aim.mark, aim.position, aim.z = Mark.PLACE, body.position, body.z


@compiled
def tell(body: Body, news: ServerEventKind, victim: int, blow: Attack) -> ServerEvent:
    notice = notify(body, news)
    notice.victim, notice.attacker, notice.weapon, notice.fire = victim, blow.attacker, blow.weapon, blow.fire
    return notice
