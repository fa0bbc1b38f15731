"""How a team plays, found by looking at its members four times a second."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from agent.bots import Bot, BotWithStrategy, role_of
from agent.mind import NO_RULE
from agent.rules.matching import best_rule, build_rule_set
from agent.vocabulary import SIGNAL_CONDITIONS
from arena.rounds import BotMatch, play_ticks
from bridge.game.constants import TICK
from bridge.game.teams import Mode
from bridge.support.enum_names import name_of
from evolution.rounds.round import Round
from smith.output.team_rules import signals_of

TICKS_PER_LOOK = 5


class Looks(NamedTuple):
    """One round. Each is by look and member."""

    position: np.ndarray
    z: np.ndarray
    deaths: np.ndarray  # so far
    situation: np.ndarray
    rule: np.ndarray
    sent_time: np.ndarray  # and by signal


class Watched(NamedTuple):
    looks: Looks
    at_home: np.ndarray | None  # by look and member, in capture the flag: whether in its own half


class ChangedAction(NamedTuple):
    """What a member did on hearing a signal, and what it would have done."""

    action: str
    instead_of: str
    share: float  # of the time in which a member had heard it


@dataclass(frozen=True)
class SignalUse:
    """The fields are also the keys that `--json` prints."""

    sent_a_round: float
    sent_by_role: dict[int, float]  # shares
    heard: float | None  # the share of the members' time. None if no rule asks
    changes: list[ChangedAction]  # most common first


@dataclass(frozen=True)
class RoleTime:
    role: int
    members: int
    actions: dict[str, float]  # shares of its time, most first
    own_half: float | None  # the share of its time, in capture the flag
    places: np.ndarray  # complex, evenly spaced in time
    deaths: list[complex]


@dataclass(frozen=True)
class TeamPlay:
    rounds: int
    roles: list[RoleTime]
    signals: dict[int, SignalUse]


def watch_team(match: BotMatch, round_: Round) -> Watched:
    """Play the round to its end, and look at the team on trial."""
    members = slice(round_.first_player, round_.first_player + len(round_.teams[0]))
    # Views that follow the match as it changes: a record's own fields are slow to read.
    bodies, minds = (
        np.asarray(match.world.bodies)[members],
        np.asarray(match.seats.by_player)[members]["mind"],
    )
    views = (
        *(bodies["position"], bodies["z"], bodies["tally"]["deaths"]),
        *(minds["situation"], minds["fired_rule"], minds["memory"]["team"]["sent_time"]),
    )
    ticks, seen = round(round_.seconds / TICK), [[view.copy() for view in views]]
    for tick in range(0, ticks, TICKS_PER_LOOK):
        play_ticks(
            match.world, match.stage.level, match.stage.atlas, match.seats, min(TICKS_PER_LOOK, ticks - tick)
        )
        seen.append([view.copy() for view in views])
    looks, bases = Looks(*map(np.array, zip(*seen, strict=True))), match.stage.map.bases
    if bases is None or round_.rules.mode != Mode.CTF:
        return Watched(looks, None)
    apart = [np.hypot(abs(looks.position - complex(x, y)), looks.z - z) for x, y, z in bases]
    return Watched(looks, apart[round_.side] < apart[1 - round_.side])


def team_play(bot: Bot, watched: Sequence[Watched]) -> TeamPlay:
    roles = np.array([role_of(bot, member) for member in range(watched[0].looks.z.shape[1])])
    every = [each.looks for each in watched]
    return TeamPlay(
        len(watched),
        [_role_time(bot, role, roles == role, watched) for role in sorted(set(roles.tolist()))],
        {} if bot.strategy is None else {n: _signal_use(bot, n, roles, every) for n in signals_of(bot)},
    )


def _role_time(bot: Bot, role: int, members: np.ndarray, watched: Sequence[Watched]) -> RoleTime:
    every, rules = [each.looks for each in watched], bot.strategy.rules if bot.strategy else ()
    fired = _joined(looks.rule[:, members] for looks in every).tolist()
    halves = [each.at_home[:, members] for each in watched if each.at_home is not None]
    # The dead respawn at once, so a death's place is that of the look before it.
    deaths = _joined(looks.position[:-1][(np.diff(looks.deaths, axis=0) > 0) & members] for looks in every)
    return RoleTime(
        role=role,
        members=int(members.sum()),
        actions=_shares(Counter(name_of(rules[index].do) for index in fired if index != NO_RULE)),
        own_half=float(_joined(halves).mean()) if halves else None,
        places=_joined(looks.position[:-1, members] for looks in every),
        deaths=deaths.tolist(),
    )


def _signal_use(bot: BotWithStrategy, number: int, roles: np.ndarray, every: Sequence[Looks]) -> SignalUse:
    sent: Counter[int] = Counter()
    for looks in every:
        times = looks.sent_time[:, :, number]
        sent.update(roles[np.nonzero(times[1:] != times[:-1])[1]].tolist())
    condition, rule_set = SIGNAL_CONDITIONS[number - 1], build_rule_set(bot)
    bit, situations = 1 << condition, _joined(looks.situation[1:] for looks in every)
    heard = Counter(situations[situations & bit != 0].tolist())
    pairs: Counter[tuple[str, str]] = Counter()
    for situation, count in heard.items():
        done, undone = (
            name_of(bot.rules[best_rule(rule_set, each)].do) for each in (situation, situation ^ bit)
        )
        pairs[done, undone] += count
    return SignalUse(
        sent_a_round=sent.total() / len(every),
        sent_by_role=_shares(sent),
        heard=heard.total() / len(situations) if condition in bot.conditions else None,
        changes=[
            ChangedAction(one, other, share) for (one, other), share in _shares(pairs).items() if one != other
        ],
    )


def _joined(arrays: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate([each.ravel() for each in arrays])


def _shares(counts: Counter[Any]) -> dict[Any, float]:
    return {key: count / counts.total() for key, count in counts.most_common()}
