"""Recording players in Quake III, the game's own bots among them."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from agent.bots import GRID_PERIOD
from agent.recordings.frames import Frame, close_frame
from bridge.game.weapons_and_items import Weapon
from bridge.maps.model import Map
from bridge.quake3.engine import Engine
from bridge.quake3.installation import find_installation
from bridge.quake3.messages import FRAME, Report
from bridge.quake3.perception import facing_of, observe
from bridge.records import new, new_array
from bridge.space.geometry import TO_THE_RIGHT
from bridge.space.walls import Walls
from bridge.world import Observation
from evolution.rounds.opponents import Opponent
from evolution.venues.quake3.match import Match, Quake3Map, entrants_for

REPORTS_PER_FRAME = round(GRID_PERIOD / FRAME)


def record_frames(
    game_map: Map, players: Sequence[Opponent], weapon: Weapon, seed: int, seconds: float, filmed: int
) -> np.ndarray:
    """Play a match, and return an array of Frames of the first `filmed` players."""
    room, length = Quake3Map(game_map), round(seconds / FRAME)
    match, entrants = Match(room, players, weapon, seed), entrants_for(players)
    recorders = [_Recorder(room.walls, slot, weapon) for slot in range(filmed)]
    frames, count = np.asarray(new_array(Frame, filmed * (length // REPORTS_PER_FRAME + 1))), 0
    with contextlib.closing(Engine(find_installation(), room.exported, entrants)) as engine:
        for report in match.reports(engine, length, every_frame=True):
            for recorder in recorders:
                for frame in recorder.watch(report):
                    frames[count] = frame
                    count += 1
    return frames[:count]


class _Recorder:
    """It follows one player. Frames are counted from each spawn, and one cut short by death is dropped."""

    def __init__(self, walls: Walls, slot: int, weapon: Weapon) -> None:
        self._walls, self._slot, self._weapon = walls, slot, weapon
        self._frame, self._view = new(Frame), new(Observation)
        self._life = self._began = 0
        self._course, self._attack = 0j, False

    def watch(self, report: Report) -> Iterator[Frame]:
        """The frame that this report completes, if any."""
        player = report.players[self._slot]
        if not player.alive:
            return
        if player.spawns == self._life:
            facing = facing_of(player)
            self._course = self._course or facing * (player.forward + player.right * TO_THE_RIGHT)
            self._attack |= bool(player.attack)
            if report.frame - self._began < REPORTS_PER_FRAME:
                return
            close_frame(self._frame, self._course, self._attack, facing)
            yield self._frame
        self._life = player.spawns
        self._begin(report)

    def _begin(self, report: Report) -> None:
        frame, view = self._frame, self._view
        observe(report, self._walls, self._slot, self._weapon, view)
        frame.position, frame.z, frame.facing = view.me.position, view.me.z, view.me.facing
        frame.opponent_count = view.player_count
        frame.opponents[: view.player_count] = np.asarray(view.players[: view.player_count])["position"]
        self._began, self._course, self._attack = report.frame, 0j, False
