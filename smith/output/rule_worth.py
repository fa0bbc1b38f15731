"""What `smith show` finds out about a Smith bot's rules by playing it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent.bots import SmithBot, check_playable
from bridge.errors import InputError
from evolution.evaluation.rule_worth import RuleWorth, worth_of_rules
from evolution.plan import Plan
from evolution.planning import load_plan
from evolution.rounds.sites import ArenaSite
from evolution.store.folder import STORE_FILE
from evolution.store.opening import read_run
from smith.output.progress import showing_progress
from smith.output.run import matchup
from smith.output.wording import counted
from smith.venues import VenueChoice, open_venue

USUAL_EXPERIMENT = "champion"


class MeasuredWorth(NamedTuple):
    worths: Sequence[RuleWorth] = ()  # none, if it was not played
    usage: Sequence[int] = ()
    source: str = ""  # the rounds that were played, in words
    obstacle: str = ""  # why none could be


def measure_worth(name: str, bot: SmithBot, experiment: str | None, rounds: int) -> MeasuredWorth:
    """In `experiment`, or else in the bot's own run if the arena played it, or else in the usual one."""
    plan = (None if experiment else _plan_of_run(Path(name))) or load_plan(experiment or USUAL_EXPERIMENT, {})
    if plan.site_type is not ArenaSite:
        raise InputError(
            f"--experiment {experiment}: rules are tried in the arena. Name one that is played there."
        )
    if rounds == 0 or len(bot.rules) == 1:
        return MeasuredWorth()
    try:
        check_playable(bot, plan.opponent)
    except InputError as error:
        return MeasuredWorth(obstacle=str(error))
    with open_venue(VenueChoice(), plan) as (venue, site):
        venue.warm_up()
        with showing_progress("rules") as show:
            worths, record = worth_of_rules(
                bot, plan, venue, rounds, lambda done: show("Playing without each rule", done, len(bot.rules))
            )
    others = f", and on {', '.join(each.title for each in plan.more_maps)} in turn" if plan.more_maps else ""
    return MeasuredWorth(
        worths, record.rule_usage, f"{counted(rounds, 'round')} {matchup(plan, site)}{others}"
    )


def worth_as_json(measured: MeasuredWorth) -> dict[str, Any]:
    worths = [each._asdict() for each in measured.worths]
    return {"rule_worth": worths or None, "worth_from": measured.source or None}


def _plan_of_run(folder: Path) -> Plan | None:
    if not (folder / STORE_FILE).is_file():
        return None
    with read_run(folder) as store:
        return store.plan if store.plan.site_type is ArenaSite else None
