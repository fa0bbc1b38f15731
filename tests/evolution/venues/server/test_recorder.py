"""Recording a player on a server."""

import cmath
import contextlib
import math

import pytest

from agent.bots import load_bot
from arena.mock.bot_port import BotConnection
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from arena.physics.movement import ground_velocity
from arena.players.apply_orders import obey
from benchmarks.live_recording import TARGET, VETERAN, Given, matches
from bridge.errors import InputError
from bridge.game.constants import RUN_SPEED, TICK
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Server
from bridge.gamebots.control import Control
from bridge.maps.load import load_map
from bridge.orders import Move, Trigger
from evolution.venues.server.recorded_frames import Pose, PoseHistory, Sighting, frames_of, intended_course
from evolution.venues.server.recorder import GoneError, PlayerRecorder, find_player
from tests.scenes import closet

IDLE = load_bot("idle")


def pose(time, position=0j, velocity=0j, facing=1 + 0j, shooting=False):
    return Pose(time, position, 44.0, velocity, 0.0, facing, shooting)


def frames(*poses, others=()):
    footage = PoseHistory(glances=[Sighting(0.0, list(others))])
    for each in poses:
        footage.add(each)
    return frames_of(footage)[0]


@contextlib.contextmanager
def match(game_map, *residents, speed=100):
    with serving(MockServer(game_map, residents), speed) as network:
        yield Server(Address("127.0.0.1", *network.ports), patience=120), network


@pytest.mark.parametrize("way", [1j, -1j, cmath.rect(1, math.radians(135)), 0])
def test_the_way_meant_is_found_while_the_velocity_still_points_elsewhere(way):
    after = ground_velocity(RUN_SPEED + 0j, complex(way), RUN_SPEED, TICK)
    assert intended_course(pose(0, velocity=RUN_SPEED + 0j), pose(TICK, velocity=after)) == pytest.approx(way)


def test_opponents_are_marked_in_a_bots_wide_field_where_they_are_by_then():
    beside, behind = pose(0, 500j, velocity=100 + 0j), pose(0, -500 + 0j)
    (frame,) = frames(pose(0.1), pose(0.2), others=[beside, behind])
    assert frame["opponents"][: frame["opponent_count"]].tolist() == [10 + 500j]


def test_no_frame_reaches_across_a_respawn_or_a_long_silence():
    assert len(frames(pose(0), pose(0.1), pose(0.2, 900j), pose(0.3, 900j), pose(2.0, 900j))) == 2


def test_a_turn_seen_over_a_longer_time_is_scaled_to_one_frame():
    (frame,) = frames(pose(0), pose(0.3, facing=1j))
    assert frame["turn"] == pytest.approx(30)


def test_where_firing_is_not_told_a_player_fires_at_an_opponent_that_it_faces():
    untold = [pose(0, shooting=None), pose(0.1, shooting=None)]
    attacks = [frames(*untold, others=[pose(0, place)])["attack"][0] for place in (500 + 50j, 500j)]
    assert attacks == [True, False]


def test_a_recording_through_the_observer_port_has_the_commands_that_a_veteran_gave(monkeypatch):
    """The veteran decides inside the mock, so that a busy machine cannot delay its commands."""
    given = []

    def noting_obey(world, level, slot, orders):
        if slot == 0:
            course = orders.first - world.bodies[slot].position if orders.move == Move.RUN else 0j
            given.append(Given(round(world.time, 2), course, orders.trigger != Trigger.RELEASE))
        obey(world, level, slot, orders)

    monkeypatch.setattr("arena.mock.game.obey", noting_obey)
    with match(load_map("columns"), Resident("Ada", VETERAN), Resident("Bo", VETERAN)) as (server, network):
        game = network.server.game
        game.player_named("Ada").connection = BotConnection(game)  # only remote bots can be observed
        with contextlib.closing(PlayerRecorder(server, find_player(server, "Ada"))) as stakeout:
            stakeout.follow(60.0)
    assert stakeout.observed
    assert min(matches(given, stakeout.footage).values()) >= TARGET


def test_a_wall_hides_an_opponent_and_the_games_own_bot_is_followed_without_the_observer_port():
    with match(closet(), Resident("Ada", IDLE), Resident("Bo", IDLE)) as (server, network):
        find_player(server, "Bo")  # by its answer, both have bodies
        for place, seen in ((700 + 400j, 0), (300 + 100j, 1)):
            with network.lock:
                ada, bo = (player.body for player in network.server.game.players)
                ada.position, bo.position = 100 + 400j, place
            with contextlib.closing(PlayerRecorder(server, find_player(server, "ada"))) as stakeout:
                stakeout.follow(3.0)
            assert not stakeout.observed
            assert {len(glance.in_sight) for glance in stakeout.footage.glances} == {seen}
            assert stakeout.footage.lives[0][0].position == 100 + 400j


def test_a_player_who_leaves_ends_the_stakeout():
    with match(closet(), Resident("Ada", IDLE)) as (server, _):
        ada = find_player(server, None)
        with (
            contextlib.closing(PlayerRecorder(server, ada)) as stakeout,
            contextlib.closing(Control(server)) as control,
        ):
            control.kick(ada.id)
            with pytest.raises(GoneError, match="Ada has left the match"):
                stakeout.follow(math.inf)


@pytest.mark.parametrize(
    ("names", "wanted", "complaint"),
    [
        ((), None, "no player to record"),
        (("Ada", "Bo"), None, r"several players.*Ada \(.*Bo \("),
        (("Ada",), "Cy", r"no player called 'Cy'.*Ada \("),
    ],
)
def test_a_player_who_cannot_be_told_is_asked_for(names, wanted, complaint):
    residents = [Resident(name, IDLE) for name in names]
    with match(closet(), *residents) as (server, _), pytest.raises(InputError, match=complaint):
        find_player(server, wanted)
