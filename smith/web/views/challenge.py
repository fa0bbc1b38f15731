"""A person against a bot, which takes every other place."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from agent.bots import Bot, StockBot
from agent.performance import Performance
from agent.vocabulary import Stock
from arena.players.recorder import Recorder, begin_frame, finish_frame, note_intent
from arena.rounds import PreparedMap
from bridge.errors import InputError
from bridge.game.constants import TICK
from bridge.game.teams import RED, TEAM_NAMES, Mode
from bridge.records import new
from bridge.support.enum_names import name_of
from evolution.rounds.round import GameRules, Round
from evolution.seeds import Purpose, derive_seed
from evolution.venues.arena import result_of, start_match
from smith.output.terminal import note
from smith.web.human import Human
from smith.web.kill_feed import Kill, KillFeed, feed
from smith.web.live_state import told_apart
from smith.web.protocol import Command, Message, Press, View
from smith.web.recording import PlayRecording
from smith.web.scene import TickClock, game_words, scene
from smith.web.teams import FlagEvent, FlagFeed, names_in, roles_in

HUMAN, BOT = range(2)  # the players of a duel


@dataclass(frozen=True)
class ChallengeSettings:
    stage: PreparedMap
    bot: Bot
    bot_name: str
    player_name: str
    seconds: float
    rules: GameRules
    seed: int
    team: int = RED  # the person's, in a mode with teams


class ChallengeMatch:
    """One match. The person's seat is held by a bot that is never asked to decide."""

    def __init__(self, terms: ChallengeSettings) -> None:
        self.stage = terms.stage
        self.round = round_ = _round_of(terms)
        self.player = round_.first_player
        others = names_in(round_, terms.player_name, terms.bot_name)
        del others[self.player]
        self.names = told_apart({self.player: terms.player_name} | others)
        mates = range(self.player + 1, self.player + len(round_.teams[0]))
        self.roles = roles_in(round_, dict.fromkeys(mates, terms.bot))
        self.last_tick = round(terms.seconds / TICK)
        self.match = start_match(terms.stage, round_)
        self.human = Human(terms.stage, self.match.world, self.player)
        self.flag_events: list[FlagEvent] = []
        self.kills: list[Kill] = []
        self.frames: list[np.ndarray] = []  # of the person's play
        self._kill_feed, self._flag_feed = KillFeed(self.match.world), FlagFeed(self.match.world)
        self._recorder = new(Recorder)

    @property
    def over(self) -> bool:
        return bool(self.match.world.tick >= self.last_tick)

    def tick(self) -> None:
        world, recorder, player = self.match.world, self._recorder, self.player
        if finish_frame(recorder, world, player):
            self.frames.append(np.array([recorder.frame]))
        begin_frame(recorder, world, self.stage.level, player)
        self.human.act()
        self.match.seats.by_player[player].next_decision = sys.maxsize
        self.match.play(TICK)
        note_intent(recorder, world.bodies[player], self.human.attacks)
        if self._kill_feed.has_news:
            self.kills += self._kill_feed.kills(self.names)
        self.flag_events += self._flag_feed.events(self.names)

    def frame(self) -> Message:
        return self.human.frame(self.names, self.roles) | {"feed": feed(self.kills, self.flag_events)}

    def result(self) -> Message:
        """The person's side comes first."""
        sides: list[tuple[Message, Performance]]
        if self.round.rules.mode == Mode.DM:
            sides = [
                ({"id": each, "name": name}, self.match.performance(each))
                for each, name in self.names.items()
            ]
        else:
            result, own = result_of(self.match, self.round), self.round.side
            teams = ((own, result.bot), (1 - own, result.opponent))
            sides = [({"team": team, "name": TEAM_NAMES[team].title()}, side) for team, side in teams]
        counts = ("score", "kills", "deaths", "damage_dealt")
        return {
            "type": "result",
            "sides": [who | {key: getattr(side, key) for key in counts} for who, side in sides],
        }


def _round_of(terms: ChallengeSettings) -> Round:
    """The person takes the first place of the team on trial."""
    own, *others = terms.rules.teams_of(terms.bot, terms.bot)
    teams = ((StockBot(name=Stock.IDLE), *own[1:]), *others)
    return Round(teams, terms.seconds, terms.rules, terms.seed, terms.team)


def _title(terms: ChallengeSettings, names: Mapping[int, str]) -> str:
    if terms.rules.is_duel:
        return " against ".join(names.values())
    if terms.rules.mode == Mode.DM:
        return f"{terms.player_name} against {terms.bot_name}, in a free-for-all of {len(names)}"
    return f"{terms.player_name} on the {TEAM_NAMES[terms.team]} team, with and against {terms.bot_name}"


class ChallengeView(View):
    _phase: Literal["ready", "playing", "paused", "over"]
    _taught: bool

    def __init__(self, terms: ChallengeSettings, lesson: PlayRecording) -> None:
        self._settings = terms
        self._recording = lesson
        self._clock = TickClock()
        self._matches = 0
        self._news: list[Message] = []
        self._begin()

    def update(self, commands: Sequence[Command], elapsed: float) -> list[Message]:
        for command in commands:
            self._obey(command)
        cut = bool(self._news) or any(isinstance(command, Press) for command in commands)
        ticks = self._clock.ticks_in(elapsed) if self._phase == "playing" else 0
        for _ in range(ticks):
            self.bout.tick()
            if self.bout.over:
                self._finish()
                break
        news, self._news = self._news, []
        return [*news, self.bout.frame() | {"phase": self._phase, "cut": cut}] if ticks or cut else []

    def close(self) -> None:
        """A recording that was asked for is not lost with the tab."""
        if self._recording.automatic and self.bout.frames:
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
        settings = self._settings
        seed = derive_seed(settings.seed, Purpose.DUEL, repeat=self._matches)
        self.bout = ChallengeMatch(replace(settings, seed=seed))
        self._matches += 1
        self._phase, self._taught = "ready", False
        title, game_map = _title(settings, self.bout.names), settings.stage.map
        more = {
            "game": name_of(settings.rules.mode),
            "lastTick": self.bout.last_tick,
            "teaches": settings.rules.is_duel,
            "savesPlay": self._recording.automatic,
        }
        self._news.append(scene("challenge", title, game_words(game_map, settings.rules), game_map, **more))

    def _finish(self) -> None:
        self._phase = "over"
        result = self.bout.result()
        self._news.append(result)
        note(", ".join(f"{side['name']} {side['score']}" for side in result["sides"]))
        if self._recording.automatic:
            self._teach()

    def _teach(self) -> None:
        if self._taught or not self._settings.rules.is_duel:
            return
        try:
            self._news.append(self._recording.add(self.bout.frames))
            self._taught = True
        except InputError as error:
            note(str(error))
            self._news.append({"type": "lesson", "error": str(error)})


def warm_up(terms: ChallengeSettings) -> None:
    """Compile or load all that a match calls, so that none stalls."""
    prepared = ChallengeMatch(terms)
    prepared.tick()
    prepared.frame()
    prepared.human.rehearse()
