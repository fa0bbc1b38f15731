"""The elitist search: the fittest few live on, and the rest of a generation are small variations of them."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from agent.bots import BehaviourName, Bot, SmithBot, Strategy
from evolution.plan import Plan
from evolution.search.elitist.mutation import Variation, tidied
from evolution.search.protocol import UsageOf
from evolution.seeds import Purpose, derive_seed

ANOTHER_MUTATION = 0.35  # the chance, after each
TRIES = 20  # at a child that is new; a tiny vocabulary may have none


class ElitistSearch:
    def __init__(self, plan: Plan) -> None:
        self._experiment = plan.experiment
        self._settings = plan.experiment.elitist
        self._founders = plan.seed_bots
        self._generation = 0
        self._parents: list[Strategy] = []  # fittest first

    def ask(self) -> list[Bot]:
        if self._generation == 0:
            strategies = [self._adopted(bot) for bot in self._founders]
        else:
            strategies = list(self._parents) if self._settings.keep_parents else []
        while len(strategies) < self._experiment.population:
            strategies.append(self._new_to(strategies))
        technique = dict(self._experiment.bot)
        return [SmithBot(rules=each.rules, limits=each.limits, **technique) for each in strategies]

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float], usage: UsageOf | None = None) -> None:
        # At least half of a generation is new, however small it is.
        wanted = min(self._settings.parents, len(bots) // 2)
        habits: Counter[BehaviourName] = Counter()
        self._parents = []
        for individual in sorted(range(len(bots)), key=lambda each: -fitness[each]):
            strategy = bots[individual].strategy
            assert strategy is not None
            counts = usage(individual) if usage else [1] * len(strategy.rules)
            parent, habit = self._as_parent(strategy, counts), _most_used_action(strategy, counts)
            if parent not in self._parents and habits[habit] < self._settings.most_alike:
                self._parents.append(parent)
                habits[habit] += 1
            if len(self._parents) == wanted:
                break
        self._generation += 1

    def _as_parent(self, strategy: Strategy, usage: Sequence[int]) -> Strategy:
        fired = (rule for rule, count in zip(strategy.rules, usage, strict=True) if count or not rule.when)
        return strategy._replace(rules=tuple(fired)) if self._settings.prune else strategy

    def _adopted(self, bot: Bot) -> Strategy:
        assert bot.strategy is not None
        limits = bot.limits if self._settings.evolve_limits else self._experiment.limits
        return Strategy(tidied(bot.rules), limits)

    def _new_to(self, strategies: Sequence[Strategy]) -> Strategy:
        dice = Random(derive_seed(self._experiment.seed, Purpose.BREEDING, self._generation, len(strategies)))
        for _ in range(TRIES):
            child = self._child(dice)
            if child not in strategies and len(child.rules) <= self._settings.max_rules:
                return child
        return self._random(dice)

    def _child(self, dice: Random) -> Strategy:
        if not self._parents:
            return self._random(dice)
        variation, child = self._variation(dice), dice.choice(self._parents)
        if dice.random() < self._settings.crossover_rate:
            child = variation.crossed(child, dice.choice(self._parents))
        child = variation.mutated(child)
        while dice.random() < ANOTHER_MUTATION:
            child = variation.mutated(child)
        return child

    def _random(self, dice: Random) -> Strategy:
        count = min(self._settings.initial_rules, self._settings.max_rules)
        return self._variation(dice).random(count, self._experiment.limits)

    def _variation(self, dice: Random) -> Variation:
        return Variation(self._experiment.vocabulary, self._settings.evolve_limits, dice)


def _most_used_action(strategy: Strategy, usage: Sequence[int]) -> BehaviourName:
    decisions: Counter[BehaviourName] = Counter()
    for rule, count in zip(strategy.rules, usage, strict=True):
        decisions[rule.do] += count
    return max(decisions, key=decisions.__getitem__)
