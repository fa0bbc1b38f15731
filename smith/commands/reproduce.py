from pathlib import Path
from typing import Annotated

import typer

from smith.commands.report import check_ending
from smith.options.common import WorkersOption
from smith.output.terminal import JsonOption, compile_notice, note, print_json, say
from smith.output.wording import counted
from smith.report import REPORT_FILE

SEEDS, MAX_SEEDS = 10, 1000
GENERATIONS, MAX_GENERATIONS = 50, 400  # a chart has room for no more


def reproduce(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where results are kept. An unfinished one is continued.")
    ] = Path("runs", "reproduction"),
    seeds: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=MAX_SEEDS, help="Play seeds 1 to N. More can be added later."),
    ] = SEEDS,
    generations: Annotated[
        int, typer.Option(metavar="N", min=2, max=MAX_GENERATIONS, help="The length of every run.")
    ] = GENERATIONS,
    workers: WorkersOption = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also save the grid paper's plots, as .png, .svg or .pdf."),
    ] = None,
    keep_runs: Annotated[
        bool, typer.Option("--keep-runs", help="Keep every run folder: about 500 MB a seed.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Run both papers' experiments again, and test their claims.

    Each seed is 13 runs in the arena, and takes minutes. Stop it at any time: the same command goes on.
    """
    check_ending("--plot", plot, ".png", ".svg", ".pdf")

    from arena.rounds import RULES_VERSION
    from evolution.reproduction.design import trials_of
    from evolution.reproduction.folder import ReproductionSettings, open_folder
    from evolution.reproduction.results import read_results
    from evolution.reproduction.run import play_trials
    from smith.output.progress import showing_progress
    from smith.output.reproduction import print_results, results_json
    from smith.report.reproduction import write_reproduction

    trials, report = trials_of(seeds, generations), out / REPORT_FILE
    with open_folder(
        out, ReproductionSettings(generations=generations, rules_version=RULES_VERSION)
    ) as folder:
        done = sum(map(folder.is_done, trials))
        note(f"{out}: {counted(len(trials), 'run')} of {generations} generations, {done} done already.")
        try:
            with compile_notice(), showing_progress() as show:
                play_trials(folder, trials, show, workers=workers, keep_runs=keep_runs)
        except KeyboardInterrupt:
            note("Stopped. The same command goes on from here.")
            raise
        results = read_results(folder, trials)
        write_reproduction(results, report)
    if plot:
        from smith.image_files.reproduction import save_reproduction_plot

        save_reproduction_plot(results, plot)
    if as_json:
        print_json(
            {"report": report.absolute(), "plot": plot and plot.absolute()} | results_json(results, out)
        )
        return
    print_results(results)
    say(f"Wrote {report}. Open it in a browser: {report.absolute().as_uri()}")
    if plot:
        say(f"Wrote {plot}.")
