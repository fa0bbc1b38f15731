"""The settings that differ in Quake III, and the experiments that are made for it."""

from collections.abc import Mapping
from typing import Any

QUAKE3_DEFAULTS: Mapping[str, Any] = {"opponent": "native:4", "map": "columns"}

QUAKE3_PRESETS: Mapping[str, Mapping[str, Any]] = {}
