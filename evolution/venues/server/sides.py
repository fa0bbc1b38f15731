"""Which of our bots join a round on a server, and on which team."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.bots import Bot
from bridge.errors import InputError
from bridge.game.teams import BLUE, RED, Mode
from bridge.gamebots.address import Address
from bridge.gamebots.connection import RefusedError
from bridge.gamebots.control import Occupant
from bridge.gamebots.modes import SMALLER_TEAM
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.round import GameRules, Round

NATIVES_TEAM = BLUE  # they cannot change it, and to add them again would give them other characters


class TeamPlace(NamedTuple):
    bot: Bot
    team: int
    member: int


def refuse_free_for_all(rules: GameRules) -> None:
    if rules.mode == Mode.DM and not rules.is_duel:
        raise InputError(
            f"A free-for-all of {rules.players} is played only in the arena, since a server does not tell "
            "who hurt whom. Leave out --server, or leave game.players (--players) at 2."
        )


def places_in(round_: Round, others: Sequence[Occupant], address: Address) -> list[TeamPlace]:
    """Team by team, with the one on trial first. `others` are on the server already."""
    first = _team_on_trial(round_, others, address)
    sides = (SMALLER_TEAM, SMALLER_TEAM) if round_.rules.mode == Mode.DM else (first, 1 - first)
    return [
        TeamPlace(bot, side, member)
        for side, team in zip(sides, round_.teams, strict=True)
        for member, bot in enumerate(team)
        if not isinstance(bot, NativeBot | External)
    ]


def _team_on_trial(round_: Round, others: Sequence[Occupant], address: Address) -> int:
    if isinstance(round_.opponent, NativeBot):
        return 1 - NATIVES_TEAM
    if round_.rules.mode == Mode.DM or not isinstance(round_.opponent, External):
        return round_.side
    free = {RED, BLUE} - {other.team for other in others}
    if not free:
        raise RefusedError(
            f"{address} has players on both teams, so none is free for ours. Put them all on one team."
        )
    return min(free)
