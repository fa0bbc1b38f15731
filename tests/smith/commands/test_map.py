import json

import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from bridge.maps.load import load_map
from smith.image_files.map import draw_floor

MESH = "v 0 0 0\nv 1500 0 0\nv 1500 900 0\nv 0 900 0\np 0 1 2 3\n"
RAMP = MESH.replace("1500 0 0", "1500 0 300").replace("1500 900 0", "1500 900 300")
RAMP_TITLE = "DM-Ramp (approximate; items dealt by lot)"


def test_list_names_the_built_in_maps(smith):
    listed = smith("map", "list", "--json").json
    assert [map["name"] for map in listed["maps"]] == [
        "duel",
        "columns",
        "foundry",
        "forts",
        "gallery",
        "towers",
    ]
    assert [map["name"] for map in listed["maps"] if map["bases"]] == ["forts"]
    assert "duel (default)" in smith("map", "list").out


def test_show_draws_a_png_named_after_the_map(smith, tmp_path):
    assert smith("map", "show", "columns", "--json").json["picture"] == "columns.png"
    picture = imread(tmp_path / "columns.png")
    assert min(picture.shape[:2]) > 1000
    assert picture[..., :3].std() > 0.1


def test_a_maps_name_is_neither_a_path_nor_a_formula(smith, tmp_path):
    smith("map", "import", "columns", "--out", "mine.json")
    path = tmp_path / "mine.json"
    path.write_text(path.read_text().replace('"columns"', '"../$^$"'))
    assert smith("map", "show", path, "--json").json["picture"] == "mine.png"


def test_y_runs_down_the_picture_so_that_it_is_not_mirrored():
    axes = Figure().add_subplot()
    draw_floor(axes, load_map("columns"))
    assert (axes.xaxis_inverted(), axes.yaxis_inverted()) == (False, True)


def test_import_writes_the_map_that_the_navmesh_plays_as(smith, tmp_path):
    (tmp_path / "DM-Box.navmesh").write_text(MESH)
    assert smith("map", "import", "DM-Box.navmesh", "--json").json["file"] == "DM-Box.json"
    assert load_map("DM-Box.json") == load_map("DM-Box.navmesh")
    smith("map", "import", "DM-Box.navmesh", "--seed", 5, "--out", "other.json")
    assert load_map("other.json").items != load_map("DM-Box.json").items


def test_import_takes_the_points_in_the_docs(smith, tmp_path, request):
    page = (request.config.rootpath / "docs/guide/maps.md").read_text(encoding="utf-8")
    (tmp_path / "places.json").write_text(next(line for line in page.splitlines() if '{"navpoints"' in line))
    (tmp_path / "DM-Box.navmesh").write_text(MESH)
    imported = smith("map", "import", "DM-Box.navmesh", "--points", "places.json", "--json").json
    assert (imported["starts"], imported["items"], imported["points"]) == (2, 1, "places.json")


def test_import_replaces_a_file_only_when_forced(smith, tmp_path):
    (tmp_path / "columns.json").write_text("mine")
    refused = smith("map", "import", "columns")
    assert (refused.status, (tmp_path / "columns.json").read_text()) == (2, "mine")
    assert "--force" in refused.err
    assert smith("map", "import", "columns", "--force").status == 0
    assert load_map("columns.json") == load_map("columns")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["show", "dual"], "Did you mean 'duel'?"),
        (["show", "duel", "--out", "duel.json"], "ends in .png"),
        (["import", "duel", "--out", "duel.navmesh"], "ends in .json"),
        (["import", "columns", "--out", "absent/a.json"], "cannot be written"),
    ],
)
def test_a_mistake_gets_a_sentence(arguments, expected, smith):
    outcome = smith("map", *arguments)
    assert outcome.status == 2
    assert expected in outcome.err


def test_check_tells_the_source_the_reach_and_the_sight(smith, tmp_path):
    points = {"below": [1200, 500, 44], "edge": [1200, -30, 364], "back": [1200, -350, 364]}
    (tmp_path / "sight.json").write_text(json.dumps({"navpoints": points, "visible": ["011", "101", "110"]}))
    checked = smith("map", "check", "gallery", "--sight", "sight.json", "--json").json
    assert (checked["source"], checked["reached"], checked["lifts"], checked["pads"]) == ("author", 1, 1, 1)
    assert checked["sight"] == pytest.approx({"agreement": 2 / 3, "precision": 1, "recall": 2 / 3, "f1": 0.8})


def test_check_warns_of_another_maps_sight_lines(smith, tmp_path):
    points = {"one": [100, 100, 44], "other": [200, 100, 44]}
    content = {"map": "DM-Other", "navpoints": points, "visible": ["01", "10"]}
    (tmp_path / "sight.json").write_text(json.dumps(content))
    assert "measured on DM-Other" in smith("map", "check", "columns", "--sight", "sight.json").err


def test_import_names_its_source(smith, tmp_path):
    (tmp_path / "DM-Box.navmesh").write_text(MESH)
    assert smith("map", "import", "DM-Box.navmesh", "--json").json["source"] == "navmesh"
    assert "Source: author" in smith("map", "import", "gallery").out


def test_show_draws_a_map_with_height(smith, tmp_path):
    assert smith("map", "show", "gallery", "--json").json["has_height"]
    assert imread(tmp_path / "gallery.png")[..., :3].std() > 0.1


def test_a_result_on_an_inferred_map_says_so(smith, tmp_path):
    (tmp_path / "DM-Ramp.navmesh").write_text(RAMP)
    duel = ("duel", "hunter", "veteran", "--map", "DM-Ramp.navmesh", "--rounds", 1, "--seconds", 30)
    assert RAMP_TITLE in " ".join(smith(*duel).out.split())
    printed = smith(*duel, "--json").json
    assert (printed["approximate"], printed["items_by_lot"], printed["map_deaths"]) == (True, True, [0, 0])


def test_a_run_says_so_of_a_further_map_too(smith, tmp_path):
    (tmp_path / "DM-Ramp.navmesh").write_text(RAMP)
    settings = (
        "population=4",
        "playoff.rounds=2",
        "playoff.judging_rounds=2",
        "trials.more_maps=['DM-Ramp.navmesh']",
    )
    options = [word for setting in settings for word in ("--set", setting)]
    run = smith(
        "evolve", "smith", "--generations", 1, "--seconds", 5, "--out", "run", *options, "--json"
    ).json
    assert (run["approximate"], run["items_by_lot"]) == (True, True)
    assert RAMP_TITLE in " ".join(smith("status", "run").out.split())
    assert RAMP_TITLE in (tmp_path / "run/report.html").read_text(encoding="utf-8")


def test_a_recording_on_an_inferred_map_says_so(smith, tmp_path):
    (tmp_path / "DM-Ramp.navmesh").write_text(RAMP)
    printed = smith("record", "hunter", "--map", "DM-Ramp.navmesh", "--seconds", 10).out
    assert RAMP_TITLE in " ".join(printed.split())


def test_quake3_refuses_a_map_with_height(smith):
    outcome = smith("duel", "hunter", "idle", "--game", "quake3", "--map", "gallery")
    assert (outcome.status, "The map gallery has height" in outcome.err) == (2, True)
