"""Level geometry as Pogamut's tools export it: an `.obj`, with a `.scale` and a `.centre` beside it."""

import math
from pathlib import Path

import numpy as np

from bridge.errors import InputError
from bridge.game.capacities import MAX_COORDINATE
from bridge.maps.cache import MOST_BYTES
from bridge.maps.file import beside
from bridge.maps.height.editing import Numbers
from bridge.support.files import read_lines, read_text

MOST_LINES = 3_000_000
MARKER_FACES = 6
MARKER_SIZE = (150.0, 150.0, 200.0)
NO_COMMAS = "Write a point for decimals, and spaces between numbers."


def geometry_files(path: Path) -> list[Path]:
    files = [path]
    for suffix in (".scale", ".centre"):
        if not (file := beside(path, suffix)):
            raise InputError(
                f"{path.with_suffix(suffix)}: it is missing, and {path.name} cannot be placed in the world "
                "without it. Pogamut's exporter writes it beside the geometry: copy it too."
            )
        files.append(file)
    return files


def read_geometry(path: Path) -> Numbers:
    """Triangles in world units, by triangle, corner and axis."""
    _, scale_file, centre_file = geometry_files(path)
    (scale,), centre = _read_numbers(scale_file, 1), _read_numbers(centre_file, 3)
    if scale <= 0:
        raise InputError(f"{scale_file}: the scale must be above zero, not {scale:g}.")
    vertices: list[tuple[float, float, float]] = []
    faces: list[tuple[int, int, int]] = []
    for number, line in enumerate(read_lines(path, MOST_LINES, MOST_BYTES), start=1):
        kind, *fields = line.partition("#")[0].split() or [""]
        try:
            if kind == "v":
                x, z, y = map(_finite, fields[:3])
                vertices.append((x, y, z))
            elif kind == "f":
                faces += _triangles_of(fields, len(vertices))
        except ValueError as error:
            cure = (
                NO_COMMAS if "," in line else "Correct that line, or copy the file again if it is cut short."
            )
            raise InputError(
                f"{path}, line {number}: expected 'v X Y Z', or 'f I J K ...' of the {len(vertices)} "
                f"vertices so far, which count from 1; not {line.strip()!r:.60}. {cure}"
            ) from error
    if not faces:
        raise InputError(f"{path}: it has no faces ('f' lines). Is it level geometry, and is it whole?")
    with np.errstate(over="ignore"):
        triangles: Numbers = (np.array(vertices) * scale + centre)[np.array(faces)]
    if not (np.abs(triangles) < MAX_COORDINATE - 1000).all():
        raise InputError(f"{path}: a vertex lies outside the game's world. Check it, and {scale_file.name}.")
    return _without_markers(triangles)


def _triangles_of(fields: list[str], vertex_count: int) -> list[tuple[int, int, int]]:
    """A negative number counts back from the last vertex so far."""
    numbers = (int(field.partition("/")[0]) for field in fields)
    first, *others = (vertex_count + number if number < 0 else number - 1 for number in numbers)
    if len(others) < 2 or min(first, *others) < 0 or max(first, *others) >= vertex_count:
        raise ValueError("not a face")
    return [(first, others[index - 1], others[index]) for index in range(1, len(others))]


def _finite(word: str) -> float:
    if not math.isfinite(number := float(word)):
        raise ValueError("not finite")
    return number


def _read_numbers(path: Path, count: int) -> list[float]:
    text = read_text(path, 1024).strip()
    try:
        numbers = [*map(_finite, text.split())]
    except ValueError:
        numbers = []
    if len(numbers) != count:
        cure = NO_COMMAS if "," in text else "Copy it again from where the geometry came."
        raise InputError(
            f"{path}: expected {'one number' if count == 1 else 'three numbers'}, not {text!r:.60}. {cure}"
        )
    return numbers


def _without_markers(triangles: Numbers) -> Numbers:
    """The exporter ends the file with a pyramid for each jump pad and jump spot. The game has none."""
    while len(triangles) > MARKER_FACES and np.allclose(
        np.ptp(triangles[-MARKER_FACES:].reshape(-1, 3), axis=0), MARKER_SIZE, atol=1
    ):
        triangles = triangles[:-MARKER_FACES]
    return triangles
