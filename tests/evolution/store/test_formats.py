"""What a run stores, and the way from an older format."""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from agent.bots import load_bot
from agent.performance import Performance
from arena.rounds import RULES_VERSION, PreparedMap, play_round
from bridge.errors import InputError
from evolution.planning import load_plan
from evolution.rounds.round import GameRules, Round, RoundResult
from evolution.rounds.sites import Site
from evolution.run import continue_at
from evolution.seeds import Purpose
from evolution.settings.keys import flattened
from evolution.store import upgrade
from evolution.store.opening import create_run, read_run, write_run
from evolution.store.run_store import Place
from evolution.store.schema import STORE_FORMAT, Conditions
from evolution.summary import summarise
from evolution.venues.arena import play_in_arena
from tests.evolution.formula import SITE, FormulaVenue, finish, query

RELEASED = Path(__file__).parents[2] / "released" / "044f5c3"
TABLES = ("run", "bots", "individuals", "rounds", "participants")


@pytest.fixture
def old_run(tmp_path):
    return shutil.copytree(RELEASED / "champion-run", tmp_path / "old")


@pytest.fixture
def new_run(tmp_path):
    create_run(tmp_path / "new", load_plan("smith", {}), SITE)
    return tmp_path / "new"


def columns(folder):
    return {table: query(folder, f"PRAGMA table_info({table})") for table in TABLES}


def test_an_upgraded_run_has_the_tables_and_values_of_a_new_one(old_run, new_run):
    before = summarise(old_run)
    with write_run(old_run):
        pass
    assert columns(old_run) == columns(new_run)
    assert query(old_run, "SELECT value FROM run WHERE key = 'format'") == [(str(STORE_FORMAT),)]
    assert summarise(old_run) == before


def test_an_upgrade_supplies_every_setting_and_count_that_is_stored_today(old_run):
    """If this fails, raise STORE_FORMAT and give older runs the new value in evolution/store/upgrade.py."""
    with write_run(old_run) as store:
        today = store.plan.model_dump(mode="json")
    stored = {key: json.loads(value) for key, value in query(old_run, "SELECT key, value FROM run")}
    assert flattened(stored["plan"]) == flattened(today)
    assert stored.keys() == {"format", "plan", "champion", *Conditions.model_fields}
    ((counts,),) = query(old_run, "SELECT performance FROM participants LIMIT 1")
    assert json.loads(counts).keys() == vars(Performance()).keys()


def test_a_missing_setting_never_takes_todays_default(old_run):
    query(
        old_run, "UPDATE run SET value = json_remove(value, '$.experiment.elitist.prune') WHERE key = 'plan'"
    )
    with pytest.raises(InputError, match=r"run\.sqlite: its settings lack elitist\.prune"):
        summarise(old_run)


def test_an_upgrade_that_is_interrupted_leaves_the_old_run_whole(old_run, monkeypatch):
    def interrupted(database):
        step(database)
        raise KeyboardInterrupt

    step, rounds = upgrade._STEPS[1], query(old_run, "SELECT * FROM rounds")
    monkeypatch.setitem(upgrade._STEPS, 1, interrupted)
    with pytest.raises(KeyboardInterrupt), write_run(old_run):
        pass
    assert query(old_run, "SELECT * FROM rounds") == rounds
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        query(old_run, "SELECT * FROM participants")


def test_an_older_run_with_heats_goes_on_under_the_new_schedule_and_says_so(smith, old_run):
    before = smith("status", old_run, "--json").json
    count = len(before["generations"])
    resumed = smith("resume", old_run, "--generations", count + 1, "--json")
    assert f"From generation {count + 1} on, a generation's bots meet the same sides" in resumed.err
    assert [change["generation"] for change in resumed.json["changes"]] == [count]
    assert f"Up to generation {count} all heats count" in smith("status", old_run).out


def test_an_older_run_whose_schedule_is_unchanged_goes_on_unmarked(smith, tmp_path):
    folder = shutil.copytree(RELEASED / "smith-run", tmp_path / "run")
    count = len(summarise(folder).generations) + 1
    extended = smith("resume", folder, "--generations", count, "--json").json
    afresh = smith("evolve", folder, "--json").json
    assert (extended["changes"], extended["generations"], extended["record"]) == (
        [],
        afresh["generations"],
        afresh["record"],
    )


def test_a_round_between_teams_is_stored_whole(new_run):
    hunter, veteran, idle = map(load_bot, ("hunter", "veteran", "idle"))
    round_ = Round(((hunter, idle), (veteran,), (idle, idle)), 10.0, GameRules(), seed=7, side=2)
    result = RoundResult.of([Performance(kills=count) for count in (1, 2, 4, 8, 16)], 2, 10.0, "arena")
    with write_run(new_run) as store:
        store.add_generation(0, [hunter])
        store.add_round(Purpose.SEARCH, Place(0, 0), 0, round_, result)
    with read_run(new_run) as store:
        (stored,) = store.rounds(Purpose.SEARCH, Place(0, 0))
        assert store.setup(Purpose.SEARCH, Place(0, 0), 0) == round_
    assert (stored.result, stored.result.bot.kills, stored.result.opponent.kills) == (result, 3, 28)


def test_the_arena_plays_teams_of_one_from_any_side_and_refuses_mates():
    hunter, veteran, idle = map(load_bot, ("hunter", "veteran", "idle"))
    stage = PreparedMap(load_plan("smith", {}).map)
    result = play_in_arena(stage, Round(((hunter,), (veteran,), (idle,)), 60.0, GameRules(), seed=7, side=1))
    third, first, second = play_round(stage, [idle, hunter, veteran], 60.0, 7)
    assert (result.players, result.bot, result.opponent) == ((first, second, third), first, second + third)
    with pytest.raises(InputError, match="of one player each"):
        play_in_arena(stage, Round(((hunter, idle), (veteran,)), 60.0, GameRules(), seed=7))


def test_a_complete_older_run_is_left_in_its_format_by_resume(smith, old_run):
    assert "This run is complete" in smith("resume", old_run).err
    assert query(old_run, "SELECT value FROM run WHERE key = 'format'") == [("1",)]


def test_an_older_run_is_read_anew_once_it_has_changed(old_run):
    assert summarise(old_run).site.map_name == "duel"
    query(old_run, "UPDATE run SET value = json_set(value, '$.map_name', 'other') WHERE key = 'site'")
    assert summarise(old_run).site.map_name == "other"


@pytest.mark.parametrize(
    ("stop_after", "played_again"), [(6, 2), (9, 1)], ids=["in a generation", "in the play-off"]
)
def test_no_bots_are_compared_across_a_change(tmp_path, stop_after, played_again):
    plan = load_plan("smith", {"generations": 2, "population": 4}, live=True)
    site = Site(map_name="duel", rules_version=RULES_VERSION, servers=("127.0.0.1:3000",))
    create_run(tmp_path, plan, site)
    with pytest.raises(KeyboardInterrupt):
        finish(tmp_path, FormulaVenue(stop_after))
    with write_run(tmp_path) as store:
        assert store.site == site
        continue_at(store, site.model_copy(update={"server_options": {"speed": 2.0}}))
    finish(tmp_path, rest := FormulaVenue())
    assert len(rest.played) == plan.all_rounds - stop_after + played_again
    assert [change.what for change in summarise(tmp_path).changes] == ["the speed is 2.0, and was 1.0"]


def test_a_program_that_goes_on_under_new_rules_marks_them_too(new_run, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        finish(new_run, FormulaVenue(stop_after=25))
    monkeypatch.setattr("evolution.run.RULES_VERSION", RULES_VERSION + 1)
    assert [change.generation for change in summarise(finish(new_run)).changes] == [2]
