import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.errors import InputError
from evolution.rounds.server_options import ServerOptions
from smith.options.common import (
    BOT_HELP,
    EXPERIMENT_HELP,
    NOT_FOR_QUAKE3,
    RECORDING_SUFFIX,
    GameOption,
    MapOption,
    SeedOption,
    SetOption,
    check_recording_can_be_saved,
    experiment_changes,
    is_recording,
    refuse,
    warn_unused,
)
from smith.options.server import NO_OPTIONS, SERVER_HELP, server_flags
from smith.output.terminal import JsonOption, compile_notice

if TYPE_CHECKING:
    from agent.recordings.file import Recording
    from evolution.plan import Plan

DEFAULT_FILE = Path(f"recording{RECORDING_SUFFIX}")


@server_flags()
def record(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help=f"A recording ({RECORDING_SUFFIX}), or a bot to record. {BOT_HELP} "
            "Default: the experiment's teacher.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help=f"Default: {DEFAULT_FILE}.")
    ] = None,
    opponent: Annotated[
        str | None, typer.Option(metavar="BOT", help="Default: the bot itself, with both sides recorded.")
    ] = None,
    experiment: Annotated[
        str, typer.Option(metavar="E", help=f"Gives the map, the rules and the grid. {EXPERIMENT_HELP}")
    ] = "grid",
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="S", help="Game seconds to record. Default: the experiment's; on a server, until Ctrl-C."
        ),
    ] = None,
    map_name: MapOption = None,
    seed: SeedOption = None,
    assignments: SetOption = None,
    condense: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Keep N typical frames, found by clustering.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    game: GameOption = None,
    address: Annotated[
        str | None, typer.Option("--server", metavar="SERVER", help=f"Record a player there. {SERVER_HELP}")
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whom to record on the server. Default: its only player."),
    ] = None,
    options: ServerOptions = NO_OPTIONS,
    as_json: JsonOption = False,
) -> None:
    """Record play as a rule base for `smith evolve grid --rule-base`.

    Several sources are joined into one file. One recording alone, without --out, is only described.
    """
    from agent.recordings.file import joined, load_recording, save_recording
    from evolution.planning import load_match
    from evolution.rounds.sites import Quake3Site
    from evolution.settings.paths import bot_location
    from smith.output.recording import report_recording

    plays = address is None and not (sources and all(map(is_recording, sources)))
    uses = ["grid.size", "grid.width", "grid.rules"]
    uses += ["rule_base.fights_only"] if condense else []
    uses += ["seed"] if plays or condense else []
    uses += ["map", "game", "rule_base.against", "rule_base.seconds"] if plays else []
    uses += ["rule_base.teacher"] if plays and not sources else []
    changes = experiment_changes(assignments, engine=game, map=map_name, seed=seed)
    plan = load_match(experiment, changes, "idle", uses=uses)
    if plan.site_type is Quake3Site:
        refuse(NOT_FOR_QUAKE3, server=address, player=player, **options._asdict())
    if address is not None:
        arena_only = "does not go with --server. Record a --player first; join or condense later."
        if sources:
            raise InputError(f"{sources[0]!r} {arena_only}")
        refuse(arena_only, opponent=opponent, map=map_name, condense=condense)
        _record_player(
            address, options, player, seconds, _free_file(out or DEFAULT_FILE, force), plan, as_json
        )
        return
    refuse("is for recording on a server. Add --server, or leave it out.", player=player, **options._asdict())
    if not plays:
        warn_unused("no bot is recorded", opponent=opponent, seconds=seconds)
    names = sources or [bot_location(plan.experiment.rule_base.teacher)]
    opponent = opponent or bot_location(plan.experiment.rule_base.against)
    only_describes = len(names) == 1 and is_recording(names[0]) and out is None and condense is None
    file = Path(names[0]) if only_describes else _free_file(out or DEFAULT_FILE, force)
    with compile_notice():
        parts = [
            load_recording(Path(name)) if is_recording(name) else _record_bot(name, opponent, plan, seconds)
            for name in names
        ]
        recording = joined(parts) if condense is None else _condense(joined(parts), plan, condense)
        if not only_describes:
            save_recording(recording, file)
        report_recording(recording, file, plan.experiment, as_json=as_json)


def _record_player(
    address: str,
    options: ServerOptions,
    player: str | None,
    seconds: float | None,
    file: Path,
    plan: "Plan",
    as_json: bool,
) -> None:
    from agent.recordings.file import save_recording
    from smith.output.recording import report_recording
    from smith.workflows.record import record_on_server

    with compile_notice():
        recording = record_on_server(address, options, player, seconds)
        save_recording(recording, file)
        report_recording(recording, file, plan.experiment, as_json=as_json)


def _free_file(file: Path, force: bool) -> Path:
    check_recording_can_be_saved("--out", file)
    if os.path.lexists(file) and not force:
        raise InputError(f"{file}: it exists already. Choose another name with --out, or add --force.")
    return file


def _record_bot(name: str, opponent: str | None, plan: "Plan", seconds: float | None) -> "Recording":
    from bridge.support.files import validate
    from evolution.search.grid.settings import RuleBaseSettings
    from evolution.teacher import record_teacher

    given = {"teacher": name, "against": opponent, "seconds": seconds}
    fields = dict(plan.experiment.rule_base) | {
        key: value for key, value in given.items() if value is not None
    }
    return record_teacher(plan, validate(RuleBaseSettings, fields, "Command line"))


def _condense(recording: "Recording", plan: "Plan", count: int) -> "Recording":
    from agent.recordings.clustering import condensed
    from evolution.search.grid.rule_base import opponent_on_grid, shape_of

    shape = shape_of(plan.experiment)
    if plan.experiment.rule_base.fights_only:
        recording = recording.take(opponent_on_grid(recording, shape))
    return condensed(recording, shape, count, plan.experiment.seed)
