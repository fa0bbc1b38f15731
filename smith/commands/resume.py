from typing import Annotated

import typer

from smith.options import RunArgument, WorkersOption
from smith.terminal import JsonOption


def resume(
    folder: RunArgument,
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="A new total, to make the run longer or shorter.")
    ] = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Continue a run that stopped, or make one longer."""
    from smith.run_view import report_run
    from smith.running import resume_run
    from smith.venues import VenueChoice

    resume_run(folder, VenueChoice(workers), generations)
    report_run(folder, as_json=as_json)
