"""What the report's pictures are drawn from."""

import base64
import io
from statistics import fmean

import numpy as np
import pytest
from PIL import Image

from agent.bots import GridRule
from bridge.game.constants import TICK
from bridge.maps.model import Floor, Map
from evolution.evaluation.rule_usage import UsedRule
from evolution.seeds import Purpose
from evolution.store.opening import read_run
from evolution.venues.arena import start_match
from smith.output.team_play import TICKS_PER_LOOK
from smith.report import positions
from smith.report.charts import curves
from smith.report.charts.axes import Axes, round_numbers
from smith.report.charts.heat_map import SIZE, heat_map
from smith.report.data import read_runs
from smith.report.rules import grid_picture
from tests.heights import gallery


@pytest.mark.parametrize("preset", ["smith", "champion", "grid", "hybrid"])
def test_lengths_are_those_of_the_stored_bots(evolved, preset):
    (run,) = read_runs([evolved(preset)])
    with read_run(evolved(preset)) as store:
        populations = [store.population(generation) for generation in range(3)]
    for lengths, bots in zip(run.lengths, populations, strict=True):
        held = [len((bot.grid if preset == "grid" else bot).rules) for bot in bots]
        assert (lengths.longest, lengths.mean, lengths.shortest) == (max(held), fmean(held), min(held))
        assert 1 <= lengths.fired <= lengths.mean


def test_the_trail_is_the_champions_own_on_either_side(evolved):
    (run,) = read_runs([evolved("smith")])
    found, plan = positions.follow(run.summary, run.portrait), run.summary.plan
    stage, places, deaths = positions.PreparedMap(plan.map), [], []
    for repeat in range(4):
        match = start_match(stage, plan.round(run.portrait.bot, Purpose.JUDGING, repeat=repeat))
        body = match.world.bodies[repeat % 2]
        for _ in range(0, round(60 / TICK), TICKS_PER_LOOK):
            before = body.tally.deaths
            places.append(complex(body.position))
            match.play(TICKS_PER_LOOK * TICK)
            if body.tally.deaths > before:
                deaths.append(places[-1])
    assert (found.places.tolist(), found.deaths) == (places, deaths)
    assert deaths


def test_heat_and_deaths_lie_where_they_happened_with_y_down_the_page():
    hall = Map(name="hall", floors=[Floor(outline=[(-1000, 0), (1000, 0), (1000, 1000), (-1000, 1000)])])
    picture = heat_map(positions.Trail(hall, 1, np.full(9, 800 + 100j), [800 + 100j]))
    (death,) = picture.deaths
    assert (death.real / picture.width, death.imag / picture.height) == pytest.approx((0.9, 0.1), abs=0.05)
    with Image.open(io.BytesIO(base64.b64decode(picture.heat.partition(",")[-1]))) as image:
        opacity = np.asarray(image.getchannel("A"))
    row, column = np.argwhere(opacity).mean(axis=0) * SIZE / len(opacity)
    assert complex(column, row) == pytest.approx(death, abs=5)


def test_the_heat_map_marks_a_lift_and_a_pad():
    picture = heat_map(positions.Trail(gallery().map, 1, np.full(9, 800 + 100j), []))
    assert {device.kind for device in picture.devices} == {"lift", "pad"}
    assert all(0 < device.start.real < picture.width for device in picture.devices)


def test_a_grid_rule_is_drawn_as_the_bot_sees_it():
    rule = GridRule(grid="##... ..... ....O ..... .....", right=1, turn=90, attack=True)
    picture = grid_picture(UsedRule(1, rule, 1.0), server_aim=False)
    assert (picture.walls, picture.opponents) == ("M-100 -100h80v40h-80z", [80])
    assert picture.shot == pytest.approx(95)  # to the right, where it looks after the turn
    assert picture.step == 180  # to the right of that
    assert grid_picture(UsedRule(1, rule, 1.0), server_aim=True).shot == 80


@pytest.mark.parametrize(("low", "high"), [(0, 0), (-0.3, 0.2), (-47, 83), (-2e9, 0), (0, 256)])
def test_an_axis_spans_its_values_in_a_few_steps(low, high):
    ticks = round_numbers(low, high)
    assert ticks[0] <= low <= high <= ticks[-1]
    assert 2 <= len(ticks) <= 10


def test_higher_is_up_and_later_is_to_the_right():
    curve = curves.Curve("Mean", "blue", [1, 2], [-10, 10])
    axes = Axes(curves.Chart("Fitness", [curve]), 500, 300)
    assert axes.line(curve) == f"{axes.left:.1f},{axes.bottom:.1f} {axes.right:.1f},{axes.top:.1f}"


def test_a_long_run_is_drawn_by_the_means_of_neighbours(evolved, monkeypatch):
    monkeypatch.setattr(curves, "MOST_POINTS", 2)
    (run,) = read_runs([evolved("smith")])
    first, second, third = (each.mean for each in run.summary.generations)
    (curve,) = curves.mean_fitness_chart([run]).curves
    assert (curve.generations, curve.values) == ([1.5, 3], [(first + second) / 2, third])
