"""What `smith show` finds out about a Smith bot's rules by playing it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent.bots import SmithBot, TeamBot, check_playable
from agent.vocabulary import SOLO_BEHAVIOURS, SOLO_CONDITIONS, Behaviour, Condition
from arena.rounds import PreparedMap
from bridge.errors import InputError
from bridge.game.teams import Mode
from evolution.evaluation.rule_worth import RuleWorth, WorthMeter
from evolution.plan import Plan
from evolution.planning import load_plan
from evolution.rounds.sites import ArenaSite
from evolution.seeds import Purpose
from evolution.store.folder import STORE_FILE
from evolution.store.opening import read_run
from evolution.venues.arena import start_match
from smith.output.progress import showing_progress
from smith.output.run import matchup
from smith.output.team_play import TeamPlay, team_play, watch_team
from smith.output.wording import counted
from smith.venues import VenueChoice, open_venue

USUAL_EXPERIMENT = "champion"
MOST_WATCHED_ROUNDS = 6

_FLAG_CONDITIONS = {Condition.HAS_FLAG, Condition.MATE_HAS_FLAG, Condition.FLAG_TAKEN}
_FLAG_ACTIONS = {
    Behaviour.CAPTURE_FLAG,
    Behaviour.GUARD_FLAG,
    Behaviour.RETURN_FLAG,
    Behaviour.ESCORT_CARRIER,
}
_TEAM_CONDITIONS = set(Condition) - set(SOLO_CONDITIONS)
_TEAM_ACTIONS = set(Behaviour) - set(SOLO_BEHAVIOURS)


class MeasuredWorth(NamedTuple):
    worths: Sequence[RuleWorth] = ()  # none, if it was not played
    usage: Sequence[int] = ()
    source: str = ""  # the rounds that were played, in words
    obstacle: str = ""  # why none could be
    unit: str = "kills"  # of a worth

    # Of a team
    play: TeamPlay | None = None
    signal_worths: Mapping[int, RuleWorth] = {}


def measure_worth(name: str, bot: SmithBot, experiment: str | None, rounds: int) -> MeasuredWorth:
    """In `experiment`, or the bot's own run if the arena played it, or one that suits its words."""
    plan = (None if experiment else _plan_of_run(Path(name))) or load_plan(experiment or _preset_for(bot), {})
    if plan.site_type is not ArenaSite:
        raise InputError(
            f"--experiment {experiment}: rules are tried in the arena. Name one that is played there."
        )
    mode = plan.experiment.game.mode
    if rounds == 0 or (len(bot.rules) == 1 and mode == Mode.DM):
        return MeasuredWorth()
    try:
        check_playable(bot, plan.opponent)
    except InputError as error:
        return MeasuredWorth(obstacle=str(error))
    with open_venue(VenueChoice(), plan) as (venue, site):
        venue.warm_up()
        meter = WorthMeter(bot, plan, venue, rounds)
        worths, usage = _worth_of_rules(meter, len(bot.rules))
        sent = {rule.send for rule in bot.rules if rule.send and mode != Mode.DM}
        signal_worths = {signal: meter.of_signal(signal) for signal in sorted(sent)}
    others = f", and on {', '.join(each.title for each in plan.more_maps)} in turn" if plan.more_maps else ""
    return MeasuredWorth(
        worths,
        usage,
        f"{counted(rounds, 'round')} {matchup(plan, site)}{others}",
        unit="captures" if mode == Mode.CTF else "kills",
        play=None if mode == Mode.DM else _watch(bot, plan, min(rounds, MOST_WATCHED_ROUNDS)),
        signal_worths=signal_worths,
    )


def _worth_of_rules(meter: WorthMeter, rules: int) -> tuple[Sequence[RuleWorth], Sequence[int]]:
    """With their usage. An only rule cannot be taken out."""
    if rules == 1:
        return (), ()
    worths = []
    with showing_progress("rules") as show:
        for index in range(rules):
            show("Playing without each rule", index, rules)
            worths.append(meter.of_rule(index))
    return worths, meter.usage


def _watch(bot: SmithBot, plan: Plan, rounds: int) -> TeamPlay:
    assert plan.map is not None
    stage, planned = PreparedMap(plan.map), (plan.round(bot, Purpose.DUEL, repeat=n) for n in range(rounds))
    return team_play(bot, [watch_team(start_match(stage, round_), round_) for round_ in planned])


def _preset_for(bot: SmithBot) -> str:
    if bot.conditions & _FLAG_CONDITIONS or bot.actions & _FLAG_ACTIONS:
        return "ctf"
    has_team_words = bot.conditions & _TEAM_CONDITIONS or bot.actions & _TEAM_ACTIONS
    is_team = isinstance(bot, TeamBot) or has_team_words or any(rule.send for rule in bot.rules)
    return "teams" if is_team else USUAL_EXPERIMENT


def worth_as_json(measured: MeasuredWorth) -> dict[str, Any]:
    worths = [each._asdict() for each in measured.worths]
    return {"rule_worth": worths or None, "worth_from": measured.source or None, "worth_in": measured.unit}


def _plan_of_run(folder: Path) -> Plan | None:
    if not (folder / STORE_FILE).is_file():
        return None
    with read_run(folder) as store:
        return store.plan if store.plan.site_type is ArenaSite else None
