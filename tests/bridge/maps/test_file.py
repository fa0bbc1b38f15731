import re
from pathlib import Path

import pytest

from bridge.maps.file import read_map, save_map
from bridge.maps.load import load_map

SQUARE = [[0, 0], [1000, 0], [1000, 1000], [0, 1000]]
NODES = [[100, 500, 44], [900, 500, 44], [500, 150, 44]]
# Two rooms and a slit 30 wide between them.
DUMBBELL = [[0, 0], [450, 0], [450, 485], [550, 485], [550, 0], [1000, 0]]
DUMBBELL += [[1000 - x, 1000 - y] for x, y in DUMBBELL]


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def pack(*position):
    return {"items": [{"kind": "health_pack", "position": position}]}


def floor(outline, *holes):
    return {"floors": [{"outline": outline, "holes": holes}]}


@pytest.mark.parametrize(("page", "name"), [("reference.md", "pillar"), ("guide/maps.md", "shelf")])
def test_the_example_in_the_docs_loads_and_gets_a_graph(page, name, request, tmp_path):
    text = (request.config.rootpath / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```json\n(.*?)```", text, re.DOTALL)
    (tmp_path / "example.json").write_text(next(each for each in examples if '"starts"' in each))
    map = load_map(str(tmp_path / "example.json"))
    assert map.name == name
    assert {item.position for item in map.items} < set(map.nodes)


def test_a_saved_map_reads_back_the_same_and_has_short_lines(tmp_path):
    map = load_map("foundry").model_copy(update={"name": 'Gießerei "2"'})
    save_map(map, tmp_path / "saved.json")
    assert read_map(tmp_path / "saved.json") == map
    assert max(len(line) for line in (tmp_path / "saved.json").read_bytes().splitlines()) <= 110


def test_a_hand_written_graph_is_kept(map_file):
    map = load_map(map_file(nodes=NODES, links=[[0, 2], [2, 0], [1, 2], [2, 1]]))
    assert map.links == ((0, 2), (2, 0), (1, 2), (2, 1))


def test_a_position_on_the_ground_is_raised_to_a_bodys_centre(map_file):
    assert load_map(map_file(**pack(200, 200, 0))).items[0].position == (200, 200, 44)


def test_a_ring_may_repeat_its_first_corner(map_file):
    assert len(load_map(map_file(**floor([*SQUARE, SQUARE[0]]))).floors[0].outline) == 4


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (
            floor([[0, 0], [1000, 1000], [1000, 0], [0, 1000]]),
            "floors[0].outline: it crosses itself at (500, 500)",
        ),
        (floor([[0, 0], [0, 0], [5, 5]]), "floors[0].outline: it encloses nothing"),
        (floor(SQUARE, box(900, 0, 1200, 100)), "floors[0].holes[0]: it is not wholly inside"),
        (floor(SQUARE, box(300, 300, 500, 500), box(400, 400, 600, 600)), "floors[0].holes: they overlap"),
        ({"floors": []}, "floors: there is none"),
        ({"starts": [{"position": [100, 100, 44]}]}, "starts: a map needs at least 2, and this has 1"),
        (pack(500, 500, 44), "items[0]: (500, 500) is inside a wall or outside the map"),
        (pack(-50, 500, 44), "items[0]: (-50, 500) is inside a wall or outside the map"),
        (pack(10, 500, 44), "items[0]: (10, 500) is too near a wall"),
        (pack(200, 200, 300), "items[0]: z 300 is off the floor, which is at z 0 there. Use z 44"),
        (pack(100, 500, 44), "items[0]: it stands on the same spot as starts[0]"),
        (floor(DUMBBELL) | pack(100, 100, 44), "starts[1]: (900, 500) cannot be reached"),
        ({"nodes": NODES}, "links: this is missing"),
        ({"nodes": NODES, "links": [[0, 2], [0, 1]]}, "links[1]: [0, 1] goes through a wall"),
        ({"nodes": NODES, "links": [[0, 2], [2, 0], [2, 1]]}, "it cannot be reached and left again"),
        ({"nodes": [*NODES, [500, 500, 44]], "links": [[0, 2]]}, "nodes[3]: (500, 500) is inside a wall"),
        ({"format": 3, "lifts": []}, "format 3 is newer"),
        ({"item": []}, "unknown key 'item'. Did you mean 'items'?"),
    ],
)
def test_a_broken_map_is_refused_by_file_and_field(changes, expected, map_file, refusal):
    path = map_file(**changes)
    message = refusal(path)
    assert message.startswith(f"{path}: ")
    assert expected in message


def test_a_truncated_file_is_refused_with_its_line(map_file, refusal):
    path = Path(map_file())
    path.write_text(path.read_text()[:100])
    assert "room.json, line 1, column" in refusal(path)
