"""Runs, bots, maps, experiments and recordings that the release wrote open whole."""

import json
import sqlite3
import tomllib
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from agent.recording import load_recording
from smith.web.run_show import RunShow

from agent.bots import load_bot
from bridge.maps.load import load_map
from evolution.seeds import Purpose
from evolution.store import Place, read_run, write_run
from smith.web.server import serve_page
from tests.released.pages import fetch, listen
from tests.released.samples import PROMISED, SAMPLES, losses, read_json

ARENA_RUNS = ("smith-run", "champion-run", "grid-run", "hybrid-run", "killed-run")
OTHER_RUNS = ("server-run", "quake3-run")
RUNS = ARENA_RUNS + OTHER_RUNS
COMPLETE_RUNS = tuple(run for run in RUNS if run != "killed-run")
MEANINGS = read_json(PROMISED / "meanings.json")
SHORT_PLAYOFFS = tuple(
    f"--set={section}.{key}=1"
    for section in ("playoff", "live_playoff")
    for key in ("finalists", "rounds", "judging_rounds")
)


def released_status(run):
    return read_json(SAMPLES / f"{run}.status.json")


def figures(status):
    return {key: value for key, value in status.items() if key not in ("folder", "champion")}


def content_of(folder):
    """Everything in the store, whatever its layout."""
    with closing(sqlite3.connect(folder / "run.sqlite")) as database:
        return [database.execute("PRAGMA user_version").fetchone(), *database.iterdump()]


def search_of(folder):
    """Each individual's bot and rounds, by its place."""
    with read_run(folder) as store:
        return {
            (generation, individual): (bot, store.rounds(Purpose.SEARCH, Place(generation, individual)))
            for generation in range(store.generations_begun())
            for individual, bot in enumerate(store.population(generation))
        }


def replay(url, generation, individual, number):
    """The page's messages once it shows that stored round."""
    wanted = {"generation": generation, "individual": individual, "round": number}

    def answered(latest):
        return "notice" in latest or ("run" in latest and not losses(wanted, latest["run"]["chosen"]))

    latest = listen(url, answered, {"do": "choose", **wanted})
    assert "notice" not in latest
    return latest


@pytest.fixture
def venue_options(request, run):
    """server-run remembers ports that are no longer its own, so it must always be given a server."""
    if run == "quake3-run":
        request.getfixturevalue("quake3")
    return request.getfixturevalue("on_a_mock") if run == "server-run" else ()


@pytest.mark.parametrize("run", RUNS)
def test_status_gives_every_released_figure(smith, copy_of, run):
    folder, released = copy_of(run), released_status(run)
    status = smith("status", run, "--json").json
    assert losses(figures(released), status) == []
    assert folder.samefile(status["folder"])
    if released["champion"] is None:
        assert status["champion"] is None
    else:
        assert Path(released["champion"]).samefile(status["champion"])


@pytest.mark.parametrize("run", RUNS)
def test_a_run_keeps_its_experiment(smith, copy_of, run):
    assert losses(MEANINGS["runs"][run], smith("init", copy_of(run), "--json").json) == []


@pytest.mark.parametrize("run", RUNS)
def test_reading_a_run_leaves_its_store_unchanged(smith, copy_of, run):
    folder = copy_of(run)
    assert [smith(command, run).status for command in ("status", "init", "report")] == [0, 0, 0]
    with serve_page(partial(RunShow, folder)) as url:
        listen(url, lambda latest: "run" in latest)
    assert content_of(folder) == content_of(copy_of(run, "unopened"))


@pytest.mark.parametrize("run", RUNS)
def test_report_writes_its_page_with_a_heat_map_if_rounds_replay(smith, copy_of, run):
    folder = copy_of(run)
    reported = smith("report", run, "--json").json
    assert (folder / "report.html").samefile(reported["report"])
    assert losses([figures(released_status(run))], reported["runs"]) == []
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "<svg" in page
    assert ("<image " in page) == (run in ARENA_RUNS)  # the heat is the one bitmap inside a drawing


@pytest.mark.parametrize("run", COMPLETE_RUNS)
def test_show_gives_the_champion(smith, copy_of, run):
    folder = copy_of(run)
    assert losses(read_json(folder / "champion.json"), smith("show", run, "--rounds", 2, "--json").json) == []
    shown = smith("show", run, "--rounds", 0)
    assert (shown.status, bool(shown.out)) == (0, True)


@pytest.mark.parametrize("run", COMPLETE_RUNS)
def test_the_champion_keeps_every_value_in_its_file_and_in_the_store(copy_of, run):
    folder = copy_of(run)
    written = read_json(folder / "champion.json")
    assert losses(written, load_bot(str(folder / "champion.json")).model_dump(mode="json")) == []
    with read_run(folder) as store:
        assert losses(written, store.bot(store.champion).model_dump(mode="json")) == []


@pytest.mark.parametrize("run", ARENA_RUNS)
def test_stored_rounds_replay_exactly(copy_of, run):
    generations = released_status(run)["generations"]
    with serve_page(partial(RunShow, copy_of(run))) as url:
        opening = listen(url, lambda latest: "run" in latest)["run"]  # the champion's round, if there is one
        assert losses(generations, opening["history"]) == []
        assert opening["chosen"]["exact"]
        for generation in (0, len(generations) - 1):
            assert replay(url, generation, 1, 0)["run"]["chosen"]["exact"]


def test_a_round_against_the_hall_of_fame_replays_exactly(copy_of):
    """After the first generation, every second round of the search is against an earlier fittest bot."""
    folder = copy_of("champion-run")
    search = search_of(folder)
    individual = next(place[1] for place, (_, rounds) in search.items() if place[0] == 2 and len(rounds) > 1)
    _, rounds = search[2, individual]
    assert [bool(each.result.opponent.rule_usage) for each in rounds[:2]] == [False, True]
    with serve_page(partial(RunShow, folder)) as url:
        listed = replay(url, 2, individual, 0)["run"]["chosen"]["rounds"]  # those of the search come last
        assert replay(url, 2, individual, len(listed) - len(rounds) + 1)["run"]["chosen"]["exact"]


@pytest.mark.parametrize("run", OTHER_RUNS)
def test_a_run_played_elsewhere_shows_its_curve_and_says_why_there_is_no_replay(copy_of, run):
    with serve_page(partial(RunShow, copy_of(run))) as url:
        assert fetch(url)[0] == "text/html"
        latest = listen(url, lambda latest: "run" in latest)
    assert losses(released_status(run)["generations"], latest["run"]["history"]) == []
    assert (latest["run"]["state"], latest["run"]["chosen"]) == ("complete", None)
    assert latest["notice"]["text"]


@pytest.mark.parametrize("run", RUNS)
def test_a_new_run_starts_from_its_last_population(smith, copy_of, tmp_path, run, venue_options):
    folder, last = copy_of(run), len(released_status(run)["generations"]) - 1
    options = ("--generations=1", "--seconds=3", *SHORT_PLAYOFFS)
    if run in ("grid-run", "hybrid-run", "quake3-run"):
        options += ("--set=rule_base.seconds=30",)
    assert smith("evolve", "--from", run, "--out=next", *options, *venue_options, "--json").json["complete"]
    assert content_of(folder) == content_of(copy_of(run, "unopened"))
    with read_run(folder) as earlier, read_run(tmp_path / "next") as later:
        parents, first = earlier.population(last), later.population(0)
    assert parents
    assert {bot.model_dump_json() for bot in parents} <= {bot.model_dump_json() for bot in first}


@pytest.mark.parametrize("run", RUNS)
def test_a_run_resumes_and_keeps_what_was_played(smith, copy_of, run, venue_options):
    folder, earlier = copy_of(run), released_status(run)["generations"]
    status = smith("resume", run, "--generations", len(earlier) + 1, *venue_options, "--json").json
    assert (status["complete"], status["rounds"]) == (True, status["planned_rounds"])
    assert losses(earlier, status["generations"][:-1]) == []
    after = search_of(folder)
    for place, (bot, rounds) in search_of(copy_of(run, "unopened")).items():
        assert (after[place][0], after[place][1][: len(rounds)]) == (bot, rounds), place
    with read_run(folder) as store:
        assert load_bot(run) == store.bot(store.champion)


@pytest.mark.parametrize("run", COMPLETE_RUNS)
def test_resuming_a_complete_run_changes_no_figure(smith, copy_of, run, venue_options):
    copy_of(run)
    assert losses(figures(released_status(run)), smith("resume", run, *venue_options, "--json").json) == []


def test_a_writer_keeps_the_rounds_in_a_killed_runs_write_ahead_log(smith, copy_of):
    """`resume` cannot show this, since the arena would play lost rounds again with the same results."""
    folder, released = copy_of("killed-run"), released_status("killed-run")
    assert (folder / "run.sqlite-wal").stat().st_size > (folder / "run.sqlite").stat().st_size
    with write_run(folder) as store:
        assert store.played(Purpose.SEARCH) == (released["rounds"], released["game_seconds"])
    assert losses(figures(released), smith("status", folder, "--json").json) == []


@pytest.mark.parametrize("name", ["smith", "champion", "grid", "hybrid", "quake3"])
def test_an_experiment_file_keeps_every_value(smith, name):
    path = SAMPLES / f"{name}.toml"
    assert losses(tomllib.loads(path.read_text(encoding="utf-8")), smith("init", path, "--json").json) == []


def test_the_map_file_keeps_every_value():
    path = SAMPLES / "duel-map.json"
    assert losses(read_json(path), load_map(str(path)).model_dump(mode="json")) == []


def test_the_recording_keeps_every_value():
    recording = load_recording(SAMPLES / "teacher.npz")
    frames = recording.frames
    with np.load(SAMPLES / "teacher.npz") as archive:
        written = dict(archive)
    in_view = np.arange(frames["opponents"].shape[1]) < frames["opponent_count"][:, None]
    opponents = frames["opponents"][in_view]
    loaded = {
        "map": recording.map_of_frame,
        "position": np.column_stack([frames["position"].real, frames["position"].imag, frames["z"]]),
        "facing": np.column_stack([frames["facing"].real, frames["facing"].imag]),
        "opponents": np.column_stack([opponents.real, opponents.imag]),
        **{name: frames[name] for name in ("opponent_count", "forward", "right", "turn", "attack")},
    }
    about = {
        "maps": [each.model_dump(mode="json") for each in recording.maps],
        "sources": list(recording.sources),
        "condensed_for": recording.condensed_for,
    }
    assert losses(json.loads(written["about"].tobytes()), about) == []
    arrays = written.keys() - {"format", "about"}
    assert [name for name in arrays if not np.array_equal(written[name], loaded[name])] == []


@pytest.mark.parametrize("format_", [{"format": 1}, {}], ids=["format-1", "no-format"])
@pytest.mark.parametrize("kind", MEANINGS["bots"])
def test_a_minimal_bot_file_means_what_it_did(tmp_path, kind, format_):
    case, path = MEANINGS["bots"][kind], tmp_path / "bot.json"
    path.write_text(json.dumps(format_ | case["file"]), encoding="utf-8")
    assert losses(case["means"], load_bot(str(path)).model_dump(mode="json")) == []


@pytest.mark.parametrize("name", MEANINGS["experiments"])
def test_a_minimal_experiment_file_means_what_it_did(smith, tmp_path, name):
    case, path = MEANINGS["experiments"][name], tmp_path / "minimal.toml"
    path.write_text(case["file"], encoding="utf-8")
    assert losses(case["means"], smith("init", path, "--json").json) == []
