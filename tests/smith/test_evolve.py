"""`evolve`, `resume` and `status` in the real arena."""

import contextlib
import json
import os
import shutil
import signal
import sqlite3
import time
from pathlib import Path

import pytest

from agent.bots import load_bot
from arena.rounds import RULES_VERSION, PreparedMap, play_round
from bridge.errors import InputError
from bridge.maps.load import BUILT_IN_FOLDER
from evolution.seeds import Purpose
from evolution.store.opening import read_run
from evolution.store.run_store import Place
from smith.web.protocol import Choose
from smith.web.run_data import read_round
from tests.evolution.formula import query

PLAYOFF = ("--set", "playoff.finalists=2", "--set", "playoff.rounds=2", "--set", "playoff.judging_rounds=4")
SHORT = ("--generations", 2, "--population", 4, "--seconds", 30, *PLAYOFF)
LONGER = ("--generations", 5, "--population", 6, "--set", "playoff.finalists=3", "--set", "playoff.rounds=6")
LONGER += ("--set", "playoff.judging_rounds=100")
PATIENCE = 600


def stored_rounds(folder):
    with contextlib.closing(sqlite3.connect(f"file:{folder}/run.sqlite?mode=rw", uri=True)) as database:
        return database.execute("SELECT * FROM rounds ORDER BY 1, 2, 3, 4").fetchall()


def outcome_of(folder):
    return (
        stored_rounds(folder),
        query(Path(folder), "SELECT * FROM participants"),
        Path(folder, "champion.json").read_text(),
    )


def wait_for_rounds(process, folder, count):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        ended = process.poll() is not None
        if Path(folder).exists() and (count == 0 or len(stored_rounds(folder)) >= count):
            return
        assert not ended, process.stderr.read()
        time.sleep(0.002)
    pytest.fail(f"fewer than {count} rounds were played")


def test_evolve_reports_the_search_and_leaves_a_champion(smith):
    report = smith("evolve", *SHORT, "--json").json
    assert (report["complete"], report["rounds"], report["game_seconds"]) == (True, 8, 240)
    with read_run(Path("runs/smith-1")) as store:
        played = [store.rounds(Purpose.SEARCH, Place(1, individual))[0].result.bot for individual in range(4)]
    fitness = [2 * bot.kills - bot.deaths for bot in played]
    assert len(set(fitness)) > 1
    assert report["generations"][1] == {"best": max(fitness), "mean": sum(fitness) / 4, "worst": min(fitness)}
    assert report["record"]["rounds"] == 4
    assert load_bot(report["champion"]) == load_bot("runs/smith-1")
    assert smith("status", "runs/smith-1", "--json").json == report
    log = Path("runs/smith-1/log.jsonl").read_text().splitlines()
    assert [json.loads(line)["event"] for line in log] == ["started", "generation", "generation", "complete"]


def test_what_to_try_next_keeps_to_the_runs_own_map(smith):
    assert "duel usual veteran\n" in smith("evolve", *SHORT, "--out", "usual").out
    ending = smith("evolve", *SHORT, "--map", "columns", "--out", "room").out
    for command in ("watch room", "challenge room", "duel room veteran --experiment room"):
        assert f"smith {command}\n" in ending


def test_the_ending_gives_the_rules_the_record_and_what_to_try(smith):
    outcome = smith("evolve", *SHORT, "--out", "[b]my run")
    for text in ("[b]my run: complete", "Fired", "of 4 rounds", "95% interval", "--generations 4"):
        assert text in outcome.out


def test_one_worker_and_two_give_the_same_run_and_another_seed_does_not(smith):
    for out, seed, workers in [("one", 7, 1), ("two", 7, 2), ("other", 8, 2)]:
        assert smith("evolve", *SHORT, "--out", out, "--seed", seed, "--workers", workers).status == 0
    assert outcome_of("one") == outcome_of("two") != outcome_of("other")


def test_the_store_holds_all_that_it_takes_to_play_a_round_again(smith):
    smith("evolve", *SHORT, "--seconds", 120, "--out", "run")
    with read_run(Path("run")) as store:
        stage, opponent = PreparedMap(store.plan.map), store.plan.opponent
        for place in (Place(1, 0), Place(1, 1)):
            (stored,) = store.rounds(Purpose.SEARCH, place)
            sides = [(store.bot(place), stored.result.bot), (opponent, stored.result.opponent)]
            bots, performances = zip(*(reversed(sides) if stored.swapped else sides), strict=True)
            assert tuple(play_round(stage, bots, 120.0, stored.seed)) == performances
            assert sum(stored.result.bot.rule_usage) > 0


def test_a_run_killed_again_and_again_ends_as_if_left_alone(smith, start_smith):
    assert smith("evolve", *LONGER, "--out", "calm").status == 0
    command = ("evolve", *LONGER, "--out", "run")
    for count in (0, 9, 33, 52):  # just created, in the search, in the play-off, in the judging
        process = start_smith(*command, "--workers", 1)
        wait_for_rounds(process, "run", count)
        process.kill()
        process.wait()
        status = smith("status", "run", "--json").json
        assert status["rounds"] >= min(count, 30)
        assert (status["running"], status["complete"]) == (False, False)
        command = ("resume", "run")
    assert 30 + 3 * 6 < len(stored_rounds("run")) < len(stored_rounds("calm"))
    assert smith(*command, "--json").json["complete"]
    assert outcome_of("run") == outcome_of("calm")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_a_running_run_keeps_others_out_and_ctrl_c_prints_how_to_resume(smith, start_smith):
    process = start_smith("evolve", "--generations", 100_000, "--out", "my run", "--workers", 1)
    wait_for_rounds(process, "my run", 1)
    assert smith("status", "my run", "--json").json["running"]
    second = smith("resume", "my run")
    assert second.status == 2
    assert "another process is writing this run" in second.err

    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 130
    assert "smith resume 'my run'" in err
    assert "Traceback" not in err
    assert "smith resume 'my run'" in smith("status", "my run").out


def test_resume_extends_a_moved_run_whose_files_are_gone(smith):
    shutil.copy(BUILT_IN_FOLDER / "columns.json", "room.json")
    Path("bot.json").write_text('{"format": 1, "kind": "smith", "rules": [{"do": "engage"}]}')
    files = ("--map", "room.json", "--opponent", "bot.json", "--set", "seed_bots=bot.json")
    long = smith("evolve", *SHORT, *files, "--generations", 4, "--json").json
    smith("evolve", *SHORT, *files, "--out", "run")
    Path("room.json").unlink()
    Path("bot.json").unlink()
    Path("run").rename("moved")
    extended = smith("resume", "moved", "--generations", 4, "--json").json
    assert extended["rounds"] == 16
    assert (extended["generations"], extended["record"]) == (long["generations"], long["record"])


def test_resuming_a_complete_run_plays_nothing_and_restores_a_lost_champion(smith):
    report = smith("evolve", *SHORT, "--out", "run", "--json").json
    before = outcome_of("run")
    Path("run/champion.json").unlink()
    assert smith("resume", "run", "--json").json == report
    assert outcome_of("run") == before


def test_resume_goes_on_under_new_rules_says_so_and_marks_the_generation(smith, monkeypatch):
    before = smith("evolve", *SHORT, "--out", "run", "--json").json
    for module in ("smith.venues", "evolution.run", "smith.report.positions", "smith.web.run_data"):
        monkeypatch.setattr(f"{module}.RULES_VERSION", RULES_VERSION + 1)
    resumed = smith("resume", "run", "--generations", 3, "--json")
    mark = f"From generation 3 on, the rules version is {RULES_VERSION + 1}, and was {RULES_VERSION}."
    assert mark in resumed.err
    assert resumed.json["generations"][:2] == before["generations"]
    assert [change["generation"] for change in resumed.json["changes"]] == [2]
    assert mark in smith("status", "run").out
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert (mark in page, page.count('<path class="mark"'), "<image " in page) == (True, 1, True)
    with read_run(Path("run")) as store:
        finals = store.rounds(Purpose.PLAYOFF, store.champion) + store.rounds(Purpose.JUDGING, store.champion)
    assert [stored.rules_version for stored in finals] == [RULES_VERSION + 1] * 6
    assert read_round(Path("run"), Choose(generation=2)).rounds
    with pytest.raises(InputError, match=f"under version {RULES_VERSION} of the arena's rules"):
        read_round(Path("run"), Choose(generation=0, individual=individual_outside_the_finals(0)))
    assert len(smith("resume", "run", "--generations", 4, "--json").json["changes"]) == 1


def individual_outside_the_finals(generation):
    with read_run(Path("run")) as store:
        return next(each for each in range(4) if not store.rounds(Purpose.PLAYOFF, Place(generation, each)))


def test_nothing_is_ever_overwritten(smith):
    Path("runs/smith-1").mkdir(parents=True)
    Path("runs/smith-1/notes.txt").write_text("mine")
    assert Path(smith("evolve", *SHORT, "--json").json["folder"]).name == "smith-2"
    before = outcome_of("runs/smith-2")
    for out, message in [
        ("runs/smith-2", "a run already exists here"),
        ("runs/smith-1", "not an empty folder"),
        ("runs/smith-1/notes.txt", "not an empty folder"),
        ("runs/smith-1/notes.txt/below", "cannot be used"),
    ]:
        refused = smith("evolve", *SHORT, "--seed", 9, "--out", out)
        assert refused.status == 2
        assert message in refused.err
    assert outcome_of("runs/smith-2") == before
    assert [path.read_text() for path in Path("runs/smith-1").iterdir()] == ["mine"]


def test_init_prints_a_commented_file_that_evolve_runs(smith):
    text = smith(
        "init", "--set", "generations=2", "--set", "population=4", "--set", "seconds=30", *PLAYOFF
    ).out
    assert "# Bots in a generation.\npopulation = 4\n" in text
    Path("mine.toml").write_text(text)
    assert smith("evolve", "mine.toml").status == smith("evolve", *SHORT).status == 0
    assert outcome_of("runs/mine-1") == outcome_of("runs/smith-1")
    assert smith("init", "runs/mine-1").out == text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evolve smiht", "Did you mean 'smith'"),
        ("evolve --population 1", "population: input should be greater than or equal to 2, not 1"),
        ("evolve --seconds inf", "seconds: input should be a finite number"),
        ("evolve --seed -1", "seed: "),
        ("evolve --workers 0", "--workers"),
        ("evolve --map nowhere.json", "nowhere.json"),
        ("evolve --opponent hunter:9", "skill: "),
        ("evolve --opponent native:4", "Add --server"),
        ("evolve --set mutation_rate=0.1", "Did you mean 'chimera.mutation_rate'"),
        ("evolve --set generations", "expected KEY=VALUE"),
        ("evolve --set generations=many", "generations: input should be a valid integer, not 'many'"),
        ("evolve .", "not a run folder"),
        ("resume nowhere", "nowhere: not a run folder"),
        ("status .", "not a run folder"),
    ],
)
def test_bad_input_gets_a_sentence_and_leaves_nothing_behind(smith, arguments, message):
    outcome = smith(*arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert not list(Path().iterdir())
