"""A person against a bot."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from agent.bots import Bot, StockBot
from agent.vocabulary import Stock
from arena.camera import Camera, begin_frame, finish_frame, note_intent
from arena.rounds import Stage
from bridge.errors import InputError
from bridge.figures import TICK
from bridge.records import new
from evolution.arena_venue import start_match
from evolution.rounds import GameRules, Round
from evolution.seeds import Purpose, derive_seed
from smith.terminal import note
from smith.web.human import Human
from smith.web.kills import Coroner, Kill, feed
from smith.web.lesson import Lesson
from smith.web.protocol import Command, Message, Press, Show
from smith.web.scene import Metronome, scene

HUMAN, BOT = range(2)


@dataclass(frozen=True)
class Terms:
    stage: Stage
    bot: Bot
    bot_name: str
    player_name: str
    seconds: float
    rules: GameRules
    seed: int


class Bout:
    """One match. The person's seat is held by a bot that is never asked to decide."""

    def __init__(self, terms: Terms) -> None:
        self.stage = terms.stage
        self.names = {HUMAN: terms.player_name, BOT: terms.bot_name}
        self.last_tick = round(terms.seconds / TICK)
        round_ = Round(StockBot(name=Stock.IDLE), terms.bot, terms.seconds, terms.rules, terms.seed)
        self.match = start_match(terms.stage, round_)
        self.human = Human(terms.stage, self.match.world, HUMAN)
        self.kills: list[Kill] = []
        self.frames: list[np.ndarray] = []  # of the person's play
        self._coroner = Coroner(self.match.world)
        self._camera = new(Camera)

    @property
    def over(self) -> bool:
        return bool(self.match.world.tick >= self.last_tick)

    def tick(self) -> None:
        world, camera = self.match.world, self._camera
        if finish_frame(camera, world, HUMAN):
            self.frames.append(np.array([camera.frame]))
        begin_frame(camera, world, self.stage.level, HUMAN)
        self.human.act()
        self.match.seats.by_player[HUMAN].next_decision = sys.maxsize
        self.match.play(TICK)
        note_intent(camera, world.bodies[HUMAN], self.human.attacks)
        if self._coroner.has_news:
            self.kills += self._coroner.kills(self.names)

    def frame(self) -> Message:
        return self.human.frame(self.names) | {"feed": feed(self.kills)}

    def result(self) -> Message:
        sides = [(name, self.match.performance(player)) for player, name in self.names.items()]
        counts = ("score", "kills", "deaths", "damage_dealt")
        return {
            "type": "result",
            "sides": [{"name": name, **{key: getattr(side, key) for key in counts}} for name, side in sides],
        }


class ChallengeShow(Show):
    _phase: Literal["ready", "playing", "paused", "over"]
    _taught: bool

    def __init__(self, terms: Terms, lesson: Lesson) -> None:
        self._terms = terms
        self._lesson = lesson
        self._metronome = Metronome()
        self._bouts = 0
        self._news: list[Message] = []
        self._begin()

    def update(self, commands: Sequence[Command], elapsed: float) -> list[Message]:
        for command in commands:
            self._obey(command)
        cut = bool(self._news) or any(isinstance(command, Press) for command in commands)
        ticks = self._metronome.ticks_in(elapsed) if self._phase == "playing" else 0
        for _ in range(ticks):
            self.bout.tick()
            if self.bout.over:
                self._finish()
                break
        news, self._news = self._news, []
        return [*news, self.bout.frame() | {"phase": self._phase, "cut": cut}] if ticks or cut else []

    def close(self) -> None:
        """A recording that was asked for is not lost with the tab."""
        if self._lesson.automatic and self.bout.frames:
            self._teach()

    def _obey(self, command: Command) -> None:
        self.bout.human.take(command)
        match command.do, self._phase:
            case "play", "ready" | "paused":
                self._phase = "playing"
            case "pause", "playing":
                self._phase = "paused"
            case "finish", "playing" | "paused":
                self._finish()
            case "teach", "over":
                self._teach()
            case "again", "over":
                self._begin()

    def _begin(self) -> None:
        terms = self._terms
        self.bout = Bout(replace(terms, seed=derive_seed(terms.seed, Purpose.DUEL, repeat=self._bouts)))
        self._bouts += 1
        self._phase, self._taught = "ready", False
        title, game_map = f"{terms.player_name} against {terms.bot_name}", terms.stage.map
        self._news.append(scene("challenge", title, game_map.name, game_map, lastTick=self.bout.last_tick))

    def _finish(self) -> None:
        self._phase = "over"
        result = self.bout.result()
        self._news.append(result)
        note(", ".join(f"{side['name']} {side['score']}" for side in result["sides"]))
        if self._lesson.automatic:
            self._teach()

    def _teach(self) -> None:
        if self._taught:
            return
        try:
            self._news.append(self._lesson.add(self.bout.frames))
            self._taught = True
        except InputError as error:
            note(str(error))
            self._news.append({"type": "lesson", "error": str(error)})


def rehearse(terms: Terms) -> None:
    """Compile or load all that a match calls, so that none stalls."""
    bout = Bout(terms)
    bout.tick()
    bout.frame()
    bout.human.rehearse()
