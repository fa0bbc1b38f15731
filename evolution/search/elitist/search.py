"""The elitist search: the fittest few live on, and the rest of a generation are small variations of them.

Where the technique evolves too, every second generation has the fittest rules and varies only the technique.
A changed rule mostly gains or loses so much that it would hide what the numbers are worth.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from agent.bots import BehaviourName, Bot, SmithBot, Strategy, TeamBot, role_of, technique_of
from agent.technique.parameters import USUAL_TECHNIQUE, Technique
from evolution.plan import Plan
from evolution.search.elitist.mutation import Variation, tidied
from evolution.search.elitist.team_mutation import TeamVariation
from evolution.search.protocol import UsageOf
from evolution.seeds import Purpose, derive_seed

if TYPE_CHECKING:
    from evolution.search.elitist.technique import TechniqueSearch

ANOTHER_MUTATION = 0.35  # the chance, after each
RECASTING = 0.15  # the chance that a team's child differs in a member's role
TRIES = 20  # at a child that is new; a tiny vocabulary may have none


class Heritage(NamedTuple):
    """What a child takes from its parent."""

    strategy: Strategy
    technique: Technique
    roles: tuple[int, ...] = ()  # of a team


class ElitistSearch:
    def __init__(self, plan: Plan) -> None:
        self._experiment = plan.experiment
        self._settings = plan.experiment.elitist
        self._founders = plan.seed_bots
        self._generation = 0
        self._parents: list[Heritage] = []  # fittest first
        self._techniques: TechniqueSearch | None = None

    def ask(self) -> list[Bot]:
        if self._varies_technique():
            seed = derive_seed(self._experiment.seed, Purpose.BREEDING, self._generation)
            fittest = self._parents[0]
            members = [fittest._replace(technique=each) for each in self._technique_search().ask(seed)]
        elif self._generation == 0:
            members = [self._adopted(bot) for bot in self._founders]
        else:
            members = list(self._parents) if self._settings.keep_parents else []
        while len(members) < self._experiment.population:
            members.append(self._new_to(members))
        return list(map(self._bot, members))

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float], usage: UsageOf | None = None) -> None:
        if self._varies_technique():
            search = self._technique_search()
            search.tell(list(map(technique_of, bots)), fitness)
            self._parents = [parent._replace(technique=search.mean) for parent in self._parents]
        else:
            self._choose_parents(bots, fitness, usage)
        self._generation += 1

    def _bot(self, heritage: Heritage) -> Bot:
        (rules, limits), technique, roles = heritage
        fields = {"rules": rules, "limits": limits, "technique": technique, **dict(self._experiment.bot)}
        return TeamBot(**fields, roles=roles) if roles else SmithBot(**fields)

    def _roles_of(self, bot: Bot | None) -> tuple[int, ...]:
        """With no bot, a role for each member."""
        members = range(self._experiment.game.team_size if self._experiment.evolves_teams else 0)
        return tuple(role_of(bot, member) if bot else member + 1 for member in members)

    def _varies_technique(self) -> bool:
        return self._settings.evolve_technique and self._generation % 2 == 1

    def _technique_search(self) -> "TechniqueSearch":
        from evolution.search.elitist.technique import TechniqueSearch  # cmaes is slow to import

        if self._techniques is None:
            start, step = self._parents[0].technique, self._settings.technique_step
            self._techniques = TechniqueSearch(start, step, self._experiment.population)
        return self._techniques

    def _choose_parents(self, bots: Sequence[Bot], fitness: Sequence[float], usage: UsageOf | None) -> None:
        # At least half of a generation is new, however small it is.
        wanted = min(self._settings.parents, len(bots) // 2)
        habits: Counter[BehaviourName] = Counter()
        self._parents = []
        for individual in sorted(range(len(bots)), key=lambda each: -fitness[each]):
            strategy = bots[individual].strategy
            assert strategy is not None
            counts = usage(individual) if usage else [1] * len(strategy.rules)
            bot = bots[individual]
            parent = Heritage(self._pruned(strategy, counts), technique_of(bot), self._roles_of(bot))
            habit = _most_used_action(strategy, counts)
            if parent not in self._parents and habits[habit] < self._settings.most_alike:
                self._parents.append(parent)
                habits[habit] += 1
            if len(self._parents) == wanted:
                break

    def _pruned(self, strategy: Strategy, usage: Sequence[int]) -> Strategy:
        fired = (rule for rule, count in zip(strategy.rules, usage, strict=True) if count or not rule.when)
        return strategy._replace(rules=tuple(fired)) if self._settings.prune else strategy

    def _adopted(self, bot: Bot) -> Heritage:
        assert bot.strategy is not None
        limits = bot.limits if self._settings.evolve_limits else self._experiment.limits
        return Heritage(Strategy(tidied(bot.rules), limits), bot.technique, self._roles_of(bot))

    def _new_to(self, members: Sequence[Heritage]) -> Heritage:
        dice = Random(derive_seed(self._experiment.seed, Purpose.BREEDING, self._generation, len(members)))
        for _ in range(TRIES):
            child = self._child(dice)
            if child not in members and len(child.strategy.rules) <= self._settings.max_rules:
                return child
        return self._random(dice)

    def _child(self, dice: Random) -> Heritage:
        if not self._parents:
            return self._random(dice)
        variation, (strategy, technique, roles) = self._variation(dice), dice.choice(self._parents)
        if isinstance(variation, TeamVariation) and dice.random() < RECASTING:
            return Heritage(strategy, technique, variation.recast(roles))
        if dice.random() < self._settings.crossover_rate:
            strategy = variation.crossed(strategy, dice.choice(self._parents).strategy)
        strategy = variation.mutated(strategy)
        while dice.random() < ANOTHER_MUTATION:
            strategy = variation.mutated(strategy)
        return Heritage(strategy, technique, roles)

    def _random(self, dice: Random) -> Heritage:
        count = min(self._settings.initial_rules, self._settings.max_rules)
        strategy = self._variation(dice).random(count, self._experiment.limits)
        # A team's rounds are too few and too uncertain to find a technique by, so it takes a seed bot's.
        inherits = self._experiment.evolves_teams and self._founders
        technique = technique_of(self._founders[0]) if inherits else USUAL_TECHNIQUE
        return Heritage(strategy, technique, self._roles_of(None))

    def _variation(self, dice: Random) -> Variation:
        experiment, evolve_limits = self._experiment, self._settings.evolve_limits
        if experiment.evolves_teams:
            return TeamVariation(experiment.vocabulary, evolve_limits, dice, experiment.game.team_size)
        return Variation(experiment.vocabulary, evolve_limits, dice)


def _most_used_action(strategy: Strategy, usage: Sequence[int]) -> BehaviourName:
    decisions: Counter[BehaviourName] = Counter()
    for rule, count in zip(strategy.rules, usage, strict=True):
        decisions[rule.do] += count
    return max(decisions, key=decisions.__getitem__)
