"""Teams for the page: their members' names and roles, their scores, their flags and their signals."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from agent.bots import Bot, TeamBot, role_of
from agent.vocabulary import ROLE_CONDITIONS
from arena.state import Flag, World
from bridge.game.teams import BLUE, NO_SIGNAL, RED, TEAM_NAMES, FlagState, Mode
from bridge.space.geometry import Vector
from bridge.support.enum_names import name_of
from bridge.world import NOBODY
from evolution.rounds.round import Round
from smith.web.protocol import Message

SIGNAL_SECONDS = 1.0  # for which a signal is drawn


class Named(NamedTuple):
    id: int
    name: str
    team: int | None = None


class FlagEvent(NamedTuple):
    tick: int
    flag: int  # the team whose flag it is
    what: str  # taken, dropped, returned or captured
    player: Named | None  # None for a return, and where it is not known


def names_in(round_: Round, bot_name: str, opponent_name: str) -> dict[int, str]:
    """By player. Letters tell players apart, since numbers stand for roles and scores."""
    if round_.rules.mode != Mode.DM:
        letters = ascii_uppercase[: len(round_.teams[0])]
        return dict(enumerate(f"{team.title()} {letter}" for team in TEAM_NAMES for letter in letters))
    others = [player for player in range(len(round_.teams)) if player != round_.first_player]
    names = [f"{opponent_name} {letter}" for letter in ascii_uppercase] if others[1:] else [opponent_name]
    return {round_.first_player: bot_name} | dict(zip(others, names, strict=False))


def roles_in(round_: Round, bots: Mapping[int, Bot]) -> dict[int, int]:
    """By player, for those that have a use for a role."""
    if round_.rules.mode == Mode.DM:
        return {}
    size = len(round_.teams[0])
    return {player: role_of(bot, player % size) for player, bot in bots.items() if has_roles(bot)}


def has_roles(bot: Bot) -> bool:
    return isinstance(bot, TeamBot) or (
        bot.strategy is not None and not bot.conditions.isdisjoint(ROLE_CONDITIONS)
    )


def team_of(world: World, player: int) -> int | None:
    return None if world.mode == Mode.DM else int(world.bodies[player].team)


def place(position: Vector) -> Message:
    return {"x": round(float(position.real), 1), "y": round(float(position.imag), 1)}


def standings(world: World) -> list[Message] | None:
    """Red's score and flag, then blue's."""
    if world.mode == Mode.DM:
        return None
    return [
        {
            "score": int(world.team_scores[team]),
            "flag": _flag(world.team_flags[team]) if world.mode == Mode.CTF else None,
        }
        for team in (RED, BLUE)
    ]


def _flag(flag: Flag) -> Message:
    holder = None if flag.holder == NOBODY else int(flag.holder)
    return {"state": name_of(FlagState(flag.state)), "holder": holder, "place": place(flag.position)}


def recent_signals(world: World, players: Sequence[int]) -> list[Message]:
    """The last of each of these players, while it is fresh."""
    return [
        {
            "by": player,
            "number": int(signal.number),
            "time": round(float(body.sent_time), 2),
            **place(signal.position),
            "enemy": place(signal.enemy_position) if signal.has_enemy else None,
        }
        for player in players
        for body in [world.bodies[player]]
        if (signal := body.sent).number != NO_SIGNAL and world.time - body.sent_time < SIGNAL_SECONDS
    ]


def flag_events(
    tick: int, before: Sequence[Message], after: Sequence[Message], players: Mapping[int, Named]
) -> Iterator[FlagEvent]:
    """Between two `standings`. As on a server, nothing announces them."""
    for team in (RED, BLUE):
        was, now = before[team]["flag"], after[team]["flag"]
        if not (was and now):
            continue
        has_moved = (was["state"], was["holder"]) != (now["state"], now["holder"])
        if after[1 - team]["score"] > before[1 - team]["score"]:
            yield FlagEvent(tick, team, "captured", players.get(was["holder"]))
        elif has_moved and was["state"] == "held":
            yield FlagEvent(tick, team, "dropped", players.get(was["holder"]))
            if now["state"] == "home":
                yield FlagEvent(tick, team, "returned", None)
        elif has_moved and now["state"] == "home":
            yield FlagEvent(tick, team, "returned", None)
        if has_moved and now["state"] == "held":
            yield FlagEvent(tick, team, "taken", players.get(now["holder"]))


class FlagFeed:
    """Watches a World. Ask it after every tick."""

    def __init__(self, world: World) -> None:
        flags = np.asarray(world.team_flags)
        self._world, self._watched = world, (flags["state"], flags["holder"])
        self._seen, self._before = self._now(), standings(world)

    def events(self, names: Mapping[int, str]) -> list[FlagEvent]:
        """Since the last call."""
        if (now := self._now()) == self._seen:
            return []
        world, before = self._world, self._before
        self._seen, self._before = now, standings(world)
        assert before
        assert self._before
        players = {player: Named(player, name, team_of(world, player)) for player, name in names.items()}
        return list(flag_events(int(world.tick), before, self._before, players))

    def _now(self) -> bytes:
        return self._watched[0].tobytes() + self._watched[1].tobytes()
