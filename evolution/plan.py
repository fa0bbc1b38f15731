"""A plan: an experiment together with everything that it names, so that a run needs no outside file."""

from typing import Annotated, TypeAlias

from pydantic import Field, JsonValue

from agent.bots import Bot, GridBot, HybridBot, SmithBot
from bridge.maps.model import Map
from bridge.support.files import Model
from evolution.evaluation.successive_halving import Heat, heats_of, rounds_in
from evolution.rounds.round import Opponent, Round
from evolution.seeds import Purpose, derive_seed
from evolution.settings.experiment import Experiment, Playoff

SeedBot: TypeAlias = SmithBot | GridBot | HybridBot


class Plan(Model):
    experiment: Experiment
    map: Map | None  # None where a server's map replaces it
    opponent: Annotated[Opponent, Field(discriminator="kind")]
    more_maps: tuple[Map, ...] = ()
    more_opponents: tuple[Annotated[Opponent, Field(discriminator="kind")], ...] = ()
    seed_bots: tuple[Annotated[SeedBot, Field(discriminator="kind")], ...] = ()
    rule_base: str | None = Field(None, repr=False)  # a recording's file, in base64

    @property
    def live(self) -> bool:
        return self.map is None

    @property
    def playoff(self) -> Playoff:
        return self.experiment.live_playoff if self.live else self.experiment.playoff

    @property
    def heats(self) -> list[Heat]:
        return heats_of(self.experiment.population, self.experiment.repeats, self.experiment.trials.heats)

    @property
    def search_rounds(self) -> int:
        return self.experiment.generations * rounds_in(self.heats)

    @property
    def judging_rounds(self) -> int:
        """Against all the opponents together."""
        return self.playoff.judging_rounds * (1 + len(self.more_opponents))

    @property
    def all_rounds(self) -> int:
        """Of the search, the play-off and the judging."""
        playoff, experiment = self.playoff, self.experiment
        candidates = experiment.population * min(experiment.generations, playoff.last_generations)
        return self.search_rounds + min(playoff.finalists, candidates) * playoff.rounds + self.judging_rounds

    def round(
        self, bot: Bot, purpose: Purpose, generation: int = 0, individual: int = 0, repeat: int = 0
    ) -> Round:
        """One round of `bot` against the main opponent. A step in any of the three counts changes sides."""
        return Round(
            bot=bot,
            opponent=self.opponent,
            seconds=self.experiment.search_seconds if purpose is Purpose.SEARCH else self.experiment.seconds,
            rules=self.experiment.game,
            seed=derive_seed(self.experiment.seed, purpose, generation, individual, repeat),
            swapped=(generation + individual + repeat) % 2 == 1,
        )


class Site(Model):
    """Where a run was last played. Resuming goes back there unless told otherwise."""

    map_name: str
    rules_version: int | None = None  # the arena's; None on a server
    servers: tuple[str, ...] = ()
    server_options: dict[str, JsonValue] = Field(default_factory=dict)
