"""A plan: an experiment together with everything that it names, so that a run needs no outside file."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

from pydantic import Field, TypeAdapter, model_validator

from agent.bots import Bot, GridBot, HybridBot, SmithBot, TeamBot
from agent.plugins.loading import PluginCopy
from bridge.game.teams import Mode
from bridge.maps.model import Map
from bridge.support.files import Model
from evolution.evaluation.successive_halving import Heat, heats_of, rounds_in
from evolution.plugins import with_words
from evolution.rounds import sites
from evolution.rounds.opponents import Opponent
from evolution.rounds.round import Duel, Round
from evolution.seeds import Purpose, derive_seed
from evolution.settings.experiment import Experiment, Playoff

SCHEDULE_VERSION = 2  # rises with any change to whom a bot meets, on which map or from which side

SeedBot: TypeAlias = SmithBot | TeamBot | GridBot | HybridBot


class Plan(Model):
    experiment: Experiment
    map: Map | None  # None where a server's map replaces it
    opponent: Annotated[Opponent, Field(discriminator="kind")]
    more_maps: tuple[Map, ...] = ()
    more_opponents: tuple[Annotated[Opponent, Field(discriminator="kind")], ...] = ()
    seed_bots: tuple[Annotated[SeedBot, Field(discriminator="kind")], ...] = ()
    rule_base: str | None = Field(None, repr=False)  # a recording's file, in base64
    # Only a night has these.
    evening_bot: Annotated[Bot, Field(discriminator="kind")] | None = None
    sparring_partners: tuple[Annotated[Bot, Field(discriminator="kind")], ...] = ()
    surveyed_map: Map | None = Field(None, repr=False)  # the arena's copy of the server's
    plugins: tuple[PluginCopy, ...] = Field((), repr=False)  # those that it takes anything from

    @model_validator(mode="before")
    @classmethod
    def _know_the_plugins_words(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("plugins") and isinstance(fields.get("experiment"), dict):
            plugins = TypeAdapter(tuple[PluginCopy, ...]).validate_python(fields["plugins"])
            return {**fields, "experiment": with_words(fields["experiment"], plugins)}
        return fields

    @property
    def other_bots(self) -> tuple[Opponent, ...]:
        """All that it holds and that play unchanged."""
        evening = (self.evening_bot,) if self.evening_bot else ()
        return (self.opponent, *self.more_opponents, *self.sparring_partners, *evening)

    @property
    def live(self) -> bool:
        return self.map is None

    @property
    def approximate(self) -> bool:
        """Whether any of its maps was inferred."""
        return any(game_map.approximate for game_map in (self.map, *self.more_maps) if game_map)

    @property
    def items_by_lot(self) -> bool:
        """Whether any of its maps has items that its source did not name."""
        return any(game_map.items_by_lot for game_map in (self.map, *self.more_maps) if game_map)

    def map_title(self, name: str) -> str:
        """For showing beside a result. `name` is the site's, which stands if a server has the map."""
        return self.map.title if self.map else name

    @property
    def site_type(self) -> type[sites.Site]:
        return sites.site_type(self.experiment.engine, self.live)

    @property
    def playoff(self) -> Playoff:
        """With several opponents or maps, it is lengthened until each is met equally often from each side."""
        playoff = self.experiment.live_playoff if self.live else self.experiment.playoff
        cycle = 2 * (1 + len(self.more_opponents)) * (1 + len(self.more_maps))
        rounds = math.ceil(playoff.rounds / cycle) * cycle
        return playoff if cycle == 2 else playoff.model_copy(update={"rounds": rounds})

    @property
    def exploiter_period(self) -> int:
        """In generations. Zero if it breeds no exploiters."""
        return self.experiment.elitist.exploiter_period if self._is_elitist_in_the_arena else 0

    @property
    def simplifying_rounds(self) -> int:
        """Zero if its champion is not simplified."""
        return self.experiment.elitist.simplifying_rounds if self._is_elitist_in_the_arena else 0

    @property
    def _is_elitist_in_the_arena(self) -> bool:
        return self.experiment.method == "elitist" and self.site_type is sites.ArenaSite

    @property
    def generations_are_alike(self) -> bool:
        """Whether fitness in one can be compared with fitness in another."""
        trials = self.experiment.trials
        rotates = self.more_maps or self.more_opponents or trials.self_play or trials.hall_of_fame
        return not (rotates or self.exploiter_period or self.site_type.favours_a_side)

    @property
    def has_plain_trials(self) -> bool:
        """As the papers have: no heats, one opponent and one map, in a game that favours no side."""
        return self.generations_are_alike and self.experiment.trials.heats == 1

    @property
    def deals_sides(self) -> bool:
        """Whether a bot's side goes with its own seed, as it does under plain trials in the arena.

        There the seed draws the starts, so a side is worth nothing, and a run keeps its released result.
        In capture the flag a side is a half of the map.
        """
        is_even = self.experiment.game.mode != Mode.CTF
        return self.has_plain_trials and self.site_type is sites.ArenaSite and is_even

    @property
    def heats(self) -> list[Heat]:
        return heats_of(self.experiment.population, self.experiment.repeats, self.experiment.trials.heats)

    @property
    def search_rounds(self) -> int:
        return self.experiment.generations * rounds_in(self.heats)

    @property
    def judging_rounds(self) -> int:
        """Against every opponent on every map. A night judges the evening's bot too."""
        pairings = (1 + len(self.more_opponents)) * (1 + len(self.more_maps))
        return self.playoff.judging_rounds * pairings * (1 + self.experiment.is_night)

    @property
    def finalists(self) -> int:
        """The most that enter the play-off. A night draws on all its generations."""
        playoff, experiment = self.playoff, self.experiment
        generations = min(experiment.generations, playoff.last_generations)
        candidates = playoff.finalists if experiment.is_night else experiment.population * generations
        return min(playoff.finalists, candidates)

    @property
    def all_rounds(self) -> int:
        """Of the search, the play-off and the judging."""
        return self.search_rounds + self.finalists * self.playoff.rounds + self.judging_rounds

    def round(
        self,
        bot: Bot,
        purpose: Purpose,
        generation: int = 0,
        individual: int = 0,
        repeat: int = 0,
        opponents: Sequence[Opponent] = (),
        maps: Sequence[Map | None] = (None,),
    ) -> Round:
        """One round of `bot`: against the main opponent and on the main map, unless others are given.

        Opponents take turns, then maps, then sides, and each generation begins one turn later. All bots of a
        generation so meet the same.
        """
        opponents = opponents or (self.opponent,)
        turn, opponent = divmod(generation + repeat, len(opponents))
        turn, game_map = divmod(turn, len(maps))
        seconds = self.experiment.search_seconds if purpose is Purpose.SEARCH else self.experiment.seconds
        seed = derive_seed(self.experiment.seed, purpose, generation, individual, repeat)
        rules, side = self.experiment.game, (turn + individual * self.deals_sides) % 2
        if rules.is_duel:
            return Duel(bot, opponents[opponent], seconds, rules, seed, side == 1, maps[game_map])
        return Round(rules.teams_of(bot, opponents[opponent]), seconds, rules, seed, side, maps[game_map])
