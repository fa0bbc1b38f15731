from typing import Annotated

import typer

from evolution.rounds.server_options import ServerOptions
from smith.options.common import DaskOption, HoursOption, RunArgument, WorkersOption, experiment_changes
from smith.options.server import NO_OPTIONS, ServersOption, server_flags
from smith.output.terminal import JsonOption


@server_flags(retries=True)
def resume(
    folder: RunArgument,
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="A new total, to make the run longer or shorter.")
    ] = None,
    hours: HoursOption = None,
    experiment: Annotated[
        str | None, typer.Option(metavar="E", help="Go on only if the run is still of this experiment.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Go on only if the run has this setting."),
    ] = None,
    workers: WorkersOption = None,
    dask: DaskOption = None,
    servers: ServersOption = None,
    options: ServerOptions = NO_OPTIONS,
    as_json: JsonOption = False,
) -> None:
    """Continue a run that stopped, or make one longer."""
    from evolution.planning import load_experiment
    from evolution.settings.compare import check_same_experiment
    from smith.output.run import report_run
    from smith.report.page import leave_report
    from smith.venues import VenueChoice
    from smith.workflows.evolve import resume_run

    if experiment or assignments:
        changes = experiment_changes(assignments)
        wanted = load_experiment(experiment or str(folder.absolute()), changes)
        check_same_experiment(folder, wanted)
        if generations is None and "generations" in changes:
            generations = wanted.generations
    choice = VenueChoice(workers, tuple(servers or ()), options, dask=dask)
    resume_run(folder, choice, generations, hours)
    leave_report(folder)
    report_run(folder, as_json=as_json)
