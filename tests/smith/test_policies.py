"""Python policies, in the arena and on a server."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from agent.bots import SmithBot, load_bot
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from arena.rounds import BotMatch, PreparedMap, play_round
from bridge.maps.load import load_map
from smith.policy import VECTOR_NAMES, Condition, policy_bot
from tests.conftest import CHECKOUT

EXAMPLE = CHECKOUT / "examples/policy.py"
HUNTER = load_bot("hunter")
RULES = SmithBot(rules=[{"when": {"enemy_visible": True}, "do": "strafe"}, {"do": "fetch_weapon"}])
LOOKS = """
import json
import sys
seen = []
def policy(observation):
    seen.append(observation.tolist())
    open("seen.json", "w").write(json.dumps(seen[-1]))
    return 9
policy.observes = {!r}
"""


def by_conditions(holds):
    return "strafe" if holds[Condition.ENEMY_VISIBLE] else "fetch_weapon"


def counts(performances):
    return [(each.kills, each.deaths, each.damage_dealt, each.shots, each.distance) for each in performances]


@pytest.fixture(scope="module")
def stage():
    return PreparedMap(load_map("duel"))


def test_a_policy_that_chooses_as_rules_do_plays_their_round_however_it_is_stepped(stage):
    wanted = counts(play_round(stage, [RULES, HUNTER], 120, seed=3))
    bot = policy_bot(by_conditions, observes="conditions")
    assert counts(play_round(stage, [bot, HUNTER], 120, seed=3)) == wanted
    match = BotMatch(stage, [bot, HUNTER], seed=3)
    for _ in range(800):
        match.play(0.15)
    assert counts(map(match.performance, range(2))) == wanted
    assert wanted[0][0] + wanted[0][1] > 0


def test_a_policy_is_shown_a_copy_that_holds_nobody_out_of_view(stage):
    seen = []
    play_round(stage, [policy_bot(lambda observation: seen.append(observation) or "collect"), HUNTER], 60, 1)
    assert len({float(each.time) for each in seen}) == len(seen) >= 240
    assert {int(each.player_count) for each in seen} == {0, 1}
    assert all(each.base is None or each.base.nbytes == each.nbytes for each in seen)


def test_the_vector_says_where_the_enemy_is(stage):
    bot, seen = policy_bot(lambda numbers: seen.append(numbers) or "engage", observes="vector"), []
    play_round(stage, [bot, HUNTER], 120, 1)
    column = dict(zip(VECTOR_NAMES, np.array(seen).T, strict=True))
    visible = column["enemy_visible"] == 1
    assert np.median(column["enemy_ahead"][visible]) > 0.95
    assert set(column["enemy_unseen_for"][visible]) == {0}
    assert column["health"].max() > 0.5 > column["health"].min()


def test_a_class_starts_afresh_each_round_and_an_object_is_reset(stage):
    class Counting:
        resets = made = 0

        def __init__(self):
            Counting.made += 1

        def reset(self):
            self.resets += 1

        def __call__(self, _):
            return 0

    shared = Counting()
    for _ in range(2):
        play_round(stage, [policy_bot(Counting), policy_bot(shared)], 1, 1)
    assert (Counting.made, shared.resets) == (3, 2)


def test_the_example_plays_in_a_duel_and_a_ladder(smith):
    short = ("--rounds=4", "--seconds=200", "--json")
    assert smith("duel", EXAMPLE, "hunter", *short).json["wins"] == 4
    assert smith("duel", "idle", f"{EXAMPLE}:Policy", *short).json["losses"] == 4
    assert smith("ladder", "hunter", EXAMPLE, *short).json["ladder"][0]["bot"] == str(EXAMPLE)


@pytest.mark.parametrize("bridge", ["direct", "pogamut"])
def test_the_example_plays_on_a_server(smith, request, bridge):
    if bridge == "pogamut":
        request.getfixturevalue("installation")
    with serving(MockServer(load_map("columns"), [Resident("Bob", HUNTER)]), speed=10) as network:
        server = ("--server", ":".join(map(str, ["127.0.0.1", *network.ports])), "--bridge", bridge)
        assert smith("play", EXAMPLE, *server, "--seconds=30", "--json").json["damage_dealt"] > 0


def test_a_grid_policy_sees_a_servers_walls(smith):
    Path("looks.py").write_text(LOOKS.format("grid"))
    with serving(MockServer(load_map("columns")), speed=20) as network:
        server = ("--server", ":".join(map(str, ["127.0.0.1", *network.ports])), "--bridge=direct")
        assert smith("play", "looks.py", *server, "--seconds=1").status == 0
    assert set(np.ravel(json.loads(Path("seen.json").read_text()))) == {-1, 0}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def policy(o):\n    return 1 / 0\n", "mine.py, line 2: ZeroDivisionError"),
        ("def policy(o):\n    return 'enage'\n", "Did you mean 'engage'?"),
        ("def policy(o):\n    return 22\n", "it returned 22. Return an action's name"),
        ("def policy(o):\n    return 'camp', 4\n", "a signal, from 0 for none to 3"),
        ("def policy(o):\n    pass\n", "it returned None"),
        ("def policy(o):\n    return [1, 1, 7, 0, 0]\n", "five whole numbers"),
        ("from smith.policy import *\npolicy = lambda o: new_action(weapon=50)\n", "the game lacks"),
        ("def other(o):\n    return 0\n", "mine.py:NAME"),
        ("policy = 3\n", "Give a function or a class"),
        ("def policy(o):\n    return 0\npolicy.observes = 'pixels'\n", "observes: input should be"),
    ],
)
def test_a_mistake_gets_a_sentence(smith, source, message):
    Path("mine.py").write_text(source)
    outcome = smith("duel", "mine.py", "idle", "--rounds=1", "--seconds=1")
    assert (outcome.status, message in " ".join(outcome.err.split())) == (2, True)


def test_a_policy_imports_the_module_beside_it(smith, monkeypatch):
    monkeypatch.setattr("sys.path", sys.path[:])
    Path("sub").mkdir()
    Path("sub/my_model.py").write_text("CHOICE = 'camp'")
    Path("sub/mine.py").write_text("from my_model import CHOICE\npolicy = lambda _: CHOICE")
    assert smith("duel", "sub/mine.py", "idle", "--rounds=1", "--seconds=1").status == 0


def test_an_experiment_cannot_have_a_file_run(smith):
    Path("theirs.py").write_text("open('ran', 'w')")
    Path("theirs.toml").write_text('opponent = "theirs.py"')
    assert "but not here" in smith("evolve", "theirs.toml").err
    assert not Path("ran").exists()
