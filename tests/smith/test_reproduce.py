import contextlib
import io
import json
import re
import shutil
from pathlib import Path

import pytest
import structlog

from arena.rounds import RULES_VERSION
from evolution.planning import load_experiment, load_plan
from evolution.reproduction import design, held_out, run
from evolution.rounds.sites import ArenaSite
from evolution.search.grid.settings import GridSettings
from evolution.settings.toml import differences
from evolution.store.folder import write_lock
from evolution.store.opening import create_run
from smith.cli import main

SHORT = ("reproduce", "--generations", "6", "--seeds", "1", "--workers", "1")
REAL_PLAN = design.load_plan


def tiny_plan(preset, changes):
    tiny = {"population": 2, "seconds": 10.0, "map": "columns", "playoff.finalists": 2, "playoff.rounds": 1}
    grids = {} if preset == "smith" else {"grid.rules": 5, "grid.size": 7, "rule_base.seconds": 20.0}
    return load_plan(preset, {**changes, **tiny, **grids})


@pytest.fixture(scope="module", autouse=True)
def shrunk():
    """The papers' sizes take minutes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(design, "load_plan", tiny_plan)
        patch.setattr(design, "SMITH_CHAMPION_ROUNDS", 2)
        patch.setattr(design, "GRID_CHAMPION_ROUNDS", 2)
        patch.setattr(held_out, "SAMPLE_ROUNDS", 4)
        patch.setattr(held_out, "HOUR", 20.0)
        yield


@pytest.fixture(scope="module")
def finished(tmp_path_factory, shrunk):
    folder = tmp_path_factory.mktemp("reproduction")
    with contextlib.redirect_stderr(io.StringIO()) as err:
        assert main([*SHORT, "--out", str(folder)]) == 0, err.getvalue()
    structlog.reset_defaults()
    return folder, err.getvalue()


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "runs" / "reproduction")


def test_the_trials_are_the_presets_but_for_their_weights_length_and_playoff(monkeypatch):
    monkeypatch.setattr(design, "load_plan", REAL_PLAN)
    found = set()
    for trial in design.trials_of(seeds=1, generations=50):
        experiment = trial.plan().experiment
        preset = load_experiment(design.GRID_PRESETS.get(trial.setup.number, "smith"), {})
        changed = {key for key, *_ in differences(preset, experiment) if not key.startswith("playoff.")}
        assert changed <= {"generations", "fitness.opponent_health"}
        found.add((experiment.grid, experiment.fitness.opponent_health))
    assert len(found) == 13


def test_it_leaves_evidence_and_champions_in_place_of_the_runs_and_counts_every_round(smith, out, finished):
    assert [len(list((out / part).iterdir())) for part in ("evidence", "champions", "runs")] == [13, 13, 0]
    assert re.search(r" (\d+)/\1 rounds, 0 s left\n$", finished[1])
    champion = out / "champions" / "grid-2-aggressive-seed-1.json"
    duel = smith(
        "duel", champion, "teacher", "--experiment", "grid", "--rounds", 2, "--seconds", 10, "--json"
    )
    outcomes = json.loads((out / "evidence" / champion.name).read_text())["champions"]["6"]
    assert sum(outcome["own_health_lost"] for outcome in outcomes) == duel.json["damage"][1] > 0


def test_a_finished_reproduction_is_judged_again_without_playing(smith, out, monkeypatch):
    monkeypatch.setattr(run, "_play_trial", None)
    for file in list((out / "evidence").iterdir()):
        shutil.copy(file, str(file).replace("seed-1", "seed-2"))
    second = out / "evidence" / "smith-seed-2.json"
    evidence = json.loads(second.read_text())
    evidence["lengths"]["6"] += 2
    second.write_text(json.dumps(evidence))

    claims = {each["key"]: each for each in smith(*SHORT, "--seeds", 2, "--json").json["claims"]}
    longer = claims["smith-longer"]
    assert longer["effect"] == longer["by_seed"][0] + 1
    assert longer["interval"][1] - longer["effect"] == pytest.approx(12.706, abs=0.001)
    assert (claims["rules-used"]["verdict"], claims["standing"]["effect"]) == ("failed", None)
    page = (out / "report.html").read_text(encoding="utf-8")
    assert all(f'<tr class="{claim["verdict"]}" id="{key}">' in page for key, claim in claims.items())
    assert page.count('<svg class="chart"') == 8
    assert not re.search(r"<script|https?:", page)


def test_one_seed_decides_nothing_and_still_has_a_plot(smith, out):
    outcome = smith(*SHORT, "--plot", "plot.svg")
    assert "0 held, 0 failed, 22 undecided. An interval needs --seeds 2" in outcome.out
    assert "Experiment 6" in Path("plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "module", ["evolution.store.run_store.RunStore.set_fitness", f"{run.__name__}.save_bot"]
)
def test_an_interrupted_trial_goes_on_to_the_same_evidence(smith, out, monkeypatch, module):
    def interrupt(*_):
        raise KeyboardInterrupt

    file = out / "evidence" / "grid-5-equal-seed-1.json"
    uninterrupted = file.read_text()
    file.unlink()
    with monkeypatch.context() as patch:
        patch.setattr(module, interrupt)
        assert smith(*SHORT).status == 130
    assert not file.exists()
    assert "12 done already" in smith(*SHORT, "--workers", 2, "--keep-runs").err
    assert file.read_text() == uninterrupted
    assert smith("status", out / "runs" / file.stem, "--json").json["complete"]


def test_a_run_left_in_the_folder_must_be_the_trial_in_all_that_its_method_uses(smith, out):
    trial = design.Trial(design.SMITH, seed=1, generations=6)
    (out / "evidence" / f"{trial.name}.json").unlink()

    def outcome_with(**changes):
        plan, folder = trial.plan(), out / "runs" / trial.name
        shutil.rmtree(folder, ignore_errors=True)
        changed = plan.model_copy(update={"experiment": plan.experiment.model_copy(update=changes)})
        create_run(folder, changed, ArenaSite(map_name="columns", rules_version=RULES_VERSION))
        return smith(*SHORT)

    assert "seed is 2 in this run, and the reproduction needs 1" in outcome_with(seed=2).err
    assert outcome_with(grid=GridSettings(size=9)).status == 0


def test_a_folder_is_never_mixed_up(smith, out):
    def refusal(*options):
        outcome = smith(*SHORT, *options)
        assert outcome.status == 2
        return outcome.err

    assert "Give --generations 6" in refusal("--generations", 7)
    assert "not a reproduction's folder" in refusal("--out", "runs")
    assert "ends in .png" in refusal("--plot", out / "reproduction.json")
    with write_lock(out):
        assert "another process is reproducing here" in refusal()
    (out / "evidence" / "smith-seed-1.json").write_text("{}")
    assert "If you delete this file, its run is played again" in refusal()
    (out / "reproduction.json").write_text('{"generations": 6, "rules_version": 0}')
    assert "version 0 of the arena's rules" in refusal("--seeds", 2)
