"""Sweeps, exports, videos and the call from Python."""

import json
import shutil
import time
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from PIL import Image
from scipy import stats

import smith as library
from agent.bots import SmithBot, load_bot
from bridge.errors import InputError
from smith.output.rounds_csv import kept_as_text
from tests.conftest import CHECKOUT

FINAL = {"finalists": 1, "rounds": 1, "judging_rounds": 4}
SMALL = ("--generations=2", "--seconds=60", *(f"--set=playoff.{key}={value}" for key, value in FINAL.items()))
SWEEP = ("sweep", "smith", "--vary", "population=2,4", "--vary", "bot.skill=1, 7", *SMALL)


def figures(sweep):
    return [(arm["settings"], arm["values"]) for arm in sweep["arms"]]


def test_a_sweep_reports_what_its_runs_did(smith):
    sweep = smith(*SWEEP, "--seeds=3", "--out=s", "--json").json
    assert [tuple(arm["settings"].values()) for arm in sweep["arms"]] == [(2, 1), (2, 7), (4, 1), (4, 7)]
    alone = smith("evolve", *SMALL, "--population=4", "--set=bot.skill=7", "--seed=2", "--json").json
    assert load_bot(alone["champion"]) == load_bot(sweep["arms"][3]["runs"][1])
    assert smith("export", "s").status == 0
    judged = pd.read_csv("rounds.csv").query("purpose == 'judging'").eval("lead = score - opponent_score")
    leads = (
        judged.groupby(["setting.population", "setting.bot.skill", "run_seed"])
        .lead.mean()
        .unstack()
        .to_numpy()
    )
    for arm, values in zip(sweep["arms"], leads, strict=True):
        assert (arm["mean"], *arm["interval"]) == pytest.approx(
            (values.mean(), *stats.ttest_1samp(values, 0).confidence_interval())
        )
    assert len(sweep["differences"]) == 6
    for each in sweep["differences"]:
        paired = stats.ttest_rel(leads[each["first"]], leads[each["second"]])
        assert each["interval"] == pytest.approx(paired.confidence_interval())
    report = Path("s/report.html").read_text(encoding="utf-8")
    assert (report.count("4. population=4, bot.skill=7"), report.count("/report.html")) == (2, 12)
    assert smith("report", "s", "--json").json["arms"] == sweep["arms"]


def test_a_sweep_that_is_killed_or_made_larger_goes_on(smith, start_smith, tmp_path):
    process = start_smith(*SWEEP, "--seeds=2", "--out=killed")
    while len(list(tmp_path.glob("killed/*/seed-*"))) < 3:
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.wait()
    assert not smith("report", "killed", "--json").json["complete"]
    first = next(tmp_path.glob("killed/*/seed-1/champion.json"))
    written = first.stat().st_mtime_ns
    resumed = smith(*SWEEP, "--seeds=3", "--out=killed", "--json").json
    assert figures(resumed) == figures(smith(*SWEEP, "--seeds=3", "--out=whole", "--json").json)
    assert first.stat().st_mtime_ns == written
    assert "with another experiment" in smith(*SWEEP, "--out=killed", "--map=columns").err
    assert "leaves out" in " ".join(smith(*SWEEP, "--out=killed", "--seeds=2").err.split())
    assert "It is a sweep" in " ".join(smith("status", "killed").err.split())


def test_a_sweep_varies_lists_and_warns_of_unlike_judging(smith):
    varied = ("--vary=vocabulary.actions=[engage,heal],[strafe]", "--vary=opponent=idle,hunter")
    outcome = smith(
        "sweep", "smith", *varied, *SMALL, "--population=2", "--seeds=1", "--out=s", "--measure=wins"
    )
    assert "judged with its own opponent" in outcome.out
    assert json.loads(Path("s/sweep.json").read_text())["arms"][0]["vocabulary.actions"] == ["engage", "heal"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vary=populaton=2,3"], "Did you mean 'population'?"),
        (["--vary=population"], "expected KEY=A,B"),
        (["--vary=population=4,1"], "population: input should be greater"),
        (["--vary=population=4,4"], "stands twice"),
        (["--vary=seed=1,2"], "Use --seeds"),
        (["--vary=population=4,6", "--population=8"], "both varied and set"),
        (
            [f"--vary={key}={','.join(map(str, range(2, 20)))}" for key in ("population", "repeats")],
            "holds 200",
        ),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(smith, options, message):
    outcome = smith("sweep", "smith", "--out=s", *options)
    assert (outcome.status, message in " ".join(outcome.err.split()), Path("s").exists()) == (2, True, False)


def test_an_export_has_every_round_and_its_counts(smith):
    status = smith("evolve", *SMALL, "--population=3", "--out", "=größe, 1", "--json").json
    assert smith("export", "=größe, 1", "--out=a.csv", "--json").json["rounds"] == 11
    table = pd.read_csv("a.csv")
    assert set(table.run) == {"'=größe, 1"}
    search, judged = table.query("purpose == 'search'"), table.query("purpose == 'judging'")
    means = search.groupby("generation").fitness.mean()
    assert means.tolist() == pytest.approx([each["mean"] for each in status["generations"]])
    assert [judged.kills.sum(), judged.opponent_kills.sum()] == status["record"]["kills"]
    assert table.filter(regex="^seconds_").sum(axis=1).between(59.7, 60).all()
    assert (table.opponent_shots.sum() > table.opponent_hits.sum() > 0, table.distance.max() < 60 * 460) == (
        True,
        True,
    )
    assert table.opponent_pickups_weapon.sum() > 0


def test_a_released_run_is_exported_with_gaps_for_what_was_not_counted(smith):
    sample = next((CHECKOUT / "tests/released/044f5c3").rglob("run.sqlite")).parent
    assert smith("export", shutil.copytree(sample, "old")).status == 0
    table = pd.read_csv("rounds.csv")
    assert (table.shots.isna().all(), table.kills.notna().all()) == (True, True)


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "007", "1e5", "NA", "true", "mar-1", "'a"]
)
def test_a_name_that_a_spreadsheet_would_change_is_marked_as_text(name):
    assert kept_as_text(name) == f"'{name}"
    assert [kept_as_text(plain) for plain in ("hunter", "runs/1", "nancy")] == ["hunter", "runs/1", "nancy"]


def test_a_video_shows_the_clip_at_the_games_pace(smith):
    assert smith("watch", "champion", "--video=a.gif", "--clip=3-5", "--json").json["clip"] == [3, 5]
    with Image.open("a.gif") as video:
        first = video.convert("RGB").tobytes()
        video.seek(video.n_frames - 1)
        assert (video.n_frames, video.info["duration"], video.convert("RGB").tobytes() == first) == (
            41,
            50,
            False,
        )
    assert smith("evolve", *SMALL, "--population=2", "--out=run", "--seconds=2").status == 0
    assert smith("watch", "run", "--video=b.gif", "--json").json["clip"] == [0, 2]


@pytest.mark.parametrize(
    "options",
    [
        ["--video=a.mp4"],
        ["--clip=1-2"],
        *(["--video=a.gif", f"--clip={each}"] for each in ("5", "9-2", "0-61", "700-710", "nan-3")),
    ],
)
def test_a_bad_video_is_refused(smith, options):
    assert (smith("watch", *options).status, Path("a.gif").exists()) == (2, False)


def test_one_call_runs_what_the_command_does(smith):
    summary = library.evolve(out="a", generations=2, seconds=60, playoff=FINAL)
    assert summary.champion.bot == load_bot(smith("evolve", *SMALL, "--json").json["champion"])
    assert Path("a/report.html").is_file()
    with pytest.raises(InputError, match="generatons"):
        library.evolve(out="b", generatons=2)


class HillClimber:
    def __init__(self, seed=1, stop_at=None):
        self.dice, self.best, self.told, self.stop_at = Random(seed), 50, 0, stop_at

    def ask(self):
        rules = [{"when": {"low_health": True}, "do": "fetch_health"}, {"do": "strafe"}]
        limits = [self.best + self.dice.randint(-9, 9) for _ in range(3)]
        return [SmithBot(rules=rules, limits={"low_health": each}) for each in limits]

    def __len__(self):
        return self.told

    def tell(self, bots, fitness, usage=None):
        self.best, self.told = bots[fitness.index(max(fitness))].limits.low_health, self.told + 1
        if self.told == self.stop_at:
            raise KeyboardInterrupt


def test_an_outside_optimiser_drives_a_run_that_resumes(smith):
    settings = {"generations": 4, "population": 3, "seconds": 60, "playoff": FINAL}
    whole = library.evolve(out="whole", search=(climber := HillClimber()), **settings)
    with pytest.raises(KeyboardInterrupt):
        library.evolve(out="cut", search=HillClimber(stop_at=2), **settings)
    assert "belongs to a Python program" in smith("resume", "cut").err
    with pytest.raises(InputError, match="Seed the search as before"):
        library.evolve(out="cut", search=HillClimber(seed=2), **settings)
    resumed = library.evolve(out="cut", search=(again := HillClimber()), **settings)
    assert (resumed.generations, resumed.champion.bot, again.best) == (
        whole.generations,
        whole.champion.bot,
        climber.best,
    )
    assert smith("resume", "cut", "--generations=9").status == 2
    assert smith("status", "cut", "--json").json["complete"]
    with pytest.raises(InputError, match="must give 5"):
        library.evolve(out="few", search=HillClimber(), **settings | {"population": 5})
