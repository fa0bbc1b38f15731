"""From whatever names a map to a Map that the arena can play."""

import os
from pathlib import Path

from bridge.errors import InputError
from bridge.maps.file import read_map
from bridge.maps.model import Map
from bridge.support.files import suggest

DEFAULT_MAP = "duel"
BUILT_IN_MAPS = {
    "duel": "rooms and loops, for two",
    "columns": "one small room with columns",
    "foundry": "a hall and eight rooms, for up to eight",
}
BUILT_IN_FOLDER = Path(__file__).parent / "builtin"


def find_map(name: str) -> Path:
    """The file that `name` stands for. A built-in name comes before a file of that name."""
    if name in BUILT_IN_MAPS:
        return BUILT_IN_FOLDER / f"{name}.json"
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for an overlong name)
        raise InputError(
            f"{name}: no such file or built-in map. Check the path. {suggest(name, BUILT_IN_MAPS)}"
        )
    return path


def load_map(name: str) -> Map:
    """A built-in map, a map file or a `.navmesh`: checked, on one floor, and with a graph."""
    path = find_map(name)
    if name in BUILT_IN_MAPS:
        return read_map(path)  # the tests check these, which spares every command the geometry libraries
    from bridge.maps.importing import import_map

    return import_map(path).map
