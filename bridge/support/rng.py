"""Seeded random numbers for compiled code (SplitMix64). Whoever draws owns an `Rng`; nothing is global."""

import numpy as np

from bridge.jit import compiled
from bridge.records import Record, new

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


class Rng(Record):
    state: np.uint64


def stream_seed(seed: int, *stream: int) -> int:
    """The seed of one stream, such as a player's in a round. Different streams are independent."""
    return int(np.random.SeedSequence(seed, spawn_key=stream).generate_state(1, np.uint64)[0])


def new_rng(seed: int, *stream: int) -> Rng:
    return new(Rng, state=stream_seed(seed, *stream))


def seed_dice(dice: Rng, seed: int, *stream: int) -> None:
    dice.state = np.uint64(stream_seed(seed, *stream))


@compiled
def roll(dice: Rng) -> float:
    """Uniform from 0 up to 1."""
    dice.state += _INCREMENT
    bits = dice.state
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIX
    bits ^= bits >> np.uint64(31)
    return float(bits >> np.uint64(11)) * 2.0**-53


@compiled
def between(dice: Rng, low: float, high: float) -> float:
    return low + (high - low) * roll(dice)


@compiled
def pick(dice: Rng, count: int) -> int:
    """One of 0 to `count` - 1."""
    return int(roll(dice) * count)
