import cmath
import math

import pytest

from arena.match import kill, spawn
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.world import EventKind
from tests.scenes import Scene

MIDDLE = 2000 + 1500j


def off_axis(degrees, distance):
    return MIDDLE + cmath.rect(distance, math.radians(degrees))


@pytest.mark.parametrize(("degrees", "seen"), [(0, 1), (105, 1), (-105, 1), (110, 0), (180, 0)])
def test_players_are_seen_in_the_wide_field(degrees, seen):
    scene = Scene()
    scene.add(MIDDLE)
    scene.add(off_axis(degrees, 800))
    assert scene.look(0).player_count == seen


@pytest.mark.parametrize(("degrees", "distance", "seen"), [(41, 800, 1), (44, 800, 0), (180, 280, 1)])
def test_items_are_seen_in_the_narrow_cone_or_close_by(degrees, distance, seen):
    scene = Scene((ItemKind.HEALTH_PACK, Weapon.NONE, off_axis(degrees, distance)))
    scene.add(MIDDLE)
    assert scene.look(0).item_count == seen


def test_nothing_behind_a_wall_is_observed():
    scene = Scene((ItemKind.HEALTH_PACK, Weapon.NONE, 2400 + 3000j))
    scene.add(1500 + 3000j)
    scene.add(2500 + 3000j)
    observation = scene.look(0)
    assert (observation.player_count, observation.item_count) == (0, 0)
    assert observation.players[0].position == 0


def test_an_event_is_delivered_once():
    scene = Scene()
    scene.add(MIDDLE)
    assert len(scene.events(0, EventKind.SPAWNED)) == 1
    assert scene.look(0).event_count == 0


def test_a_player_respawns_out_of_the_opponents_sight():
    scene = Scene()
    scene.add(1700 + 2700j)
    body = scene.add(MIDDLE)
    kill(scene.world, scene.level, 1)
    spawn(scene.world, scene.level, 1)
    assert body.position == 2300 + 3300j
