"""The team environment, by PettingZoo's own checks and against the arena."""

import pickle

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from agent.bots import load_bot
from arena.rounds import PreparedMap, play_round
from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.maps.load import load_map
from smith.envs import parallel_env
from smith.policy import TEAM_VECTOR_NAMES, VECTOR_NAMES, Behaviour, policy_bot

pytestmark = pytest.mark.filterwarnings("error")


def named(numbers):
    return dict(zip(TEAM_VECTOR_NAMES, numbers.tolist(), strict=True))


@pytest.mark.parametrize(("mode", "actions"), [("tdm", "steering"), ("ctf", "smith")])
def test_pettingzoos_checks_pass_with_no_warning(mode, actions):
    options = {"mode": mode, "team_size": 2, "actions": actions, "seconds": 10}
    parallel_api_test(env := parallel_env(**options))
    parallel_seed_test(lambda: parallel_env(**options))
    assert (env.metadata["name"], env.possible_agents) == (
        "smith_teams_v0",
        ["red_0", "red_1", "blue_0", "blue_1"],
    )
    assert str(pickle.loads(pickle.dumps(env)).reset(seed=1)) == str(env.reset(seed=1))


def test_the_versions_keep_their_numbers():
    env = parallel_env(mode="ctf")
    assert env.action_space("red_0").nvec.tolist() == [22, 4]
    assert (len(VECTOR_NAMES), len(set(TEAM_VECTOR_NAMES))) == (59, 136)
    assert env.observation_space("red_0").shape == (136,)


def test_a_signal_reaches_the_mates_alone_and_tells_where_its_sender_is():
    env = parallel_env(mode="ctf", team_size=2)
    env.reset(seed=1)
    actions = dict.fromkeys(env.agents, (Behaviour.CAMP, 0)) | {"blue_0": (Behaviour.CAMP, 2)}
    seen = {agent: named(numbers) for agent, numbers in env.step(actions)[0].items()}
    assert [agent for agent in seen if seen[agent]["signal_2"]] == ["blue_1"]
    mate = seen["blue_1"]
    assert (mate["role_2"], mate["signal_2_known"], mate["signal_1_known"]) == (1, 1, 0)
    assert 0 < mate["signal_2_distance"] < mate["enemy_base_distance"] > mate["own_base_distance"]


def test_a_capture_rewards_the_whole_team_and_costs_the_other():
    env = parallel_env(
        mode="ctf", team_size=2, seconds=60, reward={"kill": 0, "death": 0, "enemy_capture": 2}
    )
    env.reset(seed=1)
    still = dict.fromkeys(env.agents, (Behaviour.RETREAT, 0))
    totals, has_carried = dict.fromkeys(env.agents, 0.0), False
    while env.agents:
        seen, rewards, _, _, infos = env.step(still | {"red_0": (Behaviour.CAPTURE_FLAG, 0)})
        assert all(numbers in env.observation_space(agent) for agent, numbers in seen.items())
        totals = {agent: total + rewards[agent] for agent, total in totals.items()}
        has_carried |= named(seen["red_0"])["has_flag"] == named(seen["blue_1"])["flag_taken"] == 1
    captures = infos["red_0"]["captures"]
    assert has_carried
    assert captures > 0 == infos["red_1"]["captures"]
    assert list(totals.values()) == [5 * captures] * 2 + [-2 * captures] * 2
    assert [info["lead"] for info in infos.values()] == [captures] * 2 + [-captures] * 2


def test_a_policy_is_shown_in_a_round_what_it_was_shown_in_training():
    action, shown = np.array([Behaviour.CAPTURE_FLAG, 1]), []
    env = parallel_env(mode="ctf", team_size=2, bots="idle", seconds=8)
    steps = [env.reset(seed=5)[0]] + [env.step(dict.fromkeys(env.agents, action))[0] for _ in range(31)]
    bot = policy_bot(lambda numbers: shown.append(numbers) or action, observes="team_vector")
    seed = int(gymnasium.utils.seeding.np_random(5)[0].integers(2**63))
    play_round(PreparedMap(load_map("forts")), [bot, bot, *[load_bot("idle")] * 2], 8, seed, mode=Mode.CTF)
    assert np.array_equal([numbers for step in steps for numbers in step.values()], shown)
    assert named(shown[-1])["signal_1"] == 1
    assert any(named(numbers)["mate_1_known"] for numbers in shown)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mode": "cft"}, "unknown mode"),
        ({"team_size": 2}, "team_size is for teams"),
        ({"mode": "tdm", "team_size": 5}, "team_size"),
        ({"mode": "tdm", "players": 4}, "Give team_size"),
        ({"mode": "tdm", "bots": ["idle", "idle"]}, "name one"),
        ({"mode": "ctf", "map": "duel"}, "flag bases"),
    ],
)
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        parallel_env(**options)


@pytest.mark.parametrize("action", [3, [22, 0], [0, 4], [0, -1], [0.5, 0]])
def test_an_action_outside_the_space_is_refused(action):
    env = parallel_env(mode="ctf", team_size=1, bots="idle")
    env.reset()
    with pytest.raises(ValueError, match=r"below \(22, 4\)"):
        env.step({"red_0": action})
