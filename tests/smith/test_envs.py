"""The environments, by Gymnasium's and PettingZoo's own checks and against the arena."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from agent.bots import load_bot
from arena.rounds import PreparedMap, play_round
from bridge.errors import InputError
from bridge.maps.load import load_map
from smith.envs import parallel_env
from smith.policy import VECTOR_NAMES, policy_bot

pytestmark = pytest.mark.filterwarnings("error")

DUEL = "smith.envs:Smith/Duel-v0"
KINDS = [
    {"observations": observations, "actions": actions, "seconds": 20}
    for observations in ("conditions", "grid", "vector")
    for actions in ("smith", "steering")
]
FETCH_ARMOR = 9


@pytest.mark.parametrize("options", KINDS, ids=lambda each: f"{each['observations']}-{each['actions']}")
def test_both_libraries_checks_pass_with_no_warning(options):
    check_env(gymnasium.make(DUEL, render_mode="rgb_array", **options).unwrapped)
    parallel_api_test(parallel_env(players=3, **options))
    parallel_seed_test(lambda: parallel_env(**options))


def test_each_match_of_the_vector_is_the_single_environment_with_its_seed():
    vector = gymnasium.make_vec(DUEL, num_envs=3, seconds=30)
    singles = [gymnasium.make(DUEL, seconds=30) for _ in range(3)]
    assert type(vector).__name__ == "DuelVectorEnv"
    vector.action_space.seed(1)
    first, _ = vector.reset(seed=7)
    assert np.array_equal(first, [env.reset(seed=7 + index)[0] for index, env in enumerate(singles)])
    for _ in range(120):
        actions = vector.action_space.sample()
        observations, *together, info = vector.step(actions)
        apart = list(
            zip(*(env.step(action) for env, action in zip(singles, actions, strict=True)), strict=True)
        )
        assert observations in vector.observation_space
        assert all(map(np.array_equal, [observations, *together], apart))
    assert (together[2].all(), info["deaths"].tolist()) == (True, [each["deaths"] for each in apart[4]])
    assert np.array_equal(vector.step(actions)[0], [env.reset()[0] for env in singles])


def test_rewards_add_up_to_the_rounds_result():
    env = gymnasium.make(DUEL, seconds=300, reward={"kill": 2, "damage_dealt": 0.01})
    env.reset(seed=1)
    steps = [env.step(FETCH_ARMOR) for _ in range(1200)]
    result = steps[-1][4]
    assert [step[3] for step in steps] == [False] * 1199 + [True]
    assert result["kills"] > 0 < result["deaths"]
    worth = 2 * result["kills"] - result["deaths"] + 0.01 * result["damage_dealt"]
    assert sum(step[1] for step in steps) == pytest.approx(worth)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)


@pytest.mark.parametrize("observations", ["grid", "vector"])
def test_a_policy_is_shown_in_a_round_what_it_was_shown_in_training(observations):
    controls = np.array([2, 1, 4, 0, 0])
    env = gymnasium.make(DUEL, opponent="idle", observations=observations, actions="steering", seconds=10)
    trained = [env.reset(seed=5)[0]] + [env.step(controls)[0] for _ in range(39)]
    bot, shown = policy_bot(lambda numbers: shown.append(numbers) or controls, observes=observations), []
    seed = int(gymnasium.utils.seeding.np_random(5)[0].integers(2**63))
    play_round(PreparedMap(load_map("duel")), [bot, load_bot("idle")], 10, seed)
    assert np.array_equal(trained, shown)
    assert not np.array_equal(shown[0], shown[-1])


def test_an_environment_can_be_sent_to_another_process():
    for env in (
        gymnasium.make(DUEL, map="columns"),
        gymnasium.make_vec(DUEL, 2),
        parallel_env(players=1, bots="idle"),
    ):
        assert str(pickle.loads(pickle.dumps(env)).reset(seed=1)) == str(env.reset(seed=1))


def test_learners_fight_each_other_and_a_bot():
    env = parallel_env(map="columns", players=2, bots=["hunter"], seconds=60, render_mode="rgb_array")
    observations, _ = env.reset(seed=1)
    first = env.render()
    assert observations["player_0"].shape == (len(VECTOR_NAMES),)
    while env.agents:
        *_, results = env.step({"player_0": 4, "player_1": 1})
    assert results["player_0"]["kills"] > 0 == results["player_1"]["kills"]
    assert results["player_1"]["lead"] <= -results["player_0"]["score"]
    assert (first.shape, first.dtype, np.array_equal(first, env.render())) == ((540, 720, 3), np.uint8, False)


@pytest.mark.parametrize(
    "options", [{"observations": "pixels"}, {"secnds": 3}, {"players": 9}, {"map": "nowhere"}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(InputError):
        parallel_env(**options)


@pytest.mark.parametrize(
    ("kind", "action"), [("smith", 12), ("smith", 0.5), ("smith", [1, 2]), ("steering", [3] * 5)]
)
def test_an_action_outside_the_space_is_refused(kind, action):
    env = gymnasium.make(DUEL, actions=kind).unwrapped
    env.reset()
    with pytest.raises(ValueError, match="number"):
        env.step(action)
