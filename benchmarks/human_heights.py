"""The ground and the flight that the arena predicts, against a recording of a human in the real game.

python -m benchmarks.human_heights MAP TRACE
"""

import sys

import numpy as np

from benchmarks.movement import COLUMNS
from bridge.game.constants import BODY_HALF_HEIGHT, GRAVITY, STEP_HEIGHT
from bridge.maps.load import load_map
from bridge.records import new
from bridge.space.columns import Columns, ground_for_body, unpack

SECONDS_AHEAD = 0.25


def ground_errors(walking: Columns, trace: np.ndarray) -> np.ndarray:
    """At each moment of running. Infinite where the map has no room for the body."""
    running = trace[(trace["vz"] == 0) & (np.hypot(trace["vx"], trace["vy"]) > 0)]
    places, feet = running["x"] + 1j * running["y"], running["z"] - BODY_HALF_HEIGHT
    floors = [ground_for_body(walking, place, z, STEP_HEIGHT) for place, z in zip(places, feet, strict=True)]
    return np.abs(feet - floors)


def flight_errors(trace: np.ndarray) -> np.ndarray:
    """Of height, over each stretch in the air in which the upward speed never rose, as at a second jump."""
    time, z, vz = trace["time"], trace["z"], trace["vz"]
    errors = []
    for first, last in enumerate(np.searchsorted(time, time + SECONDS_AHEAD)):
        speeds = vz[first : last + 1]
        if last < len(time) and speeds.all() and (np.diff(speeds) <= 0).all():
            seconds = time[last] - time[first]
            errors.append(abs(z[first] + (vz[first] - GRAVITY * seconds / 2) * seconds - z[last]))
    return np.array(errors)


def main() -> None:
    if len(sys.argv) != 3 or (height := load_map(sys.argv[1]).height) is None:
        sys.exit(__doc__)
    trace = np.genfromtxt(sys.argv[2], names=COLUMNS.split())
    ground, flight = ground_errors(unpack(height.walking, new(Columns)), trace), flight_errors(trace)
    near = ground[ground <= STEP_HEIGHT]
    print(f"Ground within a step: {len(near) / len(ground):.1%} of {len(ground)} moments")
    for name, errors in (("There, its error", near), (f"Flight, {len(flight)} stretches", flight)):
        print(f"{name}: median {np.median(errors):.1f}, 90% {np.percentile(errors, 90):.1f} units")


if __name__ == "__main__":
    main()
