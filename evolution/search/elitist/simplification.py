"""Taking out of a champion whatever it plays as well without, judged on fresh rounds.

Every shorter bot is held against the champion itself, on the same seeds, so small losses cannot add up.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from agent.bots import ConditionName, Limits, Rule, SmithBot
from agent.technique.parameters import PARAMETERS
from bridge.support.enum_names import name_of
from evolution.rounds.round import RoundResult
from evolution.search.elitist.mutation import SPANS, WEAPON_CONDITIONS, tidied
from evolution.stats.difference import Difference

BATCHES = 4
# In standard errors of the loss in fitness.
CLEARLY_WORSE = 2.0  # after any batch
WORSE = 1.0  # after all
LEAST_CHECKS = 8  # rounds in which a parameter must make no difference

PlayRepeats: TypeAlias = Callable[[SmithBot, range], list[RoundResult]]
_Removal: TypeAlias = tuple[Rule, ConditionName | None]  # None stands for the whole rule


def simplified(
    champion: SmithBot, play: PlayRepeats, fitness: Callable[[RoundResult], float], rounds: int
) -> SmithBot:
    """`play` gives a bot's results in these of the fresh rounds, of which there are `rounds`."""
    standard = list(map(fitness, play(champion, range(rounds))))

    def is_no_worse(bot: SmithBot) -> bool:
        losses: list[float] = []
        for batch in range(1, BATCHES + 1):
            repeats = range(len(losses), math.ceil(rounds * batch / BATCHES))
            scores = map(fitness, play(bot, repeats))
            losses += [standard[repeat] - score for repeat, score in zip(repeats, scores, strict=True)]
            if _exceeds(losses, CLEARLY_WORSE):
                return False
        return not _exceeds(losses, WORSE)

    def quietened(bot: SmithBot) -> SmithBot:
        for rule in bot.rules:
            if rule.send and is_no_worse(quieter := bot.muted([rule])):
                bot = quieter
        return bot

    bot = quietened(champion)  # first too, so that whoever listened for nothing goes with the rest
    tried: set[str] = set()
    while removal := next((each for each in _removals(bot) if repr(each) not in tried), None):
        tried.add(repr(removal))
        if is_no_worse(shorter := _without(bot, *removal)):
            bot = shorter
    return _with_idle_parameters_reset(
        _with_idle_limits_reset(quietened(bot)), play, max(LEAST_CHECKS, rounds // BATCHES)
    )


def _exceeds(losses: Sequence[float], standard_errors: float) -> bool:
    if len(losses) < 2:
        return losses[0] > 0
    loss = Difference.of_pairs(losses)
    return loss.mean > standard_errors * loss.standard_error


def _removals(bot: SmithBot) -> Iterator[_Removal]:
    """Whole rules first. The last rule, which has no conditions, stays."""
    yield from ((rule, None) for rule in bot.rules if rule.when)
    yield from ((rule, condition) for rule in bot.rules for condition in rule.when)


def _without(bot: SmithBot, rule: Rule, condition: ConditionName | None) -> SmithBot:
    """Two rules that then ask the same merge into the first."""
    when = {other: wanted for other, wanted in rule.when.items() if other != condition}
    rules, index = list(bot.rules), bot.rules.index(rule)
    rules[index : index + 1] = [] if condition is None else [rule.model_copy(update={"when": when})]
    return bot.model_copy(update={"rules": tidied(rules)})


def _with_idle_limits_reset(bot: SmithBot) -> SmithBot:
    """Those of the built-in conditions that no rule asks."""
    idle = [name_of(condition) for condition in SPANS if condition not in bot.conditions]
    idle += ["good_weapons"] if bot.conditions.isdisjoint(WEAPON_CONDITIONS) else []
    limits = bot.limits.model_copy(update={name: getattr(Limits(), name) for name in idle})
    return bot.model_copy(update={"limits": limits})


def _with_idle_parameters_reset(bot: SmithBot, play: PlayRepeats, rounds: int) -> SmithBot:
    """A parameter that changes no round has only drifted, and would mislead a reader."""
    results = play(bot, range(rounds))
    for name in bot.technique.departures():
        technique = bot.technique.model_copy(update={name: PARAMETERS[name].default})
        plainer = bot.model_copy(update={"technique": technique})
        if play(plainer, range(2)) == results[:2] and play(plainer, range(2, rounds)) == results[2:]:
            bot = plainer
    return bot
