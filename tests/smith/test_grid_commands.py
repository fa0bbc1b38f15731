import json
from pathlib import Path

import numpy as np
import pytest

from agent.bots import GridBot, GridPolicy, GridRule, HybridBot, Rule, load_bot, save_bot
from agent.recordings.clustering import condensed
from agent.recordings.file import GridShape, load_recording, save_recording
from benchmarks.plain_grid import filtered
from evolution.evaluation.rule_usage import used_grid_rules

SETTINGS = ("grid.rules=10", "playoff.finalists=2", "playoff.rounds=2", "playoff.judging_rounds=4")
SMALL = ("--population", 4, "--seconds", 20, *(f"--set={setting}" for setting in SETTINGS))


def evolve(smith, preset, out, *more, generations=2):
    return smith("evolve", preset, "--out", out, "--generations", generations, *SMALL, *more, "--json")


def record(smith, file, *more):
    return smith("record", "--out", file, "--seconds", 30, *more, "--json").json


def outcome(report):
    return report["generations"], report["record"], Path(report["champion"]).read_text()


@pytest.mark.parametrize("preset", ["grid", "hybrid"])
def test_a_run_is_the_same_with_more_workers_and_when_resumed(smith, preset):
    short = "--set=rule_base.seconds=40"
    whole = evolve(smith, preset, "whole", short, "--workers", 1, generations=3).json
    assert evolve(smith, preset, "parts", short, "--workers", 3, generations=1).json["complete"]
    assert outcome(smith("resume", "parts", "--generations", 3, "--json").json) == outcome(whole)
    assert load_bot("whole").kind == preset


def test_a_run_keeps_its_rule_base_and_needs_the_file_no_more(smith):
    record(smith, "hunter.npz", "hunter")
    first = evolve(smith, "grid", "a", "--rule-base", "hunter.npz", generations=1).json
    recorded = {rule.grid for rule in load_recording(Path("hunter.npz")).rules(shape_of("a")).rules()}
    assert {rule.grid for rule in load_bot("a").grid.rules} <= recorded
    Path("hunter.npz").unlink()
    assert outcome(smith("evolve", "a", "--out", "b", "--json").json) == outcome(first)
    assert "dealt more damage than its opponent in" in smith("resume", "a", "--generations", 2).out


def shape_of(name):
    grid = load_bot(name).grid
    return GridShape(size=grid.side, width=grid.width)


def test_a_rule_base_that_cannot_serve_is_refused_with_the_cause(smith):
    record(smith, "good.npz")
    good = load_recording(Path("good.npz"))
    save_recording(good.take(np.arange(7)), Path("short.npz"))
    save_recording(good.take(good.frames["opponent_count"] == 0), Path("lonely.npz"))
    record(smith, "other.npz", "good.npz", "--condense", 20, "--experiment", "grid-3")
    Path("cut.npz").write_bytes(Path("good.npz").read_bytes()[:-100])
    for name, cause in {
        "short.npz": "has 7 rules, fewer than the 10",
        "lonely.npz": "no opponent is in view in any frame",
        "other.npz": "condensed for another grid size: 15 x 15",
        "cut.npz": "the file is truncated",
        "absent.npz": "cannot be read",
    }.items():
        refusal = evolve(smith, "grid", "run", "--rule-base", name)
        assert (refusal.status, Path("run").exists()) == (2, False)
        assert f"{name}: {cause}" in refusal.err


def test_a_recording_is_reported_joined_and_described(smith):
    both = record(smith, "a.npz")
    one = record(smith, "b.npz", "veteran", "--opponent", "hunter", "--experiment", "smith")
    assert 560 < both["frames"] <= 600
    assert 280 < one["frames"] <= 300
    assert 0 < both["opponent_on_grid"] <= both["opponent_in_view"] < 1
    assert (sum(both["steps"].values()), both["warnings"]) == (pytest.approx(1), [])
    joined = record(smith, "c.npz", "a.npz", "b.npz")
    assert (joined["frames"], joined["maps"]) == (both["frames"] + one["frames"], ["columns", "duel"])
    assert smith("record", "c.npz", "--json").json == joined


def test_the_seed_decides_a_recording_and_none_is_replaced_unasked(smith):
    for file, seed in (("a.npz", 1), ("b.npz", 1), ("c.npz", 2)):
        record(smith, file, "--seed", seed)
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes() != Path("c.npz").read_bytes()
    assert "a.npz: it exists already" in smith("record", "--out", "a.npz").err
    record(smith, "a.npz", "--seed", 2, "--force")
    assert Path("a.npz").read_bytes() == Path("c.npz").read_bytes()


def test_a_poor_recording_gets_a_warning(smith):
    result = smith("record", "idle", "--seconds", 5)
    assert result.status == 0
    for words in ("too poor", "frames are few", "fires in only 0.0%", "'still' in 100%"):
        assert words in result.err
    refusal = smith("record", "recording.npz", "--condense", 30, "--out", "c.npz")
    assert "different grids of 25 x 25" in refusal.err


def test_condensed_frames_are_real_and_cover_the_recording_better_than_chance(smith):
    record(smith, "a.npz")
    whole, shape = load_recording(Path("a.npz")), GridShape(size=15, width=3300)
    typical = condensed(whole, shape, 20, seed=1)
    assert len(set(typical.rules(shape).rules()) & set(whole.rules(shape).rules())) == 20

    def points(recording):
        return np.array([filtered(grid).ravel() for grid in recording.rules(shape).grids])

    def error(chosen):
        return ((everything[:, None] - chosen) ** 2).sum(axis=2).min(axis=1).mean()

    everything, dice = points(whole), np.random.default_rng(0)
    assert error(points(typical)) < min(error(dice.choice(everything, 20)) for _ in range(5))


SPINNER = GridPolicy(
    rules=(
        GridRule(grid="OOO O.O OOO", forward=-1),
        GridRule(grid="##. ... ...", forward=1, right=-1, turn=20, attack=True),
    )
)


def test_show_draws_the_rules_that_a_bot_file_uses(smith):
    save_bot(GridBot(grid=SPINNER), Path("bot.json"))
    shown = smith("show", "bot.json", "--out", "rules.png").out
    for words in ("1 of its 2 grid rules fired", "Rule 2: 100.0%", "▀^", "↖ forward left", "20° right, FIRE"):
        assert words in shown
    assert Path("rules.png").read_bytes().startswith(b"\x89PNG")
    assert "only grid rules are drawn" in smith("show", "hunter", "--out", "x.png").err


def test_show_counts_a_runs_judging_rounds(smith):
    report = evolve(smith, "hybrid", "run", "--set=rule_base.seconds=40", generations=1).json
    shown = smith("show", "run", "--json").json
    assert shown["usage_from"].startswith("4 rounds against hunter")
    assert shown["rules"] == json.loads(Path(report["champion"]).read_text())["rules"]
    assert len(shown["situations"]) == 16
    assert "They fight while the action is engage" in smith("show", "run").out


def test_a_hybrids_grid_rules_get_their_share_of_all_its_ticks():
    bot = HybridBot(rules=(Rule(do="engage"), Rule(do="heal")), grid=SPINNER)
    used = used_grid_rules(bot, (60, 40, 10, 30))
    assert [(one.number, one.share) for one in used] == [(2, 0.3), (1, 0.1)]
