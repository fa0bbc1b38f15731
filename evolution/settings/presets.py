"""The named experiments, and each game's own defaults. Each lists only what it changes."""

from collections.abc import Mapping
from types import MappingProxyType

from agent.vocabulary import SOLO_BEHAVIOURS, SOLO_CONDITIONS, Behaviour, Condition
from evolution.settings.keys import Settings

DEFAULT_PRESET = "smith"

# These go over the method's defaults.
ENGINE_DEFAULTS: Mapping[str, Settings] = MappingProxyType(
    {
        "quake3": {
            "opponent": "native:4",
            "map": "columns",
            "seconds": 45.0,
            "game": {"only_weapon": "lightning_gun"},
            "rule_base": {"teacher": "native:4", "seconds": 1000.0},
        }
    }
)

_COMMANDS_ONLY = MappingProxyType({"mutate_grids": False, "mutation_rate": 0.1})

_FIGHTING_CONDITIONS = (
    Condition.LOW_HEALTH,
    Condition.LOW_AMMO,
    Condition.GOOD_WEAPON,
    Condition.ENEMY_VISIBLE,
    Condition.UNDER_FIRE,
)
_FIGHTING_ACTIONS = (
    Behaviour.STRAFE,
    Behaviour.FALL_BACK,
    Behaviour.FETCH_HEALTH,
    Behaviour.FETCH_WEAPON,
    Behaviour.FETCH_BEST,
)
_TEAM_SEARCH: Settings = MappingProxyType(
    {
        "method": "elitist",
        "generations": 36,
        "population": 32,
        "repeats": 2,
        "opponent": "veteran",
        "seed_bots": ["champion"],
        "trials": {"length": 0.5, "heats": 3},
        "elitist": {
            "parents": 5,
            "most_alike": 2,
            "simplifying_rounds": 60,
        },
        "playoff": {"finalists": 6, "last_generations": 5, "rounds": 20, "judging_rounds": 200},
    }
)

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
        # docs/results.md has the ablation that chose its parts.
        "champion": {
            "method": "elitist",
            "generations": 27,
            "population": 64,
            "opponent": "veteran",
            "fitness": {"kill": 1.0, "rule": 0.2},
            "trials": {"heats": 5, "hall_of_fame": True},
            "elitist": {
                "parents": 4,
                "initial_rules": 2,
                "max_rules": 10,
                "evolve_technique": True,
                "simplifying_rounds": 80,
            },
            "playoff": {"finalists": 12, "last_generations": 10, "rounds": 30, "judging_rounds": 200},
            "vocabulary": {"conditions": list(SOLO_CONDITIONS), "actions": list(SOLO_BEHAVIOURS)},
        },
        "league": {
            "method": "elitist",
            "generations": 81,
            "population": 32,
            "repeats": 25,
            "opponent": "veteran",
            "fitness": {"kill": 1.0, "rule": 0.1},
            "trials": {
                "length": 0.5,
                "heats": 3,
                "more_maps": ["foundry", "columns", "gallery", "towers"],
                "more_opponents": ["veteran:7", "hunter"],
                "hall_of_fame": True,
            },
            "elitist": {
                "parents": 4,
                "initial_rules": 2,
                "max_rules": 10,
                "evolve_technique": True,
                "exploiter_period": 10,
                "simplifying_rounds": 600,
            },
            "playoff": {"finalists": 12, "last_generations": 10, "rounds": 240, "judging_rounds": 200},
            "vocabulary": {"conditions": list(SOLO_CONDITIONS), "actions": list(SOLO_BEHAVIOURS)},
        },
        "teams": {
            **_TEAM_SEARCH,
            "map": "foundry",
            "game": {"mode": "tdm", "weapon_stay": True},
            "fitness": {"kill": 1.0, "rule": 0.2},
            "vocabulary": {
                "conditions": [*_FIGHTING_CONDITIONS, Condition.MATE_VISIBLE, Condition.OUTNUMBERED],
                "actions": [*_FIGHTING_ACTIONS, Behaviour.FOLLOW_MATE],
                "signals": 2,
            },
        },
        "ctf": {
            **_TEAM_SEARCH,
            "generations": 72,  # a team needs several rules at once here, and they come one by one
            "map": "forts",
            "game": {"mode": "ctf", "weapon_stay": True},
            "fitness": {"kill": 0.15, "death": 0.15, "rule": 0.1, "enemy_capture": 6.0, "flag_grab": 0.2},
            "vocabulary": {
                "conditions": [
                    *_FIGHTING_CONDITIONS,
                    Condition.HAS_FLAG,
                    Condition.MATE_HAS_FLAG,
                    Condition.FLAG_TAKEN,
                ],
                "actions": [
                    *_FIGHTING_ACTIONS,
                    Behaviour.CAPTURE_FLAG,
                    Behaviour.GUARD_FLAG,
                    Behaviour.RETURN_FLAG,
                    Behaviour.ESCORT_CARRIER,
                ],
                "signals": 2,
            },
        },
        "night": {"method": "night"},
        # docs/guide/quake3.md says why it departs from the paper.
        "quake3": {
            "method": "grid",
            "engine": "quake3",
            "trials": {"heats": 2},
            "bot": {"decision_period": 0.05},
            "grid": {"size": 35, "width": 2000.0, "rules": 64, "mutate_grids": False},
            "rule_base": {"pooled": True},
            "playoff": {"finalists": 8, "rounds": 20, "judging_rounds": 100},
        },
    }
)
