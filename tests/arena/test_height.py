"""Bodies, shots, the grid and the pilot on maps with height."""

import math

import pytest

from agent.bots import load_bot
from agent.grid.perception import Grid, perceive_map, picture_of
from agent.vocabulary import HIDDEN, OPEN
from arena.match import join, new_world, spawn_at, step
from arena.players.apply_orders import obey
from arena.players.perception import observe
from arena.reach import places_missed, travel
from arena.rounds import BotMatch, PreparedMap, play_round
from bridge.game.constants import GRAVITY, SAFE_FALL_SPEED, TICK
from bridge.maps.model import LinkKind
from bridge.navigation.paths import Pathfinder, find_path, link_between, note_failure
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Aim, JumpOrder, Mark, Move, Orders, Trigger
from bridge.records import new
from bridge.space.columns import NO_FLOOR, ground_for_body
from bridge.world import NOBODY, Action, Observation
from tests.heights import HALL, STARTS, WAYS_UP, built, gallery, room, shelf


class Scene:
    def __init__(self, stage, *places):
        self.stage, self.world = stage, new_world(stage.level, seed=0)
        for player, (x, y, z) in enumerate(places):
            join(self.world, player, skill=7)
            self.world.bodies[player].manual_spawn = True
            assert spawn_at(self.world, stage.level, player, complex(x, y), 1 + 0j, float(z))
        self.body = self.world.bodies[0]

    def play(self, seconds, **orders):
        """Returns the first body's heights."""
        obey(self.world, self.stage.level, 0, new(Orders, **orders))
        heights = []
        for _ in range(round(seconds / TICK)):
            step(self.world, self.stage.level)
            heights.append(self.body.z)
        return heights

    def run_to(self, place, seconds):
        return self.play(seconds, move=Move.RUN, first=place, second=place)

    def look(self):
        observation = new(Observation)
        observe(self.world, self.stage.level, 0, observation)
        return observation


def beside_the_hall(z, **devices):
    return PreparedMap(built([HALL, room(1000, 0, 3000, 600, z)], STARTS, **devices))


@pytest.mark.parametrize(("rise", "passes"), [(35, True), (36, False)])
def test_a_body_climbs_a_step_and_no_more(rise, passes):
    scene = Scene(beside_the_hall(rise), (800, 300, 44))
    scene.run_to(1300 + 300j, 2)
    assert (scene.body.position.real > 1000, scene.body.z) == (passes, 44 + rise * passes)


@pytest.mark.parametrize(
    ("jump", "ceiling", "rise"), [("SINGLE", 900, 61), ("DOUBLE", 900, 151), ("DOUBLE", 120, 32)]
)
def test_a_jump_is_as_high_as_the_games_unless_a_ceiling_stops_it(jump, ceiling, rise):
    scene = Scene(PreparedMap(built([room(0, 0, 1000, 600, ceiling=ceiling)], STARTS)), STARTS[0])
    heights = scene.play(2, jump=JumpOrder[jump])
    assert (max(heights) - 44, heights[-1]) == (pytest.approx(rise, abs=1.5), 44)


@pytest.mark.parametrize("depth", [900, 2000])
def test_a_fall_hurts_by_its_speed_and_is_nobodys_credit(depth):
    scene = Scene(beside_the_hall(-depth), (900, 300, 44), (100, 100, 44))
    scene.run_to(1300 + 300j, 4)
    expected = max(0, 100 * (math.sqrt(2 * GRAVITY * depth) / SAFE_FALL_SPEED - 1))
    assert (scene.body.z, 100 - scene.body.health) == (44 - depth, pytest.approx(expected, abs=4))
    assert [body.tally.damage_dealt for body in scene.world.bodies] == [0] * 8


LAVA = {"lava": [{"corners": [(1000, 0, -300), (3000, 600, -150)]}]}


@pytest.mark.parametrize("hazard", [{"kill_z": -100}, LAVA])
def test_a_pit_and_lava_kill(hazard):
    scene = Scene(beside_the_hall(-200, **hazard), (900, 300, 44), (100, 100, 44))
    scene.run_to(1300 + 300j, 4)
    tally = scene.body.tally
    assert (tally.deaths, tally.map_deaths, scene.world.bodies[1].tally.kills) == (1, 1, 0)


def test_a_bot_that_steers_at_a_pit_keeps_out_once_it_has_fallen_in():
    stage, pilot, orders = beside_the_hall(-200, kill_z=-100), new(Pilot), new(Orders)
    scene, action = Scene(stage, (800, 300, 44)), new(Action, forward=1, target=NOBODY)
    scene.body.manual_spawn = False
    scene.run_to(1300 + 300j, 0.7)
    for _ in range(400):
        observation = scene.look()
        observation.me.facing, pilot.steering = 1, False
        give_orders(pilot, stage.atlas, observation, action, orders)
        scene.play(0.25, move=orders.move, first=orders.first, second=orders.second)
    assert scene.body.tally.map_deaths <= 2


def test_a_lift_rises_when_stood_on_waits_and_comes_down():
    scene = Scene(shelf("lift")[0], (940, 300, 44))
    heights = scene.play(6.05)
    assert [heights[tick] for tick in (0, 10, 20, 100, 110, 120)] == pytest.approx(
        [44, 244, 444, 444, 244, 44]
    )


@pytest.mark.parametrize("way", WAYS_UP)
def test_the_pilot_takes_the_only_way_up(way):
    stage, prize = shelf(way)
    assert {kind for *_, kind in stage.map.height.link_kinds} == {LinkKind[way.upper()], LinkKind.DROP}
    assert travel(stage, 0, prize, seconds=8)[0]


def test_a_link_that_keeps_failing_is_avoided_for_a_while():
    atlas, finder, path = gallery().atlas, new(Pathfinder), [0] * 128
    start, end = next(
        link for link in gallery().map.links if atlas.exits[link_between(atlas, *link)].kind == 0
    )
    lengths = []
    for now in (1.0, 2.0):
        note_failure(finder, link_between(atlas, start, end), now)
        lengths.append(find_path(finder, atlas, start, end, now, path))
    assert (lengths[0], path[0], path[lengths[1] - 1]) == (2, start, end)
    assert lengths[1] > 2
    assert find_path(finder, atlas, start, end, 100.0, path) == 2


@pytest.mark.parametrize(("y", "exposed"), [(-30, True), (-350, False)])
def test_a_gallery_is_shot_at_only_where_its_edge_does_not_hide_it(y, exposed):
    scene = Scene(gallery(), (1200, 500, 44), (1200, y, 364))
    scene.body.facing = -1j
    assert scene.look().player_count == exposed
    target = new(Aim, mark=Mark.PLAYER, player=1, position=complex(1200, y), z=364)
    scene.play(1)
    scene.play(1.5, trigger=Trigger.PRIMARY, target=target)
    assert (scene.body.tally.damage_dealt > 0) == exposed


def test_bodies_and_items_on_two_floors_do_not_touch():
    rooms = [room(0, 0, 1000, 600, 0, 200), room(0, 0, 1000, 600, 300, 600)]
    ways = [{"position": (900, 100, z), "target": (700, 500, 388 - z)} for z in (44, 344)]
    stage = PreparedMap(built(rooms, STARTS, [(500, 300, 344)], teleporters=ways))
    scene = Scene(stage, (500, 300, 44), (500, 300, 344))
    scene.play(0.5)
    assert [(body.position, body.health) for body in scene.world.bodies[:2]] == [
        (500 + 300j, 100),
        (500 + 300j, 105),
    ]


@pytest.mark.parametrize(("z", "ahead"), [(-300, OPEN), (300, HIDDEN)])
def test_the_grid_sees_down_from_a_ledge_and_not_through_a_cliff(z, ahead):
    stage, grid = beside_the_hall(z), new(Grid, side=5, width=1500)
    perceive_map(grid, stage.atlas, Scene(stage, (950, 300, 44)).look())
    assert picture_of(grid)[:, 2].tolist() == [ahead, ahead, OPEN, OPEN, OPEN]
    assert (picture_of(grid)[:, 0] == HIDDEN).all()


def test_all_of_the_built_in_map_is_reached():
    assert places_missed(gallery()) == ([], 25)


def test_stock_bots_fight_there_and_stay_in_the_world():
    stage, bots = gallery(), [load_bot("hunter"), load_bot("veteran")]
    match, floors = BotMatch(stage, bots, seed=1), set()
    for _ in range(2400):
        match.play(0.25)
        for body in match.world.bodies[:2]:
            assert ground_for_body(stage.level.walking, body.position, body.z - 44, 1.0) != NO_FLOOR
            floors.add(body.z)
    played = [match.performance(player) for player in range(2)]
    assert floors >= {44, 204, 364}
    assert sum(player.kills for player in played) > 20
    assert max(player.stuck_seconds for player in played) < 30
    assert played == play_round(stage, bots, 600, seed=1)
