"""Bots, and their records, for reading."""

from collections.abc import Sequence

from rich import box
from rich.table import Table

from agent.bots import BotWithStrategy, ConditionName, Rule, TeamBot
from agent.performance import Usage
from agent.vocabulary import Condition
from bridge.support.enum_names import name_of
from evolution.evaluation.rule_worth import RuleWorth
from evolution.stats.scorecard import CONFIDENCE, Scorecard, Totals
from smith.output.wording import as_text, counted, percentage


def plain_table(*headings: str, numbers: Sequence[str] = ()) -> Table:
    """A table whose columns headed by one of `numbers` are aligned to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right" if heading in numbers else "left", overflow="fold")
    return table


def rules_table(bot: BotWithStrategy, usage: Sequence[int] = (), worths: Sequence[RuleWorth] = ()) -> Table:
    """`usage` is how often each rule fired, and `worths` what each is worth, where that is known."""
    decisions = sum(Usage.of(bot, usage).rules)
    measured = ["Fired"] * bool(decisions) + ["Worth"] * bool(worths)
    sends = ["Send"] * any(rule.send for rule in bot.rules)
    table = plain_table("Rule", "When", "Do", *sends, *measured, numbers=("Rule", *sends, *measured))
    table.caption, table.caption_justify, table.caption_style = roles_line(bot) or None, "left", "none"
    for index, rule in enumerate(bot.rules):
        figures = [percentage(usage[index] / decisions) if usage[index] else "never"] if decisions else []
        if worths:
            kills, (_, high) = worths[index]
            figures.append(f"{kills:+z.1f} ± {high - kills:.1f}")
        signal = [str(rule.send or "")] * len(sends)
        style = "dim" if decisions and not usage[index] else None
        table.add_row(str(index + 1), conditions_text(rule), name_of(rule.do), *signal, *figures, style=style)
    return table


def roles_line(bot: BotWithStrategy) -> str:
    """Empty unless it is a team."""
    return f"Its members' roles: {', '.join(map(str, bot.roles))}." if isinstance(bot, TeamBot) else ""


def limit_lines(bot: BotWithStrategy) -> list[str]:
    """What its conditions mean, where a limit decides that."""
    limits, asked = bot.limits, sorted(bot.conditions)
    weapons = ", ".join(map(name_of, limits.good_weapons)) or "none"
    meanings: dict[ConditionName, str] = {
        Condition.LOW_HEALTH: f"below {limits.low_health}",
        Condition.LOW_ARMOR: f"below {limits.low_armor}",
        Condition.GOOD_WEAPON: f"one of these in hand: {weapons}",
        Condition.LOW_AMMO: f"below {limits.low_ammo}% of what the weapon comes with",
        Condition.ENEMY_NEAR: f"within {limits.enemy_near} units",
        Condition.ENEMY_ARMED: "a good_weapon in the enemy's hand"
        if Condition.GOOD_WEAPON in asked
        else f"one of these in the enemy's hand: {weapons}",
        Condition.ENEMY_HURT: f"at least {limits.enemy_hurt} damage done to it",
        Condition.PICKUP_DUE: f"within {limits.pickup_due} s",
    }
    values = {name: f"{value:g}" for name, value in limits.plugin}
    return [
        *(f"{name_of(each)} is {meanings[each]}." for each in asked if each in meanings),
        *(f"{word.name}: {as_text(word.declaration.meaning(values))}" for word in bot.plugin_words),
    ]


def record_lines(card: Scorecard) -> list[str]:
    def per_round(totals: Totals, decimals: int) -> str:
        return " to ".join(f"{total / card.rounds:,.{decimals}f}" for total in totals)

    low, high = card.win_interval
    return [
        f"Won {card.wins}, drew {card.draws} and lost {card.losses} of {counted(card.rounds, 'round')}: "
        f"{card.wins / card.rounds:.0%} won ({CONFIDENCE:.0%} interval {low:.0%} to {high:.0%}).",
        f"In an average round: kills {per_round(card.kills, 1)}, damage dealt {per_round(card.damage, 0)}.",
        *([f"Flags captured: {per_round(card.captures, 1)} a round."] if card.captures else []),
        f"It dealt more damage than its opponent in {card.damage_wins} of {counted(card.rounds, 'round')}."
        if card.rivals == 1
        else f"Each second figure is of the {card.rivals} others together. A win is the highest score.",
        *(
            [f"Deaths by a fall or by the map: {per_round(card.map_deaths, 1)} a round."]
            * any(card.map_deaths)
        ),
    ]


def conditions_text(rule: Rule) -> str:
    words = [
        f"{'' if wanted else 'not '}{name_of(condition)}" for condition, wanted in sorted(rule.when.items())
    ]
    return ", ".join(words) or "always"
