"""The run loop: the search, the play-off, the simplifying and the judging.

There is no separate code for resuming. Every step asks the store what is there and plays the rest.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from agent.bots import Bot, SmithBot
from bridge.errors import InputError
from bridge.support.enum_names import name_of
from evolution.evaluation.finalists import finalists
from evolution.evaluation.schedule import Schedule
from evolution.evaluation.successive_halving import race
from evolution.plan import SeedBot
from evolution.rounds.round import Round, RoundResult
from evolution.search.methods import METHODS
from evolution.search.protocol import Search
from evolution.seeds import Purpose
from evolution.store.folder import append_to_log
from evolution.store.reserved_space import ReservedSpace
from evolution.store.run_store import Place, RunStore
from evolution.teacher import with_rule_base
from evolution.venues.protocol import Venue
from evolution.venues.retry import play_all, play_until_valid


@dataclass(frozen=True)
class Progress:
    """`done` and `total` count the rounds of the whole run, play-off and judging included."""

    purpose: Purpose
    done: int
    total: int
    generation: int = 0
    mean_fitness: float | None = None  # of the last whole generation


class Runner:
    def __init__(self, store: RunStore, venue: Venue, on_progress: Callable[[Progress], None]) -> None:
        self._store = store
        self._plan = plan = store.plan
        self._venue = venue
        self._schedule = Schedule(store, self._breed_exploiter)
        # The arena needs none, since it repeats a round exactly.
        self._reserved_space = ReservedSpace(store.folder) if plan.live else None
        changes = len(store.conditions.changes)
        self._period = {"changes": changes} if changes else {}  # so that no round from before one is rescued
        self._on_progress = on_progress
        done, _ = store.played(Purpose.SEARCH)
        last_mean = next((each.mean for each in reversed(store.history())), None)
        self._progress = Progress(Purpose.SEARCH, done, plan.all_rounds, mean_fitness=last_mean)

    def search(self, outside: Search | None = None) -> None:
        """An `outside` search is asked for stored generations too, so that one with a seed repeats itself."""
        plan = self._plan
        if not (plan.rule_base or self._store.generations_begun()):
            plan = with_rule_base(plan)  # a program may have stored it without the recording that it needs
        search = METHODS[plan.experiment.method].new_search(plan) if outside is None else outside
        for generation in range(self._plan.experiment.generations):
            bots = self._store.population(generation)
            if outside is not None or not bots:
                proposed = list(search.ask())
                self._check(generation, proposed, bots)
                if not bots:
                    self._store.add_generation(generation, bots := proposed)
            fitness = self._store.fitness(generation) or self._score(generation, bots)
            search.tell(bots, fitness, functools.partial(self._store.usage, generation))

    def _check(self, generation: int, proposed: list[Bot], stored: list[Bot]) -> None:
        where, wanted = (
            f"{self._store.folder}: in generation {generation + 1}",
            self._plan.experiment.population,
        )
        if len(proposed) != wanted or not all(isinstance(bot, SeedBot) for bot in proposed):
            raise InputError(
                f"{where}, ask() must give {wanted} Smith, grid or hybrid bots, as population says."
            )
        if stored and proposed != stored:
            raise InputError(
                f"{where}, ask() gave other bots than the stored ones. Seed the search as before."
            )

    def play_off(self) -> Place:
        """The finalist with the best mean fitness on fresh seeds: the best of a generation is mostly luck."""
        entrants = finalists(self._store, self._plan.experiment.generations)
        self._play_final(
            Purpose.PLAYOFF, entrants, self._plan.playoff.rounds, rounds_after=self._plan.judging_rounds
        )
        return max(entrants, key=lambda place: fmean(self._scores(Purpose.PLAYOFF, place)))

    def simplify(self, winner: Place) -> Place:
        """A simpler bot joins the winner's generation. Its rounds follow from the seed, and are not kept."""
        bot = self._store.bot(winner)
        if not (self._plan.simplifying_rounds and isinstance(bot, SmithBot)):
            return winner
        from evolution.search.elitist.simplification import simplified  # as a search is, when it is needed

        def play(player: SmithBot, repeats: range) -> list[RoundResult]:
            rounds = [
                self._schedule.planned(player, Purpose.SIMPLIFYING, winner, repeat) for repeat in repeats
            ]
            return self._play_unstored(Purpose.SIMPLIFYING, rounds)

        by_play_alone = self._plan.experiment.fitness.model_copy(update={"rule": 0.0})
        simpler = simplified(bot, play, by_play_alone.of, self._plan.simplifying_rounds)
        return winner if simpler == bot else self._store.add_simplified(winner.generation, simpler)

    def judge(self, champion: Place) -> None:
        """Rounds that had no part in choosing the champion, so that its record is not flattered."""
        self._play_final(Purpose.JUDGING, [champion], self._plan.judging_rounds, rounds_after=0)

    def _score(self, generation: int, bots: list[Bot]) -> list[float]:
        def play_heat(individuals: list[int], rounds: int) -> dict[int, list[float]]:
            entrants = {Place(generation, individual): bots[individual] for individual in individuals}
            self._play(Purpose.SEARCH, self._unplayed(Purpose.SEARCH, entrants, rounds))
            heats.append(
                {place.individual: self._scores(Purpose.SEARCH, place)[:rounds] for place in entrants}
            )
            return heats[-1]

        heats: list[dict[int, list[float]]] = []
        self._progress = replace(self._progress, generation=generation)
        fitness = race(self._plan.heats, play_heat)
        first_heat = [fmean(scores) for scores in heats[0].values()]
        self._store.set_fitness(generation, fitness, first_heat)
        figures = {"best": max(first_heat), "mean": fmean(first_heat), "worst": min(first_heat)}
        self._progress = replace(self._progress, mean_fitness=figures["mean"])
        append_to_log(self._store.folder, "generation", generation=generation, **figures)
        return fitness

    def _breed_exploiter(self, target: Bot, generation: int) -> Bot:
        from evolution.search.elitist.exploiter import breed_exploiter  # as a search is, when it is needed

        play = functools.partial(self._play_unstored, Purpose.EXPLOITING)
        return breed_exploiter(self._plan, target, generation, play)

    def _play_unstored(self, purpose: Purpose, rounds: Sequence[Round]) -> list[RoundResult]:
        self._on_progress(replace(self._progress, purpose=purpose))
        return play_all(self._venue, rounds)

    def _play_final(self, purpose: Purpose, places: list[Place], repeats: int, rounds_after: int) -> None:
        rounds = self._unplayed(purpose, {place: self._store.bot(place) for place in places}, repeats)
        done = self._progress.total - rounds_after - len(rounds)
        self._progress = replace(self._progress, purpose=purpose, done=done)
        self._play(purpose, rounds)

    def _play(self, purpose: Purpose, rounds: Mapping[tuple[Place, int], Round]) -> None:
        self._on_progress(self._progress)
        rescued = self._rescue(purpose, rounds)
        keys = [key for key in rounds if key != rescued]

        def keep(index: int, result: RoundResult) -> None:
            self._keep(purpose, *keys[index], rounds[keys[index]], result)

        def log_fault(index: int, result: RoundResult) -> None:
            which = _which(purpose, *keys[index])
            append_to_log(
                self._store.folder, "round spoiled", **which, fault=result.fault, where=result.where
            )

        play_until_valid(self._venue, [rounds[key] for key in keys], keep, log_fault)

    def _keep(self, purpose: Purpose, place: Place, repeat: int, round_: Round, result: RoundResult) -> None:
        if self._reserved_space:
            which = _which(purpose, place, repeat)
            self._reserved_space.save(which | self._period, result)
            append_to_log(
                self._store.folder, "round", **which, where=result.where, server_time=result.server_time
            )
        self._store.add_round(purpose, place, repeat, round_, result)
        self._progress = replace(self._progress, done=self._progress.done + 1)
        self._on_progress(self._progress)

    def _rescue(
        self, purpose: Purpose, rounds: Mapping[tuple[Place, int], Round]
    ) -> tuple[Place, int] | None:
        """Store the one of these rounds, if any, that ended as the disk filled up or the process died."""
        if saved := self._reserved_space and self._reserved_space.load():
            which, result = saved
            for key, round_ in rounds.items():
                if _which(purpose, *key) | self._period == which:
                    self._keep(purpose, *key, round_, result)
                    return key
        return None

    def _unplayed(
        self, purpose: Purpose, bots: Mapping[Place, Bot], repeats: int
    ) -> dict[tuple[Place, int], Round]:
        played = {(place, repeat) for place in bots for repeat in self._store.repeats(purpose, place)}
        return {
            (place, repeat): self._schedule.planned(bot, purpose, place, repeat)
            for place, bot in bots.items()
            for repeat in range(repeats)
            if (place, repeat) not in played
        }

    def _scores(self, purpose: Purpose, place: Place) -> list[float]:
        return [stored.fitness for stored in self._store.rounds(purpose, place)]


def _which(purpose: Purpose, place: Place, repeat: int) -> dict[str, object]:
    return {"purpose": name_of(purpose), **place._asdict(), "repeat": repeat}
