"""The bots that a night starts from, and what it cannot do without."""

from collections.abc import Sequence

from agent.bots import Bot, SmithBot, load_bot
from bridge.errors import InputError
from evolution.night.budget import LEAST_ROUNDS
from evolution.plan import Plan
from evolution.rounds.opponents import External, NativeBot, Opponent
from evolution.settings.experiment import Experiment
from evolution.settings.paths import bot_location
from evolution.settings.trials import Trials

_EXAMPLE = "smith evolve night --from champion --server 127.0.0.1 --hours 8"


def load_founders(experiment: Experiment, kept: Sequence[Bot]) -> tuple[SmithBot, ...]:
    """`kept` is an earlier run's copy of them. One that the vocabulary cannot express is left out."""
    founders = []
    for name in () if kept else experiment.night.founders:
        if not isinstance(bot := load_bot(bot_location(name)), SmithBot):
            raise InputError(f"The founder {name!r} is a {bot.kind} bot. Name a Smith bot.")
        founders.append(bot)
    return tuple(
        bot for bot in kept or founders if isinstance(bot, SmithBot) and not experiment.vocabulary.lacks(bot)
    )


def sparring_partners(experiment: Experiment, opponent: Opponent, kept: Sequence[Bot]) -> tuple[Bot, ...]:
    """An opponent that is one of our bots needs no stand-in. A native bot's stand-ins have its skill."""
    if not isinstance(opponent, NativeBot | External):
        return (opponent,)
    bots = kept or [load_bot(bot_location(name)) for name in experiment.night.sparring_partners]
    skill = {"skill": opponent.skill} if isinstance(opponent, NativeBot) else {}
    return tuple(bot.model_copy(update=skill) for bot in bots)


def check_night(plan: Plan) -> None:
    """Refuse a night that cannot be played, before any server is touched."""
    experiment = plan.experiment
    if plan.evening_bot is None:
        raise InputError(
            "A night improves on a bot that you have. Name it with --from, which takes a run folder, "
            f"a bot file or a shipped bot, as in `{_EXAMPLE}`."
        )
    if not plan.live or experiment.engine != "ut2004":
        raise InputError(
            "A night is played on a UT2004 server. Add --server, or evolve in the arena alone with "
            "`smith evolve champion`."
        )
    if experiment.seed_bots:
        raise InputError("seed_bots: a night starts from --from. Name other bots in night.founders.")
    for key in ("length", "more_opponents", "self_play", "hall_of_fame"):
        if getattr(experiment.trials, key) != getattr(Trials(), key):
            raise InputError(
                f"trials.{key}: a night pools all its rounds, so they must be alike. Leave it out."
            )
    for key in ("finalists", "rounds", "judging_rounds"):
        if getattr(experiment.live_playoff, key) < LEAST_ROUNDS:
            raise InputError(
                f"live_playoff.{key}: a night compares two bots by the spread of their rounds. "
                f"Give {LEAST_ROUNDS} or more."
            )
