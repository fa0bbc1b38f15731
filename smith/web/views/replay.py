"""A round between bots, played from its seed, with pause, step, speed and seeking."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import cast

from agent.bots import Bot, StockBot
from agent.vocabulary import Stock
from arena.rounds import BotMatch, PreparedMap
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import TICK
from bridge.game.teams import Mode
from bridge.support.enum_names import name_of
from evolution.rounds.round import Round
from evolution.venues.arena import result_of, start_match
from smith.web.kill_feed import Kill, KillFeed, feed
from smith.web.mind_view import MindView
from smith.web.protocol import Command, Message, Pace, Press, Seek, Select, Step, View
from smith.web.scene import TickClock, scene
from smith.web.snapshot import snapshot
from smith.web.teams import FlagEvent, FlagFeed, Named, names_in, roles_in


@dataclass(frozen=True)
class ReplaySpec:
    """A round, and what to call it."""

    stage: PreparedMap
    round: Round
    bot_name: str
    opponent_name: str
    title: str
    detail: str


class Replay:
    """Going back starts again from the seed, which takes milliseconds."""

    def __init__(self, bill: ReplaySpec) -> None:
        self.bill = bill
        self.last_tick = round(bill.round.seconds / TICK)
        self.own_side = bill.round.first_player
        self.names = names_in(bill.round, bill.bot_name, bill.opponent_name)
        self.bots = cast(dict[int, Bot], dict(enumerate(bill.round.lineup(MAX_PLAYERS))))
        self.roles = roles_in(bill.round, self.bots)
        self.kills: list[Kill] = []
        self.flag_events: list[FlagEvent] = []
        self.match = self._start()
        self._play_through()
        self.result = result_of(self.match, bill.round)
        self.performances = [self.result.bot, self.result.opponent]
        self.match = self._start()

    @property
    def team_names(self) -> list[str]:
        """Red's and blue's, if there are teams."""
        names, round_ = [self.bill.bot_name, self.bill.opponent_name], self.bill.round
        return [] if round_.rules.mode == Mode.DM else [names[round_.side], names[1 - round_.side]]

    @property
    def captures(self) -> list[FlagEvent]:
        return [event for event in self.flag_events if event.what == "captured"]

    @property
    def tick(self) -> int:
        return int(self.match.world.tick)

    def seek(self, tick: int) -> None:
        tick = max(0, min(tick, self.last_tick))
        if tick < self.tick:
            self.match = self._start()
        self.match.play((tick - self.tick) * TICK)

    def frame(self, view: MindView) -> Message:
        world, stage = self.match.world, self.bill.stage
        kills, flags = (
            bisect.bisect_right(events, self.tick, key=attrgetter("tick"))
            for events in (self.kills, self.flag_events)
        )
        return snapshot(world, stage.level, self.names, self.roles) | {
            "feed": feed(self.kills[:kills], self.flag_events[:flags]),
            "selected": view.player,
            "mind": view.decision(self.match.seats.by_player[view.player].mind, world, stage),
        }

    def _start(self) -> BotMatch:
        return start_match(self.bill.stage, self.bill.round)

    def _play_through(self) -> None:
        """Every event is known in advance, so that the feed is right wherever one seeks to."""
        kill_feed, flag_feed = KillFeed(self.match.world), FlagFeed(self.match.world)
        for _ in range(self.last_tick):
            self.match.play(TICK)
            if kill_feed.has_news:
                self.kills += kill_feed.kills(self.names)
            self.flag_events += flag_feed.events(self.names)


class ReplayView(View):
    def __init__(self, bill: ReplaySpec, speed: float = 1.0) -> None:
        self.replay = Replay(bill)
        self.speed = speed
        self.playing = True
        self._clock = TickClock()
        self._news = [self._scene()]
        self._select(self.replay.own_side)

    @property
    def over(self) -> bool:
        return self.replay.tick == self.replay.last_tick

    def update(self, commands: Sequence[Command], elapsed: float) -> list[Message]:
        tick = self.replay.tick
        for command in commands:
            tick = self._obey(command, tick)
        cut = bool(commands or self._news)
        if self.playing and not cut:
            tick += self._clock.ticks_in(elapsed * self.speed)
        if tick == self.replay.tick and not cut:
            return []
        self.replay.seek(tick)
        self.playing &= not self.over
        news, self._news = self._news, []
        transport = {"playing": self.playing, "speed": self.speed, "cut": cut}
        return [*news, self.replay.frame(self._view) | transport]

    def _obey(self, command: Command, tick: int) -> int:
        """Return the tick to go to. Of many seeks at once, only the last is played."""
        match command:
            case Press(do="play"):
                self.playing = True
                return 0 if tick >= self.replay.last_tick else tick
            case Press(do="pause"):
                self.playing = False
            case Seek():
                return command.tick
            case Step():
                self.playing &= abs(command.ticks) > 1
                return max(0, min(tick + command.ticks, self.replay.last_tick))
            case Pace():
                self.speed = command.speed
            case Select() if command.player in self.replay.bots:
                self._select(command.player)
        return tick

    def _select(self, player: int) -> None:
        self._view = MindView(self.replay.bots[player], player)
        self._news.append(self._view.introduction())

    def _scene(self) -> Message:
        replay, spec = self.replay, self.replay.bill
        mode = spec.round.rules.mode
        captures = [_mark(event.tick, event.player) for event in replay.captures]
        return scene(
            "replay",
            spec.title,
            spec.detail,
            spec.stage.map,
            lastTick=replay.last_tick,
            kills=[_mark(kill.tick, kill.killer) for kill in replay.kills],
            captures=captures if mode == Mode.CTF else None,
            firstPlayer=replay.own_side,
            game=name_of(mode),
            firstTeam=None if mode == Mode.DM else spec.round.side,
            teamNames=replay.team_names,
        )


def _mark(tick: int, by: Named | None) -> Message:
    return {"tick": tick, "by": by and by.id, "team": by and by.team}


def warm_up(stage: PreparedMap) -> None:
    """Compile or load all that a replay calls, so that no tab waits for it."""
    idle = StockBot(name=Stock.IDLE)
    match = BotMatch(stage, [idle, idle], seed=0)
    match.play(TICK)
    MindView.rehearse(match.world, stage)
