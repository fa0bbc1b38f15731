"""A recording: frames of play with the floors that they were played on, and its .npz file.

It keeps poses and not grids, so one recording serves every grid size and width.
"""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from agent.bots import GridWidth
from agent.grid.table import GridTable
from agent.recordings.frames import MAX_OPPONENTS, Frame, rules_from
from bridge.errors import InputError
from bridge.game.capacities import MAX_COORDINATE
from bridge.maps.model import Map
from bridge.records import new, new_array
from bridge.space.columns import Columns, unpack
from bridge.space.floors import Floors, lay_floors
from bridge.support.files import Model, check_format, validate, write_atomically

RECORDING_FORMAT = 1
MAX_FRAMES = 500_000  # about 14 hours
MAX_BYTES = 128 * 1024 * 1024  # of the file, and of its arrays once unpacked

_LONGEST_FACING = 1.001  # a unit vector, but for rounding


class GridShape(Model):
    size: int
    width: GridWidth

    def __str__(self) -> str:
        return f"{self.size} x {self.size} cells, {self.width:g} units wide"


class _About(Model):
    maps: Annotated[tuple[Map, ...], Field(min_length=1)]
    sources: tuple[str, ...]
    condensed_for: GridShape | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    frames: np.ndarray  # of Frames
    map_of_frame: np.ndarray  # indices into `maps`
    maps: tuple[Map, ...]  # names, and floors or height, only
    sources: tuple[str, ...]  # who played, in words
    condensed_for: GridShape | None = None  # the only grid that its frames were chosen for

    def __len__(self) -> int:
        return len(self.frames)

    def take(self, indices: np.ndarray) -> "Recording":
        return replace(self, frames=self.frames[indices], map_of_frame=self.map_of_frame[indices])

    def rules(self, shape: GridShape) -> GridTable:
        """One rule for each frame."""
        grids = np.zeros((len(self), shape.size, shape.size), np.uint8)
        for index in np.unique(self.map_of_frame):
            floors, here = _space_of(self.maps[index]), self.map_of_frame == index
            grids[here] = rules_from(self.frames[here], floors, shape.size, shape.width).grids
        return GridTable(
            grids, *(self.frames[name].copy() for name in ("forward", "right", "turn", "attack"))
        )


def _space_of(game_map: Map) -> Floors | Columns:
    if game_map.height:
        return unpack(game_map.height.sight, new(Columns))
    floors = new(Floors)
    lay_floors(floors, game_map.floors)
    return floors


def recording_of(frames: np.ndarray, game_map: Map, source: str) -> Recording:
    """`source` says who played, for people to read."""
    height = game_map.height and game_map.height.model_copy(update={"link_kinds": ()})
    floors_only = Map(format=2 if height else 1, name=game_map.name, floors=game_map.floors, height=height)
    return Recording(frames, np.zeros(len(frames), np.int32), (floors_only,), (source,))


def joined(recordings: Sequence[Recording]) -> Recording:
    """All the frames, in order. It stays condensed only if every part is, and for the same grid."""
    maps = list(dict.fromkeys(game_map for part in recordings for game_map in part.maps))
    frames = np.asarray(new_array(Frame, sum(map(len, recordings))))
    np.concatenate([part.frames for part in recordings], out=frames)
    renumbered = [np.array([*map(maps.index, part.maps)], np.int32)[part.map_of_frame] for part in recordings]
    shapes = {part.condensed_for for part in recordings}
    return Recording(
        frames,
        np.concatenate(renumbered),
        tuple(maps),
        tuple(source for part in recordings for source in part.sources),
        shapes.pop() if len(shapes) == 1 else None,
    )


def save_recording(recording: Recording, path: Path) -> None:
    write_atomically(path, recording_bytes(recording))


def load_recording(path: Path) -> Recording:
    try:
        with path.open("rb") as file:
            return parse_recording(file.read(MAX_BYTES + 1), path)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({reason}). `smith record` makes a recording.") from error


def recording_bytes(recording: Recording) -> bytes:
    if len(recording) > MAX_FRAMES:
        raise InputError(
            f"A recording holds at most {MAX_FRAMES:,} frames, not {len(recording):,}. Use fewer."
        )
    frames, file = recording.frames, io.BytesIO()
    about = _About(maps=recording.maps, sources=recording.sources, condensed_for=recording.condensed_for)
    np.savez_compressed(
        file,
        format=RECORDING_FORMAT,
        about=np.frombuffer(about.model_dump_json().encode(), np.uint8),
        map=recording.map_of_frame,
        position=np.column_stack([_as_pairs(frames["position"]), frames["z"]]),
        facing=_as_pairs(frames["facing"]),
        opponent_count=frames["opponent_count"].astype(np.int8),
        opponents=_as_pairs(frames["opponents"][_in_view(frames)]),
        forward=frames["forward"].astype(np.int8),
        right=frames["right"].astype(np.int8),
        turn=frames["turn"],
        attack=frames["attack"],
    )
    return file.getvalue()


def parse_recording(content: bytes, source: object) -> Recording:
    """The recording in a file's bytes. `source` is named in errors."""
    arrays = _Arrays(_unpacked(content, source), source)
    check_format({"format": int(arrays.get("format", (), 1, np.inf))}, RECORDING_FORMAT, source)
    about = _parse_about(arrays.get("about", (None,), 0, 255).astype(np.uint8).tobytes(), source)
    map_of_frame = arrays.get("map", (None,), 0, len(about.maps) - 1).astype(np.int32)
    if len(map_of_frame) > MAX_FRAMES:
        raise InputError(f"{source}: more than the limit of {MAX_FRAMES:,} frames. Is it the right file?")
    return Recording(
        _frames(arrays, len(map_of_frame)), map_of_frame, about.maps, about.sources, about.condensed_for
    )


@dataclass(frozen=True)
class _Arrays:
    """A file's arrays. Compiled code checks no bounds, so each is checked as it is taken out."""

    by_name: Mapping[str, Any]
    source: object

    def get(self, name: str, shape: tuple[int | None, ...], low: float, high: float) -> np.ndarray:
        array = self.by_name.get(name)
        if not isinstance(array, np.ndarray):
            problem = "this array is missing"
        elif array.ndim != len(shape) or (None not in shape and array.shape != shape):
            problem = f"its shape {array.shape} does not fit the other arrays"
        elif (
            array.dtype.kind not in "biuf"
            or not (np.isfinite(array) & (array >= low) & (array <= high)).all()
        ):
            problem = f"expected numbers from {low:g} to {high:g}"
        else:
            return array
        raise InputError(f"{self.source}: {name}: {problem}. `smith record` makes a recording.")


def _unpacked(content: bytes, source: object) -> dict[str, Any]:
    too_large = f"{source}: larger than the limit of {MAX_BYTES >> 20} MB. Is it the right file?"
    if len(content) > MAX_BYTES:
        raise InputError(too_large)
    if not b"PK".startswith(content[:2]):
        raise InputError(f"{source}: not a recording (an .npz file). `smith record` makes one.")
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_BYTES:
                raise InputError(too_large)
            return dict(archive)
    except InputError:
        raise
    except Exception as error:  # numpy reads an array's header as Python source, which can raise anything
        raise InputError(f"{source}: the file is truncated or damaged. Copy or record it again.") from error


def _parse_about(text: bytes, source: object) -> _About:
    try:
        return validate(_About, json.loads(text), f"{source}: about")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: about: not valid JSON ({error}). Record it again.") from error


def _frames(arrays: _Arrays, count: int) -> np.ndarray:
    frames = np.asarray(new_array(Frame, count))
    x, y, frames["z"] = arrays.get("position", (count, 3), -MAX_COORDINATE, MAX_COORDINATE).T
    frames["position"] = x + 1j * y
    frames["facing"] = _as_vectors(arrays.get("facing", (count, 2), -_LONGEST_FACING, _LONGEST_FACING))
    frames["opponent_count"] = arrays.get("opponent_count", (count,), 0, MAX_OPPONENTS)
    opponents = (int(frames["opponent_count"].sum()), 2)
    frames["opponents"][_in_view(frames)] = _as_vectors(
        arrays.get("opponents", opponents, -MAX_COORDINATE, MAX_COORDINATE)
    )
    for name, low, high in (("forward", -1, 1), ("right", -1, 1), ("turn", -180, 180), ("attack", 0, 1)):
        frames[name] = arrays.get(name, (count,), low, high)
    return frames


def _in_view(frames: np.ndarray) -> np.ndarray:
    """Which entries of each frame's `opponents` are in use."""
    return np.asarray(np.arange(MAX_OPPONENTS) < frames["opponent_count"][:, None])


def _as_pairs(vectors: np.ndarray) -> np.ndarray:
    return np.column_stack([vectors.real, vectors.imag])


def _as_vectors(pairs: np.ndarray) -> np.ndarray:
    x, y = pairs.T
    return np.asarray(x + 1j * y)
