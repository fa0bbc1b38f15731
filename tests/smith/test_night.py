"""`smith evolve night`, against the mock."""

import contextlib

import pytest

from agent.bots import load_bot
from arena.mock.network import serving
from arena.mock.server import MockServer
from evolution.planning import load_plan
from evolution.store.opening import read_run
from evolution.venues.server.bot_client import warm_up
from tests.scenes import closet

TINY = {
    "population": 2,
    "repeats": 1,
    "night.arena_generations": 1,
    "night.arena_population": 4,
    "night.screening_rounds": 1,
    "live_playoff.finalists": 2,
}
NIGHT = ("evolve", "night", "--seconds", 2, *(f"--set={key}={value}" for key, value in TINY.items()))


@pytest.fixture
def servers():
    warm_up()
    with contextlib.ExitStack() as stack:
        mocks = [stack.enter_context(serving(MockServer(closet()), speed=100)) for _ in range(2)]
        addresses = (":".join(map(str, ["127.0.0.1", *network.ports])) for network in mocks)
        yield ("--bridge", "direct", *(f"--server={address}" for address in addresses))


def test_a_night_on_two_servers_plans_its_rounds_and_tells_what_it_gained(smith, servers, tmp_path):
    options = ("--from", "champion", "--out", "run", "--hours", 1, "--generations", 1, "--json")
    result = smith(*NIGHT, *servers, *options).json
    assert (result["complete"], result["rounds"], result["record"]["rounds"]) == (True, 2, 2)
    assert (result["night"]["evening_bot"], result["night"]["bots_tried"]) == ("champion", 2)
    assert result["night"]["new_champion"] == (load_bot("run") != load_bot("champion"))
    with read_run(tmp_path / "run") as store:
        assert (store.plan.surveyed_map.name, len(store.venues())) == (closet().name, 2)
    assert "The server tried 2 bots, from champion." in smith("status", "run").out
    assert "The server tried 2 bots, from champion." in (tmp_path / "run/report.html").read_text("utf-8")
    assert load_plan("run", {"from_run": "run"}, live=True).evening_bot == load_bot("run")

    short = smith(*NIGHT, *servers, "--from", "run", "--hours", 1e-6)
    assert (short.status, "and a night needs 10" in short.err) == (2, True)
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--server 127.0.0.1:31999", "Name it with --from"),
        ("--from champion", "Add --server"),
        ("--from champoin", "Did you mean 'champion'"),
        ("--from champion --set night.founders=hunter", "Name a Smith bot"),
        ("--from champion --server 127.0.0.1:31999 --set trials.self_play=true", "must be alike"),
        ("--from champion --server 127.0.0.1:31999 --set live_playoff.rounds=1", "Give 2 or more"),
    ],
)
def test_a_night_that_cannot_be_played_is_refused(smith, arguments, complaint):
    outcome = smith("evolve", "night", *arguments.split())
    assert (outcome.status, complaint in outcome.err) == (2, True), outcome.err


def test_the_arena_knows_an_opponent_of_ours_and_guesses_at_the_games_own():
    def partners(opponent):
        return load_plan("night", {"opponent": opponent}, live=True).sparring_partners

    assert partners("veteran:3") == (load_bot("veteran:3"),)
    assert [bot.skill for bot in partners("native:2")] == [2, 2, 2]
