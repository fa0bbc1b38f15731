"""What `smith show` and the report say of a team."""

import json
from pathlib import Path

import pytest

RULES = [
    {"when": {"role_2": True}, "do": "guard_flag", "send": 1},
    {"when": {"role_1": True, "signal_1": True}, "do": "capture_flag"},
    {"when": {"role_1": True, "signal_1": False}, "do": "camp", "send": 3},
    {"when": {"role_3": True, "signal_1": True}, "do": "retreat"},
]
EXPERIMENT = 'map = "forts"\nseconds = 60\nopponent = "idle"\n[game]\nmode = "ctf"\nteam_size = 2\n'
SEARCH = """
method = "elitist"
generations = 1
population = 2
seed_bots = ["team.json", "team.json"]
fitness.capture = 5
elitist = {parents = 1, simplifying_rounds = 0}
playoff = {finalists = 1, rounds = 1, judging_rounds = 4}
vocabulary.conditions = ["role_1", "role_2", "role_3", "signal_1"]
vocabulary.actions = ["guard_flag", "capture_flag", "camp", "retreat"]
vocabulary.signals = 3
"""


@pytest.fixture
def team(smith):
    """A guard who always signals, and an attacker who goes only while it hears that."""
    Path("team.json").write_text(json.dumps({"format": 2, "kind": "team", "roles": [1, 2], "rules": RULES}))
    Path("small.toml").write_text(EXPERIMENT)
    return "team.json"


def test_the_rules_are_told_with_their_signals_and_the_roles(smith, team):
    text = " ".join(smith("show", team, "--rounds", 0).out.split())
    assert "1 role_2 guard_flag 1 2 role_1, signal_1 capture_flag 3" in text
    assert "Its members' roles: 1, 2." in text
    assert "Rule 1 sends it when role_2, and does guard_flag." in text
    assert "Hearing it favours rule 2, which does capture_flag when role_1." in text
    assert "Hearing it counts against rule 3, which does camp when role_1." in text
    assert "No rule listens for it" in text.split("Signal 3")[1]


def test_a_member_has_one_of_its_teams_roles_in_every_situation(smith, team):
    shown = smith("show", team, "--rounds", 0, "--json").json
    roles = [
        [name for name, holds in each["when"].items() if holds and "role" in name]
        for each in shown["situations"]
    ]
    assert sorted(roles) == [["role_1"]] * 2 + [["role_2"]] * 2
    assert shown["overrides"] == []
    assert "Rules that can never fire: 4." in smith("show", team, "--rounds", 0).out


def test_signals_and_roles_are_measured(smith, team):
    shown = smith("show", team, "--experiment", "small.toml", "--rounds", 2, "--json").json
    heeded, ignored = shown["signals"]
    assert (heeded["sent_by"], heeded["heard_by"], ignored["heard_by"]) == ([0], [1, 2, 3], [])
    measured = heeded["measured"]
    assert measured["sent_a_round"] == pytest.approx(60, rel=0.2)
    assert (measured["sent_by_role"], measured["heard"]) == ({"2": 1}, pytest.approx(0.5, abs=0.01))
    assert measured["changes"] == [{"action": "capture_flag", "instead_of": "camp", "share": 1}]
    assert (shown["worth_in"], ignored["worth"]["kills"]) == ("captures", 0)
    assert heeded["worth"]["kills"] >= 1
    attacker, guard = shown["role_time"]
    assert (guard["actions"], guard["own_half"]) == ({"guard_flag": 1}, 1)
    assert 0.3 < attacker["enemy_half"] < 0.7 < attacker["actions"]["capture_flag"]


def test_a_team_runs_report_tells_of_captures_signals_and_each_role(smith, team):
    Path("small.toml").write_text(f"{SEARCH}{EXPERIMENT}")
    assert smith("evolve", "small.toml", "--out=run").status == 0
    page = " ".join(Path("run/report.html").read_text().split())
    assert "by captures" in page
    assert "2 of its 4 unseen rounds, in which it was red" in page
    assert "100% by role 2" in page
    assert "<b>Role 2</b>, 1 member: 100% in its own half" in page
    assert page.count('class="map"') == 3
