"""The settings that differ in Quake III, and the experiments that are made for it."""

from collections.abc import Mapping
from typing import Any

QUAKE3_DEFAULTS: Mapping[str, Any] = {
    "opponent": "native:4",
    "map": "columns",
    "seconds": 45.0,
    "game": {"only_weapon": "lightning_gun"},
    "rule_base": {"teacher": "native:4", "seconds": 1000.0},
}

# docs/quake3.md says why it departs from the paper.
QUAKE3_PRESETS: Mapping[str, Mapping[str, Any]] = {
    "quake3": {
        "method": "grid",
        "engine": "quake3",
        "trials": {"heats": 2},
        "bot": {"decision_period": 0.05},
        "grid": {"size": 35, "width": 2000.0, "rules": 64, "mutate_grids": False},
        "rule_base": {"pooled": True},
        "playoff": {"finalists": 8, "rounds": 20, "judging_rounds": 100},
    }
}
