"""From a preset, a TOML file or a run folder, and changes to it, to an experiment.

They are merged as plain dictionaries and validated once, so a change means what the same line in a file does.
"""

import os
from pathlib import Path
from typing import NamedTuple

import pydantic

from bridge.errors import InputError
from bridge.support.files import check_format, explain, read_text, read_toml, refuse_flags_as_numbers, suggest
from evolution.plan import Plan
from evolution.plugins import copies_in_use, plugin_changes, with_words
from evolution.settings.experiment import EXPERIMENT_FORMAT, UNUSED_BY, Experiment
from evolution.settings.keys import Settings, changed, flattened
from evolution.settings.paths import anchored
from evolution.settings.presets import PRESETS
from evolution.settings.toml import chosen_in_file, with_changes
from evolution.settings.unused import warn_of_unused
from evolution.store.opening import read_run


class Loaded(NamedTuple):
    experiment: Experiment
    earlier: Plan | None  # if it came from a run folder
    given: list[str]  # the keys that the user chose


def read_experiment(name: str, changes: Settings, fixed: Settings) -> Loaded:
    """`changes` are the user's, and `fixed` the command's own. Both are by dotted key."""
    earlier, folder, content = None, None, PRESETS.get(name.strip().lower())
    if content is None and name and os.path.isdir(name):  # noqa: PTH112 (unlike Path's, it never raises)
        with read_run(Path(name)) as store:
            earlier = store.plan
        # What the run's method never used is left to a new method's defaults.
        left_out = UNUSED_BY[earlier.experiment.method] if "method" in changes else ()
        content = earlier.experiment.model_dump(exclude=set(left_out))
    elif content is None:
        content, folder = _read_file(name), Path(name).parent
    typed = {**changes, **fixed}
    if typed.get("from_run") or typed.get("seed_bots"):  # the first generation has one source
        replaced = [
            key for key in ("from_run", "seed_bots") if folder and content.get(key) and key not in typed
        ]
        warn_of_unused(replaced, dict.fromkeys(replaced, "the command line gives the first generation"))
        typed = {"from_run": "", "seed_bots": [], **typed}
    try:
        plugins = (*(earlier.plugins if earlier else ()), *copies_in_use())
        experiment = Experiment.model_validate(with_words(changed(content, typed), plugins))
    except pydantic.ValidationError as error:
        place = [str(part) for part in error.errors()[0]["loc"]]
        on_command_line = any(
            all(a == b for a, b in zip(key.split("."), place, strict=False)) for key in typed
        )
        raise explain(error, "Command line" if place and on_command_line else name) from error
    refuse_flags_as_numbers(content, experiment, name)
    refuse_flags_as_numbers(changed({}, typed), experiment, "Command line")
    in_file = chosen_in_file(read_text(Path(name)), content, experiment) if folder else []
    given = [*in_file, *changes]
    if earlier is None and copies_in_use():
        experiment = with_changes(experiment, plugin_changes(flattened(experiment.model_dump()), given))
    return Loaded(anchored(experiment, typed, folder), earlier, given)


def _read_file(name: str) -> Settings:
    if not os.path.exists(name):  # noqa: PTH110
        raise InputError(
            f"Experiment {name!r} is not a TOML file, a run folder or a preset. {suggest(name, PRESETS)}"
        )
    content = read_toml(Path(name))
    if not content:
        raise InputError(f"{name}: holds no settings. `smith init` prints a file to start from.")
    check_format(content, EXPERIMENT_FORMAT, name)
    return content
