import cmath
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.match import kill, spawn_at
from arena.physics.movement import dodge, jump
from benchmarks.movement import velocity_errors
from bridge.game.constants import BODY_RADIUS, JUMP_SPEED, RUN_SPEED
from bridge.orders import Move
from tests.scenes import SIDE, Scene, at_place


def test_a_body_takes_a_quarter_second_to_reach_running_speed():
    scene = Scene()
    body = scene.add(500 + 500j)
    scene.run(0, 3000 + 500j)
    scene.wait(0.1)
    assert body.velocity == pytest.approx(204.8)
    scene.wait(0.15)
    assert body.velocity == pytest.approx(RUN_SPEED)


def test_a_move_runs_through_both_points_and_stops_dead():
    scene = Scene()
    body = scene.add(500 + 500j)
    scene.order(0, move=Move.RUN, first=900 + 500j, second=900 + 900j)
    scene.wait(1)
    assert abs(body.position - (900 + 500j)) < 60
    scene.wait(2)
    assert abs(body.position - (900 + 900j)) < BODY_RADIUS
    assert body.velocity == 0


def test_a_body_slides_along_a_wall():
    scene = Scene()
    body = scene.add(500 + 100j)
    scene.run(0, 3500 - 3000j)
    scene.wait(2)
    assert body.position.imag == pytest.approx(BODY_RADIUS, abs=1)
    assert body.position.real > 900


def test_turning_takes_time():
    scene = Scene()
    body = scene.add(2000 + 2000j)
    scene.order(0, focus=at_place(2001j))
    scene.wait(0.25)
    assert math.degrees(cmath.phase(body.facing)) == pytest.approx(330 / 4, abs=0.5)
    scene.wait(0.35)
    assert body.facing == pytest.approx(-1, abs=0.001)


def test_a_focus_lets_a_body_strafe():
    scene = Scene()
    body = scene.add(500 + 500j)
    scene.run(0, 500 + 1500j, focus=at_place(100000 + 500j))
    scene.wait(1)
    assert body.velocity == pytest.approx(RUN_SPEED * 1j)
    assert body.facing == pytest.approx(1, abs=0.01)


def test_bodies_do_not_pass_through_each_other():
    scene = Scene()
    one, other = scene.add(500 + 500j), scene.add(900 + 500j)
    scene.run(0, 1500 + 500j)
    scene.run(1, 100 + 500j)
    scene.wait(2)
    assert other.position.real - one.position.real == pytest.approx(2 * BODY_RADIUS, abs=0.1)


def test_a_jump_and_a_dodge_have_the_games_height_and_length():
    scene = Scene()
    jumper, dodger = scene.add(500 + 500j), scene.add(500 + 1500j)
    jump(scene.world, 0, JUMP_SPEED)
    dodge(scene.world, 1, 1j)
    scene.wait(0.35)
    assert jumper.z - 44 == pytest.approx(61, abs=1)
    scene.wait(0.45)
    assert not jumper.airborne
    assert dodger.position.imag - 1500 == pytest.approx(290, abs=15)


@pytest.mark.parametrize("place", [2000 + 3000j, 10 + 500j, -500 + 500j, 510 + 500j])
def test_nobody_spawns_in_a_wall_off_the_map_or_in_another_body(place):
    scene = Scene()
    scene.add(500 + 500j)
    scene.add(900 + 500j)
    kill(scene.world, scene.level, 1)
    assert not spawn_at(scene.world, scene.level, 1, place, 1 + 0j)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from([60 + 60j, 1850 + 2850j]), st.floats(0, math.tau), st.floats(0, 5000))
def test_no_push_throws_a_body_into_a_wall(start, angle, speed):
    scene = Scene()
    body = scene.add(start)
    body.velocity, body.airborne, body.z_velocity = cmath.rect(speed, angle), True, 400
    for _ in range(20):
        scene.wait(0.05)
        x, y = body.position.real, body.position.imag
        assert min(x, y, SIDE - x, SIDE - y) > BODY_RADIUS - 1
        assert math.hypot(max(abs(x - 2000) - 100, 0), max(abs(y - 3000) - 100, 0)) > BODY_RADIUS - 1


def test_the_model_follows_a_human_in_the_real_game(data_folder):
    errors = velocity_errors(data_folder / "DM-Flux2.human-trace.txt")
    assert np.median(errors["model"]) < 0.03 * RUN_SPEED
    assert errors["model"].mean() < errors["no change"].mean() / 3
