"""Grabs, returns and captures, inferred from one bot's batches, since no message announces them.

What is over between two batches is missed, such as a flag that is dropped and at once taken again.
"""

import math
from collections import Counter
from typing import NamedTuple

from bridge.game.teams import FLAG_RETURN_TIME, FlagState
from bridge.gamebots.codec import Message, Triple
from bridge.gamebots.team_perception import flag_state_in, team_in

RETURNER_RANGE = 200.0  # a bot that was so near to its flag in the batch before has returned it
TIMING_SLACK = 1.0  # game seconds by which a flag that went home by itself may seem to have been early


class _Sighting(NamedTuple):
    state: FlagState = FlagState.HOME
    since: float = 0.0
    is_carried_by_us: bool = False
    is_near: bool = False


class FlagCounter:
    def __init__(self, own_id: str) -> None:
        self.own: Counter[str] = Counter()  # the bot's `captures`, `flag_grabs` and `flag_returns`
        self.by_team: tuple[Counter[str], ...] = (Counter(), Counter())  # the last two of those
        self._own_id = own_id
        self._flags = [_Sighting(), _Sighting()]
        self._time = 0.0
        self._self: Message | None = None

    def take(self, line: Message) -> None:
        match line.kind:
            case "BEG":
                self._time = line.number("Time")
            case "SLF":
                self._self = line
            case "DIE":
                self._flags = [flag._replace(is_carried_by_us=False) for flag in self._flags]
            case "FLG" if self._self:
                self._see(line, team_in(self._self), self._self.vector("Location"))

    def _see(self, line: Message, own_team: int, own_place: Triple) -> None:
        team, state = team_in(line), flag_state_in(line)
        was, is_ours = self._flags[team], line.fields.get("Holder") == self._own_id
        is_near = line.flag("Visible") and math.dist(line.vector("Location"), own_place) < RETURNER_RANGE
        self._flags[team] = _Sighting(
            state, was.since if state == was.state else self._time, is_ours, is_near
        )

        grabbed_by_us = is_ours and not was.is_carried_by_us
        self.own["flag_grabs"] += grabbed_by_us
        if state == was.state:
            self.by_team[1 - team]["flag_grabs"] += grabbed_by_us
        elif state != FlagState.HOME:
            self.by_team[1 - team]["flag_grabs"] += was.state != FlagState.HELD
        elif was.state == FlagState.HELD:
            self.own["captures"] += was.is_carried_by_us
        elif self._time - was.since < FLAG_RETURN_TIME - TIMING_SLACK:
            self.by_team[team]["flag_returns"] += 1
            self.own["flag_returns"] += was.is_near and team == own_team
