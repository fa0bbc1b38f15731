"""Bodies, shots, the grid and the pilot on maps with height."""

import functools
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
from bridge.game.teams import BLUE, FlagState, Mode
from bridge.maps.load import load_map
from bridge.maps.model import LinkKind
from bridge.navigation.flight import jump_range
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


@pytest.mark.parametrize(("hazard", "state"), [({"kill_z": -100}, "HOME"), (LAVA, "HOME"), ({}, "DROPPED")])
def test_a_flag_that_falls_into_a_pit_or_lava_returns_at_once(hazard, state):
    stage = beside_the_hall(-200, **hazard)
    world = new_world(stage.level, seed=0, mode=Mode.CTF)
    join(world, 0, skill=7)
    flag = world.team_flags[BLUE]
    flag.state, flag.position, flag.z, flag.return_time = FlagState.DROPPED, 1500 + 300j, 44.0, 25.0
    step(world, stage.level)
    assert flag.state == FlagState[state]


def drive(scene, action, seconds, watch=lambda observation: None):
    """The first body by the pilot. Says whether it is still in its first life."""
    pilot, orders = new(Pilot), new(Orders)
    for _ in range(round(seconds * 4)):
        observation = scene.look()
        watch(observation)
        give_orders(pilot, scene.stage.atlas, observation, action, orders)
        obey(scene.world, scene.stage.level, 0, orders)
        scene.play(0.25)
    return scene.body.tally.deaths == 0


@pytest.mark.parametrize(("forward", "right"), [(1, 0), (1, 1), (1, -0.4)])
def test_a_bot_that_steers_at_a_pit_never_falls_in(forward, right):
    scene = Scene(beside_the_hall(-200, kill_z=-100), (500, 300, 44))
    assert drive(scene, new(Action, forward=forward, right=right, target=NOBODY), 30)


def test_a_bot_does_not_charge_across_a_pit():
    scene = Scene(beside_the_hall(-200, kill_z=-100), (500, 300, 44))
    assert drive(scene, new(Action, travel=True, goal=1800 + 300j, goal_z=44, target=NOBODY), 30)


def test_a_bot_steers_off_a_ledge_that_has_a_way_below_it():
    scene = Scene(shelf("lift")[0], (1400, 520, 444))
    scene.body.facing = -1 + 0j
    drive(scene, new(Action, forward=1, target=NOBODY), 3)
    assert scene.body.z == 44


def test_a_bot_whose_server_casts_no_rays_keeps_out_of_a_pit_once_it_has_fallen_in():
    scene = Scene(beside_the_hall(-200, kill_z=-100), (800, 300, 44))
    scene.body.manual_spawn = False

    def without_rays(observation):
        observation.ledges[:] = False

    drive(scene, new(Action, forward=1, target=NOBODY), 100, without_rays)
    assert 1 <= scene.body.tally.map_deaths <= 2


@pytest.mark.parametrize("rise", [60, 80, 100, 120])
def test_a_jump_onto_a_shelf_does_not_fall_short(rise):
    prize = (500, -400, rise + 44)
    rooms = [room(0, 0, 1000, 1000), room(300, -500, 700, 0, rise)]
    stage = PreparedMap(built(rooms, [(500, 300, 44), (900, 100, 44), (100, 900, 44)], [prize]))
    assert [travel(stage, start, prize, seconds=6)[0] for start in range(3)] == [True] * 3


def test_a_gap_too_wide_for_a_standing_jump_gets_a_run_up():
    rooms = [HALL, room(1000, 0, 1480, 600, -900), room(1480, 0, 2200, 600)]
    plain = built(rooms, STARTS, kill_z=-500)
    nodes = (*plain.nodes, (890, 300, 44), (1530, 300, 44))
    take_off, landing = len(nodes) - 2, len(nodes) - 1
    near = min(range(take_off), key=lambda node: math.dist(nodes[node], (700, 300, 44)))
    links = (*plain.links, (near, take_off), (take_off, near), (take_off, landing), (landing, take_off))
    kinds = ((take_off, landing, LinkKind.JUMP), (landing, take_off, LinkKind.JUMP))
    height = plain.height.model_copy(update={"link_kinds": kinds})
    assert jump_range(0.0, True) < 1530 - 890 - 100
    stage = PreparedMap(plain.model_copy(update={"nodes": nodes, "links": links, "height": height}))
    assert travel(stage, 0, nodes[landing], seconds=8)[0]


def test_a_goal_that_moves_a_little_is_followed():
    scene, pilot, orders = Scene(shelf("jump")[0], (300, 300, 44)), new(Pilot), new(Orders)
    for goal in (310 + 300j, 360 + 300j):
        action = new(Action, travel=True, goal=goal, goal_z=44, target=NOBODY)
        give_orders(pilot, scene.stage.atlas, scene.look(), action, orders)
    assert orders.first == 360 + 300j


@functools.cache
def two_rooms():
    rooms = [HALL, room(1000, 200, 1100, 400, ceiling=256), room(1100, 0, 2100, 600)]
    door = {"jambs": [(1050, 180, 44), (1050, 420, 44)], "move_time": 3, "open_time": 1}
    return PreparedMap(built(rooms, STARTS, [(1900, 300, 44)], doors=[door]))


def test_a_door_stops_sight_and_shots_until_somebody_comes_near():
    scene = Scene(two_rooms(), (500, 300, 44), (1600, 300, 44))
    target = new(Aim, mark=Mark.PLACE, position=1600 + 300j, z=44)
    scene.play(1)
    scene.play(3, trigger=Trigger.PRIMARY, target=target)
    assert scene.body.ammo[scene.body.weapon] < 100
    assert (scene.look().player_count, scene.look().item_count, scene.body.tally.damage_dealt) == (0, 0, 0)
    scene.run_to(900 + 300j, 3)
    assert (scene.look().player_count, scene.look().item_count) == (1, 1)
    assert scene.body.tally.damage_dealt > 0
    scene.play(0, trigger=Trigger.RELEASE)
    scene.run_to(500 + 300j, 9)
    assert scene.world.doors[0].raised == 0


def test_a_slow_door_holds_a_body_back_and_the_pilot_gets_through():
    scene = Scene(two_rooms(), (900, 300, 44))
    scene.run_to(1500 + 300j, 0.9)
    assert 1000 < scene.body.position.real <= 1025
    assert travel(two_rooms(), 0, (1900, 300, 44), seconds=8)[0]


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


@pytest.mark.parametrize(("name", "places"), [("gallery", 25), ("towers", 42)])
def test_all_of_a_built_in_map_is_reached(name, places):
    assert places_missed(PreparedMap(load_map(name))) == ([], places)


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
