"""Hearing, projectiles, dodging, the shock combo and the flak shell, on every way into a game."""

import numpy as np
import pytest

from arena.rules.pickups import give
from bridge.game.constants import COMBO_COST
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.orders import Move, Trigger
from bridge.world import NO_ITEM, NOBODY, EventKind
from tests.contract.ways import ME, RIVAL, SHOCK_RIFLE_AT, WAYS, open_way
from tests.scenes import at_place, at_player

START = 500 + 2000j
AHEAD = 1700 + 2000j


@pytest.fixture(scope="module", params=WAYS)
def way(request):
    with open_way(request) as opened:
        yield opened


def arm(way, player, weapon):
    with way.between_ticks():
        give(way.world, player, int(ItemKind.WEAPON), int(weapon))
    if player == RIVAL:
        way.order_rival(weapon=weapon)
        way.act(4)
    else:
        way.act()
        way.act(4, weapon=weapon)


def sounds(observations):
    return [sound for seen in observations for sound in seen.sounds[: seen.sound_count]]


def damage_dealt(observations):
    events = (event for seen in observations for event in seen.events[: seen.event_count])
    return [event.amount for event in events if event.what == EventKind.HIT]


@pytest.mark.parametrize(("rival", "times"), [(AHEAD, 2), (3000 + 2000j, 0)], ids=["near", "too far"])
def test_shots_behind_its_back_are_heard_once_a_second_with_their_place(way, rival, times):
    way.begin(START, facing=-1, rival=rival, rival_facing=1)
    way.act(4)
    way.order_rival(trigger=Trigger.PRIMARY, target=at_place(rival + 900))
    heard = sounds(way.act(7))
    assert [(sound.player, sound.index) for sound in heard] == [(RIVAL, NO_ITEM)] * times
    assert [sound.position for sound in heard] == pytest.approx([rival] * times, abs=1)


def test_an_item_is_heard_being_taken_but_not_by_whom(way):
    way.begin(START, facing=1j, rival=SHOCK_RIFLE_AT + 200)
    way.order_rival(move=Move.RUN, first=SHOCK_RIFLE_AT, second=SHOCK_RIFLE_AT)
    (sound,) = sounds(way.act(4))
    assert (sound.player, sound.index) == (NOBODY, 0)
    assert sound.position == pytest.approx(SHOCK_RIFLE_AT, abs=1)


@pytest.mark.parametrize(("facing", "count"), [(1, 1), (-1, 0)], ids=["ahead", "behind"])
def test_a_rocket_in_view_is_seen_with_its_course(way, facing, count):
    way.begin(START, facing, rival=AHEAD)
    arm(way, RIVAL, Weapon.ROCKET_LAUNCHER)
    way.order_rival(trigger=Trigger.PRIMARY, target=at_player(ME))
    (seen,) = way.act()
    shots = seen.projectiles[: seen.projectile_count]
    assert [(shot.weapon, shot.fire) for shot in shots] == [(Weapon.ROCKET_LAUNCHER, Fire.PRIMARY)] * count
    np.testing.assert_allclose([shot.velocity.real for shot in shots], [-1350] * count, atol=20)


@pytest.mark.parametrize("travels", [False, True], ids=["steering", "travelling"])
def test_a_dodge_leaps_that_way_on_the_map_whichever_way_it_faces(way, travels):
    way.begin(2000 + 2000j, facing=1j)
    way.act(4)
    (seen,) = way.act(dodge=1, travel=travels, goal=2000 + 2400j, goal_z=44)
    assert seen.me.velocity.real > 500
    assert seen.me.z > way.begin(START).me.z + 10


def test_it_can_face_a_place_while_it_travels(way):
    way.begin(1000 + 1000j, facing=1, rival=3500 + 3500j)
    *_, seen = way.act(6, travel=True, goal=3000 + 1000j, goal_z=44, faces_place=True, place=-5000 + 1000j)
    assert seen.me.velocity.real > 300
    assert seen.me.facing == pytest.approx(-1, abs=0.05)


def test_a_beam_bursts_a_shock_ball_beside_the_rival(way):
    way.begin(START, rival=START + 900 + 130j)
    arm(way, ME, Weapon.SHOCK_RIFLE)
    mark = {"faces_place": True, "place": START + 3000, "place_z": 82}
    ammo = way.seen.me.ammo[Weapon.SHOCK_RIFLE]
    way.act(fire=Fire.ALTERNATE, **mark)
    *_, flying = way.act(2, **mark)
    ball = flying.projectiles[0]
    burst = way.act(fire=Fire.PRIMARY, faces_place=True, place=ball.position, place_z=ball.z)
    (damage,) = damage_dealt(burst + way.act())
    assert damage > 90  # the beam itself does 45
    assert way.seen.me.ammo[Weapon.SHOCK_RIFLE] == ammo - 2 - COMBO_COST


def test_a_flak_shell_rises_and_comes_down_on_the_rival(way):
    way.begin(START, rival=START + 900)
    arm(way, ME, Weapon.FLAK_CANNON)
    flight = way.act(fire=Fire.ALTERNATE, target=RIVAL) + way.act(4)
    shell = flight[0].projectiles[0]
    assert (shell.weapon, shell.fire, shell.z_velocity > 0) == (Weapon.FLAK_CANNON, Fire.ALTERNATE, True)
    assert sum(damage_dealt(flight)) > 50
