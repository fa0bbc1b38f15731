"""What the grid paper's authors saw by watching their bots, as numbers."""

from typing import NamedTuple

import numpy as np
import shapely

from arena.rounds import BotMatch
from bridge.game.constants import BODY_RADIUS, RUN_SPEED
from bridge.maps.model import Floor
from evolution.reproduction.samples import Conduct

SECONDS_PER_LOOK = 0.25
STRETCH_SECONDS = 2.0
STANDING_RADIUS = 2 * BODY_RADIUS
CORNER_RADIUS = 150.0  # the map's starts lie outside it
COVER_REACH = 200.0

_LOOKS_PER_STRETCH = round(STRETCH_SECONDS / SECONDS_PER_LOOK)
_LONGEST_STEP = 2 * RUN_SPEED * SECONDS_PER_LOOK  # a longer one is a respawn


class Tracks(NamedTuple):
    """Where each was at every look, as complex numbers."""

    bot: np.ndarray
    opponent: np.ndarray


def play_and_track(match: BotMatch, side: int, seconds: float) -> Tracks:
    """Play a whole round. `side` is the bot's player number."""
    positions = np.asarray(match.world.bodies)["position"][:2]  # a view, which follows the world
    looks = np.empty((round(seconds / SECONDS_PER_LOOK), 2), complex)
    for look in looks:
        match.play(SECONDS_PER_LOOK)
        look[:] = positions
    return Tracks(looks[:, side], looks[:, 1 - side])


def conduct_of(tracks: Tracks, floor: Floor) -> Conduct:
    whole = len(tracks.bot) - len(tracks.bot) % _LOOKS_PER_STRETCH
    stretches = tracks.bot[:whole].reshape(-1, _LOOKS_PER_STRETCH)
    cornered = _in_a_corner(stretches, floor)
    return Conduct(
        standing=float((_in_one_spot(stretches) & ~cornered).mean()),
        cornered=float(cornered.mean()),
        in_cover=float(_behind_a_column(tracks, floor).mean()),
        speed_away=_speed_away(tracks),
    )


def _in_one_spot(stretches: np.ndarray) -> np.ndarray:
    return np.asarray((np.abs(stretches - stretches[:, :1]) <= STANDING_RADIUS).all(axis=1))


def _in_a_corner(stretches: np.ndarray, floor: Floor) -> np.ndarray:
    corners = np.array([complex(*corner) for corner in floor.outline])
    near = np.abs(stretches[..., np.newaxis] - corners) <= CORNER_RADIUS
    return np.asarray(near.all(axis=1).any(axis=-1))


def _behind_a_column(tracks: Tracks, floor: Floor) -> np.ndarray:
    """A column between the two hides both alike, so it is cover only for one who is close to it."""
    way = tracks.opponent - tracks.bot
    reached = tracks.bot + way * COVER_REACH / np.maximum(np.abs(way), COVER_REACH)
    ends = np.stack([tracks.bot, reached], axis=1)
    columns = shapely.MultiPolygon([shapely.Polygon(hole) for hole in floor.holes])
    shapely.prepare(columns)
    return np.asarray(shapely.intersects(columns, shapely.linestrings(ends.real, ends.imag)))


def _speed_away(tracks: Tracks) -> float:
    """The bot's own movement along the line from its opponent. What the opponent does counts for nothing."""
    steps = np.diff(tracks.bot)
    away = np.exp(1j * np.angle(tracks.bot - tracks.opponent))[:-1]
    gained = (steps * away.conj()).real
    return float(gained[np.abs(steps) <= _LONGEST_STEP].mean() / SECONDS_PER_LOOK)
