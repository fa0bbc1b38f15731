"""The page of a reproduction."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from bridge.support.files import write_atomically
from evolution.reproduction import behaviour_metrics, design
from evolution.reproduction.results import Results
from evolution.reproduction.verdicts import Judgement
from smith.output import reproduction
from smith.report.charts import paper_charts
from smith.report.page import templates

STRIP_WIDTH, _STRIP_MARGIN = 200, 8


class Strip(NamedTuple):
    """Where the parts of a claim's small picture go, from its left edge. Each claim has its own scale."""

    bar: float
    seeds: list[float]
    mean: float
    low: float
    high: float


def write_reproduction(results: Results, path: Path) -> None:
    page = templates().get_template("reproduction.html")
    text = page.render(
        results=results,
        written=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M (UTC%z)"),
        charts=paper_charts,
        conduct=behaviour_metrics,
        design=design,
        strip_of=strip_of,
        STRIP_WIDTH=STRIP_WIDTH,
        view=reproduction,
    )
    write_atomically(path, text)


def strip_of(judgement: Judgement) -> Strip | None:
    if (estimate := judgement.estimate) is None:
        return None
    bar, (low, high) = judgement.claim.bar.value, estimate.interval or (estimate.mean, estimate.mean)
    least, most = min(bar, low, *judgement.by_seed), max(bar, high, *judgement.by_seed)

    def place(value: float) -> float:
        share = (value - least) / (most - least) if most > least else 0.5
        return round(_STRIP_MARGIN + share * (STRIP_WIDTH - 2 * _STRIP_MARGIN), 1)

    return Strip(
        place(bar), list(map(place, judgement.by_seed)), place(estimate.mean), place(low), place(high)
    )
