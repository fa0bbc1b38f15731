"""From the command line to the map, the length and the rules of a match in the arena."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from smith.options.common import EXPERIMENT_HELP, experiment_changes

if TYPE_CHECKING:
    from evolution.plan import Plan

ExperimentOption = Annotated[
    str | None,
    typer.Option(
        metavar="E",
        help=f"Gives the map and the rules. {EXPERIMENT_HELP} Default: the bot's own run, or smith.",
    ),
]


class MatchOptions(NamedTuple):
    """Each field is named as its option is. None is an option that was not given."""

    experiment: str | None
    map: str | None
    seconds: float | None
    seed: int | None
    set: list[str] | None

    def plan(self, bot_name: str, opponent_name: str) -> "Plan":
        from agent.bots import check_playable, load_bot
        from evolution.planning import load_match
        from evolution.settings.presets import DEFAULT_PRESET

        experiment = self.experiment or (bot_name if is_run(bot_name) else DEFAULT_PRESET)
        plan = load_match(experiment, self.changes(), opponent_name)
        check_playable(plan.opponent, load_bot(bot_name))
        return plan

    def changes(self, **more: object) -> dict[str, Any]:
        return experiment_changes(self.set, seconds=self.seconds, map=self.map, seed=self.seed, **more)


def is_run(name: str) -> bool:
    """A stock bot's name wins over a folder's."""
    from agent.bots import STOCK_NAMES
    from evolution.store.folder import STORE_FILE

    return name.strip().lower() not in STOCK_NAMES and os.path.isfile(Path(name, STORE_FILE))  # noqa: PTH113 (unlike Path's, it never raises)
