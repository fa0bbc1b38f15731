"""Training with PPO, and the result as a policy. It needs `pip install stable-baselines3`.

python examples/ppo.py                   trains, and writes ppo.zip
smith duel examples/ppo.py hunter        plays ppo.zip in the arena
smith play examples/ppo.py --server 127.0.0.1
"""

import argparse
import functools

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

MODEL = "ppo.zip"
REWARD = {"kill": 1, "death": 1, "damage_dealt": 0.005, "damage_taken": 0.005}

torch.set_num_threads(1)  # the network is too small to share out


def train(steps, seed):
    envs = make_vec_env(lambda: gymnasium.make("smith.envs:Smith/Duel-v0", reward=REWARD), 32, seed)
    model = PPO(
        "MlpPolicy", envs, n_steps=256, batch_size=512, n_epochs=4, seed=seed, device="cpu", verbose=1
    )
    model.learn(steps, log_interval=20).save(MODEL)


@functools.cache
def trained():
    return PPO.load(MODEL, device="cpu")


class Policy:
    observes = "vector"  # as in training

    def __init__(self):
        self.model = trained()

    def __call__(self, observation):
        return self.model.predict(observation, deterministic=True)[0]


policy = Policy

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_200_000, help="of a quarter of a game second")
    parser.add_argument("--seed", type=int, default=1)
    train(**vars(parser.parse_args()))
