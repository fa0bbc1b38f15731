"""How the time and the memory of an import grow with a hall of pillars, flat and with height.

python -m benchmarks.import_growth
"""

import json
import shutil
import tempfile
import time
import tracemalloc
import uuid
from pathlib import Path

from bridge.maps.importing import import_map

PITCH, PILLAR = 400, 120
SIDES = (10, 17)  # pillars


def flat_hall(folder: Path, side: int) -> Path:
    size, half = PITCH * (side + 1), PILLAR // 2
    centres = [(x, y) for x in range(PITCH, size, PITCH) for y in range(PITCH, size, PITCH)]
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    floor = {
        "outline": [(0, 0), (size, 0), (size, size), (0, size)],
        "holes": [[(x + half * across, y + half * down) for across, down in corners] for x, y in centres],
    }
    starts = [{"position": (place, place, 44)} for place in (100, size - 100)]
    path = folder / f"hall-{side}.json"
    path.write_text(json.dumps({"format": 1, "floors": [floor], "starts": starts}))
    return path


def sloping_hall(folder: Path, side: int) -> Path:
    edges = [
        edge for start in range(0, PITCH * (side + 1), PITCH) for edge in (start, start + PITCH - PILLAR)
    ]
    count = len(edges)
    lines = [f"v {x} {y} {x // 10}" for y in edges for x in edges]
    lines += [
        f"p {first} {first + 1} {first + count + 1} {first + count}"
        for row in range(count - 1)
        for column in range(count - 1)
        for first in [row * count + column]
        if not (row % 2 and column % 2)
    ]
    path = folder / f"hall-{side}.navmesh"
    path.write_text("\n".join(lines))
    return path


def under_a_new_name(path: Path) -> Path:
    """So that no import of it is cached."""
    return Path(shutil.copy(path, path.with_stem(uuid.uuid4().hex)))


def cost(path: Path) -> tuple[float, float]:
    """The processor's seconds and the peak megabytes."""
    started = time.process_time()
    import_map(under_a_new_name(path))
    seconds = time.process_time() - started
    tracemalloc.start()
    import_map(under_a_new_name(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for hall in (flat_hall, sloping_hall):
            cost(hall(Path(folder), 2))  # compiles
            for side in SIDES:
                seconds, megabytes = cost(hall(Path(folder), side))
                print(f"{hall.__name__}, {side**2} pillars: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
