"""Finding the server's program, GameBots and the maps in a game folder."""

import os
import platform
from pathlib import Path
from typing import NamedTuple

from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.support.files import suggest

SYSTEM = "System"
ARM_SYSTEM = "SystemARM64"
MAPS = "Maps"
MAP_SUFFIX = ".ut2"
DEATHMATCH_PREFIX = "dm-"
CTF_PREFIX = "ctf-"
GAMEBOTS_FILES = ("GameBots2004.u", "GameBots2004.ini")
# Patch 3374 brings UCC and breaks the older programs, which it leaves in place.
PROGRAMS = ("UCC.exe",) if os.name == "nt" else ("UCC", "ucc-bin-linux-amd64", "ucc-bin")


class GameInstallation(NamedTuple):
    folder: Path
    program: Path
    map_name: str


def find_installation(folder: Path, map_name: str, mode: Mode = Mode.DM) -> GameInstallation:
    """`folder` may also be the game's System folder. Names match in any letter case."""
    folder = Path(os.path.abspath(os.path.expanduser(folder)))  # noqa: PTH100, PTH111 (these never raise)
    if folder.name.lower() == SYSTEM.lower() and not entry(folder, SYSTEM):
        folder = folder.parent
    system = entry(folder, SYSTEM)
    if system is None:
        raise InputError(
            f"--game-dir: {folder} has no {SYSTEM} folder. Name the folder that UT2004 is installed in."
        )
    program = _find_program(folder, system)
    if missing := [name for name in GAMEBOTS_FILES if not entry(system, name)]:
        raise InputError(
            f"{system} lacks {' and '.join(missing)}. Copy GameBots2004.u, .ini and .ucl there, from "
            "Main/GameBotsUT2004/System in https://github.com/kefik/Pogamut3."
        )
    return GameInstallation(folder, program, _find_map(folder, map_name, mode))


def entry(folder: Path, name: str) -> Path | None:
    """What is called `name` in `folder`, in any letter case. The exact spelling comes first."""
    found = [path for path in _entries(folder) if path.name.lower() == name.lower()]
    return max(found, key=lambda path: path.name == name, default=None)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (OSError, ValueError):
        return []


def _find_program(folder: Path, system: Path) -> Path:
    on_arm = platform.machine().lower() in ("aarch64", "arm64")
    for place in filter(None, [entry(folder, ARM_SYSTEM) if on_arm else None, system]):
        for name in PROGRAMS:
            if (program := entry(place, name)) and program.is_file():
                return program
    raise InputError(
        f"{system} has no server program for this system ({', '.join(PROGRAMS)}). "
        "Install OldUnreal's patch 3374, which brings one."
    )


def _find_map(folder: Path, name: str, mode: Mode) -> str:
    kind, prefix = ("CTF", CTF_PREFIX) if mode == Mode.CTF else ("deathmatch", DEATHMATCH_PREFIX)
    files = [path for path in _entries(entry(folder, MAPS) or folder) if path.suffix.lower() == MAP_SUFFIX]
    maps = {path.stem.lower(): path.stem for path in files if path.stem.lower().startswith(prefix)}
    if not maps:
        raise InputError(
            f"{folder / MAPS} has no {kind} map ({prefix.upper()}*{MAP_SUFFIX}). Reinstall the game."
        )
    if found := maps.get(name.strip().lower().removesuffix(MAP_SUFFIX)):
        return found
    if name.strip().lower().startswith(DEATHMATCH_PREFIX if mode == Mode.CTF else CTF_PREFIX):
        raise InputError(
            f"--map: {name!r} is no {kind} map. Choose another --mode, or one of the {prefix.upper()} maps."
        )
    raise InputError(f"--map: {folder / MAPS} has no map {name!r}. {suggest(name, maps)}")
