"""An experiment's settings, as they stand in its TOML file. The descriptions become that file's comments."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, Strict, StrictFloat, StrictInt, field_validator, model_validator

from agent.bots import HUNTER_SKILL, DecisionPeriod, Limits, Skill
from agent.plugins.loading import call_fitness
from bridge.game.teams import Mode
from bridge.support.files import LONGEST_QUOTE, Model, suggest
from evolution.night.settings import NightSettings
from evolution.rounds.round import GameRules, RoundResult
from evolution.rounds.sites import site_type
from evolution.search.chimera.algorithm import ChimeraSettings
from evolution.search.elitist.settings import ElitistSettings
from evolution.search.genome import Vocabulary
from evolution.search.grid.settings import GridSettings, RuleBaseSettings
from evolution.search.methods import METHODS
from evolution.settings.keys import overlaid
from evolution.settings.presets import ENGINE_DEFAULTS
from evolution.settings.trials import Name, Trials

EXPERIMENT_FORMAT = 1

_METHOD_SECTIONS = sorted({section for method in METHODS.values() for section in method.sections})
# The sections that a method has no use for.
UNUSED_BY: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        name: tuple(each for each in _METHOD_SECTIONS if each not in method.sections)
        for name, method in METHODS.items()
    }
)

Count = Annotated[StrictInt, Field(ge=1, le=10_000)]
Weight = Annotated[StrictFloat, Field(ge=-1e6, le=1e6)]


def _any_case(name: object) -> str:
    return str(name).strip().lower()


def _known_method(name: object) -> str:
    if _any_case(name) not in METHODS:
        raise ValueError(f"unknown method {name!r:.{LONGEST_QUOTE}}. {suggest(str(name), METHODS)}")
    return _any_case(name)


class Fitness(Model):
    kill: Weight = Field(2.0, description="Gained for each kill.")
    death: Weight = Field(1.0, description="Lost for each death.")
    opponent_health: Weight = Field(
        0.0, description="Gained for each point of health that the opponent loses. 2 to 1 is aggressive."
    )
    own_health: Weight = Field(0.0, description="Lost for each point of health that the bot loses.")
    rule: Weight = Field(0.0, description="Lost for each rule that the bot has, which keeps it short.")
    capture: Weight = Field(5.0, description="In ctf: gained for each capture.")
    enemy_capture: Weight = Field(4.0, description="... lost for each of the enemy's.")
    flag_grab: Weight = Field(0.4, description="... gained each time that a member takes the enemy's flag.")
    function: Annotated[str, BeforeValidator(lambda name: str(name).strip())] = Field(
        "", description="In place of these weights, the name of a plug-in's @fitness."
    )

    def of(self, result: RoundResult) -> float:
        if self.function:
            return call_fitness(self.function, result)
        bot = result.bot
        health = self.opponent_health * result.opponent.damage_taken - self.own_health * bot.damage_taken
        worth = self.kill * bot.kills - self.death * bot.deaths + health - self.rule * len(bot.rule_usage)
        if bot.captures is None:
            return worth
        worth += self.capture * bot.captures - self.enemy_capture * result.opponent.score
        return worth + self.flag_grab * (bot.flag_grabs or 0)


class FixedTraits(Model):
    skill: Annotated[Skill, Strict()] = Field(
        HUNTER_SKILL, description="Aim, from 1 to 7. The hunter's is 5."
    )
    decision_period: Annotated[DecisionPeriod, Strict()] = Field(
        0.25, description="Seconds between decisions."
    )


class Playoff(Model):
    finalists: Count = Field(8, description="How many of the fittest different bots take part")
    last_generations: Count = Field(10, description="... out of this many last generations.")
    rounds: Count = Field(20, description="Rounds for each finalist, all on the same fresh seeds.")
    judging_rounds: Count = Field(100, description="Rounds on yet other seeds, for the champion's record.")


class LivePlayoff(Playoff):
    finalists: Count = 3
    last_generations: Count = 10
    rounds: Count = 2
    judging_rounds: Count = 4


class Experiment(Model):
    format: Literal[1] = 1
    method: Annotated[str, BeforeValidator(_known_method)] = Field(
        "chimera",
        description="Smith rules evolve (chimera, elitist, night), grid rules (grid) or both (hybrid).",
    )
    engine: Annotated[Literal["ut2004", "quake3"], BeforeValidator(_any_case)] = Field(
        "ut2004", description="The game: ut2004 (the arena, or a server) or quake3. --game sets it."
    )
    seed: StrictInt = Field(1, ge=0, lt=2**63, description="In the arena, the same seed gives the same run.")
    generations: StrictInt = Field(50, ge=1, le=1_000_000, description="`smith resume` can add more later.")
    population: StrictInt = Field(10, ge=2, le=10_000, description="Bots in a generation.")
    repeats: StrictInt = Field(
        1, ge=1, le=1000, description="Rounds that each bot plays at least. Its fitness is their mean."
    )
    seconds: StrictFloat = Field(600.0, ge=1, le=86_400, description="A round's length, in game seconds.")
    map: Name = Field("duel", description="A name from `smith map list`, a map file or a .navmesh.")
    opponent: Name = Field(
        "hunter",
        description="hunter, veteran:7, teacher, idle, a bot file or run; on a server, native:4 or external.",
    )
    seed_bots: tuple[Name, ...] = Field(
        (), description="Bot files or run folders whose rules join the first generation."
    )
    from_run: str = Field(
        "", description="In their place, a run whose last population is the first. For a night, any bot."
    )
    game: GameRules = Field(default_factory=GameRules, description="The rules of the match.")
    fitness: Fitness = Field(default_factory=Fitness, description="What a round is worth.")
    trials: Trials = Field(default_factory=Trials, description="The rounds that a generation plays.")
    vocabulary: Vocabulary = Field(default_factory=Vocabulary, description="What Smith rules are made of.")
    elitist: ElitistSettings = Field(default_factory=ElitistSettings, description="How rule sets are bred.")
    chimera: ChimeraSettings = Field(default_factory=ChimeraSettings, description="How rule sets are bred.")
    limits: Limits = Field(
        default_factory=Limits,
        description="What the conditions mean. Ammunition is in per cent of what a weapon comes with.",
    )
    grid: GridSettings = Field(default_factory=GridSettings, description="Grid rules, and how they are bred.")
    rule_base: RuleBaseSettings = Field(
        default_factory=RuleBaseSettings, description="The recording that the first grid rules come from."
    )
    night: NightSettings = Field(default_factory=NightSettings, description="What the arena does in a night.")
    bot: FixedTraits = Field(default_factory=FixedTraits, description="What does not evolve.")
    playoff: Playoff = Field(default_factory=Playoff, description="How the champion is chosen and judged.")
    live_playoff: LivePlayoff = Field(
        default_factory=LivePlayoff, description="The same on a server, where rounds take real time."
    )

    @property
    def search_seconds(self) -> float:
        return max(1.0, self.seconds * self.trials.length)

    @property
    def place(self) -> str:
        """Where its rounds are played, unless on a server."""
        return site_type(self.engine, live=False).place

    @property
    def evolves_grids(self) -> bool:
        return METHODS[self.method].breeds_grid

    @property
    def evolves_teams(self) -> bool:
        """With roles and signals. By any other method, one plain bot takes every place."""
        return self.method == "elitist" and self.game.mode != Mode.DM

    @property
    def words(self) -> Vocabulary:
        """All that its rules may have."""
        if self.evolves_teams:
            return self.vocabulary.for_team(self.game.team_size)
        return self.vocabulary.model_copy(update={"signals": 0})

    @property
    def is_night(self) -> bool:
        return self.method == "night"

    @field_validator("limits")
    @classmethod
    def _has_no_plugin_limits(cls, limits: Limits) -> Limits:
        if limits.plugin:
            raise ValueError("a plug-in's limits begin at the defaults that it declares. Change them there")
        return limits

    @model_validator(mode="before")
    @classmethod
    def _start_from_the_defaults(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        method = METHODS.get(_any_case(fields.get("method")))
        of_engine = ENGINE_DEFAULTS.get(_any_case(fields.get("engine")), {})
        return overlaid(overlaid(method.defaults if method else {}, of_engine), fields)
