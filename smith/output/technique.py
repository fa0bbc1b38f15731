"""How a bot's technique differs from the default one."""

from typing import NamedTuple

from agent.technique.parameters import PARAMETERS, Technique
from smith.output.tables import plain_table
from smith.output.terminal import say

MOST_SHOWN = 10


class Departure(NamedTuple):
    name: str
    value: float
    default: float
    unit: str
    meaning: str


def departures(technique: Technique) -> list[Departure]:
    """The farthest first, as a share of the parameter's range."""
    return [
        Departure(name, value, PARAMETERS[name].default, PARAMETERS[name].unit, PARAMETERS[name].meaning)
        for name, value in technique.departures().items()
    ]


def print_technique(technique: Technique) -> None:
    if not (changed := departures(technique)):
        return
    which = f" The {MOST_SHOWN} that differ most are:" if len(changed) > MOST_SHOWN else ""
    say(f"\nIts technique sets {len(changed)} of the {len(PARAMETERS)} parameters.{which}\n", style="bold")
    table = plain_table("Parameter", "Value", "Default", "Unit", "Meaning", numbers=("Value", "Default"))
    table.columns[0].no_wrap = True
    for each in changed[:MOST_SHOWN]:
        table.add_row(each.name, f"{each.value:g}", f"{each.default:g}", each.unit, each.meaning)
    say(table)
