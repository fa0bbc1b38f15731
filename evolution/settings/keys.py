"""Settings as plain dictionaries: in sections as a file has them, or flat by dotted key."""

from collections.abc import Mapping
from typing import Any, TypeAlias

Settings: TypeAlias = Mapping[str, Any]


def overlaid(defaults: Settings, given: Settings) -> dict[str, Any]:
    """`given`, with what it leaves out taken from `defaults`, inside sections too."""
    merged = {**defaults, **given}
    for key, section in given.items():
        if isinstance(section, dict) and isinstance(defaults.get(key), dict):
            merged[key] = overlaid(defaults[key], section)
    return merged


def flattened(settings: Settings, prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def changed(settings: Settings, changes: Settings) -> dict[str, Any]:
    """`changes` are values by dotted key."""
    for key, value in changes.items():
        section, _, name = key.rpartition(".")
        settings = overlaid(settings, {section: {name: value}} if section else {name: value})
    return dict(settings)


def section_of(key: str) -> str:
    return key.partition(".")[0]
