"""Evolving a technique's numbers by CMA-ES, in its separable form, which learns a step size for each.

Each parameter is scaled to its range. A sample beyond the range is moved to its end, and CMA-ES is told
the techniques as they were played. So a resumed run needs only the stored bots.
"""

from collections.abc import Sequence

import numpy as np
from cmaes import SepCMA
from numpy.typing import NDArray

from agent.technique.parameters import PARAMETERS, Technique

DIGITS = 3  # significant ones, so that a bot file stays readable
_LEAST = np.array([parameter.least for parameter in PARAMETERS.values()])
_WIDTH = np.array([parameter.most for parameter in PARAMETERS.values()]) - _LEAST


class TechniqueSearch:
    def __init__(self, start: Technique, step: float, population: int) -> None:
        """`step` is the first spread of the samples, as a share of each range."""
        self._optimiser = SepCMA(_shares_of(start), step, population_size=population)

    @property
    def mean(self) -> Technique:
        """The centre of the samples, which is the best guess so far."""
        return _technique_at(self._optimiser.mean)

    def ask(self, seed: int) -> list[Technique]:
        self._optimiser.reseed_rng(seed % 2**32)
        return [_technique_at(self._optimiser.ask()) for _ in range(self._optimiser.population_size)]

    def tell(self, techniques: Sequence[Technique], fitness: Sequence[float]) -> None:
        scored = zip(techniques, fitness, strict=True)
        self._optimiser.tell([(_shares_of(technique), -worth) for technique, worth in scored])


def _shares_of(technique: Technique) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = (np.array([value for _, value in technique]) - _LEAST) / _WIDTH
    return shares


def _technique_at(shares: NDArray[np.float64]) -> Technique:
    values = _LEAST + np.clip(shares, 0, 1) * _WIDTH
    return Technique.model_validate(
        {
            name: min(parameter.most, float(f"{round(value, DIGITS):.{DIGITS}g}"))
            for (name, parameter), value in zip(PARAMETERS.items(), values.tolist(), strict=True)
        }
    )
