"""One match in a running engine."""

from collections.abc import Iterator, Sequence
from typing import Any

from agent.activity import activity_counts
from agent.mind import prepare_mind, rule_usage
from agent.performance import Performance
from bridge.errors import InputError
from bridge.game.weapons_and_items import Weapon
from bridge.maps.load import require_flat
from bridge.maps.model import Map
from bridge.navigation.atlas import build_atlas
from bridge.quake3.engine import MAX_SKILL, Engine, EngineBot
from bridge.quake3.export import export_map
from bridge.quake3.messages import FRAME, SEATS, Reply, Report, Request, Task, array_of, bytes_of
from bridge.quake3.weapons import counterpart
from bridge.records import new
from bridge.space.walls import build_walls
from bridge.support.rng import stream_seed
from evolution.rounds.opponents import External, NativeBot, Opponent
from evolution.venues.quake3.frame_loop import MatchState, answer

USUAL_SKILL = 4
_ENGINE_STREAM = SEATS  # the streams before it are the seats'
_ENGINE_SEEDS = 2**32


class Quake3Map:
    """A map made ready to play on. Matches only read it, so threads can share one."""

    def __init__(self, game_map: Map) -> None:
        self.map = require_flat(game_map, "Quake III")
        self.exported = export_map(game_map)
        self.walls = build_walls(game_map.floors[0])
        self.atlas = build_atlas(game_map)


def entrants_for(players: Sequence[Opponent]) -> tuple[EngineBot, ...]:
    """The bots that an engine must hold. Ours take over the body of one, so sides can swap in one engine."""
    if any(isinstance(player, External) for player in players):
        raise InputError(
            "Quake III has no 'external' opponent. Name native:4 or a bot, or play it yourself with "
            "`smith challenge BOT --game quake3`."
        )
    skills = [player.skill for player in players if isinstance(player, NativeBot)] or [USUAL_SKILL]
    if max(skills) > MAX_SKILL:
        raise InputError(
            f"native:{max(skills)}: OpenArena's bots have the skills 1 to {MAX_SKILL}. Choose one."
        )
    return tuple(
        EngineBot(player.skill if isinstance(player, NativeBot) else skills[0]) for player in players
    )


class Match:
    def __init__(self, room: Quake3Map, players: Sequence[Opponent], weapon: Weapon, seed: int) -> None:
        self._table = new(MatchState, weapon=weapon)
        self._players = players
        self._setting = array_of(self._table), array_of(room.walls), array_of(room.atlas)
        engine_seed = stream_seed(seed, _ENGINE_STREAM) % _ENGINE_SEEDS
        self._request = new(Request, seed=engine_seed, weapon=counterpart(weapon).number)
        for slot, player in enumerate(players):
            if not isinstance(player, NativeBot | External):
                seat = self._table.seats[slot]
                seat.driven = self._request.driven[slot] = True
                seat.frames_per_decision = max(1, round(player.decision_period / FRAME))
                prepare_mind(seat.mind, player, stream_seed(seed, slot), weapon, room.atlas)

    def warm_up(self) -> None:
        """Compile or load the bots' code. Nobody is alive in an empty report, so nothing happens."""
        answer(*self._setting, array_of(new(Report)), array_of(new(Reply)), 0)

    def play(self, engine: Engine, seconds: float) -> None:
        for _ in self.reports(engine, round(seconds / FRAME)):
            pass

    def reports(
        self, engine: Engine, frames: int, every_frame: bool = False, task: Task = Task.PLAY_ROUND
    ) -> Iterator[Report]:
        """Play, and yield each report. It is the same record each time."""
        self._request.task = task
        engine.send(bytes_of(self._request))
        report, reply = new(Report), new(Reply)
        incoming, outgoing = bytes_of(report), bytes_of(reply)
        reports, replies = array_of(report), array_of(reply)
        going_on = True
        while going_on:
            engine.receive(incoming)
            until = min(frames, int(report.frame) + 1) if every_frame else frames
            going_on = answer(*self._setting, reports, replies, until) > 0
            engine.send(outgoing)
            yield report

    def performance(self, slot: int) -> Performance:
        tally = self._table.tallies[slot]
        return Performance.of(
            tally,
            rule_usage=rule_usage(self._table.seats[slot].mind) if slot < SEATS else (),
            **self._activity(slot),
        )

    def _activity(self, slot: int) -> dict[str, Any]:
        if slot >= min(SEATS, len(self._players)) or isinstance(
            bot := self._players[slot], NativeBot | External
        ):
            return {}
        return activity_counts(self._table.seats[slot].mind.activity, bot)
