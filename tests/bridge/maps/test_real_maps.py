import itertools
import json
import math

from structlog.testing import capture_logs

from bridge.maps.importing import import_map
from bridge.maps.load import load_map
from bridge.space.walls import NO_WALL, build_walls, first_wall


def training_day(data_folder):
    recorded = json.loads((data_folder / "DM-TrainingDay.points.json").read_text())
    return load_map(str(data_folder / "DM-TrainingDay.navmesh")), recorded


def test_sight_lines_agree_with_those_recorded_on_a_server(data_folder):
    map, recorded = training_day(data_folder)
    walls = build_walls(map.floors[0])
    spots = [complex(x, y) for x, y, _ in recorded["navpoints"].values()]
    agreed = [
        (first_wall(walls, spots[one], spots[other])[0] == NO_WALL)
        == (recorded["visible"][one][other] == "1")
        for one, other in itertools.combinations(range(len(spots)), 2)
    ]
    print(f"{sum(agreed)} of {len(agreed)} sight lines agree")
    assert len(agreed) == 528
    assert sum(agreed) / len(agreed) >= 0.94


def test_training_day_has_its_real_places_and_a_sound_graph(data_folder, survey):
    map, recorded = training_day(data_folder)
    assert (len(map.starts), len(map.items)) == (8, 21)
    for place in (*map.starts, *map.items):
        assert min(math.dist(place.position[:2], real[:2]) for real in recorded["navpoints"].values()) < 1
    assert survey(map).clearance >= 39.5
    assert survey(map).served_share() > 0.97


def test_idoma_is_flattened_with_a_warning(data_folder, survey):
    with capture_logs() as logs:
        imported = import_map(data_folder / "DM-1on1-Idoma.navmesh", flatten=True)
    assert 0.04 < imported.lost < 0.2
    assert "Flattened DM-1on1-Idoma" in logs[0]["event"]
    assert survey(imported.map).served_share() > 0.97
