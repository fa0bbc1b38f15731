import cmath
import math

import pytest

from arena.players.apply_orders import obey
from bridge.game.weapons_and_items import Fire
from bridge.maps.model import Map
from bridge.navigation.atlas import NO_NODE, build_atlas, next_node, route_length
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Mark, Move, Orders
from bridge.records import new
from bridge.world import NOBODY, Action
from tests.scenes import Scene


class Driver:
    def __init__(self, position, atlas=None):
        self.scene, self.pilot, self.orders = Scene(), new(Pilot), new(Orders)
        self.body, self.atlas = self.scene.add(position), self.scene.stage.atlas if atlas is None else atlas

    def act(self, ticks=1, period=0.25, **fields):
        for _ in range(ticks):
            action = new(Action, **{"target": NOBODY} | fields)
            give_orders(self.pilot, self.atlas, self.scene.look(0), action, self.orders)
            obey(self.scene.world, self.scene.level, 0, self.orders)
            self.scene.wait(period)


def test_right_is_towards_positive_y_and_leaves_the_view_alone():
    driver = Driver(1000 + 1000j)
    driver.act(4, right=1)
    assert driver.body.velocity == pytest.approx(440j)
    assert driver.body.facing == pytest.approx(1, abs=0.02)
    driver.act()
    assert (driver.orders.move, driver.body.velocity) == (Move.STOP, 0)


def test_turns_add_up_although_the_body_lags():
    driver = Driver(1000 + 1000j)
    driver.act(3, period=0.1, turn=50)
    driver.act(2)
    assert math.degrees(cmath.phase(driver.body.facing)) == pytest.approx(150)


def test_go_to_finds_the_way_round_a_wall():
    driver = Driver(1650 + 3000j)
    driver.act(14, travel=True, goal=2350 + 3000j, goal_z=44)
    assert abs(driver.body.position - (2350 + 3000j)) < 30


def test_a_body_stuck_on_a_wall_works_itself_free():
    driver = Driver(1850 + 3000j, build_atlas(Map(name="bare")))
    driver.act(120, travel=True, goal=2500 + 3000j, goal_z=44)
    assert abs(driver.body.position - (2500 + 3000j)) < 30


def test_a_shot_along_the_view_is_pitched_to_the_opponents_height():
    driver = Driver(1000 + 1000j)
    driver.scene.add(2000 + 1200j).z = 582
    driver.act(fire=Fire.PRIMARY)
    target = driver.orders.target
    assert (target.mark, target.position) == (Mark.PLACE, 11000 + 1000j)
    assert (target.z - 82) / 10000 == pytest.approx(500 / abs(1000 + 200j))


def test_routes_respect_one_way_links():
    nodes = [(0, 0, 0), (100, 0, 0), (100, 100, 0), (900, 900, 0)]
    atlas = build_atlas(Map(name="loop", nodes=nodes, links=[(0, 1), (1, 2), (2, 0)]))
    assert (next_node(atlas, 0, 2), next_node(atlas, 2, 1), next_node(atlas, 0, 3)) == (1, 0, NO_NODE)
    assert (route_length(atlas, 0, 2), route_length(atlas, 0, 3)) == (200, math.inf)


def test_it_orders_a_dodge_only_when_the_game_would_take_one():
    driver, ordered = Driver(1000 + 1000j), []
    for decision in range(9):
        driver.act(dodge=1j if decision % 8 < 4 else -1j)
        ordered.append(driver.orders.dodge != 0)
    assert ordered == [True, False, False, False, True, False, False, False, True]
