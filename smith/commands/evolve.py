from pathlib import Path
from typing import Annotated

import typer

from evolution.rounds.server_options import ServerOptions
from smith.options.common import (
    BOT_HELP,
    EXPERIMENT_HELP,
    DaskOption,
    GameOption,
    HoursOption,
    MapOption,
    SecondsOption,
    SeedOption,
    SetOption,
    WorkersOption,
    experiment_changes,
)
from smith.options.server import NO_OPTIONS, ON_A_SERVER, ServersOption, server_flags
from smith.output.terminal import JsonOption


@server_flags(retries=True)
def evolve(
    experiment: Annotated[
        str | None,
        typer.Argument(metavar="EXPERIMENT", help=f"{EXPERIMENT_HELP} Default: smith, or that of --from."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The new run folder. Default: a fresh one under runs/.")
    ] = None,
    seed: SeedOption = None,
    generations: Annotated[int | None, typer.Option(metavar="N", help="How many generations.")] = None,
    population: Annotated[int | None, typer.Option(metavar="N", help="Bots in a generation.")] = None,
    seconds: SecondsOption = None,
    map_name: MapOption = None,
    opponent: Annotated[str | None, typer.Option(metavar="BOT", help=f"{BOT_HELP} {ON_A_SERVER}")] = None,
    rule_base: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="For grid rules: a recording. Default: the run records its own."),
    ] = None,
    assignments: SetOption = None,
    from_run: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="RUN",
            help="Start from this run's last population. For night: the run or bot to improve.",
        ),
    ] = None,
    hours: HoursOption = None,
    game: GameOption = None,
    workers: WorkersOption = None,
    dask: DaskOption = None,
    servers: ServersOption = None,
    options: ServerOptions = NO_OPTIONS,
    as_json: JsonOption = False,
) -> None:
    """Evolve a bot, and choose a champion.

    With no arguments this is Small's experiment: 50 generations of 10 rule sets, each playing one
    ten-minute round against the hunter. The preset champion gives the strongest bot, with a wider
    vocabulary and a better search. The presets grid and grid-2 to grid-6 evolve grid rules from a
    recording, and hybrid evolves both kinds. The preset night improves the bot of --from on a --server.
    The presets teams and ctf evolve a team. Options override the experiment's settings.
    """
    from evolution.planning import load_plan
    from evolution.store.opening import existing_store
    from smith.output.run import report_run
    from smith.report.page import leave_report
    from smith.venues import VenueChoice
    from smith.workflows.evolve import start_run

    if experiment is None:
        experiment = str(existing_store(from_run).parent.absolute()) if from_run else "smith"
    changes = experiment_changes(
        assignments,
        engine=game,
        seed=seed,
        generations=generations,
        population=population,
        seconds=seconds,
        map=map_name,
        opponent=opponent,
        from_run=from_run and str(from_run),
        **{"rule_base.file": rule_base},
    )
    choice = VenueChoice(workers, tuple(servers or ()), options, dask=dask)
    plan = load_plan(experiment, changes, live=choice.live)
    most_generations = plan.experiment.generations if "generations" in changes else None
    folder = start_run(plan, choice, out, Path(experiment).stem or "run", hours, most_generations)
    leave_report(folder)
    report_run(folder, as_json=as_json)
