"""Small's search for Smith bots."""

import functools
from collections.abc import Sequence

from agent.bots import Bot, SmithBot
from evolution.plan import Plan
from evolution.search.chimera.algorithm import Chimera, Genome
from evolution.search.protocol import UsageOf
from evolution.settings.experiment import Experiment


class SmithSearch:
    """Chimera over the experiment's conditions and actions."""

    def __init__(self, plan: Plan) -> None:
        self._experiment = plan.experiment
        self._genome = plan.experiment.vocabulary.genome_of
        self._chimera = new_chimera(plan.experiment, [self._genome(bot) for bot in plan.seed_bots])
        # Every worker waits while a generation is bred, so nothing is translated twice.
        self._rule = functools.lru_cache(maxsize=4096)(plan.experiment.vocabulary.rule_of)
        self._genomes: list[Genome] = []
        self._bots: list[Bot] = []

    def ask(self) -> list[Bot]:
        self._genomes = self._chimera.ask()
        self._bots = [self._bot(genome) for genome in self._genomes]
        return list(self._bots)

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float], usage: UsageOf | None = None) -> None:
        genomes = self._genomes if bots == self._bots else [self._genome(bot) for bot in bots]
        self._chimera.tell(genomes, fitness)

    def _bot(self, genome: Genome) -> SmithBot:
        return SmithBot(
            rules=tuple(map(self._rule, genome)),
            limits=self._experiment.limits,
            skill=self._experiment.bot.skill,
            decision_period=self._experiment.bot.decision_period,
        )


def new_chimera(experiment: Experiment, founders: Sequence[Genome] = ()) -> Chimera:
    return Chimera(
        experiment.chimera,
        conditions=len(experiment.vocabulary.conditions),
        actions=len(experiment.vocabulary.actions),
        population=experiment.population,
        seed=experiment.seed,
        founders=founders,
    )
