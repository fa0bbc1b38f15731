from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import InputError
from smith.options.common import refuse
from smith.output.terminal import JsonOption, print_json, say
from smith.report import REPORT_FILE

COMPARISON_FILE = "comparison.html"


def report(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="A run folder, several, or a sweep.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help=f"The page. Default: DIR/{REPORT_FILE}, or for several {COMPARISON_FILE}."
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the fitness chart, as .png, .svg or .pdf.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a page about a run, finished or not, or compare several."""
    check_ending("--out", out, ".html", ".htm")
    check_ending("--plot", plot, ".png", ".svg", ".pdf")

    from evolution.sweeps.design import is_sweep

    if len(folders) == 1 and is_sweep(folders[0]):
        refuse("is for runs. A sweep's chart is in its report.", plot=plot)
        _report_sweep(folders[0], out or folders[0] / REPORT_FILE, as_json=as_json)
        return

    from smith.output.run import run_json
    from smith.report.data import read_runs
    from smith.report.page import write_report

    runs = read_runs(folders)
    out = out or (runs[0].summary.folder / REPORT_FILE if len(runs) == 1 else Path(COMPARISON_FILE))
    if plot and not any(run.summary.generations for run in runs):
        raise InputError("--plot: no generation has been scored yet. Try again when one has.")
    write_report(runs, out)
    if plot:
        from smith.image_files.fitness import save_plot

        save_plot(runs, plot)
    if as_json:
        summaries = [run_json(run.summary) for run in runs]
        print_json({"report": out.absolute(), "plot": plot and plot.absolute(), "runs": summaries})
        return
    say(f"Wrote {out}. Open it in a browser: {out.absolute().as_uri()}")
    if plot:
        say(f"Wrote {plot}.")


def _report_sweep(folder: Path, out: Path, *, as_json: bool) -> None:
    from evolution.sweeps.results import read_results
    from smith.output.sweep import print_sweep, sweep_json
    from smith.report.sweep import write_sweep_report

    write_sweep_report(results := read_results(folder), out)
    if as_json:
        print_json(sweep_json(results) | {"report": out.absolute()})
        return
    print_sweep(results)
    say(f"\nWrote {out}. Open it in a browser: {out.absolute().as_uri()}")


def check_ending(option: str, path: Path | None, *endings: str) -> None:
    """This also keeps a slip from overwriting a run's own files."""
    if path is not None and path.suffix.lower() not in endings:
        raise InputError(f"{option} {path}: give a file name that ends in {' or '.join(endings)}.")
