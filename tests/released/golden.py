"""Short rounds whose results are pinned for each version of the arena's rules.

`python -m tests.released.golden` pins those that the present version lacks. It never changes a result.
"""

import functools
import json
from pathlib import Path
from typing import NamedTuple

from bridge.kinds import Weapon

from agent.bots import STOCK_NAMES, load_bot, parse_bot, shipped_bots
from agent.vocabulary import SOLO_BEHAVIOURS, SOLO_CONDITIONS, Behaviour, Condition
from arena.rounds import RULES_VERSION, Stage, play_round
from bridge.game.teams import Mode
from bridge.maps.load import BUILT_IN_MAPS, load_map
from tests.released.samples import read_json

RESULTS = Path(__file__).with_name("golden_rounds.json")
# The rounds that were pinned with the shipped champion of 044f5c3 go on being played with it.
FIRST_CHAMPION = "first-champion"
SECONDS = 180
FIGURES = ("kills", "deaths", "suicides", "damage_dealt", "damage_taken", "stuck_seconds")


class Case(NamedTuple):
    bots: tuple  # each a name, or a list of Smith rules
    map: str = "duel"
    seed: int = 1
    weapon_stay: bool = False
    only_weapon: Weapon = Weapon.NONE
    mode: Mode = Mode.DM


def _testing(condition):
    return [
        {"when": {condition: True}, "do": "strafe"},
        {"when": {"enemy_visible": True, condition: False}, "do": "engage"},
        {"do": "collect"},
    ]


def _doing(action):
    return [{"when": {"good_weapon": False, "enemy_visible": False}, "do": "collect"}, {"do": action}]


def _in_a_team(rules):
    """Beside mates who go for the flag and send every signal."""
    mates = [[{"do": "capture_flag", "send": signal}] for signal in (1, 2, 3)]
    return Case((rules, *mates, *["hunter:2"] * 4), "forts", seed=10, mode=Mode.CTF)


def _team_testing(condition):
    return [{"when": {condition: True}, "do": "strafe"}, {"do": "capture_flag"}]


CONDITIONS = [condition.name.lower() for condition in Condition]
ACTIONS = [action.name.lower() for action in Behaviour]
CROWD = ("veteran:7", "hunter:1", "teacher", FIRST_CHAMPION, "chimera", "hybrid", "grid", "idle")
CASES = {
    **{f"stock-{name}": Case((name, "hunter"), seed=2) for name in STOCK_NAMES},
    **{f"shipped-{name}": Case((name, "hunter"), "columns", seed=3) for name in shipped_bots()},
    "shipped-champion": Case((FIRST_CHAMPION, "hunter"), "columns", seed=3),
    **{f"technique-{name}": Case(("champion", "veteran:7"), name, seed=9) for name in ("duel", "gallery")},
    **{f"condition-{name}": Case((_testing(name), "hunter:2"), seed=4) for name in CONDITIONS},
    "condition-above_enemy": Case((_testing("above_enemy"), "hunter:2"), "gallery", seed=4),
    **{f"action-{name}": Case((_doing(name), "hunter"), seed=5) for name in ACTIONS},
    **{f"condition-{name}": _in_a_team(_team_testing(name)) for name in CONDITIONS[len(SOLO_CONDITIONS) :]},
    **{
        f"condition-role_{role}": Case((_team_testing(f"role_{role}"),) * 8, "forts", mode=Mode.CTF)
        for role in (1, 2, 3, 4)
    },
    **{f"action-{name}": _in_a_team(_doing(name)) for name in ACTIONS[len(SOLO_BEHAVIOURS) :]},
    **{
        f"stock-{mode.name.lower()}": Case(("veteran",) * 4 + ("hunter",) * 4, "forts", 11, True, mode=mode)
        for mode in (Mode.TDM, Mode.CTF)
    },
    **{f"map-{name}": Case((FIRST_CHAMPION, "veteran"), name, seed=6) for name in BUILT_IN_MAPS},
    **{
        f"only-{weapon.name.lower()}": Case(("grid", "veteran"), "columns", seed=7, only_weapon=weapon)
        for weapon in Weapon
        if weapon is not Weapon.NONE
    },
    "weapon-stay": Case((FIRST_CHAMPION, "veteran"), seed=6, weapon_stay=True),
    "eight-players": Case(CROWD, "foundry", seed=8),
}


@functools.cache
def _stage(name):
    return Stage(load_map(name))


def play(name):
    """Each player's figures."""
    case = CASES[name]
    bots = [
        load_bot(bot) if isinstance(bot, str) else parse_bot({"kind": "smith", "rules": bot}, name)
        for bot in case.bots
    ]
    performances = play_round(
        _stage(case.map), bots, SECONDS, case.seed, case.weapon_stay, case.only_weapon, case.mode
    )
    return [
        {figure: getattr(each, figure) for figure in FIGURES} | {"rule_usage": list(each.rule_usage)}
        for each in performances
    ]


def pin_missing(path=RESULTS):
    """Returns how many rounds were added."""
    versions = read_json(path)
    pinned = versions.setdefault(str(RULES_VERSION), {})
    missing = {name: play(name) for name in CASES if name not in pinned}
    pinned |= missing
    blocks = (
        f'  "{version}": {{\n'
        + ",\n".join(f'    "{name}": {json.dumps(result)}' for name, result in rounds.items())
        + "\n  }"
        for version, rounds in versions.items()
    )
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8", newline="\n")
    return len(missing)


if __name__ == "__main__":
    print(f"Pinned {pin_missing()} rounds for version {RULES_VERSION} of the rules.")
