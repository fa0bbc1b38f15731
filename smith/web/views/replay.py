"""A round between two bots, played from its seed, with pause, step, speed and seeking."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from agent.bots import Bot, StockBot
from agent.vocabulary import Stock
from arena.rounds import BotMatch, PreparedMap
from bridge.game.constants import TICK
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.round import Round
from evolution.venues.arena import start_match
from smith.web.kill_feed import Kill, KillFeed, feed
from smith.web.mind_view import MindView
from smith.web.protocol import Command, Message, Pace, Press, Seek, Select, Step, View
from smith.web.scene import TickClock, scene
from smith.web.snapshot import snapshot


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
        self.own_side = bill.round.side
        opponent = bill.round.opponent
        assert not isinstance(opponent, NativeBot | External)
        self.names = {self.own_side: bill.bot_name, 1 - self.own_side: bill.opponent_name}
        self.bots: dict[int, Bot] = {self.own_side: bill.round.bot, 1 - self.own_side: opponent}
        self.match = self._start()
        self.kills = self._play_through()
        self.performances = [self.match.performance(side) for side in self.names]  # the bot's first
        self.match = self._start()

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
        so_far = bisect.bisect_right(self.kills, self.tick, key=lambda kill: kill.tick)
        return snapshot(world, stage.level, self.names) | {
            "feed": feed(self.kills[:so_far]),
            "selected": view.player,
            "mind": view.decision(self.match.seats.by_player[view.player].mind, world, stage),
        }

    def _start(self) -> BotMatch:
        return start_match(self.bill.stage, self.bill.round)

    def _play_through(self) -> list[Kill]:
        """Every kill is known in advance, so that the feed is right wherever one seeks to."""
        kill_feed = KillFeed(self.match.world)
        kills: list[Kill] = []
        for _ in range(self.last_tick):
            self.match.play(TICK)
            if kill_feed.has_news:
                kills += kill_feed.kills(self.names)
        return kills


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
        marks = [{"tick": kill.tick, "by": kill.killer and kill.killer.id} for kill in replay.kills]
        return scene(
            "replay",
            spec.title,
            spec.detail,
            spec.stage.map,
            lastTick=replay.last_tick,
            kills=marks,
            firstPlayer=replay.own_side,
        )


def warm_up(stage: PreparedMap) -> None:
    """Compile or load all that a replay calls, so that no tab waits for it."""
    idle = StockBot(name=Stock.IDLE)
    match = BotMatch(stage, [idle, idle], seed=0)
    match.play(TICK)
    MindView.rehearse(match.world, stage)
