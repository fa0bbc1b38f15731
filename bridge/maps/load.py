"""From whatever names a map to a Map that the arena can play."""

from pathlib import Path

from bridge.errors import InputError
from bridge.files import suggest
from bridge.maps.file import read_map
from bridge.maps.model import Map

DEFAULT_MAP = "duel"
BUILT_IN_MAPS = ("duel", "columns", "foundry")
BUILT_IN_FOLDER = Path(__file__).parent / "builtin"


def load_map(name: str) -> Map:
    """`name` is a built-in map, a map file or a `.navmesh`."""
    if name in BUILT_IN_MAPS:
        return read_map(BUILT_IN_FOLDER / f"{name}.json")
    if not Path(name).is_file():
        raise InputError(f"{name}: no such map file or built-in map. {suggest(name, BUILT_IN_MAPS)}")
    return read_map(Path(name))
