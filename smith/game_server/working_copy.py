"""A copy of the game to run from, because the game saves its settings to the ini files beside its program.

The System folders are copied. The others, which hold gigabytes that a server only reads, are linked.
"""

import contextlib
import itertools
import json
import re
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType

from bridge.errors import InputError
from bridge.game.constants import TICK_RATE
from bridge.game.teams import Mode
from bridge.gamebots.modes import GAME_TYPES
from bridge.support.user_folders import cache_folder
from evolution.store.folder import FolderTakenError, write_lock
from smith.game_server.installation import ARM_SYSTEM, MAPS, SYSTEM, GameInstallation, entry

Sections = Mapping[str, Mapping[str, str]]

# As the game spells them. On Linux it finds no other spelling, and Steam's copy has `maps`.
CONTENT_FOLDERS = (
    *(MAPS, "Animations", "Help", "KarmaData", "Music"),
    *("Sounds", "Speech", "StaticMeshes", "Textures", "Web"),
)
UNLISTED: Sections = MappingProxyType(
    {
        "IpDrv.MasterServerUplink": {"DoUplink": "False", "UplinkToGamespy": "False", "SendStats": "False"},
        "UWeb.WebServer": {"bEnabled": "False"},
    }
)
# GameBots counts the time between batches in ticks, so at any other rate bots decide less often.
ARENA_TICKS: Sections = MappingProxyType(
    {"IpDrv.TcpNetDriver": dict.fromkeys(("NetServerMaxTickRate", "LanServerMaxTickRate"), str(TICK_RATE))}
)
STEADY_PORTS: Sections = MappingProxyType(
    {"GameBots2004.BotDeathMatch": {"bRandomPorts": "False", "bAllowControlServer": "True"}}
)
# The game makes a missing UT2004.ini from Default.ini.
SETTINGS: Mapping[str, Sections] = MappingProxyType(
    {
        "UT2004.ini": {**UNLISTED, **ARENA_TICKS},
        "Default.ini": {**UNLISTED, **ARENA_TICKS},
        "GameBots2004.ini": STEADY_PORTS,
    }
)


@contextlib.contextmanager
def workplace() -> Iterator[Path]:
    """A folder that no other `smith server` is using. The next one takes it over, so none piles up."""
    with contextlib.ExitStack() as stack:
        for number in itertools.count(1):
            folder = cache_folder() / "servers" / str(number)
            folder.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FolderTakenError):
                stack.enter_context(write_lock(folder))
                break
        yield folder


def make_copy(game: GameInstallation, copy: Path, weapon_stay: bool = False, mode: Mode = Mode.DM) -> Path:
    """Replace `copy` by a fresh one, and return its program."""
    try:
        if copy.exists():
            shutil.rmtree(copy)  # it follows no link
        copy.mkdir()
        for name in CONTENT_FOLDERS:
            if content := entry(game.folder, name):
                _link(content, copy / name)
        for name in (SYSTEM, ARM_SYSTEM):
            if system := entry(game.folder, name):
                _copy_system(system, copy / name)
                _edit_settings(copy / name, weapon_stay, mode)
        in_arm_folder = game.program.parent.name.lower() == ARM_SYSTEM.lower()
        program = copy / (ARM_SYSTEM if in_arm_folder else SYSTEM) / game.program.name
        program.chmod(stat.S_IRWXU)  # unpacking an archive often loses the permission
    except OSError as error:
        raise InputError(
            f"The game's System folder could not be copied to {copy}: {error}. Check that you may read the "
            "game, and the free space; SMITH_CACHE names another place."
        ) from error
    return program


def with_settings(text: str, sections: Sections) -> str:
    """An ini file's text with these values. The game repeats keys for lists, which configparser refuses."""
    lines = re.split(r"\r?\n", text)
    for section, values in sections.items():
        heading, keys = f"[{section}]", {key.lower() for key in values}
        kept, inside, found = [], False, False
        for line in lines:
            if line.lstrip().startswith("["):
                inside = line.strip().lower() == heading.lower()
            if not (inside and line.partition("=")[0].strip().lower() in keys):
                kept.append(line)
            if inside and not found:
                found = True
                kept += _assignments(values)
        lines = kept if found else [*kept, heading, *_assignments(values), ""]
    return "\r\n".join(lines)


def _assignments(values: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in values.items()]


def _copy_system(source: Path, target: Path) -> None:
    """Contents alone: a link would lead back to the user's file, and a read-only copy cannot be saved to."""
    target.mkdir()
    for path in source.iterdir():
        if path.is_file() and path.suffix.lower() != ".log":
            shutil.copyfile(path, target / path.name)
        elif path.is_dir() and not path.is_symlink():
            _copy_system(path, target / path.name)


def _edit_settings(system: Path, weapon_stay: bool, mode: Mode) -> None:
    """Weapon stay is set here, since one in the game's URL could never be changed."""
    steady = {} if mode == Mode.DM else STEADY_PORTS["GameBots2004.BotDeathMatch"]  # each has its own section
    rules = {f"GameBots2004.{GAME_TYPES[mode]}": {**steady, "bWeaponStay": str(weapon_stay)}}
    for name, sections in (*SETTINGS.items(), ("GameBots2004.ini", rules)):
        if ini := entry(system, name):
            raw = ini.read_bytes()
            encoding = "utf-16" if json.detect_encoding(raw) == "utf-16" else "latin-1"
            ini.write_bytes(with_settings(raw.decode(encoding, "replace"), sections).encode(encoding))


def _link(source: Path, link: Path) -> None:
    if sys.platform == "win32":
        import _winapi

        _winapi.CreateJunction(str(source), str(link))  # a symbolic link needs an administrator
    else:
        link.symlink_to(source, target_is_directory=True)
