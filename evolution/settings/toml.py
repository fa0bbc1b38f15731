"""Experiments as text: the commented TOML file, and `KEY=VALUE` changes."""

import difflib
import json
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import structlog

from bridge.errors import InputError
from bridge.support.files import Model, has_escape, validate
from evolution.settings.experiment import UNUSED_BY, Experiment
from evolution.settings.keys import Settings, changed, flattened, section_of
from evolution.settings.presets import PRESETS

_HEADER = (
    "# A Smith experiment. Run it with `smith evolve THIS_FILE`.",
    "# A setting that is left out keeps its default. Paths are relative to this file.",
)
_OWN_VALUES = "# As written, these differ from the nearest preset:"


def experiment_text(experiment: Experiment) -> str:
    own = _beyond_presets(_printed(experiment), experiment)
    remark = [f"{_OWN_VALUES}{''.join(_entry(*each) for each in own.items())}"] if own else []
    return "\n".join([*_HEADER, *remark, *_lines(experiment)]) + "\n"


def chosen_in_file(text: str, content: Settings, experiment: Experiment) -> list[str]:
    """The keys of a file, without those that still hold what `smith init` wrote."""
    values = flattened(content)
    if _HEADER[0] not in text and len(values) < len(_printed(experiment)) / 2:
        return list(values)  # it was written by hand
    remark = text.partition(_OWN_VALUES)[2].partition("\n")[0]
    edited = _beyond_presets(values, experiment)
    return [key for key, value in edited.items() if _entry(key, value) not in remark]


def parse_changes(assignments: Iterable[str]) -> dict[str, Any]:
    """The values in `KEY=VALUE` texts, by dotted key. A value is TOML; text needs no quotes."""
    known = flattened(Experiment().model_dump(mode="json"))
    changes = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        key = key.lower()
        if not equals:
            raise InputError(f"--set {assignment}: expected KEY=VALUE, such as chimera.mutation_rate=0.1.")
        if key not in known:
            raise InputError(f"--set {assignment}: unknown key {key!r}. {_suggest_key(key, known)}")
        if key in changes:
            structlog.get_logger().warning(f"Not used: the first --set {key}, because it is set again.")
        changes[key] = _value(text, default=known[key])
    return changes


def with_changes(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    return validate(Experiment, changed(experiment.model_dump(), changes), "Command line")


def differences(old: Experiment, new: Experiment) -> list[tuple[str, str, str]]:
    """Each dotted key that differs, with its two values as a file would have them."""
    before, after = (flattened(experiment.model_dump(mode="json")) for experiment in (old, new))
    return [
        (key, json.dumps(was), json.dumps(after[key])) for key, was in before.items() if was != after[key]
    ]


def differences_that_count(old: Experiment, new: Experiment) -> list[tuple[str, str, str]]:
    """The same, without the settings that the new method has no use for."""
    unused = UNUSED_BY[new.method]
    return [(key, was, now) for key, was, now in differences(old, new) if section_of(key) not in unused]


def _entry(key: str, value: object) -> str:
    return f" {key} = {json.dumps(value, default=str)};"


def _printed(experiment: Experiment) -> dict[str, Any]:
    return flattened(experiment.model_dump(mode="json", exclude=set(UNUSED_BY[experiment.method])))


def _beyond_presets(values: Settings, experiment: Experiment) -> dict[str, Any]:
    """Those of `values` that differ from the nearest preset's."""
    own = {"method": experiment.method, "engine": experiment.engine}
    presets = (
        _printed(Experiment(**{**preset, **more})) for preset in PRESETS.values() for more in ({}, own)
    )
    return min(
        ({key: value for key, value in values.items() if each.get(key) != value} for each in presets), key=len
    )


def _lines(model: Model) -> Iterator[str]:
    """TOML's numbers, booleans, strings and arrays can all be written as JSON writes them."""
    values = model.model_dump(mode="json")
    for key, field in type(model).model_fields.items():
        if key not in values or (isinstance(model, Experiment) and key in UNUSED_BY[model.method]):
            continue
        comment = [f"# {field.description}"] if field.description else []
        if isinstance(section := getattr(model, key), Model):
            yield from ["", *comment, f"[{key}]", *_lines(section)]
        else:
            gap = [""] if isinstance(model, Experiment) else []
            yield from [*gap, *comment, f"{key} = {json.dumps(values[key], ensure_ascii=False)}"]


def _suggest_key(wrong: str, known: Mapping[str, Any]) -> str:
    close = [key for key in known if key.endswith(f".{wrong}")] or difflib.get_close_matches(wrong, known)
    return (f"Did you mean {close[0]!r}? " if close else "") + "`smith init EXPERIMENT` prints its settings."


def _value(text: str, default: object) -> Any:
    """As typed: a backslash is a backslash, and a shell may or may not have stripped the quotes."""
    try:
        value = tomllib.loads(f"value = {text.lower() if isinstance(default, bool) else text}")["value"]
    except (ValueError, RecursionError):
        value = text.strip('"')
    value = text.strip('"') if has_escape(value) else value
    if isinstance(default, list) and not isinstance(value, list):
        return [name.strip(" '\"") for name in text.strip("[]").split(",") if name.strip()]
    return text if isinstance(default, str) and not isinstance(value, str) else value
