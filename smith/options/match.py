"""From the command line to the map, the length and the rules of a match in the arena."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from smith.options.common import EXPERIMENT_HELP, experiment_changes
from smith.options.teams import ModeName, preset_for, team_options

if TYPE_CHECKING:
    from evolution.plan import Plan

ExperimentOption = Annotated[
    str | None,
    typer.Option(
        metavar="E",
        help=f"Gives the map and the rules. {EXPERIMENT_HELP} "
        "Default: the bot's own run, or smith, or the mode's own.",
    ),
]


class MatchOptions(NamedTuple):
    """Each field is named as its option is. None is an option that was not given."""

    experiment: str | None
    map: str | None
    seconds: float | None
    seed: int | None
    set: list[str] | None
    mode: ModeName | None = None
    team_size: int | None = None
    players: int | None = None

    def plan(self, bot_name: str, opponent_name: str) -> "Plan":
        from agent.bots import check_playable, load_bot
        from evolution.planning import load_match

        plan = load_match(self.experiment_for(bot_name), self.changes(), opponent_name)
        check_playable(plan.opponent, load_bot(bot_name))
        return plan

    def experiment_for(self, bot_name: str) -> str:
        """The one that is named, or the bot's own run if that is of this mode, or the mode's preset."""
        from bridge.support.enum_names import name_of
        from evolution.planning import load_experiment

        if self.experiment:
            return self.experiment
        if is_run(bot_name) and (
            not self.mode or self.mode == name_of(load_experiment(bot_name, {}).game.mode)
        ):
            return bot_name
        return preset_for(self.mode)

    def changes(self, **more: object) -> dict[str, Any]:
        teams = team_options(self.mode, self.team_size, self.players)
        return experiment_changes(
            self.set, seconds=self.seconds, map=self.map, seed=self.seed, **teams, **more
        )


def is_run(name: str) -> bool:
    """A stock bot's name wins over a folder's."""
    from agent.bots import STOCK_NAMES
    from evolution.store.folder import STORE_FILE

    return name.strip().lower() not in STOCK_NAMES and os.path.isfile(Path(name, STORE_FILE))  # noqa: PTH113 (unlike Path's, it never raises)
