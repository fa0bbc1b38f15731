"""One step of the arena, with what only the server does to a body: crouching, edges, volumes and corpses."""

from typing import NamedTuple

from arena.mock.crowded_starts import spawn_those_kept_waiting
from arena.mock.game import MockGame
from arena.mock.messages.events import deliver_news
from arena.mock.messages.volumes import volume_change
from arena.mock.nav_points import lifted
from arena.mock.players import MockPlayer
from arena.state import Hazard, ServerEvent, ServerEventKind, has_height
from bridge.game.constants import CROUCH, TICK
from bridge.orders import Move
from bridge.world import NOBODY


class Before(NamedTuple):
    position: complex
    z: float
    deaths: int
    map_deaths: int


def step_game(game: MockGame) -> None:
    for player in game.remote_players():
        _take_stance(player)
    _note_shots_of_corpses(game)
    before = {player: _note(player) for player in game.players}
    game.step()
    for player, was in before.items():
        tally = player.body.tally
        if tally.deaths > was.deaths:
            player.corpse = lifted(was.position, was.z)
        if not has_height(game.level):
            continue
        if tally.map_deaths > was.map_deaths:
            player.killed_by = _fatal_hazard(player)
        elif player.body.alive and tally.deaths == was.deaths and player.connection is not None:
            if player.life.walking:
                _stop_at_edge(player, was)
            player.send(*volume_change(game, player))
    spawn_those_kept_waiting(game)
    deliver_news(game)
    for player in before:
        player.killed_by = Hazard.NONE


def _note(player: MockPlayer) -> Before:
    body = player.body
    return Before(body.position, body.z, body.tally.deaths, body.tally.map_deaths)


def _note_shots_of_corpses(game: MockGame) -> None:
    world = game.world
    shots = world.projectiles[: world.projectile_count]
    for player in game.players:
        lived = (world.tick - player.body.spawn_tick) * TICK if player.body.alive else 0.0
        player.shots_of_corpse = frozenset(
            (shot.weapon, shot.fire)
            for shot in shots
            if shot.owner == player.slot and shot.age > lived + TICK / 2
        )


def _take_stance(player: MockPlayer) -> None:
    """A body crouches only on the ground."""
    crouch = CROUCH if player.life.wants_to_crouch and not player.body.airborne else 0.0
    if crouch != player.body.crouch:
        player.body.crouch = crouch
        player.set_pace()


def _stop_at_edge(player: MockPlayer, was: Before) -> None:
    body = player.body
    if any(notice.news == ServerEventKind.LEFT_LEDGE for notice in _notices(player)):
        body.position, body.z, body.airborne = was.position, was.z, False
        body.velocity, body.z_velocity, body.move = 0j, 0.0, Move.STOP


def _fatal_hazard(player: MockPlayer) -> Hazard:
    """A death in a pit comes with no harm before it, and counts as a fall."""
    hazard = last = Hazard.FALL
    for notice in _notices(player):
        if notice.news == ServerEventKind.DIED:
            hazard = last
        by_map = notice.news == ServerEventKind.HURT and notice.attacker == NOBODY
        last = Hazard(notice.hazard) if by_map else Hazard.FALL
    return hazard


def _notices(player: MockPlayer) -> list[ServerEvent]:
    return list(player.body.notices[: player.body.notice_count])
