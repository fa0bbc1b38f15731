"""A finished reproduction, read from its folder and judged. Nothing here plays a round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evolution.reproduction.claims import CLAIMS_BY_PAPER
from evolution.reproduction.design import Setup, Trial
from evolution.reproduction.folder import ReproductionFolder
from evolution.reproduction.measures import OfTrial
from evolution.reproduction.samples import Evidence
from evolution.reproduction.verdicts import Estimate, Judgement, Replicate, Verdict, estimate_of, judge


class Paper(NamedTuple):
    authors: str
    judgements: list[Judgement]


@dataclass(frozen=True)
class Results:
    generations: int
    replicates: Sequence[Replicate]

    @property
    def seeds(self) -> int:
        return len(self.replicates)

    def papers(self) -> list[Paper]:
        return [
            Paper(authors, [judge(claim, self.replicates) for claim in claims])
            for authors, claims in CLAIMS_BY_PAPER
        ]

    def tally(self) -> dict[Verdict, int]:
        counts = Counter(judgement.verdict for paper in self.papers() for judgement in paper.judgements)
        return {verdict: counts[verdict] for verdict in Verdict}

    def trials(self, setup: Setup) -> list[Evidence]:
        return [replicate[setup] for replicate in self.replicates]

    def estimate(self, figure: OfTrial, setup: Setup) -> Estimate:
        return estimate_of([figure(evidence) for evidence in self.trials(setup)])


def read_results(folder: ReproductionFolder, trials: Sequence[Trial]) -> Results:
    by_seed: dict[int, dict[Setup, Evidence]] = {}
    for trial in trials:
        by_seed.setdefault(trial.seed, {})[trial.setup] = folder.evidence(trial)
    return Results(folder.terms.generations, list(by_seed.values()))
