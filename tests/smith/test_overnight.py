"""`--hours` and `--from`."""

import pytest

from agent.bots import load_bot
from arena.mock.network import serving
from arena.mock.server import MockServer
from bridge.maps.load import load_map
from evolution.run import Progress
from evolution.seeds import Purpose
from evolution.store.opening import read_run
from smith.workflows.time_limit import TimeIsUpError, TimeLimit

PLAYOFF = ("--set", "playoff.finalists=2", "--set", "playoff.rounds=1", "--set", "playoff.judging_rounds=1")
SMALL = ("--generations", 2, "--population", 4, "--seconds", 60, *PLAYOFF)
GRIDS = ("--set", "grid.rules=10", "--set", "grid.width=1500", "--set", "rule_base.seconds=120")
AT_ONCE = ("--hours", 1e-9)


def generation(folder, number):
    """Its bots, and their fitness."""
    with read_run(folder) as store:
        return store.population(number), store.fitness(number)


def fittest_first(folder, number):
    bots, fitness = generation(folder, number)
    return [bots[index] for index in sorted(range(len(bots)), key=lambda index: -fitness[index])]


def test_the_curfew_falls_after_its_hours_but_spares_a_run_with_nothing_left():
    now = 0
    curfew = TimeLimit(2, clock=lambda: now)
    curfew.check(Progress(Purpose.SEARCH, 0, 10))
    now = 7200
    curfew.check(Progress(Purpose.SEARCH, 1, 10))
    now = 7201
    curfew.check(Progress(Purpose.JUDGING, 10, 10))
    with pytest.raises(TimeIsUpError):
        curfew.check(Progress(Purpose.SEARCH, 2, 10))


def test_a_run_in_many_sittings_always_has_a_best_bot_and_ends_as_one_that_never_stopped(smith, tmp_path):
    whole = smith("evolve", "--out", "whole", *SMALL, "--json").json
    sitting = smith("evolve", "--out", "run", *SMALL, *AT_ONCE, "--workers", 1, "--json")
    assert (sitting.json["complete"], sitting.json["rounds"]) == (False, 1)
    assert "The time is up" in sitting.err
    assert sitting.err.rstrip().endswith("resume run")
    assert load_bot(sitting.json["champion"]) == generation(tmp_path / "run", 0)[0][0]
    for rounds in range(2, 6):
        assert smith("resume", "run", *AT_ONCE, "--json").json["rounds"] == rounds
    assert load_bot("run") == fittest_first(tmp_path / "run", 0)[0]
    assert smith("resume", "run", "--hours", 8, "--json").json["generations"] == whole["generations"]
    assert load_bot("run") == load_bot("whole")


@pytest.mark.parametrize("experiment", [("smith",), ("grid", *GRIDS), ("hybrid", *GRIDS)])
def test_a_run_starts_from_the_last_population_of_another(smith, tmp_path, experiment):
    assert smith("evolve", *experiment, "--out", "first", *SMALL).status == 0
    parents = fittest_first(tmp_path / "first", 1)
    assert smith("evolve", "--from", "first", "--out", "second", "--population", 3, *AT_ONCE).status == 0
    assert generation(tmp_path / "second", 0)[0] == parents[:3]
    (tmp_path / "first").rename(tmp_path / "gone")
    assert smith("evolve", "second", "--out", "again", *AT_ONCE).status == 0
    assert generation(tmp_path / "again", 0)[0] == parents[:3]


@pytest.mark.parametrize("experiment", [("smith",), ("grid", *GRIDS)])
def test_a_hybrid_starts_from_either_other_kind(smith, tmp_path, experiment):
    assert smith("evolve", *experiment, "--out", "first", *SMALL).status == 0
    outcome = smith("evolve", "hybrid", *GRIDS, "--from", "first", "--out", "second", *SMALL, *AT_ONCE)
    assert outcome.status == 0, outcome.err
    (child, *_), (parent, *_) = generation(tmp_path / "second", 0)[0], fittest_first(tmp_path / "first", 1)
    assert child.rules == parent.rules if parent.kind == "smith" else child.grid.rules == parent.grid.rules


def test_an_arena_run_goes_on_on_a_server(smith, tmp_path):
    assert smith("evolve", "--out", "arena", *SMALL).status == 0
    with serving(MockServer(load_map("columns")), speed=50) as network:
        server = ("--server", ":".join(map(str, ["127.0.0.1", *network.ports])), "--bridge", "direct")
        live = smith(
            "evolve", "--from", "arena", "--out", "live", *server, "--seconds", 3, *AT_ONCE, "--json"
        )
    assert (live.json["map"], live.json["rounds"]) == ("columns", 1)
    assert generation(tmp_path / "live", 0)[0] == fittest_first(tmp_path / "arena", 1)


def test_a_start_that_cannot_be_made_is_refused(smith):
    smith("evolve", "--out", "young", *SMALL, *AT_ONCE)
    smith("evolve", "--out", "old", *SMALL)
    for arguments, complaint in [
        (("--from", "nowhere"), "nowhere: not a run folder"),
        (("--from", "young"), "no generation is finished yet"),
        (("grid", "--from", "old"), "is a smith bot"),
        (("--from", "old", "--set", "seed_bots=old"), "Leave one out"),
        (("--hours", "nan"), "give a number above 0"),
    ]:
        outcome = smith("evolve", *arguments)
        assert outcome.status == 2
        assert complaint in outcome.err
