"""Teams and free-for-all from the command line, in the arena."""

import csv
import json

import pytest
from structlog.testing import capture_logs

from bridge.maps.load import load_map
from evolution.planning import load_plan
from tests.conftest import CHECKOUT

TEAM = CHECKOUT / "examples" / "team.json"
SMALL = (
    *("--population", 6, "--seconds", 60, "--set", "game.team_size=2", "--set", "trials.heats=1"),
    *("--set", "playoff.finalists=2", "--set", "playoff.rounds=2", "--set", "playoff.judging_rounds=2"),
    *("--set", "elitist.simplifying_rounds=2"),
)


def test_captures_decide_a_duel_of_teams(smith):
    card = smith("duel", TEAM, "idle", "--mode", "ctf", "--team-size", 2, "--rounds", 2, "--json").json
    assert (card["map"], card["wins"], card["captures"][1], card["map_deaths"]) == ("forts", 2, 0, [0, 0])
    assert card["captures"][0] > 4
    assert len(card["rule_usage"]) == len(json.loads(TEAM.read_text())["rules"])


def test_one_bot_takes_every_place_in_team_deathmatch(smith):
    out = smith("duel", "veteran", "hunter", "--mode", "TDM", "--rounds", 2).out
    assert "team deathmatch, 4 a side" in out
    assert "Won 2," in out


def test_a_free_for_all_says_that_the_others_are_summed(smith):
    out = smith("duel", "champion", "hunter", "--players", 8, "--map", "foundry", "--rounds", 2).out
    assert "Won 2," in out
    assert "the 7 others together" in " ".join(out.split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("duel", "idle", "idle", "--mode", "ctf", "--map", "duel"), "flag bases"),
        (("duel", "idle", "idle", "--mode", "tdm", "--team-size", 5), "team_size"),
        (("duel", "idle", "idle", "--players", 9), "players"),
        (("duel", "idle", "idle", "--mode", "tdm", "--game", "quake3"), "only duels"),
        (("ladder", "idle", "hunter", "--set", "game.players=3"), "rates pairs"),
        (
            ("evolve", "ctf", "--set", f"seed_bots={TEAM}", "--set", "vocabulary.signals=0"),
            "vocabulary.signals",
        ),
        (("evolve", "night", "--set", "game.mode=tdm"), "only duels"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(smith, arguments, cause):
    outcome = smith(*arguments)
    assert outcome.status == 2
    assert cause in outcome.err


def test_an_option_of_another_mode_gets_a_warning(smith):
    assert "Not used: game.team_size" in smith("duel", "idle", "idle", "--team-size", 2, "--rounds", 1).err


def test_a_team_in_a_deathmatch_gets_a_warning(smith):
    assert "--mode" in smith("duel", "idle", TEAM, "--rounds", 1).err


def test_a_ladder_names_its_mode(smith):
    out = smith("ladder", TEAM, "idle", "--experiment", "ctf", "--rounds", 1, "--seconds", 1).out
    assert "2 bots in capture the flag, 4 a side," in out


def test_a_search_for_captures_without_their_action_gets_a_warning():
    with capture_logs() as logs:
        load_plan("smith", {"game.mode": "ctf", "map": "forts"})
        load_plan("ctf", {})
    assert ["lacks capture_flag" in log["event"] for log in logs] == [True]


def test_a_team_run_resumes_to_the_same_team_and_exports_its_captures(smith, tmp_path):
    whole = smith("evolve", "ctf", *SMALL, "--generations", 3, "--out", "whole", "--json").json
    smith("evolve", "ctf", *SMALL, "--generations", 1, "--out", "parts", "--workers", 1)
    parts = smith("resume", "parts", "--generations", 3, "--json").json
    assert (parts["generations"], parts["record"]) == (whole["generations"], whole["record"])
    team = json.loads((tmp_path / "whole" / "champion.json").read_text())
    assert (team["kind"], len(team["roles"])) == ("team", 2)
    smith("export", "whole", "--out", "rounds.csv")
    rows = list(csv.DictReader((tmp_path / "rounds.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert all(row["score"] == row["captures"] for row in rows)
    assert sum(int(row["opponent_captures"]) for row in rows) > 0


def test_a_base_in_a_wall_or_without_a_start_is_refused(smith, tmp_path):
    content = load_map("forts").model_dump(mode="json")
    for bases, cause in (([[-3400, 0, 44], [0, 0, 44]], "bases[1]"), ([[-3400, 0, 44]] * 2, "has none")):
        (tmp_path / "mine.json").write_text(json.dumps(content | {"bases": bases}))
        assert cause in smith("map", "check", "mine.json").err
