"""The movement model against a recording of a human in the real game.

From every moment on the ground, the model starts at the recorded velocity and is fed the recorded
accelerations, one arena tick at a time. Its velocity a quarter of a second later is compared with the
recorded one. The model knows nothing of the walls that the player ran into.

    python -m benchmarks.movement DM-Flux2.human-trace.txt
"""

import sys
from pathlib import Path

import numpy as np

from arena.physics.movement import ground_velocity
from bridge.game.constants import RUN_SPEED, TICK

TICKS_AHEAD = 5
COLUMNS = "time x y z pitch yaw roll vx vy vz ax ay az"


def velocity_errors(trace_file: Path) -> dict[str, np.ndarray]:
    """The model's errors, and for scale those of a guess that the velocity does not change."""
    trace = np.genfromtxt(trace_file, names=COLUMNS.split())
    time, velocity, wish = trace["time"], trace["vx"] + 1j * trace["vy"], trace["ax"] + 1j * trace["ay"]
    wish = np.divide(wish, np.abs(wish), out=np.zeros_like(wish), where=wish != 0)
    model, unchanged = [], []
    for start in np.arange(time[0], time[-1] - TICKS_AHEAD * TICK, TICK):
        first, last = np.searchsorted(time, [start, start + TICKS_AHEAD * TICK])
        stretch = slice(first, last + 1)
        if trace["vz"][stretch].any() or not velocity[stretch].any():
            continue
        predicted = complex(velocity[first])
        for row in np.searchsorted(time, start + TICK * (np.arange(TICKS_AHEAD) + 0.5)):
            predicted = ground_velocity(predicted, complex(wish[row]), RUN_SPEED, TICK)
        model.append(abs(predicted - velocity[last]))
        unchanged.append(abs(velocity[first] - velocity[last]))
    return {"model": np.array(model), "no change": np.array(unchanged)}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(f"{'error, units a second':<22}{'stretches':>10}{'median':>8}{'mean':>8}{'90%':>8}")
    for name, errors in velocity_errors(Path(sys.argv[1])).items():
        figures = (np.median(errors), errors.mean(), np.percentile(errors, 90))
        print(f"{name:<22}{len(errors):>10}" + "".join(f"{figure:>8.1f}" for figure in figures))


if __name__ == "__main__":
    main()
