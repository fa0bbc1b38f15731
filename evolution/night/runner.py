"""A night's loop: generations from the arena, a play-off against the evening's bot, and judging both."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from agent.bots import Bot
from evolution.evaluation.schedule import Schedule
from evolution.night.breeding import Breeder, unlike
from evolution.night.budget import (
    Begun,
    TimeBudget,
    with_final_cut,
    with_judging_cut,
    with_search_fitted,
)
from evolution.night.outcome import EVENING
from evolution.night.prediction import Candidate, Predictor, key_of
from evolution.plan import Plan
from evolution.rounds.round import Round
from evolution.runner import Progress, Runner
from evolution.search.protocol import Search
from evolution.seeds import Purpose
from evolution.stats.difference import Difference
from evolution.store.folder import append_to_log
from evolution.store.run_store import Place, RunStore
from evolution.venues.protocol import Venue

LAST_BATCH = 4  # rounds for each bot, below which the judging is not planned again


class NightRunner(Runner):
    def __init__(
        self,
        store: RunStore,
        server: Venue,
        arena: Venue,
        on_progress: Callable[[Progress], None],
        budget: TimeBudget | None,
    ) -> None:
        super().__init__(store, server, on_progress)
        self._budget = budget
        self._breeder = Breeder(store.plan, arena, self._show_breeding)

    def search(self, outside: Search | None = None) -> None:
        for generation in itertools.count():
            bots = self._store.population(generation)
            if not bots:
                if not self._has_room_for(generation):
                    return
                with self._timed(TimeBudget.note_breeding):
                    bots = self._breed(generation)
                self._store.add_generation(generation, bots)
            if not self._store.fitness(generation):
                self._score(generation, bots)

    def play_off(self) -> Place:
        """The evening's bot, unless the best challenger has beaten it in these rounds."""
        places, ranked, _ = self._ranked(self._plan.experiment.generations)
        others = [candidate for candidate in ranked if candidate.bot != self._plan.evening_bot]
        challengers = [places[each.key] for each in unlike([], others, self._plan.finalists - 1)]
        entrants = [EVENING, *challengers]
        if self._budget and not self._store.places(Purpose.JUDGING):
            played = sum(len(self._store.repeats(Purpose.PLAYOFF, place)) for place in entrants)
            self._adopt(with_final_cut(self._plan, self._budget.rounds_left() + played, self._begun()))
        self._play_final(Purpose.PLAYOFF, entrants, self._plan.playoff.rounds, self._plan.judging_rounds)
        if not challengers:
            return EVENING
        _, ranked, _ = self._ranked(self._plan.experiment.generations, playoff=entrants)
        best = next(places[each.key] for each in ranked if places[each.key] in challengers)
        return best if self._has_beaten_the_evenings(best) else EVENING

    def judge(self, champion: Place) -> None:
        """With a time budget it goes in ever shorter batches, each planned by the time that is left."""
        places = list(dict.fromkeys([champion, EVENING]))
        while True:
            played = [len(self._store.repeats(Purpose.JUDGING, place)) for place in places]
            if self._budget:
                each = (self._budget.rounds_left() + sum(played)) // len(places)
                self._adopt(with_judging_cut(self._plan, each, self._begun()))
            wanted = self._plan.playoff.judging_rounds
            later = (wanted - min(played)) // 2 if self._budget and wanted - min(played) > LAST_BATCH else 0
            self._play_final(Purpose.JUDGING, places, wanted - later, rounds_after=later * len(places))
            if not later:
                return

    def _has_beaten_the_evenings(self, challenger: Place) -> bool:
        """By its play alone: having fewer rules is no evidence."""
        fitness = self._plan.experiment.fitness.model_copy(update={"rule": 0.0})
        scores = (
            [fitness.of(stored.result) for stored in self._store.rounds(Purpose.PLAYOFF, place)]
            for place in (challenger, EVENING)
        )
        return Difference.of(*scores).is_positive(self._plan.experiment.night.confidence)

    def _has_room_for(self, generation: int) -> bool:
        is_over = generation >= self._plan.experiment.generations and self._store.places(Purpose.PLAYOFF)
        if self._budget and not is_over:
            self._adopt(with_search_fitted(self._plan, self._budget, self._begun()))
        return generation < self._plan.experiment.generations

    def _breed(self, generation: int) -> list[Bot]:
        """The bots that the server thinks best so far, and new ones that play unlike those and each other."""
        plan, experiment = self._plan, self._plan.experiment
        assert plan.evening_bot is not None
        self._progress = replace(self._progress, generation=generation)
        places, ranked, predictor = self._ranked(generation)
        known = ranked or [self._breeder.screen(plan.evening_bot)]
        survivors = unlike([], known, min(experiment.night.survivors, experiment.population // 2))
        parents = [*(candidate.bot for candidate in survivors), *(() if ranked else plan.seed_bots)]
        bred = self._breeder.challengers(generation, parents, predictor)
        chosen = unlike(survivors, [each for each in bred if each.key not in places], experiment.population)
        # A tiny vocabulary may have too few different bots.
        everyone = itertools.cycle(unlike(chosen, known, experiment.population))
        return [candidate.bot for candidate in itertools.islice(everyone, experiment.population)]

    def _ranked(
        self, generations: int, playoff: list[Place] | None = None
    ) -> tuple[dict[str, Place], list[Candidate], Predictor]:
        """Where each bot first stood, the bots by their predicted fitness, and what predicts it.

        Only the rounds since the last change of rules are evidence.
        """
        since = max((change.generation for change in self._store.conditions.changes), default=0)
        places: dict[str, Place] = {}
        scores: defaultdict[str, list[float]] = defaultdict(list)
        for generation in range(generations):
            for individual, bot in enumerate(self._store.population(generation)):
                place = Place(generation, individual)
                places.setdefault(key_of(bot), place)
                if generation >= since:
                    scores[key_of(bot)] += self._scores(Purpose.SEARCH, place)
        for place in playoff or ():
            scores[key_of(self._store.bot(place))] += self._scores(Purpose.PLAYOFF, place)
        candidates = [self._breeder.screen(self._store.bot(place)) for place in places.values()]
        tried = [candidate for candidate in candidates if candidate.key in scores]
        predictor = Predictor(len(self._plan.sparring_partners), tried, scores)
        return places, sorted(candidates, key=predictor.fitness, reverse=True), predictor

    def _play(self, purpose: Purpose, rounds: Mapping[tuple[Place, int], Round]) -> None:
        """The bots take turns, so that whatever drifts on the server during the night touches all alike."""
        in_turn = dict(sorted(rounds.items(), key=lambda each: each[0][1]))
        with self._timed(lambda budget, seconds: budget.note_rounds(len(rounds), seconds)):
            super()._play(purpose, in_turn)

    def _begun(self) -> Begun:
        store = self._store
        playoff, judging = (
            max((len(store.repeats(purpose, place)) for place in store.places(purpose)), default=0)
            for purpose in (Purpose.PLAYOFF, Purpose.JUDGING)
        )
        return Begun(store.played(Purpose.SEARCH)[0], store.generations_begun(), playoff, judging)

    def _adopt(self, plan: Plan) -> None:
        if plan.experiment != self._plan.experiment:
            self._store.set_plan(plan)
            self._plan, self._schedule = plan, Schedule(self._store)
            self._progress = replace(self._progress, total=plan.all_rounds)
            sizes = {"playoff_rounds": plan.playoff.rounds, "judging_rounds": plan.playoff.judging_rounds}
            append_to_log(self._store.folder, "planned", generations=plan.experiment.generations, **sizes)

    def _show_breeding(self) -> None:
        self._on_progress(replace(self._progress, purpose=Purpose.BREEDING))

    @contextlib.contextmanager
    def _timed(self, note: Callable[[TimeBudget, float], None]) -> Iterator[None]:
        before = self._budget.seconds_left() if self._budget else 0.0
        yield
        if self._budget:
            note(self._budget, before - self._budget.seconds_left())
