"""From whatever names a map to a Map that the arena can play."""

import os
from pathlib import Path

from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.maps.file import read_map
from bridge.maps.model import Map
from bridge.support.files import suggest

DEFAULT_MAP = "duel"
USUAL_MAPS = {Mode.DM: DEFAULT_MAP, Mode.TDM: "foundry", Mode.CTF: "forts"}
BUILT_IN_MAPS = {
    "duel": "rooms and loops, for two",
    "columns": "one small room with columns",
    "foundry": "a hall and eight rooms, for up to eight",
    "forts": "two forts with a flag each and three ways between them, for up to eight",
}
BUILT_IN_HEIGHT_MAPS = {
    "gallery": "two floors with a lift, a jump pad and a drop, for two",
    "towers": "three floors with lifts, doors, a teleporter and lava, for up to eight",
}
BUILT_IN_NAMES = BUILT_IN_MAPS | BUILT_IN_HEIGHT_MAPS
BUILT_IN_FOLDER = Path(__file__).parent / "builtin"


def find_map(name: str) -> Path:
    """The file that `name` stands for. A built-in name comes before a file of that name."""
    if name in BUILT_IN_NAMES:
        return BUILT_IN_FOLDER / f"{name}.json"
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for an overlong name)
        raise InputError(
            f"{name}: no such file or built-in map. Check the path. {suggest(name, BUILT_IN_NAMES)}"
        )
    return path


def load_map(name: str) -> Map:
    """A built-in map, a map file, a `.navmesh` or an `.obj`: checked, and with a graph."""
    path = find_map(name)
    if name in BUILT_IN_MAPS:
        return read_map(path)  # the tests check these, which spares every command the geometry libraries
    from bridge.maps.importing import import_map

    return import_map(path).map


def load_flat_map(name: str, user: str) -> Map:
    """For a `user` that knows no height. A navmesh is flattened, with a warning, or else refused."""
    if name in BUILT_IN_MAPS:
        return load_map(name)
    from bridge.maps.importing import import_map

    return require_flat(import_map(find_map(name), flatten=True).map, user)


def require_flat(map: Map, user: str) -> Map:
    if map.height:
        raise InputError(
            f"The map {map.name} has height, and {user} takes only flat maps. "
            f"Choose one, such as {DEFAULT_MAP!r}."
        )
    return map


def check_mode(map: Map, mode: Mode) -> None:
    if mode == Mode.CTF and map.bases is None:
        raise InputError(
            f"The map {map.name} has no two flag bases that a way joins, so it cannot be played in ctf. "
            "Choose 'forts', a map file with 'bases', or a CTF map with its points file."
        )
