"""A round between teams, scored from what the server told each of our bots."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agent.performance import FLAG_COUNTS, Performance
from bridge.gamebots.score_counter import Counts
from evolution.venues.server.bot_client import BotClient
from evolution.venues.server.scoring import performance_of, performance_of_others

Captures = Sequence[int] | None  # by team, as the server counts them. None outside capture the flag


def score_own_teams(
    first: Sequence[BotClient], second: Sequence[BotClient], captures: Captures, *, had_guests: bool
) -> list[Performance]:
    """Once all is quiet. What one team lost is what the other dealt, so the teams' sums are exact."""
    performances = []
    for team, rivals in ((first, second), (second, first)):
        members = _members(team, [player.ledger.counts() for player in team], captures)
        if not had_guests:
            losses = [player.ledger.counts() for player in rivals]
            members = _summing_to(members, "kills", sum(each.deaths - each.suicides for each in losses))
            members = _summing_to(members, "damage_dealt", sum(each.lost_to_others for each in losses))
        performances += members
    return performances


def score_against_others(team: Sequence[BotClient], captures: Captures) -> list[Performance]:
    """When time was up: our members, then as many opponents. The first of those has all their counts."""
    counts = [player.counts() for player in team]
    members = _members(team, counts, captures)
    others = replace(
        performance_of_others(counts[0]),
        kills=sum(each.deaths - each.suicides for each in counts),
        damage_dealt=sum(each.lost_to_others for each in counts),
        damage_taken=sum(member.damage_dealt for member in members),
    )
    if captures is not None:
        side = 1 - team[0].terms.team
        seen = team[0].flags.by_team[side]
        others = replace(
            others, captures=captures[side], flag_grabs=seen["flag_grabs"], flag_returns=seen["flag_returns"]
        )
    nothing = Performance() if captures is None else Performance(captures=0, flag_grabs=0, flag_returns=0)
    return [*members, others, *[nothing] * (len(members) - 1)]


def shares_of(total: int, estimates: Sequence[int]) -> list[int]:
    """Whole numbers in the proportions of `estimates`, or else equal, that add up to `total`."""
    weights = estimates if any(estimates) else [1] * len(estimates)
    ends = [round(total * so_far / sum(weights)) for so_far in itertools.accumulate(weights, initial=0)]
    return [end - start for start, end in itertools.pairwise(ends)]


def _members(team: Sequence[BotClient], counts: Sequence[Counts], captures: Captures) -> list[Performance]:
    members = [
        replace(performance_of(replace(own, dealt=dealt), player.rule_usage()), **player.activity())
        for player, own, dealt in zip(team, counts, _damage_dealt(team, counts), strict=True)
    ]
    if captures is None:
        return members
    side = team[0].terms.team
    totals = {**team[0].flags.by_team[side], "captures": captures[side]}
    for name in FLAG_COUNTS:
        members = _summing_to(members, name, totals.get(name, 0), [player.flags.own[name] for player in team])
    return members


def _damage_dealt(team: Sequence[BotClient], counts: Sequence[Counts]) -> list[int]:
    """A killing blow is estimated anew, since the killer did not know of its mates' hits on that life."""
    lives = [player.ledger.ended_lives[: own.others_deaths] for player, own in zip(team, counts, strict=True)]
    hits: Counter[tuple[str, int]] = Counter()
    for life in itertools.chain(*lives):
        hits[life.victim, life.number] += life.hits
    return [
        own.dealt
        + sum(
            life.correction(hits[life.victim, life.number] - life.hits) - life.correction() for life in ended
        )
        for own, ended in zip(counts, lives, strict=True)
    ]


def _summing_to(
    members: Sequence[Performance], name: str, total: int, estimates: Sequence[int] = ()
) -> list[Performance]:
    """The estimates are the members' present figures, unless others are given."""
    shares = shares_of(total, estimates or [getattr(member, name) for member in members])
    changes: list[dict[str, Any]] = [{name: share} for share in shares]
    return [replace(member, **change) for member, change in zip(members, changes, strict=True)]
