"""Whom each round of a run is against, on which map and with which seed.

All of it follows from the plan and from the generations before, so a stored round can be set up again.
"""

import functools
from dataclasses import replace
from random import Random
from typing import NamedTuple

from agent.bots import Bot
from evolution.rounds.round import Opponent, Round
from evolution.seeds import Purpose, derive_seed
from evolution.store.run_store import Place, RunStore

_LOT = 2**31  # an individual's number that no population reaches, so the draw has a seed of its own


class Rival(NamedTuple):
    name: str
    bot: Opponent


class ScheduledRound(NamedTuple):
    round: Round
    opponent_name: str


class Schedule:
    def __init__(self, store: RunStore) -> None:
        self._store = store
        self._plan = plan = store.plan
        self._trials = plan.experiment.trials
        self._maps = (None, *plan.more_maps)
        names = (plan.experiment.opponent, *self._trials.more_opponents)
        self._standing = list(map(Rival, names, (plan.opponent, *plan.more_opponents)))
        self._rivals_in = functools.lru_cache(maxsize=1)(self._rivals_of_generation)

    def of(self, bot: Bot, purpose: Purpose, place: Place, repeat: int) -> ScheduledRound:
        if purpose is Purpose.JUDGING:  # on the main map, one opponent after the other
            rival = self._standing[repeat // self._plan.playoff.judging_rounds]
            return ScheduledRound(
                replace(self._plan.round(bot, purpose, repeat=repeat), opponent=rival.bot), rival.name
            )
        if purpose is Purpose.PLAYOFF:
            return self._in_turn(bot, purpose, Place(0, 0), repeat, self._standing)
        seeded_as = place._replace(individual=0) if self._trials.shared_seeds else place
        return self._in_turn(bot, purpose, seeded_as, repeat, self._rivals_in(place.generation))

    def is_usual(self, bot: Bot, purpose: Purpose, place: Place, repeat: int) -> bool:
        """Whether it is against the main opponent, on the main map."""
        round_ = self.of(bot, purpose, place, repeat).round
        return round_.map is None and round_.opponent is self._plan.opponent

    def _in_turn(
        self, bot: Bot, purpose: Purpose, place: Place, repeat: int, rivals: list[Rival]
    ) -> ScheduledRound:
        """Opponents take turns, then maps, then sides. A generation goes on where the last one left off."""
        round_ = self._plan.round(bot, purpose, *place, repeat)
        if len(rivals) == len(self._maps) == 1:
            return ScheduledRound(round_, rivals[0].name)
        turn = place.generation * self._plan.heats[-1].rounds + repeat
        turn, rival = divmod(turn, len(rivals))
        turn, game_map = divmod(turn, len(self._maps))
        swapped = (turn + place.individual) % 2 == 1
        round_ = replace(round_, opponent=rivals[rival].bot, map=self._maps[game_map], swapped=swapped)
        return ScheduledRound(round_, rivals[rival].name)

    def _rivals_of_generation(self, generation: int) -> list[Rival]:
        earlier = [generation - 1] if self._trials.self_play else []
        if self._trials.hall_of_fame:
            dice = Random(derive_seed(self._plan.experiment.seed, Purpose.BREEDING, generation, _LOT))
            earlier.append(dice.randrange(max(1, generation)))
        return self._standing + [
            self._fittest_of(each) if generation else self._standing[0] for each in earlier
        ]

    def _fittest_of(self, generation: int) -> Rival:
        fitness = self._store.fitness(generation)
        bot = self._store.bot(Place(generation, fitness.index(max(fitness))))
        return Rival(f"the fittest of generation {generation + 1}", bot)
