"""From the log of a server that did not start to what its owner can do about it."""

import re
from collections.abc import Sequence
from pathlib import Path

from smith.game_server.watchdog import CANNOT_START

LINES_SHOWN = 12

_CURES = (
    (
        r"libstdc\+\+\.so\.5",
        "This old server program needs libstdc++.so.5. Install your system's libstdc++5 package, "
        "or OldUnreal's patch 3374, whose UCC does not need it.",
    ),
    (
        r"error while loading shared libraries: (\S+?):",
        "The program needs the library {0}. Install the system package that has it.",
    ),
    (
        rf"{CANNOT_START}: Permission denied",
        "Programs may not be run from Smith's cache folder. Set SMITH_CACHE to a folder where they may.",
    ),
    (
        CANNOT_START,
        "The program is for another kind of machine, or is a 32-bit one on a system without 32-bit "
        "libraries. Install OldUnreal's patch 3374, which has a 64-bit UCC.",
    ),
    (
        r"MissingIni",
        "The game cannot read its ini files. Check that System has Default.ini. This also happens on FUSE "
        "volumes, such as NTFS on Linux: keep the game and SMITH_CACHE on an ordinary disk.",
    ),
    (
        r"Commandlet server not found",
        "The program does not fit the game's packages, as after half a patch. Install patch 3374 again.",
    ),
    (
        r"(?:Failed to load|Can't find file for package)\W+(?:Class )?GameBots2004",
        "GameBots did not load. Copy GameBots2004.u, .ini and .ucl into System again, spelt just so.",
    ),
    (
        r"Can't find file for package\W+([\w-]+)",
        "The game lacks the package {0}. Install it, or choose another --map.",
    ),
    (
        r"No maplist entries found|Failed to enter",
        "The game could not load the map. Choose another with --map.",
    ),
)
_NO_GAMEBOTS = "If the game itself came up, GameBots did not: check that GameBots2004.u is whole."


def explain_failure(symptom: str, lines: Sequence[str], log_file: Path) -> str:
    log = "\n".join(lines)
    matches = ((re.search(pattern, log), cure) for pattern, cure in _CURES)
    cure = next((cure.format(*found.groups()) for found, cure in matches if found), _NO_GAMEBOTS)
    shown = "".join(f"\n  {line}" for line in [line for line in lines if line][-LINES_SHOWN:])
    return f"The game's server did not start: {symptom}. {cure}\nIts log is {log_file}:{shown}"
