import pytest

from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.codec import line_of
from bridge.gamebots.commands import commands_for
from bridge.gamebots.inventory import Inventory
from bridge.gamebots.player_ids import PlayerIds
from bridge.orders import Aim, Mark, Move, Orders, Trigger
from bridge.records import new
from bridge.world import NOBODY, Action

RIVAL = new(Aim, mark=Mark.PLAYER, player=1, position=7 + 8j, z=9)
PLACE = new(Aim, mark=Mark.PLACE, position=7 + 8j, z=9)
RUN = {"move": Move.RUN, "first": 1 + 2j, "second": 1 + 2j}


def written(route=None, **orders):
    inventory = Inventory()
    inventory.ids[Weapon.MINIGUN] = "Map.Minigun"
    commands = commands_for(new(Orders, **orders), PlayerIds(["me", "rival"]), inventory, route)
    return [line_of(command).replace(".00", "") for command in commands]


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ({}, []),
        ({"weapon": Weapon.FLAK_CANNON}, []),
        ({**RUN, "second": 3j}, ["MOVE {FirstLocation 1,2,0} {SecondLocation 0,3,0}"]),
        ({**RUN, "focus": PLACE}, ["MOVE {FirstLocation 1,2,0} {FocusLocation 7,8,9}"]),
        ({"move": Move.STOP, "focus": PLACE}, ["STOP", "TURNTO {Location 7,8,9}"]),
        ({"move": Move.RUN_AHEAD, "focus": RIVAL}, ["CMOVE", "TURNTO {Target rival}"]),
        ({"trigger": Trigger.RELEASE}, ["STOPSHOOT"]),
        (
            {**RUN, "weapon": Weapon.MINIGUN, "focus": RIVAL, "trigger": Trigger.ALTERNATE, "target": RIVAL},
            [
                "CHANGEWEAPON {Id Map.Minigun}",
                "MOVE {FirstLocation 1,2,0} {FocusTarget rival}",
                "SHOOT {Target rival} {Location 7,8,9} {Alt True}",
            ],
        ),
    ],
)
def test_orders_are_written_in_the_order_of_their_fields(orders, expected):
    assert written(**orders) == expected


def test_a_link_that_navigates_is_given_the_goal_in_place_of_the_next_step():
    travel = new(Action, travel=True, goal=50 + 60j, goal_z=70, target=NOBODY)
    assert written(travel, **RUN, trigger=Trigger.RELEASE) == ["GOTO {Location 50,60,70}", "STOPSHOOT"]
    assert written(travel, **RUN, focus=RIVAL) == ["GOTO {Location 50,60,70} {FocusTarget rival}"]
    assert written(travel, **RUN, focus=PLACE) == ["GOTO {Location 50,60,70} {FocusLocation 7,8,9}"]
    assert written(new(Action), **RUN) == ["MOVE {FirstLocation 1,2,0}"]


def test_a_player_at_the_goal_is_chased_by_name():
    chase = new(Action, travel=True, goal=RIVAL.position, goal_z=9, target=1)
    assert written(chase, **RUN, focus=RIVAL) == ["GOTO {Location 7,8,9} {Player rival} {FocusTarget rival}"]
