"""The methods' own defaults, and the named experiments. Each lists only what it changes."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, TypeAlias

from agent.bots import GRID_PERIOD, TEACHER
from agent.vocabulary import Behaviour, Condition
from evolution.settings.quake3_presets import QUAKE3_DEFAULTS, QUAKE3_PRESETS

Settings: TypeAlias = Mapping[str, Any]

DEFAULT_PRESET = "smith"

# The defaults in `Experiment` are Small's experiment. A file that names another method starts from these.
METHOD_DEFAULTS: Mapping[str, Settings] = MappingProxyType(
    {
        "elitist": {
            "generations": 20,
            "population": 16,
            "trials": {"heats": 2},
            "playoff": {"last_generations": 3},
            "live_playoff": {"last_generations": 3},
        },
        "grid": {
            "generations": 30,
            "population": 40,
            "seconds": 45.0,
            "map": "columns",
            "opponent": TEACHER,
            "game": {"only_weapon": "flak_cannon"},
            "fitness": {"kill": 0.0, "death": 0.0, "opponent_health": 1.0, "own_health": 1.0},
            "bot": {"decision_period": GRID_PERIOD},
            # docs/grid.md says why the grid is this wide and the play-off this long.
            "grid": {"width": 3300.0},
            "playoff": {"finalists": 30, "last_generations": 1, "rounds": 40, "judging_rounds": 200},
            "live_playoff": {"last_generations": 1},
        },
        "hybrid": {
            "generations": 30,
            "population": 40,
            "seconds": 180.0,
            "grid": {"server_aim": True},
            "rule_base": {"teacher": "veteran", "seconds": 600.0, "fights_only": True},
            "bot": {"decision_period": GRID_PERIOD},
            "playoff": {"last_generations": 1},
            "live_playoff": {"last_generations": 1},
        },
    }
)

# These go over the method's.
ENGINE_DEFAULTS: Mapping[str, Settings] = MappingProxyType({"quake3": QUAKE3_DEFAULTS})

_COMMANDS_ONLY = MappingProxyType({"mutate_grids": False, "mutation_rate": 0.1})

PRESETS: Mapping[str, Settings] = MappingProxyType(
    {
        "smith": {},
        "grid": {"method": "grid"},
        "grid-2": {"method": "grid", "grid": {"rules": 400}},
        "grid-3": {"method": "grid", "grid": {"size": 15}},
        "grid-4": {"method": "grid", "grid": {"size": 15, "rules": 400}},
        "grid-5": {"method": "grid", "grid": {**_COMMANDS_ONLY}},
        "grid-6": {"method": "grid", "grid": {**_COMMANDS_ONLY, "rules": 400}},
        "hybrid": {"method": "hybrid"},
        # Small's vocabulary, limits, fitness and budget of 500 rounds: only the search differs.
        "elitist": {
            "method": "elitist",
            "elitist": {"most_alike": 2, "initial_rules": 6, "evolve_limits": False},
        },
        # docs/champion.md has the ablation that chose its parts.
        "champion": {
            "method": "elitist",
            "generations": 45,
            "population": 64,
            "opponent": "veteran",
            "fitness": {"kill": 1.0, "rule": 0.2},
            "trials": {"heats": 5, "hall_of_fame": True},
            "elitist": {"parents": 4, "initial_rules": 2},
            "playoff": {"finalists": 12, "last_generations": 10, "rounds": 30, "judging_rounds": 200},
            "vocabulary": {"conditions": list(Condition), "actions": list(Behaviour)},
        },
        **QUAKE3_PRESETS,
    }
)


def overlaid(defaults: Settings, given: Settings) -> dict[str, Any]:
    """`given`, with what it leaves out taken from `defaults`, inside sections too."""
    merged = {**defaults, **given}
    for key, section in given.items():
        if isinstance(section, dict) and isinstance(defaults.get(key), dict):
            merged[key] = overlaid(defaults[key], section)
    return merged
