"""The run loop and its store, on a venue whose results are a cheap function of the round."""

import json
from dataclasses import replace
from statistics import fmean

import pytest

from agent.bots import Rule, SmithBot, load_bot
from bridge.errors import InputError, UnreachableError
from evolution.planning import load_plan
from evolution.rounds.sites import ArenaSite
from evolution.run import check_site, set_generations
from evolution.seeds import Purpose
from evolution.store.folder import create_folder
from evolution.store.opening import create_run, read_run, write_run
from evolution.store.run_store import Place
from evolution.summary import summarise
from tests.evolution.formula import SITE, FormulaVenue, contents, finish, merit, query

SMALL = {
    "generations": 3,
    "population": 4,
    "playoff.finalists": 3,
    "playoff.rounds": 2,
    "playoff.judging_rounds": 4,
}
SEARCH_ROUNDS, PLAYOFF_ROUNDS, ALL_ROUNDS = 12, 6, 22


@pytest.fixture
def new_run(tmp_path):
    def create(name="run", **changes):
        create_run(tmp_path / name, load_plan("smith", SMALL | changes), SITE)
        return tmp_path / name

    return create


def log_of(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def test_fitness_is_twice_the_kills_less_the_deaths_averaged_over_repeats(new_run):
    with read_run(finish(new_run(repeats=3))) as store:
        results = [
            [stored.result.bot for stored in store.rounds(Purpose.SEARCH, Place(1, i))] for i in range(4)
        ]
        expected = [fmean(2 * bot.kills - bot.deaths for bot in rounds) for rounds in results]
        assert [len(rounds) for rounds in results] == [3] * 4
        assert store.fitness(1) == expected
        figures = {"best": max(expected), "mean": fmean(expected), "worst": min(expected)}
        assert vars(store.history()[1]) == pytest.approx(figures)


def test_sides_are_even_and_only_finalists_share_seeds(new_run):
    venue = FormulaVenue()
    finish(new_run(), venue)
    search, playoff, judging = venue.played[:12], venue.played[12:18], venue.played[18:]
    for rounds in (search[:4], search, playoff, judging):
        assert 2 * sum(round_.swapped for round_ in rounds) == len(rounds)
    assert len({(round_.seed, round_.swapped) for round_ in playoff}) == 2
    assert len({round_.seed for round_ in venue.played}) == 12 + 2 + 4


def test_the_champion_wins_the_playoff_and_need_not_have_had_the_best_round(new_run):
    upsets = 0
    for seed in range(5):
        venue = FormulaVenue()
        folder = finish(new_run(f"run{seed}", seed=seed), venue)
        finalists = [round_.bot for round_ in venue.played[SEARCH_ROUNDS:][:PLAYOFF_ROUNDS:2]]
        champion = load_bot(str(folder))
        assert len({bot.model_dump_json() for bot in finalists}) == 3
        assert merit(champion) == max(map(merit, finalists))
        assert venue.played[-1].bot == champion
        upsets += champion != finalists[-1]
    assert upsets


def test_rounds_and_seconds_count_the_search_alone(new_run):
    summary = summarise(finish(new_run()))
    assert (summary.rounds, summary.game_seconds) == (SEARCH_ROUNDS, SEARCH_ROUNDS * 600)
    assert summary.champion.record.rounds == 4


def test_progress_counts_every_round_of_the_run(new_run):
    seen = []
    finish(new_run(), on_progress=seen.append)
    assert list(dict.fromkeys(progress.done for progress in seen)) == list(range(ALL_ROUNDS + 1))
    assert {progress.total for progress in seen} == {ALL_ROUNDS}


def test_a_run_stopped_after_every_round_is_the_same_run_and_plays_none_twice(new_run):
    folder = new_run()
    for _ in range(ALL_ROUNDS - 1):
        with pytest.raises(KeyboardInterrupt):
            finish(folder, FormulaVenue(stop_after=1))
        assert summarise(folder).champion is None
    assert contents(finish(folder, FormulaVenue(stop_after=1))) == contents(finish(new_run("whole")))


def test_an_extended_run_ends_like_one_that_was_long_from_the_start(new_run):
    folder = finish(new_run(generations=2))
    with write_run(folder) as store:
        set_generations(store, 6)
    assert summarise(folder).champion is None
    extended, long = summarise(finish(folder)), summarise(finish(new_run("long", generations=6)))
    assert extended.generations == long.generations
    assert replace(extended.champion, file=None) == replace(long.champion, file=None)


def test_a_run_cannot_be_made_shorter_than_it_already_is(new_run):
    with write_run(finish(new_run())) as store, pytest.raises(InputError, match="Give 3 or more"):
        set_generations(store, 2)


def test_a_spoiled_round_is_logged_and_played_again_and_never_scored(new_run):
    folder = finish(new_run(), FormulaVenue(spoil=lambda count: count in (2, 5, 17)))
    assert contents(folder) == contents(finish(new_run("clean")))
    assert [entry["fault"] for entry in log_of(folder) if "fault" in entry] == ["a player joined"] * 3


def test_a_venue_that_spoils_everything_is_given_up(new_run):
    folder = new_run()
    with pytest.raises(UnreachableError, match=r"host:3000: .*spoiled 5 times .*a player joined"):
        finish(folder, FormulaVenue(spoil=lambda count: count > 1))
    assert summarise(folder).rounds == 1


def test_seed_bots_open_the_first_generation_and_settings_reach_every_bot(tmp_path):
    rules = (Rule(when={"low_health": True, "enemy_visible": False}, do="heal"), Rule(do="engage"))
    plan = load_plan("smith", SMALL | {"limits.low_health": 70, "bot.skill": 3, "game.weapon_stay": True})
    create_run(tmp_path / "run", plan.model_copy(update={"seed_bots": (SmithBot(rules=rules),)}), SITE)
    venue = FormulaVenue()
    with read_run(finish(tmp_path / "run", venue)) as store:
        assert store.bot(Place(0, 0)).rules == rules
    assert {(r.bot.limits.low_health, r.bot.skill, r.rules.weapon_stay) for r in venue.played} == {
        (70, 3, True)
    }


def test_another_map_is_refused_by_name(new_run):
    with read_run(new_run()) as store, pytest.raises(InputError, match=r"map: .*'duel'.*'columns'"):
        check_site(store, ArenaSite(map_name="columns", rules_version=1))


def test_a_run_has_one_writer_and_any_number_of_readers(new_run):
    folder = new_run("odd #name? 100%")
    with write_run(folder):
        assert summarise(folder).running
        with pytest.raises(InputError, match="another process is writing"):
            finish(folder)
    assert not summarise(folder).running


@pytest.mark.parametrize("exists", [False, True])
def test_a_run_is_not_in_its_folder_until_it_is_whole(tmp_path, exists):
    folder = tmp_path / "run"
    if exists:
        folder.mkdir()

    def write(path):
        path.write_text("whole")
        assert folder.exists() == exists
        assert not (folder / "run.sqlite").exists()

    create_folder(folder, write)
    assert (folder / "run.sqlite").read_text() == "whole"
    assert not list(tmp_path.rglob(".partial*"))


def test_of_two_runs_created_at_once_the_second_is_refused(tmp_path):
    def write_slowly(path):
        path.write_text("second")
        create_folder(tmp_path / "run", lambda other: other.write_text("first"))

    with pytest.raises(InputError, match="a run already exists"):
        create_folder(tmp_path / "run", write_slowly)
    assert (tmp_path / "run" / "run.sqlite").read_text() == "first"


def test_a_newer_store_is_refused_by_name(new_run):
    folder = new_run()
    query(folder, "UPDATE run SET value = '99' WHERE key = 'format'")
    with pytest.raises(InputError, match=r"run\.sqlite: format 99 is newer"):
        summarise(folder)


@pytest.mark.parametrize("length", [0, 50, 5000])
def test_a_truncated_store_is_explained(new_run, length):
    path = new_run() / "run.sqlite"
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(InputError, match=r"run\.sqlite: cannot be used .*damaged"):
        summarise(path.parent)
