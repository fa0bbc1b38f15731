"""Capture the flag: taking, dropping, returning and capturing, and the extra points that they earn."""

from arena.physics.space import NO_LAVA, floor_below, height_between, lava_at
from arena.rules.turns import in_turn
from arena.state import Body, Flag, HeightLevel, Level, World
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_HEIGHT, BODY_RADIUS
from bridge.game.teams import BLUE, DROPPED_FLAG_RADIUS, FLAG_RADIUS, FLAG_RETURN_TIME, RED, FlagState, Mode
from bridge.jit import by_layout, compiled, entry_point
from bridge.orders import Mark
from bridge.space.columns import NO_FLOOR, column_at, span_below
from bridge.space.geometry import length, squared
from bridge.world import NOBODY

# A player's points, beyond the one for a kill
CARRIER_KILL_POINTS = 2
CARRIER_COVER_POINTS = 1
OWN_HALF_RETURN_POINTS = 3
FAR_HALF_RETURN_POINTS = 5
LAST_MOMENT_RETURN_POINTS = 7  # more, near the enemy's base
NEAR_BASE = 1024.0
CAPTURE_POINTS = 5  # for the capturer, and as many for whoever first took the flag
CARRIERS_POINTS = 20  # shared among all who carried it
MOST_CARRIER_POINTS = 5


@entry_point
def reset_teams(world: World, level: Level) -> None:
    """As at the start of a match."""
    for team in (RED, BLUE):
        world.team_scores[team], world.team_flags[team].team = 0, team
        _send_home(world, level, team)


@compiled
def work_flags(world: World, level: Level, first: int) -> None:
    """One tick. The players touch the flags in turn, from `first` on."""
    for team in (RED, BLUE):
        flag = world.team_flags[team]
        if flag.state == FlagState.HELD:
            flag.position, flag.z = world.bodies[flag.holder].position, world.bodies[flag.holder].z
        elif flag.state == FlagState.DROPPED:
            flag.z = floor_below(level, flag.position, flag.z) + BODY_HALF_HEIGHT
            if world.time >= flag.return_time or _is_lost(level, flag):
                _send_home(world, level, team)
    for place in range(world.player_limit):
        player = in_turn(world, first, place)
        if world.bodies[player].alive:
            _touch_flags(world, level, player)


@entry_point
def drop_flag(world: World, player: int) -> None:
    """If it carries one."""
    body = world.bodies[player]
    if carries_flag(world, player):
        flag = world.team_flags[1 - body.team]
        flag.state, flag.holder, flag.return_time = FlagState.DROPPED, NOBODY, world.time + FLAG_RETURN_TIME
        flag.position, flag.z = body.position, body.z


@compiled
def carries_flag(world: World, player: int) -> bool:
    return world.mode == Mode.CTF and world.team_flags[1 - world.bodies[player].team].holder == player


@compiled
def kill_bonus(world: World, killer: Body, victim: int) -> int:
    """For killing a carrier, or one who was shooting at the killer's own."""
    if world.mode != Mode.CTF:
        return 0
    target = world.bodies[victim].target
    covers = target.mark == Mark.PLAYER and target.player == world.team_flags[1 - killer.team].holder
    return CARRIER_KILL_POINTS * carries_flag(world, victim) + CARRIER_COVER_POINTS * covers


@compiled
def _touch_flags(world: World, level: Level, player: int) -> None:
    body = world.bodies[player]
    own, enemy = world.team_flags[body.team], world.team_flags[1 - body.team]
    if _touches(level, body, enemy):
        if enemy.state == FlagState.HOME:
            enemy.first_taker, enemy.carriers = player, 0
        enemy.state, enemy.holder = FlagState.HELD, player
        enemy.carriers |= 1 << player
        body.tally.flag_grabs += 1
    if _touches(level, body, own):
        if own.state == FlagState.DROPPED:
            body.tally.flag_returns += 1
            body.tally.bonus += _return_points(level, own, body.team)
            _send_home(world, level, body.team)
        elif enemy.holder == player:
            _capture(world, level, body)


@compiled
def _touches(level: Level, body: Body, flag: Flag) -> bool:
    reach = BODY_RADIUS + (FLAG_RADIUS if flag.state == FlagState.HOME else DROPPED_FLAG_RADIUS)
    return (
        flag.state != FlagState.HELD
        and squared(flag.position - body.position) < reach**2
        and height_between(level, flag.z, body.z) < BODY_HEIGHT
    )


@compiled
def _return_points(level: Level, flag: Flag, team: int) -> int:
    from_home = length(flag.position - level.bases[team].position)
    from_enemy = length(flag.position - level.bases[1 - team].position)
    if from_home <= NEAR_BASE:
        return 0
    if from_home < from_enemy:
        return OWN_HALF_RETURN_POINTS
    return FAR_HALF_RETURN_POINTS + LAST_MOMENT_RETURN_POINTS * (from_enemy <= NEAR_BASE)


@compiled
def _capture(world: World, level: Level, body: Body) -> None:
    flag, carriers = world.team_flags[1 - body.team], 0
    for player in range(world.player_limit):
        carriers += flag.carriers >> player & 1
    share = min(MOST_CARRIER_POINTS, CARRIERS_POINTS // carriers)
    for player in range(world.player_limit):
        world.bodies[player].tally.bonus += share * (flag.carriers >> player & 1)
    world.bodies[flag.first_taker].tally.bonus += CAPTURE_POINTS
    body.tally.bonus += CAPTURE_POINTS
    body.tally.captures += 1
    world.team_scores[body.team] += 1
    _send_home(world, level, 1 - body.team)


@compiled
def _send_home(world: World, level: Level, team: int) -> None:
    flag, base = world.team_flags[team], level.bases[team]
    flag.state, flag.holder, flag.position, flag.z = FlagState.HOME, NOBODY, base.position, base.z


def _never_lost(level: Level, flag: Flag) -> bool:
    return False


def _is_in_a_pit_or_lava(level: HeightLevel, flag: Flag) -> bool:
    floor, _ = span_below(level.walking, column_at(level.walking, flag.position), flag.z)
    return floor == NO_FLOOR or flag.z < level.kill_z or lava_at(level, flag.position, floor) != NO_LAVA


_is_lost = by_layout(_never_lost, HeightLevel, _is_in_a_pit_or_lava)
