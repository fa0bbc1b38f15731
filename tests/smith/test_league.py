"""The preset `league`, in small: several maps, exploiters, and a simplified champion."""

import pytest

from agent.bots import SmithBot, load_bot, save_bot
from arena.rounds import PreparedMap
from evolution.evaluation.schedule import EXPLOITER
from evolution.seeds import Purpose
from evolution.store.opening import read_run
from evolution.venues.arena import play_in_arena
from smith.web.protocol import Choose
from smith.web.run_data import read_progress, read_round
from smith.workflows.time_limit import TimeIsUpError, TimeLimit
from tests.evolution.formula import contents

SETTINGS = {
    "repeats": 5,
    "trials.heats": 1,
    "trials.more_maps": "columns",
    "elitist.exploiter_period": 2,
    "elitist.simplifying_rounds": 8,
    "playoff.finalists": 2,
    "playoff.rounds": 12,
    "playoff.judging_rounds": 3,
}
SMALL = ["--population", 4, "--generations", 3, "--seconds", 20]
SMALL += [word for key, value in SETTINGS.items() for word in ("--set", f"{key}={value}")]


@pytest.fixture(autouse=True)
def short_exploiter_search(monkeypatch):
    monkeypatch.setattr("evolution.search.elitist.exploiter.GENERATIONS", 3)


def evolve(smith, out="run", *more):
    return smith("evolve", "league", *SMALL, "--out", out, "--json", *more).json


def test_a_run_reports_every_map_and_opponent_and_its_worst_case(smith, tmp_path):
    run = evolve(smith)
    assert [(each["map"], each["opponent"], each["record"]["rounds"]) for each in run["pairings"]] == [
        (name, opponent, 3) for name in ("duel", "columns") for opponent in ("veteran", "veteran:7", "hunter")
    ]
    worst = run["worst_case"]
    assert worst["record"]["wins"] == min(each["record"]["wins"] for each in run["pairings"])
    assert (run["record"], run["more_records"]["hunter"]) == (
        run["pairings"][0]["record"],
        run["pairings"][2]["record"],
    )
    with read_run(tmp_path / "run") as store:
        last = store.setup(Purpose.JUDGING, store.champion, 17)
    assert (last.map.name, last.opponent) == ("columns", load_bot("hunter"))
    sentence = f"Its worst case is against {worst['opponent']} on {worst['map']}"
    assert sentence in smith("status", "run").out
    assert sentence in (tmp_path / "run/report.html").read_text(encoding="utf-8")


def test_the_rounds_of_an_exploiter_and_of_the_simplified_champion_replay(smith, tmp_path):
    evolve(smith)
    champion = read_round(tmp_path / "run", read_progress(tmp_path / "run").latest)
    assert (champion.place.individual, champion.simplified, champion.round.bot) == (4, 4, load_bot("run"))
    chosen = [read_round(tmp_path / "run", Choose(generation=2, label=f"search {n}")) for n in range(1, 6)]
    (exploited,) = [each for each in chosen if each.opponent_name == EXPLOITER]
    for each in (champion, exploited):
        assert play_in_arena(PreparedMap(each.map), each.round) == each.rounds[each.index].result


def test_a_run_that_is_stopped_at_every_stage_ends_as_one_that_is_not(smith, tmp_path, monkeypatch):
    stages = [Purpose.EXPLOITING, Purpose.SIMPLIFYING, Purpose.JUDGING]

    def stop(self, progress):
        if progress.purpose in stages:
            stages.remove(progress.purpose)
            raise TimeIsUpError

    evolve(smith, "whole", "--workers", 1)
    monkeypatch.setattr(TimeLimit, "check", stop)
    sittings = [evolve(smith), *(smith("resume", "run", "--json").json for _ in range(3))]
    assert [each["complete"] for each in sittings] == [False, False, False, True]
    assert contents(tmp_path / "run") == contents(tmp_path / "whole")


def test_a_run_with_a_simplified_champion_can_be_made_longer_and_bred_from(smith, tmp_path):
    evolve(smith)
    assert smith("resume", "run", "--generations", 4, "--json").json["complete"]
    evolve(smith, "next", "--from", "run")
    with read_run(tmp_path / "run") as earlier, read_run(tmp_path / "next") as later:
        assert {bot.technique for bot in later.population(0)} == {
            bot.technique for bot in earlier.population(3)
        }


def test_a_search_that_cannot_pass_on_a_seed_bots_technique_says_so(smith, tmp_path):
    save_bot(SmithBot(rules=[{"do": "engage"}], technique={"jump_chance": 1}), tmp_path / "seed.json")
    outcome = smith("evolve", "smith", "--generations", 1, "--seconds", 1, "--set", "seed_bots=seed.json")
    assert "a seed bot gives only its rules" in outcome.err
