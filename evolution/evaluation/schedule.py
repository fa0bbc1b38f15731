"""Whom each round of a run is against, and which rounds share a seed. `Plan.round` deals the turns."""

import functools
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from agent.bots import Bot
from bridge.maps.model import Map
from evolution.rounds.opponents import Opponent
from evolution.rounds.round import Round
from evolution.seeds import Purpose, derive_seed
from evolution.store.run_store import Place, RunStore

EXPLOITER = "an exploiter"
_LOT = 2**31  # an individual's number that no population reaches, so the draw has a seed of its own


class Rival(NamedTuple):
    name: str
    bot: Opponent


class ScheduledRound(NamedTuple):
    round: Round
    opponent_name: str


class Schedule:
    def __init__(self, store: RunStore, breed_exploiter: Callable[[Bot, int], Bot] | None = None) -> None:
        """`breed_exploiter` takes a target and a generation. A reader of stored rounds needs none."""
        self._store = store
        self._breed_exploiter = breed_exploiter
        self._exploiter_from = functools.lru_cache(maxsize=1)(self._new_exploiter)
        self._plan = plan = store.plan
        self._trials = plan.experiment.trials
        self._maps: tuple[Map | None, ...] = (None, *plan.more_maps)
        names = (plan.experiment.opponent, *self._trials.more_opponents)
        self._named = list(map(Rival, names, (plan.opponent, *plan.more_opponents)))
        self._rivals_in = functools.lru_cache(maxsize=1)(self._rivals_of_generation)

    def of(self, bot: Bot, purpose: Purpose, place: Place, repeat: int) -> ScheduledRound:
        """A stored round is given as it was played, under this schedule or an earlier one."""
        rivals = self._rivals(purpose, place)
        round_ = self._store.setup(purpose, place, repeat) or self.planned(bot, purpose, place, repeat)
        names = (
            rival.name for rival in rivals if rival.bot is round_.opponent or rival.bot == round_.opponent
        )
        return ScheduledRound(
            round_, next(names, EXPLOITER if self._plan.exploiter_period else "another bot")
        )

    def is_usual(self, bot: Bot, purpose: Purpose, place: Place, repeat: int) -> bool:
        """Whether it is against the main opponent, on the main map."""
        round_ = self.of(bot, purpose, place, repeat).round
        return round_.map is None and round_.opponent == self._plan.opponent

    def planned(self, bot: Bot, purpose: Purpose, place: Place, repeat: int) -> Round:
        """One that is yet to be played."""
        rivals, maps = self._rivals(purpose, place), self._maps
        seeded_as = Place(0, 0)  # all finalists play the same rounds
        if purpose is Purpose.JUDGING:  # one opponent after the other, and then one map after the other
            on_map, rival = divmod(repeat // self._plan.playoff.judging_rounds, len(rivals))
            rivals, maps = [rivals[rival]], (maps[on_map],)
        elif purpose is Purpose.SEARCH:
            seeded_as = place._replace(individual=0) if self._trials.shared_seeds else place
        return self._plan.round(bot, purpose, *seeded_as, repeat, [rival.bot for rival in rivals], maps)

    def _rivals(self, purpose: Purpose, place: Place) -> list[Rival]:
        return self._rivals_in(place.generation) if purpose is Purpose.SEARCH else self._named

    def _rivals_of_generation(self, generation: int) -> list[Rival]:
        earlier = [generation - 1] if self._trials.self_play else []
        if self._trials.hall_of_fame:
            dice = Random(derive_seed(self._plan.experiment.seed, Purpose.BREEDING, generation, _LOT))
            earlier.append(dice.randrange(max(1, generation)))
        rivals = self._named + [
            Rival(f"the fittest of generation {each + 1}", self._fittest_of(each))
            if generation
            else self._named[0]
            for each in earlier
        ]
        if period := self._plan.exploiter_period:
            rivals.append(self._exploiter_from(generation - generation % period))
        return rivals

    def _new_exploiter(self, generation: int) -> Rival:
        if generation == 0 or self._breed_exploiter is None:
            return self._named[0]
        return Rival(EXPLOITER, self._breed_exploiter(self._fittest_of(generation - 1), generation))

    def _fittest_of(self, generation: int) -> Bot:
        fitness = self._store.fitness(generation)
        return self._store.bot(Place(generation, fitness.index(max(fitness))))
