"""The settings that differ in Quake III, and the experiments that are made for it."""

from collections.abc import Mapping
from typing import Any

QUAKE3_DEFAULTS: Mapping[str, Any] = {
    "opponent": "native:4",
    "map": "columns",
    "seconds": 45.0,
    "game": {"only_weapon": "link_gun"},
    "rule_base": {"teacher": "native:4"},
}

QUAKE3_PRESETS: Mapping[str, Mapping[str, Any]] = {}
