"""Playing a finished run's bots on rounds that had no part in breeding or choosing them."""

import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from statistics import fmean

from agent.bots import Bot
from arena.rounds import PreparedMap
from evolution.evaluation.finalists import finalists
from evolution.plan import Plan
from evolution.reproduction.behaviour_metrics import conduct_of, play_and_track
from evolution.reproduction.design import HOUR, MANY_RULES, SAMPLE_ROUNDS, Trial
from evolution.reproduction.samples import Evidence, Outcome, Sample
from evolution.rounds.round import Round, RoundResult
from evolution.seeds import Purpose
from evolution.store.run_store import RunStore
from evolution.venues.arena import play_in_arena, result_of, start_match


def count_held_out_rounds(trial: Trial, plan: Plan) -> int:
    """How many rounds `HeldOutRounds.evidence` plays."""
    crowned = len(trial.crowned_generations)
    playoffs = (crowned - 1) * plan.playoff.finalists * plan.playoff.rounds  # the run has played the last
    samples = len(trial.sampled_generations) * SAMPLE_ROUNDS
    return samples + playoffs + crowned * trial.champion_rounds + (trial.setup.number in MANY_RULES)


class HeldOutRounds:
    """Unseen rounds have the seeds of `smith duel`, so all trials of one seed meet the same ones."""

    def __init__(self, trial: Trial, store: RunStore, pool: Executor, on_round: Callable[[], None]) -> None:
        assert store.plan.map is not None
        self._trial = trial
        self._store = store
        self._plan = store.plan
        self._stage = PreparedMap(store.plan.map)
        self._pool = pool
        self._on_round = on_round

    def evidence(self) -> Evidence:
        lengths, populations = {}, {}
        for generation in self._trial.sampled_generations:
            bots = self._store.population(generation - 1)
            lengths[generation] = fmean(map(_length, bots))
            populations[generation] = self._sample(bots, SAMPLE_ROUNDS)
        champions = {generation: self._champion(generation) for generation in self._trial.crowned_generations}
        return Evidence(
            history=tuple(self._store.history()),
            lengths=lengths,
            populations=populations,
            champions={
                generation: self._sample([bot], self._trial.champion_rounds)
                for generation, bot in champions.items()
            },
            rules_used_in_an_hour=self._rules_used_in_an_hour(champions[self._trial.generations]),
        )

    def _champion(self, generation: int) -> Bot:
        """An earlier generation's is chosen as the run chose the last one's."""
        if generation == self._trial.generations:
            assert self._store.champion is not None
            return self._store.bot(self._store.champion)
        return max(map(self._store.bot, finalists(self._store, generation)), key=self._playoff_fitness)

    def _playoff_fitness(self, bot: Bot) -> float:
        repeats = range(self._plan.playoff.rounds)
        rounds = [self._plan.round(bot, Purpose.PLAYOFF, repeat=repeat) for repeat in repeats]
        return fmean(outcome.fitness for outcome in self._play(rounds, self._unwatched))

    def _sample(self, bots: Sequence[Bot], count: int) -> Sample:
        """Each bot plays an equal part of the rounds."""
        rounds = [
            self._plan.round(bots[repeat * len(bots) // count], Purpose.DUEL, repeat=repeat)
            for repeat in range(count)
        ]
        return self._play(rounds, self._watched if self._plan.experiment.evolves_grids else self._unwatched)

    def _rules_used_in_an_hour(self, bot: Bot) -> int | None:
        if self._trial.setup.number not in MANY_RULES:
            return None
        result = play_in_arena(self._stage, replace(self._plan.round(bot, Purpose.DUEL), seconds=HOUR))
        self._on_round()
        return sum(count > 0 for count in result.bot.rule_usage)

    def _play(self, rounds: Sequence[Round], play: Callable[[Round], Outcome]) -> Sample:
        outcomes = []
        for outcome in self._pool.map(play, rounds):
            outcomes.append(outcome)
            self._on_round()
        return tuple(outcomes)

    def _unwatched(self, round_: Round) -> Outcome:
        return self._outcome(play_in_arena(self._stage, round_))

    def _watched(self, round_: Round) -> Outcome:
        (floor,) = self._stage.map.floors
        with contextlib.closing(start_match(self._stage, round_)) as match:
            conduct = conduct_of(play_and_track(match, round_.side, round_.seconds), floor)
            result = result_of(match, round_)
        return self._outcome(result).model_copy(update={"conduct": conduct})

    def _outcome(self, result: RoundResult) -> Outcome:
        return Outcome(
            fitness=self._plan.experiment.fitness.of(result),
            margin=result.bot.score - result.opponent.score,
            own_health_lost=result.bot.damage_taken,
            opponent_health_lost=result.opponent.damage_taken,
            conduct=None,
        )


def _length(bot: Bot) -> int:
    return sum(len(part.rules) for part in (bot.strategy, bot.grid) if part)
