from smith.options import RunArgument
from smith.terminal import JsonOption


def status(folder: RunArgument, as_json: JsonOption = False) -> None:
    """Report on a run, finished or not."""
    from smith.run_view import report_run

    report_run(folder, as_json=as_json)
