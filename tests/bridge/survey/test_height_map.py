"""Surveys with height, of scenes that hold what a real server does and the mock does not."""

import pytest

from arena.reach import places_missed, travel
from arena.rounds import PreparedMap
from bridge.errors import InputError, UnreachableError
from bridge.game.constants import BODY_HALF_HEIGHT, STEP_HEIGHT
from bridge.gamebots.codec import message
from bridge.maps.model import Map
from bridge.maps.storeys import storeys_of
from bridge.records import new
from bridge.space.columns import NO_FLOOR, Columns, Face, first_solid, ground_for_body, unpack
from bridge.survey.movers import Mover, read_movers
from bridge.survey.run import survey_map
from tests.boxes import box, tracer

DEEP = -2000
# From the west, under an open sky: a shelf with a lift, a wall with a door, a pit, an island.
YARD = [
    *(box(x, (-20, 820), (DEEP, 1000)) for x in ((-20, 0), (1800, 1820))),
    *(box((0, 1800), y, (DEEP, 1000)) for y in ((-20, 0), (800, 820))),
    *(box(x, (0, 600), (DEEP, 0)) for x in ((0, 1300), (1450, 1800))),
    box((1300, 1450), (0, 600), (DEEP, -200)),
    box((0, 200), (0, 600), (0, 300)),
    *(box((700, 716), y) for y in ((0, 200), (400, 800))),
    *(box((916, 932), y, z) for y, z in (((400, 600), (0, 1000)), ((0, 400), (200, 1000)))),  # an arch
    box((700, 716), (200, 400), (200, 1000)),
    box((0, 700), (600, 800), (DEEP, -200)),  # a trench that has no way out
    box((716, 1800), (600, 800), (DEEP, 1000)),
    box((1000, 1004), (0, 200), (0, 100)),  # a railing between two columns
]
LIFT_HALFWAY_UP = box((200, 400), (200, 400), (0, 150))
CLOSED_DOOR = box((690, 726), (200, 400), (0, 200))
POINTS = {
    "shelf": (80, 300, 344),
    "lift": (300, 300, 44),
    "west": (520, 300, 44),
    "door": (708, 300, 44),
    "east": (1200, 300, 44),
    "island": (1550, 300, 44),
    "teleporter": (1700, 100, 44),
}
WALKS = [("west", "lift"), ("west", "door"), ("door", "east"), ("island", "teleporter")]
KINDS = {("lift", "shelf"): "lift", ("east", "island"): "jump", ("teleporter", "west"): "teleporter"}


@pytest.fixture(scope="module")
def yard():
    number = list(POINTS).index
    links = [*WALKS, *(link[::-1] for link in WALKS), *KINDS]
    described = Map(
        format=2,
        name="yard",
        nodes=[*POINTS.values()],
        links=[[*map(number, link)] for link in links],
        starts=[{"position": POINTS[name]} for name in ("west", "east")],
        items=[{"kind": "health_vial", "position": POINTS[name]} for name in ("shelf", "island")],
        height={"source": "handshake", "link_kinds": [[*map(number, link), KINDS[link]] for link in KINDS]},
    )
    movers = [Mover((300, 300, 194), False, 1.5, 2.0), Mover(POINTS["door"], True, 0.5, 3.0)]
    return survey_map(described, tracer(YARD, [LIFT_HALFWAY_UP, CLOSED_DOOR]), movers=movers).map


def sees(game_map, one, other):
    columns = unpack(game_map.height.sight, new(Columns))
    ends = complex(*one[:2]), float(one[2]), complex(*other[:2]), float(other[2])
    return first_solid(columns, *ends)[1] == Face.NOTHING


def floor_at(game_map, place):
    return ground_for_body(unpack(game_map.height.walking, new(Columns)), place, 0.0, STEP_HEIGHT)


def test_a_body_gets_everywhere_by_the_lift_the_door_the_jump_and_the_teleporter(yard):
    stage = PreparedMap(yard)
    assert yard.height.source == "survey"
    assert {kind.name.lower() for *_, kind in yard.height.link_kinds} >= {*KINDS.values()}
    assert places_missed(stage) == ([], 4)
    assert all(travel(stage, 0, item.position)[0] for item in yard.items)


def test_a_lift_that_was_halfway_up_rests_at_the_bottom_with_its_own_timings(yard):
    (lift,) = yard.height.lifts
    assert (lift.position, lift.top, lift.move_time, lift.open_time) == (POINTS["lift"], 344, 1.5, 2.0)
    assert sees(yard, (380, 100, 100), (380, 500, 100))


def test_a_closed_door_becomes_a_door_in_an_open_doorway(yard):
    (door,) = yard.height.doors
    assert sorted(y for _, y, _ in door.jambs) == pytest.approx([200, 400], abs=13)
    assert (door.move_time, door.open_time) == (0.5, 3.0)
    assert sees(yard, POINTS["west"], POINTS["east"])
    assert not sees(yard, (520, 100, 44), (900, 100, 44))
    assert not sees(yard, (520, 300, 500), (900, 300, 500))


def test_what_is_thinner_than_a_column_hides_only_what_it_covers(yard):
    assert [sees(yard, (960, 100, z), (1100, 100, z)) for z in (44, 250)] == [False, True]
    for y in (290, 310):  # in the rows of either flood
        assert [sees(yard, (800, y, z), (1100, y, z)) for z in (44, 400)] == [True, False]


def test_a_pit_kills_or_is_walled_off_and_can_be_seen_into(yard):
    assert NO_FLOOR < floor_at(yard, 1375 + 300j) + BODY_HALF_HEIGHT < yard.height.kill_z
    assert floor_at(yard, 500 + 700j) == NO_FLOOR
    assert sees(yard, (500, 580, 82), (500, 750, -100))


def test_a_level_graph_beside_a_ledge_is_surveyed_with_height_and_a_crack_is_not_followed_far():
    tall = (-300, 1000)
    scene = [box((0, 400), (0, 400), (-300, 0)), box((0, 600), (0, 400), (-400, -300))]
    scene += [box(x, (0, 400), tall) for x in ((-20, 0), (600, 620))]
    scene += [box((-20, 620), (-20, 0), tall), *(box(x, (400, 420), tall) for x in ((-20, 500), (530, 620)))]
    places = [(100, 100, 44), (350, 350, 44)]
    described = Map(name="ledge", nodes=places, starts=[{"position": place} for place in places])
    game_map = survey_map(described, tracer(scene)).map
    assert sees(game_map, (380, 200, 82), (580, 200, -200))
    assert not sees(game_map, (-500, 200, 44), (-600, 200, 44))
    assert sees(game_map, (513, 300, 44), (513, 500, 44))
    assert storeys_of(game_map).z_range[0] == 0  # neither the ground under the ledge nor the void


def test_a_map_with_height_that_is_too_large_or_has_no_floor_is_refused():
    scene = tracer([box((5000, 5100), (0, 100))])
    with pytest.raises(InputError, match="too large to survey: it covers 42,000 by 42,000"):
        survey_map(Map(name="wide", nodes=[(0, 0, 0), (40000, 40000, 500)]), scene)
    with pytest.raises(UnreachableError, match="no floor under any navigation point of void"):
        survey_map(Map(name="void", nodes=[(0, 0, 0)]), scene, movers=[Mover((0, 0, 0), True)])


def test_movers_take_their_timings_from_the_mov_that_their_point_names():
    lines = [
        message("NAV", Id="a", Location=(1.0, 2.0, 3.0), Door=True, Mover="gate"),
        message("NAV", Id="b", Location=(4.0, 5.0, 6.0), LiftCenter=True, Mover="unlisted"),
        message("NAV", Id="c", Location=(7.0, 8.0, 9.0), LiftExit=True, Mover="gate"),
        message("MOV", Id="gate", MoveTime=0.25, OpenTime=9000.0),
    ]
    assert read_movers(lines) == [Mover((1, 2, 3), True, 0.25, 60.0), Mover((4, 5, 6), False)]
