from typing import Annotated

import typer

from smith.options import DaskOption, HoursOption, RunArgument, WorkersOption
from smith.server_options import (
    BridgeOption,
    CaptureOption,
    PogamutOption,
    RetryOption,
    ServerOptions,
    ServersOption,
    SpeedOption,
    TimeoutOption,
)
from smith.terminal import JsonOption


def resume(
    folder: RunArgument,
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="A new total, to make the run longer or shorter.")
    ] = None,
    hours: HoursOption = None,
    workers: WorkersOption = None,
    dask: DaskOption = None,
    servers: ServersOption = None,
    bridge: BridgeOption = None,
    pogamut: PogamutOption = None,
    speed: SpeedOption = None,
    capture: CaptureOption = None,
    timeout: TimeoutOption = None,
    retry_minutes: RetryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Continue a run that stopped, or make one longer."""
    from smith.report.page import leave_report
    from smith.run_view import report_run
    from smith.running import resume_run
    from smith.venues import VenueChoice

    options = ServerOptions(bridge, pogamut, speed, capture, timeout, retry_minutes)
    choice = VenueChoice(workers, tuple(servers or ()), options, dask=dask)
    resume_run(folder, choice, generations, hours)
    leave_report(folder)
    report_run(folder, as_json=as_json)
