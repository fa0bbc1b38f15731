"""The settings that have no effect, and telling the user of those that they gave."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import structlog

from agent.vocabulary import Condition
from bridge.game.teams import Mode
from bridge.support.enum_names import name_of
from evolution.rounds.sites import Site
from evolution.search.methods import METHODS
from evolution.settings.experiment import UNUSED_BY, Experiment
from evolution.settings.keys import flattened, section_of

# What a command that breeds nothing takes from an experiment.
MATCH_SETTINGS = ("seed", "seconds", "map", "game")
_ALWAYS_USED = ("format", "method", "engine")  # the last two choose the defaults


def unused_settings(
    experiment: Experiment, site_type: type[Site] | None, uses: Collection[str] | None = None
) -> dict[str, str]:
    """Why each is not used, by dotted key. `uses` are the settings and sections that a command reads."""
    asked = {name_of(condition) for condition in experiment.vocabulary.conditions}
    asked |= (
        {"good_weapons"}
        if asked & {name_of(Condition.GOOD_WEAPON), name_of(Condition.ENEMY_ARMED)}
        else set()
    )
    idle_limits = (f"limits.{name}" for name, _ in experiment.limits if name not in asked)
    recording = (
        f"rule_base.{name}" for name in ("teacher", "against", "seconds") if experiment.rule_base.file
    )
    weights = (f"fitness.{name}" for name, _ in experiment.fitness if name != "function")
    of_breeding = {
        **dict.fromkeys(weights if experiment.fitness.function else (), "fitness.function takes their place"),
        **dict.fromkeys(idle_limits, "the condition is not in vocabulary.conditions"),
        **dict.fromkeys(recording, "rule_base.file gives the recording"),
        **(
            {}
            if experiment.evolves_teams
            else {"vocabulary.signals": "only the method elitist breeds teams, in tdm and ctf"}
        ),
        **METHODS[experiment.method].ignores,
        **{section: _wrong_method(experiment, section) for section in UNUSED_BY[experiment.method]},
    }
    reasons = {
        **_unused_in_mode(experiment.game.mode),
        **(of_breeding if uses is None else {}),
        **(site_type.ignores if site_type else {}),
    }
    unused = {}
    for key in flattened(experiment.model_dump()):
        if uses is not None and not {key, section_of(key)} & {*uses, *_ALWAYS_USED}:
            unused[key] = f"this command takes only {', '.join(uses)} from an experiment"
        elif reason := reasons.get(section_of(key)) or reasons.get(key):
            unused[key] = reason
    return unused


def warn_of_unused(given: Iterable[str], unused: Mapping[str, str]) -> None:
    by_reason = defaultdict(list)
    for key in dict.fromkeys(given):
        if key in unused:
            by_reason[unused[key]].append(key)
    for reason, keys in by_reason.items():
        structlog.get_logger().warning(f"Not used: {', '.join(keys)}, because {reason}.")


def _unused_in_mode(mode: Mode) -> dict[str, str]:
    keys = ["game.team_size"] if mode == Mode.DM else ["game.players"]
    keys += [] if mode == Mode.CTF else ["fitness.capture", "fitness.enemy_capture", "fitness.flag_grab"]
    return dict.fromkeys(keys, f"game.mode is {name_of(mode)}")


def _wrong_method(experiment: Experiment, section: str) -> str:
    users = " or ".join(name for name, method in METHODS.items() if section in method.sections)
    return f"the method is {experiment.method}, and [{section}] is for {users}"
