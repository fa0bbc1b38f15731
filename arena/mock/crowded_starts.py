"""A place for a player whose starts are all taken, as they are while a team waits for its round.

The arena lets such a player wait. The game's engine moves a new body aside until it fits.
"""

import math

from arena import match
from arena.mock.game import MockGame
from arena.mock.nav_points import flat
from arena.mock.players import MockPlayer
from bridge.game.teams import Mode

LONGEST_WAIT = 20  # ticks. Bots that play have left the starts by then, so their rounds are the arena's


def spawn_those_kept_waiting(game: MockGame) -> None:
    if game.mode == Mode.DM or game.paused or game.bots_paused:
        return
    for player in game.players:
        is_waiting = not (player.body.alive or player.body.manual_spawn)
        player.waited_ticks = player.waited_ticks + 1 if is_waiting else 0
        if player.waited_ticks > LONGEST_WAIT:
            _spawn_near_a_start(game, player)


def _spawn_near_a_start(game: MockGame, player: MockPlayer) -> None:
    game_map = game.stage.map
    starts = [start.position for start in game_map.starts]
    if game.mode == Mode.CTF:
        starts = [start for start in starts if game_map.team_at(start) == player.team]
    places = [point.location for point in game.layout.points if not (point.role or point.is_base)]
    for place in sorted(places, key=lambda place: min(math.dist(place, start) for start in starts)):
        if match.spawn_at(game.world, game.level, player.slot, flat(place), 1 + 0j, float(place[2])):
            return
