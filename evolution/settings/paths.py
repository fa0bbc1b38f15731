"""The settings that can name a file. A name is looked for beside what gave it, and nowhere else."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from agent.bots import STOCK_NAMES, shipped_bots
from bridge.maps.load import BUILT_IN_NAMES
from evolution.settings.experiment import Experiment
from evolution.settings.keys import flattened
from evolution.settings.toml import with_changes

_BOT_NAMES = (*STOCK_NAMES, "native", "external")
# Each such setting, and the names that no file can take from it.
_RESERVED: dict[str, Collection[str]] = {
    **dict.fromkeys(("map", "trials.more_maps"), BUILT_IN_NAMES),
    **dict.fromkeys(("opponent", "trials.more_opponents", "seed_bots"), _BOT_NAMES),
    **dict.fromkeys(("rule_base.file", "rule_base.teacher", "rule_base.against"), _BOT_NAMES),
    **dict.fromkeys(("night.founders", "night.sparring_partners"), _BOT_NAMES),
    "from_run": (),
}


def anchored(experiment: Experiment, typed: Collection[str], folder: Path | None) -> Experiment:
    """With its paths absolute: those `typed` from the working folder, and the rest from `folder`, if any."""
    values, paths = flattened(experiment.model_dump()), {}
    for key, reserved in _RESERVED.items():
        if (start := Path() if key in typed else folder) and (value := values[key]):
            names = [
                _anchor(name, start, reserved) for name in ([value] if isinstance(value, str) else value)
            ]
            paths[key] = names[0] if isinstance(value, str) else names
    return with_changes(experiment, paths)


def bot_location(name: str) -> str:
    """For `load_bot`. Once anchored, a shipped bot's name cannot mean a folder that happens to be here."""
    shipped = shipped_bots().get(name.strip().lower())
    return str(shipped) if shipped and os.path.lexists(name) else name


def _anchor(name: str, folder: Path, reserved: Collection[str]) -> str:
    path = os.path.abspath(folder / os.path.expanduser(name.strip()))  # noqa: PTH100, PTH111
    word = re.fullmatch(r"\s*([\w-]+)\s*(:[^/\\]*)?", name)
    if word and word[1].lower() in reserved:
        return name.strip().lower()
    if not word or os.path.exists(path):  # noqa: PTH110 (unlike Path's, it never raises)
        return path
    # A word that names no file is a shipped bot or a mistyped name, and the error should treat it as one.
    is_shipped = reserved is _BOT_NAMES and name.strip().lower() in shipped_bots()
    return name if is_shipped or not os.path.lexists(name) else path
