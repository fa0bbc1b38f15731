import os
import re
from pathlib import Path

import pytest

IDLE = '{"kind": "stock", "name": "idle"}'
SHORT = ("--rounds", 4, "--seconds", 60, "--map", "columns")


def test_bots_are_ranked_by_the_rounds_that_their_duels_would_have(smith):
    options = ("--rounds", 10, "--seconds", 30, "--map", "columns", "--seed", 5, "--json")
    report = smith("ladder", "idle", "hunter:4", "hunter", *options, "--workers", 1).json
    rows = {row["bot"]: row for row in report["ladder"]}
    duel = smith("duel", "hunter:4", "hunter", *options, "--workers", 2).json
    assert rows["hunter:4"]["against"]["hunter"] == {key: duel[key] for key in ("wins", "draws", "losses")}
    assert rows["hunter"]["against"]["hunter:4"]["wins"] == duel["losses"] != duel["wins"]
    assert list(rows)[-1] == "idle"
    assert [row["rating"] for row in rows.values()] == sorted(
        (row["rating"] for row in rows.values()), reverse=True
    )
    for row in rows.values():
        assert row["wins"] + row["draws"] + row["losses"] == 20
        assert row["interval"][0] < row["rating"] < row["interval"][1]


def test_draws_leave_bots_level_and_narrow_the_interval(smith):
    Path("twin.json").write_text(IDLE)
    few, many = (
        smith("ladder", "idle", "twin.json", "--rounds", rounds, "--seconds", 1, "--json").json["ladder"][0]
        for rounds in (2, 20)
    )
    assert (many["draws"], many["rating"]) == (20, 1500)
    assert 1500 < many["interval"][1] < few["interval"][1]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name for a file")
def test_names_stay_text_in_both_tables(smith):
    name = "[bold]:smile:\x1b[2J"
    Path(name).write_text(IDLE)
    out = smith("ladder", name, "hunter", *SHORT).out
    assert out.count(r"[bold]:smile:\x1b[2J") == 2
    assert re.search(r"1 +hunter +4-0-0", out)


def test_a_cross_table_too_wide_for_the_terminal_loses_no_score(smith, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    out = smith("ladder", *(f"idle:{skill}" for skill in range(1, 8)), "--rounds", 1, "--seconds", 1).out
    assert out.count("0-1-0") == 7 * 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hunter", "two bots or more"),
        ("hunter idle hunter", "'hunter' is named 2 times"),
        ("hunter vetran", "Did you mean 'veteran'"),
        ("hunter idle --set engine=quake3", "played in the arena"),
        ("hunter idle --seconds 0", "seconds: "),
    ],
)
def test_bad_input_gets_a_sentence(smith, arguments, message):
    outcome = smith("ladder", *arguments.split())
    assert outcome.status == 2
    assert message in outcome.err


def test_unlike_skills_are_shown_and_warned_of_and_can_be_made_alike(smith):
    sharp = Path(__file__).parents[1] / "cases/skill-7.json"
    outcome = smith("ladder", sharp, "teacher", *SHORT)
    assert "--skill and --decision-period" in " ".join(outcome.err.split())
    assert re.search(r" 7 +0\.25 s", outcome.out)
    fixed = smith("ladder", "hunter:7", "hunter:1", *SHORT, "--skill=3", "--decision-period=0.25", "--json")
    duel = smith("duel", "hunter:3", "hunter:3", *SHORT, "--json").json
    rows = {row["bot"]: row for row in fixed.json["ladder"]}
    assert ({row["skill"] for row in rows.values()}, "differ" in fixed.err) == ({3}, False)
    assert rows["hunter:7"]["wins"] == duel["wins"] < 4
    assert smith("ladder", "hunter", "idle", "--decision-period=9").status == 2
