"""The preset `champion` and the shipped bots, as a user meets them."""

import pytest

from agent.bots import load_bot, save_bot, shipped_bots
from arena.rounds import PreparedMap
from evolution.venues.arena import play_in_arena
from smith.web.protocol import Choose
from smith.web.run_data import read_round
from smith.workflows.time_limit import TimeIsUpError, TimeLimit

SMALL = ["--population", 6, "--seconds", 20, "--set", "playoff.rounds=2", "--set", "playoff.judging_rounds=2"]
MIXED = ["--set", "trials.more_maps=columns", "--set", "trials.more_opponents=hunter", "--set", "repeats=2"]


def test_every_round_of_a_mixed_run_replays_as_it_is_stored(smith, tmp_path):
    run = smith("evolve", "champion", *SMALL, *MIXED, "--generations", 3, "--out", "run", "--json").json
    assert (run["record"]["rounds"], run["more_records"]["hunter"]["rounds"]) == (2, 2)
    chosen = [read_round(tmp_path / "run", Choose(generation=2, round=index)) for index in range(6)]
    for each in chosen:
        assert play_in_arena(PreparedMap(each.map), each.round) == each.rounds[each.index].result
    assert {each.map.name for each in chosen} == {"duel", "columns"}


def test_an_unfinished_run_has_a_bot_and_a_heat_map(smith, tmp_path, monkeypatch):
    def after_three_generations(self, progress):
        if progress.generation == 3:
            raise TimeIsUpError

    monkeypatch.setattr(TimeLimit, "check", after_three_generations)
    assert not smith("evolve", "champion", *SMALL, "--out", "run", "--json").json["complete"]
    assert load_bot("run").kind == "smith"
    smith("report", "run")
    assert "<image " in (tmp_path / "run/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["champion", "chimera", "grid", "hybrid", "quake3"])
def test_a_shipped_bot_plays_by_name(smith, name):
    assert name in shipped_bots()
    duel = smith("duel", name, "hunter", "--map", "columns", "--rounds", 2, "--seconds", 45, "--json").json
    assert duel["damage"][0] > 0


def test_the_shipped_champion_beats_the_veteran(smith):
    assert smith("duel", "champion", "veteran", "--rounds", 20, "--json").json["wins"] == 20


def test_a_file_wins_over_the_shipped_bot_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_bot(load_bot("idle"), tmp_path / "champion")
    assert load_bot("champion") == load_bot("idle")
