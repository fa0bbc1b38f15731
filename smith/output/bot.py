"""What `smith show` says about a bot."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from agent.bots import Bot, BotWithStrategy, ConditionName, StockBot
from agent.rules.overrides import Override, overrides
from agent.rules.truth_table import MOST_CONDITIONS, conditions_of, situations
from agent.vocabulary import Behaviour, Stock
from bridge.support.enum_names import name_of
from evolution.evaluation.rule_worth import RuleWorth
from evolution.stats.scorecard import CONFIDENCE
from smith.output.meanings import meanings
from smith.output.tables import limit_lines, plain_table, rules_table
from smith.output.team_rules import is_possible
from smith.output.technique import departures, print_technique
from smith.output.terminal import say
from smith.output.wording import counted

_MOST_TABLED_CONDITIONS = 4  # with more, the table of situations is longer than anyone reads

_STOCK_HABITS: Mapping[Stock, str] = MappingProxyType(
    {
        Stock.HUNTER: "It attacks on sight, turns round when hit, and pursues an enemy that it has lost.\n"
        "Left alone, it fetches health when hurt, and otherwise an item chosen at random.",
        Stock.VETERAN: "It strafes, keeps to its weapon's range, retreats when losing, and times the armour.",
        Stock.IDLE: "It stands still and never fires.",
    }
)


def explanation(bot: Bot) -> dict[str, Any]:
    """The bot file's content, and what the bot does. `rule` is an index into `rules`."""
    content = bot.model_dump(mode="json")
    if isinstance(bot, StockBot):
        return content | {"description": " ".join(_STOCK_HABITS[bot.name].splitlines())}
    if bot.strategy is None:
        return content
    return content | {
        "situations": [
            {
                "when": {name_of(condition): holds for condition, holds in situation.items()},
                "rule": index,
                "do": name_of(bot.rules[index].do),
            }
            for situation, index in _situations(bot)
        ],
        "meanings": meanings(bot),
        "departures": [each._asdict() for each in departures(bot.technique)],
        "overrides": [each._asdict() for each in _overrides(bot)],
    }


def print_explanation(
    name: str,
    bot: Bot,
    usage: Sequence[int] = (),
    worths: Sequence[RuleWorth] = (),
    source: str = "",
    unit: str = "kills",
) -> None:
    """All but the grid rules. `usage` is how often each rule fired. `worths` are from the rounds `source`."""
    traits = f"skill {bot.skill}, deciding every {bot.decision_period:g} s"
    if isinstance(bot, StockBot):
        say(f"{name}: a stock bot, {traits}.", style="bold")
        say(_STOCK_HABITS[bot.name])
        if not bot.server_aim:
            say("It does without the server's aim: it turns to its enemy and fires along its view.")
        return
    if bot.strategy is None:
        assert bot.grid is not None
        say(f"{name}: {counted(len(bot.grid.rules), 'grid rule')}, {traits}.", style="bold")
        return
    say(f"{name}: {counted(len(bot.rules), 'rule')}, {traits}.\n", style="bold")
    say(rules_table(bot, usage, worths))
    if worths:
        say(
            f"\nA rule's worth is how many {unit} of its lead in a round the bot loses without that rule, "
            f"with a {CONFIDENCE:.0%} interval. It was measured in {source}."
        )
    say("\nThe rule that fires is the least contradicted, then most specific, then first.")
    for line in _override_lines(bot):
        say(line, style="yellow")
    say()
    _print_situations(bot)
    for line in limit_lines(bot):
        say(line)
    _print_actions(bot)
    print_technique(bot.technique)


def _situations(bot: BotWithStrategy) -> list[tuple[dict[ConditionName, bool], int]]:
    return [(situation, index) for situation, index in situations(bot) if is_possible(bot, situation)]


def _overrides(bot: BotWithStrategy) -> list[Override]:
    rules = bot.rules
    return [
        each
        for each in overrides(rules)
        if is_possible(bot, rules[each.later].when | rules[each.earlier].when)
    ]


def _override_lines(bot: BotWithStrategy) -> Iterator[str]:
    for later, group in itertools.groupby(sorted(_overrides(bot)), lambda each: each.later):
        earlier = [str(each.earlier + 1) for each in group]
        overridden = f"rule{'s' * (len(earlier) > 1)} {', '.join(earlier)}"
        yield f"Warning: rule {later + 1} overrides {overridden} where both match, as it has more conditions."


def _print_actions(bot: BotWithStrategy) -> None:
    """A plug-in's actions are among the limit lines."""
    texts = meanings(bot)
    built_in = sorted(action for action in bot.actions if isinstance(action, Behaviour))
    say("\nWhat its actions do. One that finds nothing to do roams.", style="bold")
    for action in map(name_of, built_in):
        say(f"{action}: {texts[action]}")


def _print_situations(bot: BotWithStrategy) -> None:
    conditions = conditions_of(bot)
    table = plain_table(*map(name_of, conditions), "Rule", "Do", numbers=("Rule",))
    unused = set(range(len(bot.rules)))
    for situation, index in _situations(bot):
        answers = ("yes" if situation[condition] else "no" for condition in conditions)
        table.add_row(*answers, str(index + 1), name_of(bot.rules[index].do))
        unused.discard(index)
    if len(conditions) <= _MOST_TABLED_CONDITIONS:
        say(table)
        say()
    if unused and len(conditions) <= MOST_CONDITIONS:
        say(f"Rules that can never fire: {', '.join(str(index + 1) for index in sorted(unused))}.\n")
