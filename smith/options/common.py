"""Options that several commands share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import structlog
import typer

from bridge.errors import InputError

MAX_WORKERS = 1024
RECORDING_SUFFIX = ".npz"
BOT_HELP = (
    "A bot file; a run folder; a shipped bot (champion, chimera, grid, hybrid, quake3); "
    "or hunter, veteran, teacher or idle, with an optional skill: veteran:7."
)
PLAYER_HELP = f"{BOT_HELP} Or a Python policy: FILE.py or FILE.py:NAME."
EXPERIMENT_HELP = (
    "A preset (champion, night, teams, ctf, smith, elitist, grid, hybrid, quake3), a TOML file or a run."
)
NOT_FOR_QUAKE3 = "does not go with Quake III, whose engine Smith starts itself. Leave it out."

ExperimentArgument = Annotated[str, typer.Argument(metavar="EXPERIMENT", help=EXPERIMENT_HELP)]
RunArgument = Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]
SeedOption = Annotated[
    int | None, typer.Option(metavar="N", help="In the arena, the same seed gives the same result.")
]
SecondsOption = Annotated[float | None, typer.Option(metavar="S", help="A round's length, in game seconds.")]
MapOption = Annotated[
    str | None, typer.Option("--map", metavar="MAP", help="A built-in map, or a .json, .navmesh or .obj.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change any setting that `smith init` prints. Repeatable."
    ),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=MAX_WORKERS,
        help="Rounds at once, unless on servers. Default: one for each core.",
    ),
]
DaskOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play arena rounds on the Dask cluster of this scheduler."),
]


class Game(StrEnum):
    UT2004 = "ut2004"
    QUAKE3 = "quake3"


GameOption = Annotated[
    Game | None,
    typer.Option(
        "--game", case_sensitive=False, help="quake3 plays in that engine, where native:4 is OpenArena's bot."
    ),
]


def _check_hours(hours: float | None) -> float | None:
    if hours is not None and not hours > 0:
        raise typer.BadParameter(f"give a number above 0, such as 8 or 0.5, not {hours:g}.")
    return hours


HoursOption = Annotated[
    float | None,
    typer.Option(
        metavar="H",
        callback=_check_hours,
        help="Then stop at a round's end, and save the best bot so far. A night plans to be done by then.",
    ),
]


def experiment_changes(assignments: list[str] | None, **options: object) -> dict[str, Any]:
    """What `--set` and the named options change in an experiment, by dotted key."""
    from evolution.settings.toml import parse_changes

    given = {key: value for key, value in options.items() if value is not None}
    changes = parse_changes(assignments or ())
    for key in changes.keys() & given.keys():
        if changes[key] != given[key]:
            structlog.get_logger().warning(
                f"Not used: --set {key}, because another option gives {given[key]}."
            )
    return changes | given


def warn_unused(reason: str, **options: object) -> None:
    """Name those of these options that were given."""
    if given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value is not None]:
        structlog.get_logger().warning(f"Not used: {', '.join(given)}, because {reason}.")


def refuse(reason: str, **options: object) -> None:
    """Complain of the first of these options that was given."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name.replace('_', '-')} {reason}")


def is_recording(name: str) -> bool:
    return name.lower().endswith(RECORDING_SUFFIX)


def check_recording_can_be_saved(option: str, file: Path) -> None:
    """Before anyone plays, since a person's play cannot be had again."""
    if not is_recording(file.name):
        raise InputError(
            f"{option} {file}: a recording is an {RECORDING_SUFFIX} file. "
            f"Give a name that ends in {RECORDING_SUFFIX}."
        )
    if not (os.path.isdir(file.parent) and os.access(file.parent, os.W_OK)):  # noqa: PTH112 (it never raises)
        raise InputError(
            f"{option} {file}: {file.parent} is not a folder that can be written. Choose another place."
        )
