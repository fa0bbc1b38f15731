"""A sweep's results, for reading and as JSON."""

from typing import Any

from evolution.stats.scorecard import CONFIDENCE
from evolution.sweeps.design import Measure
from evolution.sweeps.results import SeedMean, SweepResults
from smith.output.tables import plain_table
from smith.output.terminal import say
from smith.output.wording import as_text, counted

MEASURES = {
    "lead": "the champion's lead in score, in an unseen round",
    "wins": "the share of unseen rounds that the champion won",
}
MOST_DIFFERENCES = 28  # of eight arms. Beyond that, only those from the first arm are shown


def sweep_json(results: SweepResults) -> dict[str, Any]:
    return {
        "folder": results.folder.absolute(),
        "complete": results.complete,
        "measure": results.sweep.measure,
        "arms": [
            {
                "settings": arm.settings,
                **arm.estimate._asdict(),
                "seeds": list(arm.values),
                "values": list(arm.values.values()),
                "runs": [run.folder.absolute() for run in arm.runs.values()],
            }
            for arm in results.arms
        ],
        "differences": [
            {"first": first, "second": second, **estimate._asdict()}
            for first, second, estimate in results.differences
        ],
    }


def figure(value: float | None, measure: Measure) -> str:
    return "none" if value is None else f"{value:z.1%}" if measure == "wins" else f"{value:+z.2f}"


def interval_text(estimate: SeedMean, measure: Measure) -> str:
    return (
        " to ".join(figure(end, measure) for end in estimate.interval)
        if estimate.interval
        else "needs 2 seeds"
    )


def difference_rows(results: SweepResults) -> list[tuple[str, str, str, str]]:
    every, measure = results.differences, results.sweep.measure
    return [
        (
            f"{first + 1} less {second + 1}",
            figure(estimate.mean, measure),
            interval_text(estimate, measure),
            "yes" if estimate.interval and estimate.interval.low * estimate.interval.high > 0 else "no",
        )
        for first, second, estimate in every
        if second == 0 or len(every) <= MOST_DIFFERENCES
    ]


def unlike_judging(results: SweepResults) -> str:
    """A warning, if the arms' champions were not judged in the same game."""
    varied = [
        key
        for key in results.sweep.arms[0]
        if key.partition(".")[0] in ("map", "opponent", "seconds", "game", "engine")
        and len({str(settings.get(key)) for settings in results.sweep.arms}) > 1
    ]
    warning = (
        f"Each champion was judged with its own {' and '.join(varied)}, so the figures measure that too."
    )
    return warning if varied else ""


def print_sweep(results: SweepResults) -> None:
    measure, interval = results.sweep.measure, f"{CONFIDENCE:.0%} interval"
    say(
        f"{results.folder}: {counted(len(results.arms), 'setting')}, {counted(results.sweep.seeds, 'seed')}",
        style="bold",
    )
    say(f"The figure is {MEASURES[measure]}.\n")
    table = plain_table(
        "#", "Setting", "Mean", interval, "Worst seed", numbers=("#", "Mean", interval, "Worst seed")
    )
    for number, arm in enumerate(results.arms, start=1):
        mean, worst = (
            figure(value, measure) for value in (arm.estimate.mean, min(arm.values.values(), default=None))
        )
        table.add_row(str(number), as_text(arm.label), mean, interval_text(arm.estimate, measure), worst)
    say(table)
    if rows := difference_rows(results):
        table = plain_table(
            "Settings", "Difference", interval, "Excludes zero", numbers=("Difference", interval)
        )
        for row in rows:
            table.add_row(*row)
        say()
        say(table)
    if warning := unlike_judging(results):
        say(f"\n{warning}")
