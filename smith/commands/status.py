from smith.options.common import RunArgument
from smith.output.terminal import JsonOption


def status(folder: RunArgument, as_json: JsonOption = False) -> None:
    """Report on a run, finished or not."""
    from smith.output.run import report_run

    report_run(folder, as_json=as_json)
