"""What `smith show` and the report say of a team's signals and roles."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from agent.bots import BotWithStrategy
from evolution.evaluation.rule_worth import RuleWorth
from smith.output.tables import plain_table
from smith.output.team_play import RoleTime, SignalUse, TeamPlay
from smith.output.team_rules import (
    hearing_lines,
    listeners,
    same_roles_line,
    senders,
    sending_lines,
    signals_of,
)
from smith.output.terminal import say
from smith.output.wording import counted, percentage

MOST_CHANGES = 3


def sent_line(use: SignalUse) -> str:
    if not use.sent_a_round:
        return "It was never sent."
    roles = ", ".join(f"{percentage(share)} by role {role}" for role, share in use.sent_by_role.items())
    return f"It was sent {use.sent_a_round:,.1f} times a round: {roles}."


def heard_line(use: SignalUse) -> str:
    """Empty where the rules say all that there is."""
    if use.heard is None or not use.sent_a_round:
        return ""
    heard = f"A member had just heard it for {percentage(use.heard)} of its time"
    if not use.changes:
        return f"{heard}, which never changed its action."
    changes = "; ".join(
        f"{action} instead of {other} ({percentage(share)})"
        for action, other, share in use.changes[:MOST_CHANGES]
    )
    changed = percentage(sum(change.share for change in use.changes))
    chiefly = ", chiefly" * (len(use.changes) > MOST_CHANGES)
    return f"{heard}. For {changed} of that, it changed the action{chiefly}: {changes}."


def print_team(
    bot: BotWithStrategy, play: TeamPlay | None, worths: Mapping[int, RuleWorth], unit: str
) -> None:
    """`worths` are by signal, in `unit`."""
    for signal in signals_of(bot):
        say(f"\nSignal {signal}", style="bold")
        lines = [*sending_lines(bot, signal), *hearing_lines(bot, signal)]
        if play:
            lines += [sent_line(play.signals[signal]), heard_line(play.signals[signal])]
        if signal in worths:
            loss, (_, high) = worths[signal]
            lines.append(
                f"Its worth, measured by never sending it: {loss:+z.1f} ± {high - loss:.1f} {unit} a round."
            )
        for line in filter(None, lines):
            say(line)
    if play:
        say(
            f"\nWhere each role spends its time, in {counted(play.rounds, 'round')} in the arena",
            style="bold",
        )
        halves = ["Own half", "Enemy half"] * (play.roles[0].own_half is not None)
        table = plain_table("Role", "Members", *halves, "Actions", numbers=("Role", "Members", *halves))
        for role in play.roles:
            actions = ", ".join(
                f"{name}\N{NO-BREAK SPACE}{percentage(share)}" for name, share in role.actions.items()
            )
            table.add_row(
                str(role.role), str(role.members), *map(percentage, _halves(role).values()), actions
            )
        say(table)
        if line := same_roles_line(bot):
            say(line)


def team_as_json(
    bot: BotWithStrategy, play: TeamPlay | None, worths: Mapping[int, RuleWorth]
) -> dict[str, Any]:
    """`sent_by` and `heard_by` are indices into `rules`."""
    signals = [
        {
            "signal": signal,
            "sent_by": senders(bot, signal),
            "heard_by": listeners(bot, signal),
            "description": " ".join([*sending_lines(bot, signal), *hearing_lines(bot, signal)]),
            "measured": _use_as_json(play.signals[signal]) if play else None,
            "worth": worths[signal]._asdict() if signal in worths else None,
        }
        for signal in signals_of(bot)
    ]
    roles = play and [
        {"role": role.role, "members": role.members, "actions": role.actions, **_halves(role)}
        for role in play.roles
    ]
    return {"signals": signals, "role_time": roles}


def _use_as_json(use: SignalUse) -> dict[str, Any]:
    return asdict(use) | {"changes": [change._asdict() for change in use.changes]}


def _halves(role: RoleTime) -> dict[str, float]:
    return {} if role.own_half is None else {"own_half": role.own_half, "enemy_half": 1 - role.own_half}
