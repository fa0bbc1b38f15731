"""What a sweep's finished runs say: each arm's mean, and the differences between arms."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from evolution.seeds import Purpose
from evolution.stats.difference import Difference
from evolution.stats.scorecard import Interval
from evolution.store.folder import STORE_FILE
from evolution.store.opening import read_run
from evolution.summary import Summary, summary_of
from evolution.sweeps.design import Measure, Sweep, label_of, read_sweep


class SeedMean(NamedTuple):
    mean: float | None
    interval: Interval | None  # Student's. It needs two seeds


@dataclass(frozen=True)
class Arm:
    settings: dict[str, Any]
    runs: dict[int, Summary]  # those that are complete, by seed
    values: dict[int, float]

    @property
    def label(self) -> str:
        return label_of(self.settings)

    @property
    def estimate(self) -> SeedMean:
        return _mean_of(list(self.values.values()))


class ArmDifference(NamedTuple):
    """`first` less `second`, seed by seed. Both are places in the list of arms."""

    first: int
    second: int
    estimate: SeedMean


@dataclass(frozen=True)
class SweepResults:
    folder: Path
    sweep: Sweep
    arms: list[Arm]

    @property
    def complete(self) -> bool:
        return all(len(arm.runs) == self.sweep.seeds for arm in self.arms)

    @property
    def differences(self) -> list[ArmDifference]:
        """Each later arm less each earlier one."""
        return [
            ArmDifference(
                later, earlier, _mean_of([one.values[seed] - other.values[seed] for seed in shared])
            )
            for (earlier, other), (later, one) in itertools.combinations(enumerate(self.arms), 2)
            for shared in [sorted(one.values.keys() & other.values.keys())]
        ]


def read_results(folder: Path) -> SweepResults:
    sweep = read_sweep(folder)
    arms = [Arm(settings, {}, {}) for settings in sweep.arms]
    for run, arm in zip(sweep.runs(folder), itertools.cycle(arms), strict=False):
        if (run.folder / STORE_FILE).is_file():
            with read_run(run.folder) as store:
                if store.champion is not None:
                    judged = store.rounds(Purpose.JUDGING, store.champion)[
                        : store.plan.playoff.judging_rounds
                    ]
                    leads = [each.result.lead for each in judged]
                    arm.runs[run.seed], arm.values[run.seed] = (
                        summary_of(store),
                        _measured(leads, sweep.measure),
                    )
    return SweepResults(folder, sweep, arms)


def _measured(leads: Sequence[int], measure: Measure) -> float:
    return fmean(lead > 0 for lead in leads) if measure == "wins" else fmean(leads)


def _mean_of(values: Sequence[float]) -> SeedMean:
    if len(values) < 2:
        return SeedMean(values[0] if values else None, None)
    mean = Difference(fmean(values), stdev(values) / math.sqrt(len(values)), len(values) - 1)
    return SeedMean(mean.mean, mean.interval)
