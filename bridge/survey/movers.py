"""The lifts and doors that a server tells of."""

from collections.abc import Sequence
from typing import NamedTuple

from bridge.game.constants import LIFT_MOVE_TIME, LIFT_OPEN_TIME, TICK
from bridge.gamebots.codec import GarbledError, Message, cast_float
from bridge.gamebots.handshake import skip
from bridge.maps.model import Point

LONGEST_TIME = 60.0  # that a Map holds


class Mover(NamedTuple):
    marker: Point  # its navigation point, which for a lift is at any height
    is_door: bool
    move_time: float = LIFT_MOVE_TIME
    open_time: float = LIFT_OPEN_TIME


def read_movers(description: Sequence[Message]) -> list[Mover]:
    """One for each point that marks a mover. It has the game's default timings if its MOV is missing."""
    told = {line.fields.get("Id"): line.fields for line in description if line.kind == "MOV"}
    movers = []
    for line in description:
        try:
            if line.kind == "NAV" and (line.flag("Door") or line.flag("LiftCenter")):
                fields = told.get(line.fields.get("Mover", ""), {})
                times = {
                    name: min(max(cast_float(fields[key]), TICK), LONGEST_TIME)
                    for key, name in (("MoveTime", "move_time"), ("OpenTime", "open_time"))
                    if key in fields
                }
                movers.append(Mover(line.vector("Location"), line.flag("Door"), **times))
        except GarbledError as error:
            skip(line, error)
    return movers
