"""The search for Smith bots, and their rules as Chimera's genes."""

import functools
from collections.abc import Sequence

from agent.bots import Bot, HybridBot, Rule, SmithBot
from agent.vocabulary import Behaviour, Condition
from evolution.chimera import DONT_CARE, TRUE, Chimera, Gene, Genome
from evolution.experiment import Experiment
from evolution.plan import Plan


class SmithSearch:
    """Chimera over Smith's conditions and behaviours."""

    def __init__(self, plan: Plan) -> None:
        self._experiment = plan.experiment
        self._chimera = new_chimera(plan.experiment, [genome_of(bot) for bot in plan.seed_bots])
        # Every worker waits while a generation is bred, so nothing is translated twice.
        self._rule = functools.cache(rule_of)
        self._genomes: list[Genome] = []
        self._bots: list[Bot] = []

    def ask(self) -> list[Bot]:
        self._genomes = self._chimera.ask()
        self._bots = [self._bot(genome) for genome in self._genomes]
        return list(self._bots)

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float]) -> None:
        genomes = self._genomes if bots == self._bots else [genome_of(bot) for bot in bots]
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
        conditions=len(Condition),
        actions=len(Behaviour),
        population=experiment.population,
        seed=experiment.seed,
        founders=founders,
    )


def rule_of(gene: Gene) -> Rule:
    values = zip(Condition, gene.conditions, strict=True)
    when = {condition: value == TRUE for condition, value in values if value != DONT_CARE}
    return Rule(when=when, do=Behaviour(gene.action))


def genome_of(bot: Bot) -> Genome:
    assert isinstance(bot, SmithBot | HybridBot)
    return tuple(
        Gene(tuple(int(rule.when.get(condition, DONT_CARE)) for condition in Condition), int(rule.do))
        for rule in bot.rules
    )
