"""What `smith show` says about grid rules. Only play can tell which of them matter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent.bots import BotWithGrid
from evolution.evaluation.duel import play_duel
from evolution.evaluation.rule_usage import UsedRule, used_grid_rules, within_grid
from evolution.planning import load_match
from evolution.settings.unused import MATCH_SETTINGS
from evolution.stats.scorecard import Scorecard
from evolution.store.folder import STORE_FILE
from evolution.summary import summarise
from smith.output.grid_rules import print_grid_rules
from smith.output.run import matchup
from smith.output.terminal import say
from smith.output.wording import counted, percentage
from smith.venues import VenueChoice, open_venue

TRIAL_ROUNDS = 10


class MeasuredUsage(NamedTuple):
    counts: Sequence[int]  # Smith rules first
    grid_rules: list[UsedRule]
    source: str  # the rounds that were counted, in words


def find_usage(name: str, bot: BotWithGrid, experiment: str | None) -> MeasuredUsage:
    """From a run's judging rounds, or else from a few rounds in the arena."""

    def usage(card: Scorecard, against: str) -> MeasuredUsage:
        source = f"{counted(card.rounds, 'round')} {against}"
        return MeasuredUsage(card.rule_usage, used_grid_rules(bot, card.rule_usage), source)

    if experiment is None and (Path(name) / STORE_FILE).is_file():
        summary = summarise(Path(name))
        if summary.champion and summary.champion.bot == bot:  # champion.json may have been edited
            return usage(summary.champion.record, matchup(summary.plan, summary.site))
    plan = load_match(experiment or bot.kind, {}, None, uses=(*MATCH_SETTINGS, "opponent"))
    with open_venue(VenueChoice(), plan) as (venue, site):
        venue.warm_up()
        return usage(play_duel(bot, plan, venue, TRIAL_ROUNDS, lambda _: None), matchup(plan, site))


def usage_as_json(usage: MeasuredUsage) -> dict[str, Any]:
    """`rule` is an index into the grid rules."""
    used = [{"rule": one.number - 1, "share": one.share} for one in usage.grid_rules]
    return {"grid_usage": used, "usage_from": usage.source}


def print_grid_explanation(bot: BotWithGrid, usage: MeasuredUsage, most: int) -> None:
    grid, used = bot.grid, usage.grid_rules
    aim = "with the server's aim" if grid.server_aim else "along its view"
    say(f"\nIts grid is {grid.side} x {grid.side} cells, {grid.width:g} units wide. It shoots {aim}.")
    say(f"In {usage.source}, {len(used)} of its {counted(len(grid.rules), 'grid rule')} fired.")
    if bot.strategy:
        share = percentage(sum(one.share for one in used))
        say(f"They fight while the action is engage and an opponent is on the grid: {share} of ticks.")
    if used:
        say("\nThe most used, each with its share of the grid's decisions:\n", style="bold")
        print_grid_rules(within_grid(used)[:most])
