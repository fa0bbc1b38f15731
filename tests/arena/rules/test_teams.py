"""The rules of team deathmatch and capture the flag, and what a member is told."""

import pytest

from arena.match import kill, leave, restart
from bridge.game.teams import BLUE, RED, FlagState, Mode
from bridge.game.weapons_and_items import Weapon
from bridge.orders import Signal
from bridge.records import new
from bridge.world import NOBODY, EventKind
from tests.scenes import at_player
from tests.team_scenes import BLUE_BASE, RED_BASE, TeamScene

MIDDLE = 2000 + 1000j


def states(scene):
    return [FlagState(flag.state) for flag in scene.world.team_flags]


def scores(scene):
    return list(scene.world.team_scores)


@pytest.fixture
def carried():
    """Red player 0 has brought the blue flag to the middle. Blue player 1 is far from it."""
    scene = TeamScene()
    scene.add(BLUE_BASE, team=RED)
    scene.add(3000 + 3500j, team=BLUE)
    scene.wait(0.1)
    scene.put(0, MIDDLE)
    return scene


def shot_at(team):
    scene = TeamScene(Mode.TDM)
    scene.add(1000 + 1000j, team=RED)
    victim = scene.add(1300 + 1000j, team=team)
    scene.arm(0, Weapon.SHOCK_RIFLE)
    victim.position, victim.z = 1300 + 1000j, 44.0
    scene.shoot(0, at_player(1))
    return scene, victim


def test_a_mate_is_told_of_a_hit_and_takes_no_damage():
    scene, victim = shot_at(RED)
    scene.wait(2)
    assert victim.health == 100
    assert {event.amount for event in scene.events(1, EventKind.HURT)} == {0}


def test_a_kill_gains_the_team_a_point_and_a_suicide_loses_one():
    scene, victim = shot_at(BLUE)
    victim.health = 1
    scene.wait(0.1)
    assert scores(scene) == [1, 0]
    kill(scene.world, scene.level, 1)
    assert scores(scene) == [1, -1]


def test_mates_and_enemies_are_told_apart_and_a_mates_shot_is_not_heard():
    scene = TeamScene(Mode.TDM)
    for position, team in ((1000 + 1000j, BLUE), (1500 + 1200j, BLUE), (1500 + 800j, RED)):
        scene.add(position, team=team)
    scene.wait(1)
    for player in (1, 2):
        scene.shoot_once(player, at_player(3 - player))
    seen = scene.look(0)
    assert (seen.me.team, seen.mate_count, seen.player_count) == (BLUE, 1, 1)
    assert (seen.mates[0].player, seen.players[0].player) == (1, 2)
    assert [sound.player for sound in seen.sounds[: seen.sound_count]] == [2]


def test_a_signal_reaches_mates_alone_and_only_once():
    scene = TeamScene(Mode.TDM)
    for index, team in enumerate((BLUE, BLUE, RED)):
        scene.add(1000 + 1000j + 200 * index, team=team)
    scene.order(0, signal=new(Signal, number=2, position=5 + 6j))
    heard = scene.look(1)
    assert (heard.signal_count, heard.signals[0].number, heard.signals[0].position) == (1, 2, 5 + 6j)
    assert [scene.look(player).signal_count for player in range(3)] == [0, 0, 0]


def test_a_capture_scores_and_sends_the_flag_home(carried):
    assert states(carried) == [FlagState.HOME, FlagState.HELD]
    carried.put(0, RED_BASE)
    tally = carried.world.bodies[0].tally
    assert (scores(carried), states(carried)) == ([1, 0], [FlagState.HOME] * 2)
    assert (tally.captures, tally.flag_grabs, tally.bonus) == (1, 1, 15)


def test_there_is_no_capture_while_its_own_flag_is_away(carried):
    carried.put(1, RED_BASE)
    carried.put(1, 3000 + 3500j)
    carried.put(0, RED_BASE)
    assert (scores(carried), states(carried)) == ([0, 0], [FlagState.HELD] * 2)


def test_a_dropped_flag_returns_after_25_seconds(carried):
    kill(carried.world, carried.level, 0)
    carried.wait(24.9)
    assert (states(carried)[BLUE], carried.world.team_flags[BLUE].position) == (FlagState.DROPPED, MIDDLE)
    carried.wait(0.2)
    assert (states(carried)[BLUE], carried.world.team_flags[BLUE].position) == (FlagState.HOME, BLUE_BASE)
    assert scores(carried) == [0, 0]


@pytest.mark.parametrize(("dropped_at", "points"), [(3000, 0), (2200, 3), (1800, 5), (1200, 12)])
def test_its_own_team_returns_a_dropped_flag_by_touching_it(carried, dropped_at, points):
    carried.put(0, dropped_at + 1000j)
    leave(carried.world, 0)
    carried.put(1, dropped_at + 1000j)
    tally = carried.world.bodies[1].tally
    assert (states(carried)[BLUE], tally.flag_returns, tally.bonus) == (FlagState.HOME, 1, points)


def test_a_flags_state_is_always_told_and_its_place_only_in_view(carried):
    own, far = carried.look(0).enemy_flag, carried.look(1).own_flag
    assert (own.state, own.visible, own.holder, own.position) == (FlagState.HELD, True, 0, MIDDLE)
    assert (far.state, far.visible, far.holder, far.position) == (FlagState.HELD, False, NOBODY, 0)


def test_a_restart_clears_the_scores_and_each_starts_in_its_own_half(carried):
    carried.put(0, RED_BASE)
    carried.put(0, BLUE_BASE)
    for _ in range(10):
        restart(carried.world, carried.level)
        assert [body.position.real < MIDDLE.real for body in carried.world.bodies[:2]] == [True, False]
    assert (scores(carried), states(carried)) == ([0, 0], [FlagState.HOME] * 2)
