"""What the run loop needs of a search, and the search for each method."""

import functools
from collections.abc import Sequence
from typing import Protocol

from agent.bots import Bot, Rule, SmithBot
from agent.vocabulary import Behaviour, Condition
from evolution.chimera import DONT_CARE, TRUE, Chimera, Gene, Genome
from evolution.plan import Plan


class Search(Protocol):
    """A search keeps no state of its own on disk: a resumed run tells it every stored generation again."""

    def ask(self) -> Sequence[Bot]: ...

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float]) -> None: ...


def new_search(plan: Plan) -> Search:
    return SmithSearch(plan)


class SmithSearch:
    """Chimera over Smith's conditions and behaviours."""

    def __init__(self, plan: Plan) -> None:
        self._experiment = plan.experiment
        self._chimera = Chimera(
            plan.experiment.chimera,
            conditions=len(Condition),
            actions=len(Behaviour),
            population=plan.experiment.population,
            seed=plan.experiment.seed,
            founders=[_genome(bot) for bot in plan.seed_bots],
        )
        # Every worker waits while a generation is bred, so nothing is translated twice.
        self._rule = functools.cache(_rule)
        self._genomes: list[Genome] = []
        self._bots: list[Bot] = []

    def ask(self) -> list[Bot]:
        self._genomes = self._chimera.ask()
        self._bots = [self._bot(genome) for genome in self._genomes]
        return list(self._bots)

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float]) -> None:
        genomes = self._genomes if bots == self._bots else [_genome(bot) for bot in bots]
        self._chimera.tell(genomes, fitness)

    def _bot(self, genome: Genome) -> SmithBot:
        return SmithBot(
            rules=tuple(map(self._rule, genome)),
            limits=self._experiment.limits,
            skill=self._experiment.bot.skill,
            decision_period=self._experiment.bot.decision_period,
        )


def _rule(gene: Gene) -> Rule:
    values = zip(Condition, gene.conditions, strict=True)
    when = {condition: value == TRUE for condition, value in values if value != DONT_CARE}
    return Rule(when=when, do=Behaviour(gene.action))


def _genome(bot: Bot) -> Genome:
    assert isinstance(bot, SmithBot)
    return tuple(
        Gene(tuple(int(rule.when.get(condition, DONT_CARE)) for condition in Condition), int(rule.do))
        for rule in bot.rules
    )
