"""The methods that an experiment can name. Each is one object, which knows all that is particular to it.

A search is imported only when it is asked for, so that reading a run does not load the compiler.
"""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, ClassVar

from agent.bots import GRID_PERIOD, TEACHER, Bot, BotWithStrategy, GridPolicy, Limits
from agent.technique.parameters import USUAL_TECHNIQUE
from agent.vocabulary import SOLO_BEHAVIOURS, SOLO_CONDITIONS
from bridge.errors import InputError
from evolution.search.protocol import Search
from evolution.settings.keys import Settings

if TYPE_CHECKING:
    from evolution.plan import Plan
    from evolution.settings.experiment import Experiment


class Method:
    bots: ClassVar[str]  # what it breeds, in words
    sections: ClassVar[tuple[str, ...]]  # of an experiment, which only some methods use
    ignores: ClassVar[Mapping[str, str]] = {}  # settings in those sections, with the reason
    defaults: ClassVar[Settings] = {}  # where they differ from Small's experiment
    breeds_strategy: ClassVar[bool] = False
    breeds_grid: ClassVar[bool] = False
    passes_on_technique: ClassVar[bool] = False  # from a seed bot to its children
    why_not_here: ClassVar[str] = ""  # if Smith cannot search by it alone

    def new_search(self, plan: "Plan") -> Search:
        raise NotImplementedError

    def may_be_finalist(self, experiment: "Experiment", usage: Sequence[int]) -> bool:
        return True

    def check_seed(self, name: str, bot: Bot, experiment: "Experiment") -> bool:
        """Refuse a bot that cannot be in the first generation.

        False if its limits, technique, skill or period are not kept.
        """
        if not ((self.breeds_strategy and bot.strategy) or (self.breeds_grid and bot.grid)):
            raise InputError(
                f"The seed bot {name} is a {bot.kind} bot, and has no rules of the kind that the method "
                f"{experiment.method!r} breeds. Name another bot, or another experiment."
            )
        if self.breeds_grid and bot.grid:
            _check_grid(name, bot.grid, experiment)
        if self.breeds_strategy and bot.strategy is not None:
            if lacking := experiment.words.lacks(bot):
                otherwise = (
                    "raise vocabulary.signals or game.team_size, or begin without it: --set seed_bots="
                    if experiment.evolves_teams
                    else "or use the preset champion."
                )
                raise InputError(
                    f"The seed bot {name} uses {', '.join(lacking)}, which the experiment's vocabulary lacks."
                    f" Add them to vocabulary.conditions or vocabulary.actions, {otherwise}"
                )
            limits = self._adopt(name, bot, experiment)
            wanted = (limits, experiment.bot.skill, experiment.bot.decision_period)
            keeps_technique = self.passes_on_technique or bot.technique == USUAL_TECHNIQUE
            return keeps_technique and (bot.limits, bot.skill, bot.decision_period) == wanted
        return True

    def _adopt(self, name: str, bot: BotWithStrategy, experiment: "Experiment") -> Limits:
        """The limits that a seed bot's rules are given. Too many rules are refused."""
        _check_length(name, bot, len(bot.rules), "chimera", experiment.chimera.max_rules)
        return experiment.limits


class ChimeraMethod(Method):
    bots = "Smith bots"
    sections = ("chimera", "vocabulary", "limits")
    breeds_strategy = True

    def new_search(self, plan: "Plan") -> Search:
        from evolution.search.chimera.search import SmithSearch

        return SmithSearch(plan)


class ElitistMethod(Method):
    bots = "Smith bots"
    sections: ClassVar[tuple[str, ...]] = ("elitist", "vocabulary", "limits")
    defaults: ClassVar[Settings] = {
        "generations": 20,
        "population": 16,
        "trials": {"heats": 2},
        "playoff": {"last_generations": 3},
        "live_playoff": {"last_generations": 3},
    }
    breeds_strategy = passes_on_technique = True

    def new_search(self, plan: "Plan") -> Search:
        from evolution.search.elitist.search import ElitistSearch

        return ElitistSearch(plan)

    def may_be_finalist(self, experiment: "Experiment", usage: Sequence[int]) -> bool:
        """A good bot with a rule to spare has been pruned, and is among the next generation without it."""
        return not experiment.elitist.prune or all(usage[:-1])

    def _adopt(self, name: str, bot: BotWithStrategy, experiment: "Experiment") -> Limits:
        needed = len(bot.rules) + all(
            rule.when for rule in bot.rules
        )  # it must end in one without conditions
        _check_length(name, bot, needed, "elitist", experiment.elitist.max_rules)
        return bot.limits if experiment.elitist.evolve_limits else experiment.limits


class NightMethod(ElitistMethod):
    """Its search runs in the arena, between the server's generations. `evolution/night/` has the rest."""

    sections = (*ElitistMethod.sections, "night")
    ignores: ClassVar[Mapping[str, str]] = {
        "live_playoff.last_generations": "a night draws its finalists from all generations"
    }
    defaults: ClassVar[Settings] = {
        "generations": 6,
        "population": 8,
        "repeats": 2,
        "seconds": 120.0,
        "fitness": {"kill": 1.0, "rule": 0.01},
        "trials": {"heats": 2},
        "elitist": {"parents": 4, "most_alike": 2, "initial_rules": 2},
        "vocabulary": {"conditions": list(SOLO_CONDITIONS), "actions": list(SOLO_BEHAVIOURS)},
        "live_playoff": {"finalists": 3, "rounds": 16, "judging_rounds": 24},
    }


class GridMethod(Method):
    bots = "Grid bots"
    sections = ("grid", "rule_base")
    defaults: ClassVar[Settings] = {
        "generations": 30,
        "population": 40,
        "seconds": 45.0,
        "map": "columns",
        "opponent": TEACHER,
        "game": {"only_weapon": "flak_cannon"},
        "fitness": {"kill": 0.0, "death": 0.0, "opponent_health": 1.0, "own_health": 1.0},
        "bot": {"decision_period": GRID_PERIOD},
        # docs/guide/evolving.md says why the grid is this wide and the play-off this long.
        "grid": {"width": 3300.0},
        "playoff": {"finalists": 30, "last_generations": 1, "rounds": 40, "judging_rounds": 200},
        "live_playoff": {"last_generations": 1},
    }
    breeds_grid = True

    def new_search(self, plan: "Plan") -> Search:
        from evolution.search.grid.search import GridSearch

        return GridSearch(plan)


class HybridMethod(Method):
    bots = "Hybrid bots"
    sections = (*ChimeraMethod.sections, *GridMethod.sections)
    ignores: ClassVar[Mapping[str, str]] = {
        "chimera.selection_floor": "a hybrid's parents are not drawn by roulette"
    }
    defaults: ClassVar[Settings] = {
        "generations": 30,
        "population": 40,
        "seconds": 180.0,
        "grid": {"server_aim": True},
        "rule_base": {"teacher": "veteran", "seconds": 600.0, "fights_only": True},
        "bot": {"decision_period": GRID_PERIOD},
        "playoff": {"last_generations": 1},
        "live_playoff": {"last_generations": 1},
    }
    breeds_strategy = breeds_grid = True

    def new_search(self, plan: "Plan") -> Search:
        from evolution.search.grid.search import HybridSearch

        return HybridSearch(plan)


class OutsideMethod(Method):
    """A program brings the search, so only that program can start or resume the run."""

    bots = "Bots from an outside optimiser"
    why_not_here = "An outside search belongs to a Python program. Run that again, with the same folder."
    sections = ()

    def new_search(self, plan: "Plan") -> Search:
        raise InputError(self.why_not_here)


METHODS: Mapping[str, Method] = MappingProxyType(
    {
        "chimera": ChimeraMethod(),
        "elitist": ElitistMethod(),
        "grid": GridMethod(),
        "hybrid": HybridMethod(),
        "night": NightMethod(),
        "outside": OutsideMethod(),
    }
)


def _check_length(name: str, bot: BotWithStrategy, needed: int, section: str, most: int) -> None:
    if needed > most:
        raise InputError(
            f"The seed bot {name} {'has' if needed == len(bot.rules) else 'needs'} {needed} rules, "
            f"and {section}.max_rules is {most}. Raise that, or shorten the bot."
        )


def _check_grid(name: str, grid: GridPolicy, experiment: "Experiment") -> None:
    for key, value in {"size": grid.side, "width": grid.width, "rules": len(grid.rules)}.items():
        if value != (wanted := getattr(experiment.grid, key)):
            raise InputError(
                f"The seed bot {name} does not fit: grid.{key} is {wanted:g}, and the bot's is {value:g}. "
                f"Add --set grid.{key}={value:g}."
            )
