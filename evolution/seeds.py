"""Where every random draw comes from. There is no global generator."""

from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    """Keeps streams apart. Stored runs depend on these numbers."""

    BREEDING = 0
    SEARCH = 1
    PLAYOFF = 2
    JUDGING = 3
    DUEL = 4
    RECORDING = 5
    SCREENING = 6
    EXPLOITING = 7
    SIMPLIFYING = 8


def derive_seed(
    run_seed: int, purpose: Purpose, generation: int = 0, individual: int = 0, repeat: int = 0
) -> int:
    """A seed of 63 bits, which is what SQLite's integers hold."""
    sequence = np.random.SeedSequence(run_seed, spawn_key=(purpose.value, generation, individual, repeat))
    return int(sequence.generate_state(1, np.uint64)[0]) >> 1
