"""The arena's part of a night: breeding challengers, and screening them.

Its rounds are not stored. They follow from the run's seed and the server's rounds, so a resumed run plays
those that it needs again.
"""

from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean

from agent.bots import Bot
from agent.vocabulary import MAX_RULES
from evolution.evaluation.successive_halving import heats_of, race_in_memory, usage_in
from evolution.night.prediction import Candidate, Predictor, action_shares, key_of
from evolution.plan import Plan
from evolution.rounds.round import Duel, Round, RoundResult
from evolution.search.elitist.mutation import tidied
from evolution.search.elitist.search import ElitistSearch
from evolution.seeds import Purpose, derive_seed
from evolution.venues.protocol import Venue
from evolution.venues.retry import play_all

FIRST_HEAT_ROUNDS = 2
HEATS = 4
SCREENED_FOR_EACH_PLACE = 2
LEAST_DISTANCE = 0.15  # between two bots of a generation, while there is a choice
LEAST_WEIGHT = 0.05  # so that no sparring partner is ever ruled out


class Breeder:
    def __init__(self, plan: Plan, arena: Venue, on_batch: Callable[[], None]) -> None:
        """`on_batch` is called before each batch of rounds."""
        self._plan = plan
        self._settings = plan.experiment.night
        self._arena = arena
        self._on_batch = on_batch
        self._screened: dict[str, Candidate] = {}

    def screen(self, bot: Bot) -> Candidate:
        """Every bot plays the same seeds, once in a sitting."""
        if (key := key_of(bot)) not in self._screened:
            each, partners = self._settings.screening_rounds, self._plan.sparring_partners
            seeds = [
                derive_seed(self._plan.experiment.seed, Purpose.SCREENING, repeat=n) for n in range(each)
            ]
            results = self._play([self._duel(bot, partner, seed) for partner in partners for seed in seeds])
            scores = list(map(self._plan.experiment.fitness.of, results))
            fitness = tuple(fmean(scores[first : first + each]) for first in range(0, len(scores), each))
            self._screened[key] = Candidate(bot, fitness, action_shares(bot, usage_in(results)))
        return self._screened[key]

    def challengers(self, generation: int, parents: Sequence[Bot], predictor: Predictor) -> list[Candidate]:
        """The best that the elitist search finds from these parents, the most promising first."""
        plan = self._arena_plan(generation, parents)
        search, found = ElitistSearch(plan), {}
        if generation:  # the parents are chosen, so no rounds go to the random bots that a search begins with
            search.tell(bots := search.ask(), [-place for place in range(len(bots))])
        for step in range(self._settings.arena_generations):
            bots = search.ask()
            seed = derive_seed(plan.experiment.seed, Purpose.SEARCH, step)
            fitness, usage = self._race(bots, predictor, Random(seed))
            search.tell(bots, fitness, usage.__getitem__)
            # Generations meet other partners and seeds, so a bot is ranked only within its own.
            for rank, individual in enumerate(sorted(range(len(bots)), key=lambda each: -fitness[each])):
                found[rank, -step] = _pruned(bots[individual], usage[individual], plan)
        ranked = {key_of(found[place]): found[place] for place in sorted(found)}
        shortlist = list(ranked.values())[: SCREENED_FOR_EACH_PLACE * self._plan.experiment.population]
        return sorted(map(self.screen, shortlist), key=predictor.fitness, reverse=True)

    def _race(
        self, bots: Sequence[Bot], predictor: Predictor, dice: Random
    ) -> tuple[list[float], list[list[int]]]:
        """Each bot's predicted fitness on the server, but for a constant, and its rule usage."""
        heats = heats_of(len(bots), FIRST_HEAT_ROUNDS, HEATS)
        weights = [max(LEAST_WEIGHT, weight) for weight in predictor.partner_weights]
        partners = dice.choices(self._plan.sparring_partners, weights, k=heats[-1].rounds)
        seeds = [dice.getrandbits(63) for _ in partners]

        def round_of(each: int, repeat: int) -> Duel:
            return self._duel(bots[each], partners[repeat], seeds[repeat])

        def score(each: int, result: RoundResult) -> float:
            worth = predictor.worth_of(action_shares(bots[each], result.bot.rule_usage))
            return sum(weights) * self._plan.experiment.fitness.of(result) + worth

        return race_in_memory(heats, round_of, self._play, score)

    def _arena_plan(self, generation: int, parents: Sequence[Bot]) -> Plan:
        """The elitist search's. A parent from another search may be longer than this one's limit."""
        experiment, population = self._plan.experiment, self._settings.arena_population
        founders = [bot for bot in parents if bot.strategy and len(tidied(bot.strategy.rules)) <= MAX_RULES]
        lengths = [len(tidied(bot.strategy.rules)) for bot in founders if bot.strategy]
        most_rules = max([experiment.elitist.max_rules, *lengths])
        changes = {
            "seed": derive_seed(experiment.seed, Purpose.BREEDING, generation),
            "population": population,
            "elitist": experiment.elitist.model_copy(update={"max_rules": most_rules}),
        }
        seed_bots = tuple(founders[:population])
        return self._plan.model_copy(
            update={"experiment": experiment.model_copy(update=changes), "seed_bots": seed_bots}
        )

    def _duel(self, bot: Bot, partner: Bot, seed: int) -> Duel:
        experiment = self._plan.experiment
        return Duel(bot, partner, experiment.seconds, experiment.game, seed, swapped=seed % 2 == 1)

    def _play(self, duels: Sequence[Round]) -> list[RoundResult]:
        self._on_batch()
        return play_all(self._arena, duels)


def unlike(chosen: Sequence[Candidate], ranked: Sequence[Candidate], count: int) -> list[Candidate]:
    """`chosen`, filled up to `count` with the first of `ranked` that play unlike all before them.

    If too few do, the first of the others follow.
    """
    filled = list(chosen)
    for distance in (LEAST_DISTANCE, 0.0):
        for candidate in ranked:
            if len(filled) < count and all(
                candidate.bot != other.bot and candidate.distance_to(other) >= distance for other in filled
            ):
                filled.append(candidate)
    return filled


def _pruned(bot: Bot, usage: Sequence[int], plan: Plan) -> Bot:
    """Without the rules that never fired, so that bots which differ only in those count as one."""
    assert bot.strategy is not None
    fired = tuple(rule for rule, count in zip(bot.rules, usage, strict=True) if count or not rule.when)
    return bot.model_copy(update={"rules": fired}) if plan.experiment.elitist.prune else bot
