"""From what the user typed (a preset, a TOML file or a run folder, and changes to it) to a plan."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import structlog

from agent.bots import STOCK_NAMES, GridBot, HybridBot, SmithBot, StockBot, load_bot
from bridge.errors import InputError
from bridge.maps.load import BUILT_IN_MAPS, load_map
from bridge.support.files import check_format, read_toml, suggest, validate
from evolution.evaluation.finalists import last_population
from evolution.plan import Plan, SeedBot
from evolution.rounds.round import External, NativeBot, Opponent, load_opponent
from evolution.settings.experiment import EXPERIMENT_FORMAT, Experiment
from evolution.settings.presets import PRESETS
from evolution.settings.toml import with_changes
from evolution.store.run_store import read_run

_BOT_NAMES = frozenset([*STOCK_NAMES, "native", "external"])


def load_experiment(name: str, changes: Mapping[str, Any]) -> Experiment:
    """`changes` are values by dotted key. Paths come back absolute."""
    experiment, _ = _load(name, changes)
    return experiment


def load_plan(name: str, changes: Mapping[str, Any], *, live: bool = False) -> Plan:
    """A run folder brings its own copies of the map and the bots, unless `changes` names others."""
    experiment, earlier = _load(name, changes)
    parts = {} if earlier is None else {key: part for key, part in earlier if key not in changes}
    in_arena = not live and experiment.engine == "ut2004"

    def blame(key: str) -> contextlib.AbstractContextManager[None]:
        return _prefixed("" if key in changes else f"{name}: {key}: ")

    with blame("opponent"):
        opponent = _checked(experiment.opponent, parts.get("opponent"), in_arena)
    with blame("trials.more_opponents"):
        kept = () if "trials.more_opponents" in changes else parts.get("more_opponents", ())
        pairs = itertools.zip_longest(experiment.trials.more_opponents, kept)
        more_opponents = tuple(_checked(each, copy, in_arena) for each, copy in pairs)
        _check_rivals(experiment, (opponent, *more_opponents))
    if experiment.trials.more_maps and not in_arena:
        structlog.get_logger().warning(
            "only the arena changes maps", ignored=", ".join(experiment.trials.more_maps)
        )
    with blame("trials.more_maps"):
        kept = () if "trials.more_maps" in changes else parts.get("more_maps", ())
        more_maps = (kept or tuple(map(load_map, experiment.trials.more_maps))) if in_arena else ()
    kept_bots = () if "from_run" in changes else parts.get("seed_bots", ())
    if experiment.from_run:
        with blame("from_run"):
            seed_bots = _population_of(experiment, kept_bots)
    else:
        with blame("seed_bots"):
            seed_bots = kept_bots or tuple(map(_load_seed_bot, experiment.seed_bots))
            _check_seed_bots(seed_bots, experiment.seed_bots, experiment)
    if live and "map" in changes:
        structlog.get_logger().warning("on a server, its own map is played", ignored=experiment.map)
    with blame("map"):
        game_map = None if live else parts.get("map") or load_map(experiment.map)
    # A recording that the earlier run made itself follows from the settings, so it is made anew.
    same_file = earlier and experiment.rule_base.file and "rule_base.file" not in changes
    rule_base = earlier.rule_base if earlier and same_file else None
    return Plan(
        experiment=experiment,
        map=game_map,
        opponent=opponent,
        more_maps=more_maps,
        more_opponents=more_opponents,
        seed_bots=seed_bots,
        rule_base=rule_base,
    )


def _checked(name: str, copy: Opponent | None, in_arena: bool) -> Opponent:
    opponent = copy or load_opponent(name)
    if isinstance(opponent, NativeBot | External) and in_arena:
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


def _load(name: str, changes: Mapping[str, Any]) -> tuple[Experiment, Plan | None]:
    earlier = None
    engine = {key: changes[key] for key in ["engine"] if key in changes}  # it brings defaults of its own
    if (preset := name.strip().lower()) in PRESETS:
        experiment = validate(Experiment, {**PRESETS[preset], **engine}, name)
    elif name and os.path.isdir(name):  # noqa: PTH112 (unlike Path's, it never raises)
        with read_run(Path(name)) as store:
            earlier = store.plan
        experiment = earlier.experiment
    elif os.path.exists(name):  # noqa: PTH110
        content = read_toml(Path(name))
        if not content:
            raise InputError(f"{name}: holds no settings. `smith init` prints a file to start from.")
        check_format(content, EXPERIMENT_FORMAT, name)
        experiment = _anchored(validate(Experiment, content | engine, name), Path(name).parent)
    else:
        raise InputError(
            f"Experiment {name!r} is not a TOML file, a run folder or a preset. {suggest(name, PRESETS)}"
        )
    # The first generation has one source, so naming one replaces the other.
    if changes.get("from_run") or changes.get("seed_bots"):
        changes = {"from_run": "", "seed_bots": [], **changes}
    return _anchored(with_changes(experiment, changes), Path()), earlier


def _anchored(experiment: Experiment, folder: Path) -> Experiment:
    """The experiment with its paths made absolute, starting from `folder`."""

    def anchor(name: str, reserved: frozenset[str]) -> str:
        path = os.path.abspath(folder / os.path.expanduser(name.strip()))  # noqa: PTH100, PTH111
        word = re.fullmatch(r"\s*([\w-]+)\s*(:[^/\\]*)?", name)
        if word and word[1].lower() in reserved:
            return name.strip().lower()
        # A word that names no file is more likely a mistyped name, and the error should treat it as one.
        return name if word and not os.path.exists(path) else path  # noqa: PTH110

    sources = {key: getattr(experiment.rule_base, key) for key in ("file", "teacher", "against")}
    rule_base = {key: anchor(name, _BOT_NAMES) for key, name in sources.items() if name}
    trials = {
        "more_maps": tuple(anchor(name, frozenset(BUILT_IN_MAPS)) for name in experiment.trials.more_maps),
        "more_opponents": tuple(anchor(name, _BOT_NAMES) for name in experiment.trials.more_opponents),
    }
    return experiment.model_copy(
        update={
            "trials": experiment.trials.model_copy(update=trials),
            "rule_base": experiment.rule_base.model_copy(update=rule_base),
            "map": anchor(experiment.map, frozenset(BUILT_IN_MAPS)),
            "opponent": anchor(experiment.opponent, _BOT_NAMES),
            "from_run": experiment.from_run and anchor(experiment.from_run, frozenset()),
            "seed_bots": tuple(anchor(name, _BOT_NAMES) for name in experiment.seed_bots),
        }
    )


def _load_seed_bot(name: str) -> SeedBot:
    bot = load_bot(name)
    if isinstance(bot, StockBot):
        raise InputError(f"The seed bot {name!r} has no rules to breed from. Name a Smith bot's file.")
    return bot


def _population_of(experiment: Experiment, kept: Sequence[SeedBot]) -> tuple[SeedBot, ...]:
    """The fittest, if not all fit. `kept` is an earlier run's copy of them."""
    if experiment.seed_bots:
        raise InputError("seed_bots and from_run (--from) both give the first generation. Leave one out.")
    if not kept:
        with read_run(Path(experiment.from_run)) as store:
            kept = [bot for bot in last_population(store) if not isinstance(bot, StockBot)]
    if not kept:
        raise InputError(f"{experiment.from_run}: no generation is finished yet. Use `smith resume` first.")
    bots = tuple(kept[: experiment.population])
    for bot in bots:
        _check_seed_words(f"from {experiment.from_run}", bot, experiment)
    # In all else the longest can stand for the rest.
    longest = max(bots, key=lambda bot: 0 if isinstance(bot, GridBot) else len(bot.rules))
    _check_seed_bots([longest], [f"from {experiment.from_run}"], experiment)
    return bots


def _check_seed_bots(bots: Sequence[SeedBot], names: Sequence[str], experiment: Experiment) -> None:
    if len(bots) > experiment.population:
        raise InputError(
            f"{len(bots)} seed bots do not fit in a population of {experiment.population}. "
            "Raise the population or name fewer."
        )
    for name, bot in zip(names, bots, strict=True):
        gives_strategy = experiment.method != "grid" and not isinstance(bot, GridBot)
        gives_grids = experiment.evolves_grids and not isinstance(bot, SmithBot)
        if not (gives_strategy or gives_grids):
            raise InputError(
                f"The seed bot {name} is a {bot.kind} bot, and has no rules of the kind that the method "
                f"{experiment.method!r} breeds. Name another bot, or another experiment."
            )
        _check_seed_words(name, bot, experiment)
        if gives_strategy and not isinstance(bot, GridBot):
            _check_seed_strategy(name, bot, experiment)
        if gives_grids and not isinstance(bot, SmithBot):
            _check_seed_grids(name, bot, experiment)


def _check_seed_words(name: str, bot: SeedBot, experiment: Experiment) -> None:
    if (
        experiment.method != "grid"
        and not isinstance(bot, GridBot)
        and (lacking := experiment.vocabulary.lacks(bot))
    ):
        raise InputError(
            f"The seed bot {name} uses {', '.join(lacking)}, which the experiment's vocabulary lacks. "
            "Add them to vocabulary.conditions or vocabulary.actions, or use the preset champion."
        )


def _check_seed_strategy(name: str, bot: SmithBot | HybridBot, experiment: Experiment) -> None:
    section = "elitist" if experiment.method == "elitist" else "chimera"
    count = len(bot.rules)
    if section == "elitist" and all(rule.when for rule in bot.rules):
        count += 1  # it will be given one without conditions
    if count > (most := getattr(experiment, section).max_rules):
        verb = "has" if count == len(bot.rules) else "needs"
        raise InputError(
            f"The seed bot {name} {verb} {count} rules, and {section}.max_rules is {most}. "
            "Raise that, or shorten the bot."
        )
    keeps_limits = section == "elitist" and experiment.elitist.evolve_limits
    wanted = (
        bot.limits if keeps_limits else experiment.limits,
        experiment.bot.skill,
        experiment.bot.decision_period,
    )
    if (bot.limits, bot.skill, bot.decision_period) != wanted:
        structlog.get_logger().warning(
            "a seed bot gives only its rules: limits, skill and period are the experiment's", bot=name
        )


def _check_seed_grids(name: str, bot: GridBot | HybridBot, experiment: Experiment) -> None:
    found = {"size": bot.grid.side, "width": bot.grid.width, "rules": len(bot.grid.rules)}
    for key, value in found.items():
        if value != (wanted := getattr(experiment.grid, key)):
            raise InputError(
                f"The seed bot {name} does not fit: grid.{key} is {wanted:g}, and the bot's is {value:g}. "
                f"Add --set grid.{key}={value:g}."
            )


@contextlib.contextmanager
def _prefixed(prefix: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{prefix}{error}") from error
