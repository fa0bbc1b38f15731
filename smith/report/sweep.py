"""A sweep's report, which groups its runs by setting."""

import itertools
import os
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from urllib.parse import quote

from bridge.support.files import write_atomically
from evolution.summary import Summary
from evolution.sweeps.results import Arm, SweepResults
from smith.output import sweep as words
from smith.report import REPORT_FILE
from smith.report.charts.curves import RUN_COLOURS, Chart, overlay_of
from smith.report.page import templates


class Scale(NamedTuple):
    low: float
    high: float

    def percent(self, value: float) -> float:
        return round(3 + 94 * (value - self.low) / (self.high - self.low or 1), 1)


def write_sweep_report(results: SweepResults, path: Path) -> None:
    def link(run: Summary) -> str:
        """Empty if the run has no report."""
        report = run.folder.resolve() / REPORT_FILE
        if not report.is_file() or report.drive != path.resolve().drive:
            return ""
        return quote(Path(os.path.relpath(report, path.resolve().parent)).as_posix())

    marks = [mark for arm in results.arms for mark in (*arm.values.values(), *(arm.estimate.interval or ()))]
    sites = (run.site.describe() for arm in results.arms for run in arm.runs.values())
    page = templates().get_template("sweep.html")
    text = page.render(
        results=results,
        arms=list(zip(results.arms, itertools.cycle(RUN_COLOURS))),
        where=" and ".join(dict.fromkeys(sites)),
        scale=Scale(min(marks, default=0), max(marks, default=1)),
        fitness=_fitness_chart(results.arms),
        words=words,
        link=link,
        written=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M (UTC%z)"),
    )
    write_atomically(path, text.encode(errors="backslashreplace"))


def _fitness_chart(arms: list[Arm]) -> Chart:
    def over_seeds(arm: Arm) -> list[float]:
        histories = (run.generations for run in arm.runs.values())
        return [fmean(each.mean for each in generation) for generation in zip(*histories, strict=False)]

    return overlay_of("Mean fitness", [(arm.label, over_seeds(arm)) for arm in arms])
