import json
from collections import Counter

import pytest
import shapely
from structlog.testing import capture_logs

from bridge.errors import InputError
from bridge.game.weapons_and_items import ItemKind
from bridge.maps.importing import import_map
from bridge.maps.shapes import polygon_of

POINTS = {
    "PlayerStart0": [100, 100, 44],
    "DM-Test.PlayerStart1": [1900, 900, 44],
    "InventorySpot0": [1000, 500, 44],
    "PathNode0": [700, 700, 44],
}


def tile(left, top, right, bottom, z=0, right_z=None):
    right_z = z if right_z is None else right_z
    return [(left, top, z), (right, top, right_z), (right, bottom, right_z), (left, bottom, z)]


HALL = [tile(0, 0, 1000, 1000), tile(1000, 0, 2000, 1000)]


@pytest.fixture
def mesh(tmp_path):
    def write(tiles, points=None):
        vertices = list(dict.fromkeys(corner for corners in tiles for corner in corners))
        lines = ["v {} {} {}".format(*vertex) for vertex in vertices]
        lines += ["p " + " ".join(str(vertices.index(corner)) for corner in corners) for corners in tiles]
        (tmp_path / "DM-Test.navmesh").write_text("\n".join(lines))
        if points:
            (tmp_path / "DM-Test.points.json").write_text(json.dumps({"navpoints": points}))
        return tmp_path / "DM-Test.navmesh"

    return write


def open_between(map, one, other):
    return polygon_of(map.floors[0]).contains(shapely.LineString([one, other]))


def test_the_mesh_is_grown_to_the_walls_and_a_larger_roof_is_dropped(mesh):
    imported = import_map(mesh([*HALL, tile(-500, -500, 3000, 3000, z=600)]))
    assert polygon_of(imported.map.floors[0]).equals(shapely.box(-50, -50, 2050, 1050))
    assert (imported.map.name, imported.islands, imported.lost) == ("DM-Test", 1, pytest.approx(0))


def test_the_seed_alone_decides_the_places(mesh):
    first, again, other = (import_map(mesh(HALL), seed=seed).map for seed in (1, 1, 2))
    assert first == again
    assert first.starts != other.starts


def test_the_items_are_a_sensible_mix(mesh):
    items = import_map(mesh(HALL)).map.items
    counts = Counter(item.kind for item in items)
    weapons, ammunition = ({i.weapon for i in items if i.kind is k} for k in (ItemKind.WEAPON, ItemKind.AMMO))
    assert len(weapons) >= 4
    assert set() < ammunition <= weapons
    assert counts[ItemKind.HEALTH_PACK] >= 2
    assert counts[ItemKind.SMALL_ARMOR] == counts[ItemKind.LARGE_ARMOR] == 1


def hairpin(gap, z):
    """Two lanes that meet at x = 0. The second is `gap` from the first, and climbs to `z`."""
    bend = [tile(-400, 0, 0, 400), [(-400, 400, 0), (0, 400, 0), (0, 500, 0), (-400, 500, 0)]]
    bend += [tile(-400, 500, 0, 900), tile(0, 500, 600, 900, 0, z)]
    top = 400 + gap
    lane = [[(600, 500, z), (800, top, z), (800, 900, z), (600, 900, z)], tile(800, top, 2000, 900, z)]
    return [tile(0, 0, 2000, 400), *bend, *lane]


@pytest.mark.parametrize(("gap", "z"), [(70, 0), (0, 300), (-100, 300)])
def test_neither_growing_nor_flattening_joins_two_lanes(gap, z, mesh):
    map = import_map(mesh(hairpin(gap, z)), flatten=True).map
    assert open_between(map, (-200, 100), (1900, 100))
    assert open_between(map, (-200, 800), (1900, 800))
    assert not any(open_between(map, (x, 100), (x, 800)) for x in range(300, 2040, 10))


def test_an_overlap_is_reported(mesh):
    with capture_logs() as logs:
        imported = import_map(mesh(hairpin(-100, 300)), flatten=True)
    assert 0.05 < imported.lost < 0.15
    assert f"Flattened DM-Test for the arena: {imported.lost:.1%}" in logs[0]["event"]


def test_a_ramp_loses_nothing(mesh):
    steps = [tile(x, 0, x + 40, 1000, x * 0.9, (x + 40) * 0.9) for x in range(0, 1000, 40)]
    assert import_map(mesh(steps), flatten=True).lost == pytest.approx(0, abs=1e-6)


def test_a_mesh_of_separate_storeys_is_not_flattened(mesh):
    with pytest.raises(InputError, match="DM-Test falls into 3 stacked or separate parts"):
        import_map(mesh([tile(0, 0, 1000, 1000, z) for z in (0, 300, 600)]), flatten=True)


def test_a_mesh_too_small_for_two_starts_is_refused(mesh, refusal):
    assert "room for fewer than 2 starts" in refusal(mesh([tile(0, 0, 20, 20)]))


def test_a_points_file_beside_the_mesh_gives_the_places(mesh):
    map = import_map(mesh(HALL, POINTS)).map
    assert [start.position for start in map.starts] == [(100, 100, 44), (1900, 900, 44)]
    assert [(item.kind, item.position) for item in map.items] == [(ItemKind.WEAPON, (1000, 500, 44))]


def test_the_points_choose_the_storey(mesh):
    raised = {name: [x, y, z + 600] for name, (x, y, z) in POINTS.items()}
    assert import_map(mesh([*HALL, tile(0, 0, 2000, 1000, z=600)], raised)).map.floors[0].z == 600


def test_a_point_against_a_wall_is_moved_clear_of_it(mesh):
    map = import_map(mesh(HALL, POINTS | {"InventorySpot0": [1000, -40, 44]})).map
    assert map.items[0].position == (1000, -5, 44)


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ({"PlayerStart0": [1, 1, 44]}, "navpoints: 1 have 'PlayerStart' in their name"),
        ({name: [x + 9000, y, z] for name, (x, y, z) in POINTS.items()}, "only 0 of its 3 starts and item"),
        (POINTS | {"PathNode0": [1, 2]}, "navpoints.pathnode0[2]: this is missing"),
    ],
)
def test_a_bad_points_file_is_refused_by_name(points, expected, mesh, refusal):
    assert f"DM-Test.points.json: {expected}" in refusal(mesh(HALL, points))


def test_points_do_not_go_with_a_map_file(map_file, tmp_path):
    path = tmp_path / map_file()
    with pytest.raises(InputError, match="a points file goes only with"):
        import_map(path, points=path)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("hello", "expected 'v X Y Z' or 'p I J K ...', not 'hello'"),
        ("v 1 2", "a vertex is three numbers"),
        ("v 1,5 2 3", "a vertex is three numbers"),
        ("v nan 0 0", "this vertex lies outside"),
        ("v 1e30 0 0", "this vertex lies outside"),
        ("p 0 1", "a polygon is three or more vertex numbers"),
        ("p 0 1 99", "there is no vertex 99"),
        ("p 0 1 -1", "there is no vertex -1"),
        ("p 0 2 1 3", "this polygon crosses itself"),
    ],
)
def test_nonsense_is_refused_with_its_line_number(line, expected, mesh, refusal):
    path = mesh(HALL)
    path.write_text(f"{path.read_text()}\n\n{line}\n")
    assert f"DM-Test.navmesh, line 10: {expected}" in refusal(path)


@pytest.mark.parametrize("text", ["", "v 0 0 0\nv 1 1 0\n", "v 0 0 0\nv 1 1 0\nv 2 2 0\np 0 1 2\n"])
def test_a_mesh_with_no_area_is_refused(text, tmp_path, refusal):
    (tmp_path / "cut.navmesh").write_text(text)
    assert "it has no polygons" in refusal(tmp_path / "cut.navmesh")


def test_flag_bases_come_from_the_points_if_each_has_a_start(mesh):
    red = {"xRedFlagBase0": [300, 300, 44]}
    both = import_map(mesh(HALL, POINTS | red | {"xBlueFlagBase0": [1700, 700, 44]})).map
    assert both.bases == ((300, 300, 44), (1700, 700, 44))
    assert import_map(mesh(HALL, POINTS | red)).map.bases is None
    assert import_map(mesh(HALL, POINTS | red | {"xBlueFlagBase0": [100, 900, 44]})).map.bases is None
