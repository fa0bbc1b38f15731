"""The options that choose a mode, and how many play."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import structlog
import typer

if TYPE_CHECKING:
    from evolution.rounds.round import GameRules


class ModeName(StrEnum):
    DM = "dm"
    TDM = "tdm"
    CTF = "ctf"


class TeamName(StrEnum):
    RED = "red"
    BLUE = "blue"


ModeOption = Annotated[
    ModeName | None,
    typer.Option("--mode", case_sensitive=False, help="Deathmatch, team deathmatch or capture the flag."),
]
TeamSizeOption = Annotated[
    int | None, typer.Option(metavar="N", help="In tdm and ctf: the players on each side, up to 4.")
]
PlayersOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="In dm: up to 8 play, and the opponent takes every other place."),
]

_PRESETS = {ModeName.TDM: "teams", ModeName.CTF: "ctf"}


def preset_for(mode: ModeName | None) -> str:
    """The one that gives the map and the rules where no experiment is named."""
    return _PRESETS.get(mode or ModeName.DM, "smith")


def team_options(mode: ModeName | None, team_size: int | None, players: int | None) -> dict[str, object]:
    """As the options of `experiment_changes`."""
    return {"game.mode": mode and mode.value, "game.team_size": team_size, "game.players": players}


def warn_of_lone_teams(rules: "GameRules", *players: object, cure: str) -> None:
    from agent.bots import TeamBot
    from bridge.game.teams import Mode

    if rules.mode == Mode.DM and any(isinstance(player, TeamBot) for player in players):
        structlog.get_logger().warning(
            f"A team is playing a deathmatch, as its first member alone. Add {cure}."
        )
