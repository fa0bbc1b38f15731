"""Importing maps with height."""

import json
import math

import numpy as np
import pytest
from structlog.testing import capture_logs

from arena.reach import places_missed
from arena.rounds import PreparedMap
from bridge.game.constants import BODY_HALF_HEIGHT, LEDGE_RAY_DROP
from bridge.game.weapons_and_items import ItemKind
from bridge.maps.file import save_map
from bridge.maps.height import sources
from bridge.maps.height.obj import read_geometry
from bridge.maps.load import load_map
from bridge.maps.model import LinkKind
from bridge.maps.sight_lines import SightFile, read_sight, score_sight
from bridge.records import new
from bridge.space.columns import Columns, Face, first_solid, is_open_between, spans_of, unpack
from tests.heights import HALL, STARTS, authored, room

STOREYS = [(0, 0, 1000, 1000, 0), (1200, 0, 2200, 1000, 400)]
POINTS = {
    "PlayerStart0": [200, 200, 44],
    "PlayerStart1": [200, 800, 44],
    "InventorySpot0": [2000, 500, 444],
    "PathNode0": [1300, 850, 444],
    "PathNode1": [800, 850, 44],
}
WAYS_UP = {
    "lift": (
        {"liftcenter0": [1100, 300, 60], "LiftExit0": [900, 300, 44], "LiftExit1": [1300, 300, 444]},
        [],
    ),
    "pad": ({"UTJumppad0": [700, 300, 44]}, [["UTJumppad0", "InventorySpot0"]]),
    "teleporter": (
        {"Teleporter0": [700, 300, 60], "Teleporter1": [1700, 300, 460]},
        [["Teleporter0", "Teleporter1"]],
    ),
}


@pytest.fixture
def mesh(tmp_path):
    def write(tiles, **points):
        corners = [(x, y, z) for a, b, c, d, z in tiles for x, y in ((a, b), (c, b), (c, d), (a, d))]
        lines = ["v {} {} {}".format(*corner) for corner in corners]
        lines += [f"p {first} {first + 1} {first + 2} {first + 3}" for first in range(0, len(corners), 4)]
        (tmp_path / "DM-Test.navmesh").write_text("\n".join(lines))
        if points:
            (tmp_path / "DM-Test.points.json").write_text(json.dumps(points))
        return str(tmp_path / "DM-Test.navmesh")

    return write


def kinds_in(map):
    return {kind for *_, kind in map.height.link_kinds}


@pytest.mark.parametrize("way", WAYS_UP)
def test_devices_come_from_the_names_of_points(way, mesh):
    more, links = WAYS_UP[way]
    items = [{"navpoint": "InventorySpot0", "type": "XPickups.UDamagePack"}]
    map = load_map(
        mesh(
            STOREYS, navpoints=POINTS | more, directed_links=[*links, ["PathNode0", "PathNode1"]], items=items
        )
    )
    assert kinds_in(map) == {LinkKind[way.upper()], LinkKind.DROP}
    assert (map.title, [item.kind for item in map.items]) == (
        "DM-Test (approximate)",
        [ItemKind.DOUBLE_DAMAGE],
    )
    assert places_missed(PreparedMap(map)) == ([], 3)


@pytest.mark.parametrize("way", ["pad", "teleporter"])
def test_a_device_whose_link_is_not_listed_gets_the_likeliest(way, mesh):
    points = POINTS | WAYS_UP[way][0] | {"PathNode2": [1280, 300, 444]}
    map = load_map(mesh(STOREYS, navpoints=points, links=[["PathNode0", "PathNode1"]]))
    assert LinkKind[way.upper()] in kinds_in(map)
    assert places_missed(PreparedMap(map))[0] == []


def test_a_floor_over_a_jump_pad_gets_a_hole(mesh):
    points = {name: POINTS[name] for name in ("PlayerStart0", "PlayerStart1")}
    points |= {"UTJumppad0": [600, 500, 44], "InventorySpot0": [850, 500, 444]}
    floors = [(0, 0, 1000, 1000, z) for z in (0, 400)]
    links = [["UTJumppad0", "InventorySpot0"]]
    assert places_missed(PreparedMap(load_map(mesh(floors, navpoints=points, directed_links=links))))[0] == []


def test_a_door_stands_across_its_doorway_and_stops_sight(mesh):
    floors = [
        (0, 0, 1000, 1000, 0),
        (1000, 440, 1200, 560, 0),
        (1200, 0, 2200, 1000, 0),
        (2260, 0, 3000, 1000, 100),
    ]
    points = {
        "PlayerStart0": [200, 500, 44],
        "PlayerStart1": [2000, 500, 44],
        "InventorySpot0": [2600, 500, 144],
    }
    line = SightFile(navpoints=dict(list(points.items())[:2]), visible=("00", "00"))
    without, map = (
        load_map(mesh(floors, navpoints=points | more)) for more in ({}, {"door3": [1100, 500, 44]})
    )
    (door,) = map.height.doors
    assert math.dist(door.position, (1100, 500, 44)) < 20
    assert abs(door.jambs[0][1] - door.jambs[1][1]) > 200
    assert [score_sight(each, line).agreement for each in (without, map)] == [0, 1]


def test_a_door_stands_square_to_its_links(mesh):
    floors = [
        (0, 0, 1000, 1000, 0),
        (1000, 440, 1200, 560, 0),
        (1200, 0, 2200, 1000, 0),
        (2260, 0, 3000, 1000, 100),
    ]
    points = {"PlayerStart0": [900, 465, 44], "Door0": [1100, 500, 44], "PlayerStart1": [1300, 535, 44]}
    points["InventorySpot0"] = [2600, 500, 144]
    links = [["PlayerStart0", "Door0"], ["Door0", "PlayerStart1"]]
    (door,) = load_map(mesh(floors, navpoints=points, links=links)).height.doors
    across_x, across_y, _ = np.subtract(*door.jambs)
    assert across_x / across_y == pytest.approx(-35 / 200, abs=0.03)


def test_places_are_kept_off_ground_that_is_a_long_way_round(mesh):
    map = load_map(mesh([(0, 0, 30000, 400, 0), (0, 460, 400, 900, 100)]))
    assert np.ptp([start.position[0] for start in map.starts]) < 9000


def test_an_item_with_no_way_to_it_is_missed_and_no_bot_wants_it(mesh):
    stage = PreparedMap(load_map(mesh(STOREYS, navpoints=POINTS)))
    assert places_missed(stage) == ([(2000, 500, 444)], 3)
    assert (stage.map.items[0].kind, stage.atlas.items[0].kind) == (ItemKind.WEAPON, ItemKind.OTHER)


def test_a_flat_navmesh_is_approximate_too_and_its_file_says_so(mesh, tmp_path):
    save_map(load_map(mesh([(0, 0, 2000, 2000, 0)])), tmp_path / "flat.json")
    map = load_map(str(tmp_path / "flat.json"))
    assert (map.height, map.source) == (None, "navmesh")
    assert map.title == "DM-Test (approximate; items dealt by lot)"


def test_inferred_sight_ends_at_the_floor_so_that_rays_find_no_ledge_on_level_ground(mesh):
    points, links = WAYS_UP["lift"]
    links = [*links, ["PlayerStart0", "PlayerStart1"], ["PlayerStart1", "PathNode1"]]
    sight = unpack(load_map(mesh(STOREYS, navpoints=POINTS | points, links=links)).height.sight, new(Columns))
    ends = [complex(x, y) for x in range(100, 900, 50) for y in range(100, 900, 50)]
    low = BODY_HALF_HEIGHT - LEDGE_RAY_DROP
    assert [end for end in ends if is_open_between(sight, 500 + 500j, BODY_HALF_HEIGHT, end, low)] == []


def test_a_navmesh_alone_gets_jumps_and_drops_and_loses_its_roof(mesh):
    map = load_map(mesh([(0, 0, 1000, 1000, 0), (1060, 0, 2000, 1000, 100), (0, 0, 600, 600, 700)]))
    assert map.title == "DM-Test (approximate; items dealt by lot)"
    assert kinds_in(map) == {LinkKind.JUMP, LinkKind.DROP}
    assert {item.position[2] for item in map.items} == {44, 144}
    assert places_missed(PreparedMap(map))[0] == []


def test_an_import_is_cached_until_a_file_changes(mesh, monkeypatch):
    path = mesh(STOREYS, navpoints=POINTS)
    first = load_map(path)
    monkeypatch.setattr(sources, "from_navmesh", lambda *_: 1 / 0)
    assert load_map(path) == first
    with pytest.raises(ZeroDivisionError):
        load_map(mesh(STOREYS, navpoints=POINTS | {"PathNode9": [1, 2, 44]}))


def test_a_link_to_an_unknown_point_is_refused_by_name(mesh, refusal):
    message = refusal(mesh(STOREYS, navpoints=POINTS, directed_links=[["PathNode0", "PathNode7"]]))
    assert "DM-Test.points.json: directed_links: 'PathNode7' is not one of the navpoints" in message


def test_the_maps_name_before_a_points_is_not_taken_for_its_class(mesh):
    points = POINTS | WAYS_UP["lift"][0]
    plain = load_map(mesh(STOREYS, navpoints=points))
    named = {f"DM-Outdoor-Teleporters.{name}": point for name, point in points.items()}
    assert load_map(mesh(STOREYS, navpoints=named)) == plain


def test_another_maps_points_are_refused(mesh, refusal):
    elsewhere = {f"InventorySpot{index}": [200 * index, 1500, 44] for index in range(1, 9)}
    message = refusal(mesh(STOREYS, navpoints=POINTS | elsewhere))
    assert "DM-Test.points.json: only 3 of its 11 starts and item spots lie on the navmesh" in message


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"navpoints": POINTS | {"InventorySpot1": [200, 1500, 44]}}, "only 3 of its 4 starts"),
        ({"items": [{"navpoint": "InventorySpot0", "type": "HealthPack"}]}, "has no 'HealthPack'"),
        ({"links": [{"from": "PathNode0", "to": "PathNode1"}]}, "links: whatever is not a pair of names"),
    ],
)
def test_what_a_points_file_may_have_wrong_is_warned_of(more, expected, mesh):
    with capture_logs() as logs:
        load_map(mesh(STOREYS, **{"navpoints": POINTS} | more))
    assert [expected in log["event"] for log in logs] == [True]


def test_too_many_starts_on_one_spot_are_refused(mesh, refusal):
    crowd = {f"PlayerStart{index}": [200, 200, 44] for index in range(2, 70)}
    assert "starts: Tuple should have at most 64" in refusal(mesh(STOREYS, navpoints=POINTS | crowd))


def box(low, high):
    corners = [[(low, high)[index >> axis & 1][axis] for axis in range(3)] for index in range(8)]
    faces = ((0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5))
    return [[corners[index] for index in face] for face in faces]


@pytest.fixture
def geometry(tmp_path):
    """A room with a wall that is chest high, and the exporter's marker of a jump spot."""
    peak, base = (800, 500, 200), [(725, 425, 0), (875, 425, 0), (875, 575, 0), (725, 575, 0)]
    marker = [[peak, base[side - 1], base[side]] for side in range(4)] + [base]
    lines, count = [], 0
    for face in [*box((0, 0, 0), (1200, 1000, 400)), *box((400, 200, 0), (420, 800, 60)), *marker]:
        lines += [
            "v {} {} {}".format(*(np.subtract(corner, (600, 500, 200)) / 10)[[0, 2, 1]]) for corner in face
        ]
        lines.append("f " + " ".join(str(count + corner + 1) for corner in range(len(face))))
        count += len(face)
    for suffix, text in (("obj", "\n".join(lines)), ("scale", "10"), ("centre", "600 500 200")):
        (tmp_path / f"DM-Box.{suffix}").write_text(text)
    return tmp_path / "DM-Box.obj"


def test_geometry_blocks_sight_where_it_is_and_its_markers_do_not(geometry):
    map = load_map(str(geometry))
    sight = unpack(map.height.sight, new(Columns))
    assert [is_open_between(sight, 100 + 500j, 70.0, 1100 + 500j, z) for z in (0.0, 70.0, 410.0)] == [
        False,
        True,
        False,
    ]
    assert (map.height.source, map.approximate) == ("geometry", False)
    assert all(0 < start.position[0] < 1200 and start.position[2] < 200 for start in map.starts)


def test_faces_may_count_back_from_the_last_vertex(geometry):
    plain, lines = read_geometry(geometry), geometry.read_text().splitlines()
    faces = [line.split()[1:] if line.startswith("f") else [] for line in lines]
    backwards = ["f " + " ".join(f"{-back}/1/1" for back in range(len(face), 0, -1)) for face in faces]
    geometry.write_text(
        "\n".join(new if old[0] == "f" else old for old, new in zip(lines, backwards, strict=True))
    )
    assert np.array_equal(read_geometry(geometry), plain)


def test_the_files_beside_a_map_are_found_in_any_letter_case(geometry):
    geometry.with_suffix(".points.json").write_text(json.dumps({"navpoints": POINTS}))
    geometry.with_suffix(".navmesh").write_text("")
    plain = load_map(str(geometry))
    for file in list(geometry.parent.glob("DM-Box.*")):
        file.rename(file.with_name(file.name.upper().replace("BOX", "Box")))
    assert load_map(str(geometry.with_suffix(".NAVMESH"))) == plain


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        (".scale", None, "DM-Box.scale: it is missing"),
        (".scale", "big", "DM-Box.scale: expected one number"),
        (".centre", "1 2", "DM-Box.centre: expected three numbers"),
        (".scale", "10,5", "not '10,5'. Write a point for decimals"),
        (".obj", "v 0,5 0 0\n", "not 'v 0,5 0 0'. Write a point for decimals"),
        (".obj", "v 0 0 0\nv nan 0 0\n", "DM-Box.obj, line 2: expected 'v X Y Z'"),
        (".obj", "v 0 0 0\nv 1 0 0\nf -1 -2 -3\n", "DM-Box.obj, line 3: expected"),
        (".obj", "v 0 0 0\nv 0 1 0\nv 1e308 0 0\nf 1 2 3", "a vertex lies outside the game's world"),
        (".scale", "0.5", "it has no floor large enough to play on"),
        (
            ".points.json",
            '{"navpoints": {"PlayerStart0": [200, 200, 44], "PlayerStart1": [5000, 200, 44]}}',
            "only 1 of the 2 starts in its points file",
        ),
        (".scale", "1e5", "a vertex lies outside the game's world"),
        (".obj", "v 0 0 0\nv 1 1\n", "DM-Box.obj, line 2: expected 'v X Y Z'"),
        (".obj", "v 0 0 0\nf 1 2 3\n", "DM-Box.obj, line 2: expected"),
        (".obj", "v 0 0 0\n", "it has no faces"),
        (".obj", "v 0 0 0\nv 9000 0 0\nv 0 0 9000\nf 1 2 3", "it covers 90,400 by 90,400 units"),
        (".obj", "v 0 0 0\nv 0 9 0\nv 0 0 9\nf 1 2 3", "no floor with room for a body"),
    ],
)
def test_broken_geometry_is_refused_with_the_cause(suffix, text, expected, geometry, refusal):
    path = geometry.with_suffix(suffix)
    path.unlink() if text is None else path.write_text(text)
    assert expected in refusal(geometry)


def test_a_map_with_height_is_written_as_format_2_and_a_flat_one_as_format_1(tmp_path):
    for name, number in (("gallery", 2), ("columns", 1)):
        save_map(load_map(name), tmp_path / "map.json")
        assert json.loads((tmp_path / "map.json").read_text())["format"] == number
        assert load_map(str(tmp_path / "map.json")) == load_map(name)
    assert "height" not in load_map("columns").model_dump()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (authored([HALL], STARTS) | {"format": 1}, "it goes with 'format': 2"),
        (authored([], STARTS), "give either 'rooms'"),
        (authored([HALL], STARTS, source="handshake"), "height.source: an import writes it"),
        (authored([HALL], [(100, 300, 0), (300, 300, 0)]), "44 over the floor"),
        (
            authored([HALL], STARTS, pads=[{"position": (600, 300, 44), "target": (9000, 300, 44)}]),
            "height.pads[0].target: (9000.0, 300.0, 44.0) is not on a floor",
        ),
        (
            authored([HALL], STARTS, teleporters=[{"position": (-600, 300, 44), "target": (800, 300, 44)}]),
            "height.teleporters[0].position: ",
        ),
        (
            authored(
                [HALL],
                STARTS,
                lifts=[{"position": (900, 300, 44), "exits": [(700, 300, 44), (1150, 300, 444)]}],
            ),
            "height.lifts[0].exits[1]: ",
        ),
        (authored([room(0, 0, 900, 900, 300, 200)], STARTS), "height.rooms[0]: its floor runs from z 300"),
        (
            authored([HALL, room(1000, 0, 1600, 600, 400)], STARTS, [(1300, 300, 444)]),
            "items[0]: (1300.0, 300.0",
        ),
    ],
)
def test_a_mistake_in_rooms_is_refused_by_field(content, expected, tmp_path, refusal):
    (tmp_path / "map.json").write_text(json.dumps(content))
    assert expected in refusal(tmp_path / "map.json")


def test_damaged_columns_are_refused(tmp_path, refusal):
    content = load_map("gallery").model_dump(mode="json")
    content["height"]["sight"]["width"] += 1
    (tmp_path / "map.json").write_text(json.dumps(content))
    assert "map.json: height: its 'spans' are damaged" in refusal(tmp_path / "map.json")


def test_skipping_open_blocks_changes_no_ray():
    quick, plain = unpack(load_map("gallery").height.sight, new(Columns)), new(Columns)
    plain.origin, plain.cell, plain.width, plain.depth = quick.origin, quick.cell, quick.width, quick.depth
    spans_of(plain)[:] = spans_of(quick)
    ends = np.random.default_rng(0).uniform((0, -400, 0), (2400, 1600, 500), (500, 2, 3))
    rays = [(complex(x, y), z, complex(to_x, to_y), to_z) for (x, y, z), (to_x, to_y, to_z) in ends]
    found = [first_solid(quick, *ray) for ray in rays]
    assert found == [first_solid(plain, *ray) for ray in rays]
    assert {face for _, face in found} == set(Face)


def test_a_real_map_with_lifts_is_reached_and_seen_as_on_a_server(data_folder):
    map = load_map(str(data_folder / "maps/DM-DE-Ironic.navmesh"))
    missed, places = places_missed(PreparedMap(map))
    assert (len(map.height.lifts), places) == (2, 70)
    assert len(missed) <= 3
    assert score_sight(map, read_sight(data_folder / "maps/DM-DE-Ironic.sight.json")).f1 > 0.74


def test_flag_bases_come_from_the_names_of_points(mesh):
    bases = {"xRedFlagBase0": [400, 100, 50], "xBlueFlagBase1": [400, 900, 50]}
    map = load_map(mesh(STOREYS, navpoints=POINTS | WAYS_UP["lift"][0] | bases))
    assert map.bases == ((400, 100, 44), (400, 900, 44))
