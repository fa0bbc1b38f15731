from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from smith.options.common import (
    DaskOption,
    ExperimentArgument,
    MapOption,
    SecondsOption,
    SetOption,
    WorkersOption,
    experiment_changes,
)
from smith.output.terminal import JsonOption, print_json, say
from smith.report import REPORT_FILE

MOST_SEEDS = 1000


class MeasureName(StrEnum):
    LEAD = "lead"
    WINS = "wins"


def sweep(
    experiment: ExperimentArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The sweep's folder. One that exists goes on.")],
    variations: Annotated[
        list[str] | None,
        typer.Option(
            "--vary", metavar="KEY=A,B", help="A setting and its values. Several give every combination."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_SEEDS, help="Runs of each setting.")] = 5,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The first. Default: the experiment's.")
    ] = None,
    measure: Annotated[
        MeasureName,
        typer.Option(case_sensitive=False, help="The champion's lead in score, or its share of rounds won."),
    ] = MeasureName.LEAD,
    generations: Annotated[int | None, typer.Option(metavar="N", help="How many generations.")] = None,
    population: Annotated[int | None, typer.Option(metavar="N", help="Bots in a generation.")] = None,
    seconds: SecondsOption = None,
    map_name: MapOption = None,
    assignments: SetOption = None,
    workers: WorkersOption = None,
    dask: DaskOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run an experiment under several settings, each over several seeds, and compare their champions.

    After an interruption, or with more seeds or values, the same folder plays only what it lacks.
    """
    from evolution.sweeps.design import arms_of
    from evolution.sweeps.results import read_results
    from smith.output.sweep import print_sweep, sweep_json
    from smith.venues import VenueChoice
    from smith.workflows.sweep import run_sweep

    changes = experiment_changes(
        assignments, seed=seed, generations=generations, population=population, seconds=seconds, map=map_name
    )
    run_sweep(
        experiment,
        changes,
        arms_of(variations or ()),
        seeds,
        measure.value,
        out,
        VenueChoice(workers, dask=dask),
    )
    results = read_results(out)
    if as_json:
        print_json(sweep_json(results) | {"report": (out / REPORT_FILE).absolute()})
        return
    print_sweep(results)
    say(f"\nIts report, to open in a browser: {out / REPORT_FILE}")
