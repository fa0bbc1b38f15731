"""From what the user typed (a preset, a TOML file or a run folder, and changes to it) to a plan."""

import contextlib
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import structlog

from agent.bots import Bot, BotWithStrategy, SmithBot, load_bot, shipped_bots
from agent.plugins.loading import PluginCopy, fitness_function, plugin_with, plugins_in_use
from agent.plugins.words import PluginWord
from agent.vocabulary import Behaviour
from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.maps.load import check_mode, load_flat_map, load_map
from bridge.maps.model import Map
from evolution.evaluation.finalists import last_population
from evolution.night.planning import load_founders, sparring_partners
from evolution.plan import Plan
from evolution.rounds.opponents import External, NativeBot, Opponent, load_opponent
from evolution.rounds.sites import ArenaSite, Site, site_type
from evolution.search.methods import METHODS
from evolution.settings.experiment import Experiment
from evolution.settings.paths import bot_location
from evolution.settings.sources import read_experiment
from evolution.settings.toml import with_changes
from evolution.settings.unused import MATCH_SETTINGS, unused_settings, warn_of_unused
from evolution.store.opening import read_run

# So that a match neither needs these files nor is refused on their account.
_NO_BREEDING = {
    "seed_bots": [],
    "from_run": "",
    "trials.more_maps": [],
    "trials.more_opponents": [],
    "trials.self_play": False,
    "trials.hall_of_fame": False,
}


def load_experiment(name: str, changes: Mapping[str, Any]) -> Experiment:
    """`changes` are values by dotted key. Paths come back absolute."""
    experiment, _, given = read_experiment(name, changes, {})
    warn_of_unused(given, unused_settings(experiment, None))
    return experiment


def load_plan(name: str, changes: Mapping[str, Any], *, live: bool = False) -> Plan:
    """A run folder brings its own copies of the map and the bots, unless `changes` names others."""
    return _load_plan(name, changes, {}, live, None)


def load_match(
    name: str,
    changes: Mapping[str, Any],
    opponent: str | None,
    *,
    live: bool = False,
    uses: Collection[str] = MATCH_SETTINGS,
) -> Plan:
    """For a command that breeds nothing, and reads only the settings in `uses`."""
    return _load_plan(
        name, changes, _NO_BREEDING | ({} if opponent is None else {"opponent": opponent}), live, uses
    )


def _load_plan(
    name: str, changes: Mapping[str, Any], fixed: Mapping[str, Any], live: bool, uses: Collection[str] | None
) -> Plan:
    experiment, earlier, given = read_experiment(name, changes, fixed)
    typed, site = {*changes, *fixed}, site_type(experiment.engine, live)

    def kept(part: str, *keys: str) -> Any:
        return getattr(earlier, part) if earlier and typed.isdisjoint([part, *keys]) else None

    @contextlib.contextmanager
    def blame(key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(str(error) if key in typed else f"{name}: {key}: {error}") from error

    _check_players(experiment)
    with blame("opponent"):
        opponent = _opponent(site, experiment.opponent, kept("opponent"))
    with blame("trials.more_opponents"):
        copies = kept("more_opponents", "trials.more_opponents") or ()
        pairs = itertools.zip_longest(experiment.trials.more_opponents, copies)
        more_opponents = tuple(_opponent(site, each, copy) for each, copy in pairs)
        _check_rivals(experiment, (opponent, *more_opponents))
    with blame("trials.more_maps"):
        names = experiment.trials.more_maps if site is ArenaSite else ()
        more_maps = names and (kept("more_maps", "trials.more_maps") or tuple(map(load_map, names)))
    evening_bot: Bot | None = None
    partners: tuple[Bot, ...] = ()
    if not experiment.is_night:
        copies = () if earlier and earlier.experiment.is_night else kept("seed_bots", "from_run")
        with blame("from_run" if experiment.from_run else "seed_bots"):
            seed_bots = _seed_bots(experiment, copies or ())
    elif uses is None:
        with blame("from_run"):
            evening_bot = kept("evening_bot", "from_run") or _evening_bot(experiment)
        experiment = _with_traits_of(evening_bot, experiment, given)
        with blame("night.founders"):
            copies = kept(
                "seed_bots", "night.founders", "method", "vocabulary.conditions", "vocabulary.actions"
            )
            seed_bots = load_founders(experiment, copies or ())
        with blame("night.sparring_partners"):
            copies = kept("sparring_partners", "night.sparring_partners", "opponent")
            partners = sparring_partners(experiment, opponent, copies or ())
    else:
        seed_bots = ()
    with blame("map"):
        game_map = None if live else kept("map") or _map_for(site, experiment.map)
    for each in filter(None, (game_map, *more_maps)):
        check_mode(each, experiment.game.mode)
    plan = Plan(
        experiment=experiment,
        map=game_map,
        opponent=opponent,
        more_maps=more_maps,
        more_opponents=more_opponents,
        seed_bots=seed_bots,
        evening_bot=evening_bot,
        sparring_partners=partners,
        # A recording that the earlier run made itself follows from the settings, so it is made anew.
        rule_base=kept("rule_base", "rule_base.file") if experiment.rule_base.file else None,
    )
    if uses is None:
        _warn_if_no_rule_can_capture(experiment)
    warn_of_unused(given, _adjusted(plan) | unused_settings(experiment, site, uses))
    return plan if uses is not None else plan.model_copy(update={"plugins": _plugins_of(plan)})


def _check_players(experiment: Experiment) -> None:
    if not experiment.game.is_duel and (experiment.is_night or experiment.engine == "quake3"):
        what = "A night" if experiment.is_night else "Quake III"
        raise InputError(f"{what} has only duels. Leave game.mode at dm, and game.players at 2.")


def _warn_if_no_rule_can_capture(experiment: Experiment) -> None:
    actions = experiment.vocabulary.actions
    can_capture = Behaviour.CAPTURE_FLAG in actions or any(isinstance(each, PluginWord) for each in actions)
    if experiment.game.mode == Mode.CTF and METHODS[experiment.method].breeds_strategy and not can_capture:
        structlog.get_logger().warning(
            "vocabulary.actions lacks capture_flag, so no rule can go for the flag. "
            "Add it, or use the preset ctf."
        )


def _plugins_of(plan: Plan) -> tuple[PluginCopy, ...]:
    """Every one that it needs must be in use."""
    experiment, bots = plan.experiment, plan.other_bots
    words = [word for bot in bots if isinstance(bot, BotWithStrategy) for word in bot.plugin_words]
    if METHODS[experiment.method].breeds_strategy:
        vocabulary = (*experiment.vocabulary.conditions, *experiment.vocabulary.actions)
        words += [word for word in vocabulary if isinstance(word, PluginWord)]
    needed = {plugin_with(word.declaration) for word in words}
    if experiment.fitness.function:
        needed.add(fitness_function(experiment.fitness.function)[0])
    everything = experiment.method == "outside"  # its bots may use any word
    return tuple(plugin.copy for plugin in plugins_in_use() if everything or plugin in needed)


def _adjusted(plan: Plan) -> dict[str, str]:
    """The settings whose value the plan cannot keep to, with the reason."""
    section, rounds, heats = "live_playoff" if plan.live else "playoff", plan.playoff.rounds, len(plan.heats)
    adjusted = {}
    if rounds != getattr(plan.experiment, section).rounds:
        adjusted[f"{section}.rounds"] = f"it takes {rounds} to meet each opponent and map from both sides"
    if heats != plan.experiment.trials.heats:
        adjusted["trials.heats"] = f"the population is too small for more than {heats}"
    return adjusted


def _opponent(site: type[Site], name: str, copy: Opponent | None) -> Opponent:
    opponent = copy or load_opponent(bot_location(name))
    if isinstance(opponent, NativeBot | External) and not site.has_native_bots:
        raise InputError(
            f"The opponent {name!r} exists only on a server. "
            "Add --server, or choose hunter, veteran, idle or a bot file."
        )
    return opponent


def _check_rivals(experiment: Experiment, opponents: Sequence[Opponent]) -> None:
    trials = experiment.trials
    names = [experiment.opponent, *trials.more_opponents]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"The opponent {twice[0]!r} is named twice. Leave it out of trials.more_opponents.")
    others = {
        "more_opponents=": trials.more_opponents,
        "self_play=false": trials.self_play,
        "hall_of_fame=false": trials.hall_of_fame,
    }
    if External() in opponents and any(others.values()):
        cure = " ".join(f"--set trials.{change}" for change, value in others.items() if value)
        raise InputError(
            f"The opponent 'external' stays on the server, so no other can take a turn. Add {cure}."
        )


def _evening_bot(experiment: Experiment) -> Bot | None:
    return load_bot(bot_location(experiment.from_run)) if experiment.from_run else None


def _with_traits_of(bot: Bot | None, experiment: Experiment, given: Collection[str]) -> Experiment:
    """Unless told otherwise, challengers aim and decide as the evening's bot does, so only play can gain."""
    traits = {"bot.skill": bot.skill, "bot.decision_period": bot.decision_period} if bot else {}
    return with_changes(experiment, {key: value for key, value in traits.items() if key not in given})


def _seed_bots(experiment: Experiment, kept: Sequence[Bot]) -> tuple[Any, ...]:
    """`kept` is an earlier run's copy of them."""
    if experiment.from_run:
        bots = _population_of(experiment, kept)
        names = [f"from {experiment.from_run}"] * len(bots)
    else:
        names = list(experiment.seed_bots)
        bots = kept or [_load_seed_bot(name, experiment) for name in names]
    if len(bots) > experiment.population:
        raise InputError(
            f"{len(bots)} seed bots do not fit in a population of {experiment.population}. "
            "Raise the population or name fewer."
        )
    check = METHODS[experiment.method].check_seed
    altered = [name for name, bot in zip(names, bots, strict=True) if not check(name, bot, experiment)]
    for name in dict.fromkeys(altered):
        structlog.get_logger().warning(
            "a seed bot gives only its rules: limits, skill and period are the experiment's", bot=name
        )
    return tuple(bots)


def _load_seed_bot(name: str, experiment: Experiment) -> Bot:
    """An experiment that was written for the first shipped champion, and lacks the newer words, keeps it."""
    bot, lacks = load_bot(bot_location(name)), experiment.vocabulary.lacks
    if isinstance(bot, SmithBot) and lacks(bot) and bot == load_bot(str(shipped_bots()["champion"])):
        first = load_bot(str(shipped_bots()["first-champion"]))
        if isinstance(first, SmithBot) and not lacks(first):
            structlog.get_logger().warning(
                f"The vocabulary lacks {', '.join(lacks(bot))}, so first-champion is the seed bot for {name}."
            )
            return first
    if not (bot.strategy or bot.grid):
        raise InputError(f"The seed bot {name!r} has no rules to breed from. Name a Smith bot's file.")
    return bot


def _population_of(experiment: Experiment, kept: Sequence[Bot]) -> Sequence[Bot]:
    """The fittest, if not all fit."""
    if experiment.seed_bots:
        raise InputError("seed_bots and from_run (--from) both give the first generation. Leave one out.")
    if not kept:
        with read_run(Path(experiment.from_run)) as store:
            kept = last_population(store)
    if not kept:
        raise InputError(f"{experiment.from_run}: no generation is finished yet. Use `smith resume` first.")
    return kept[: experiment.population]


def _map_for(site: type[Site], name: str) -> Map:
    return load_map(name) if site is ArenaSite else load_flat_map(name, "Quake III")
