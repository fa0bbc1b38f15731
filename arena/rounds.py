"""Whole rounds between bots, in process and at full speed."""

import contextlib
from collections import deque
from collections.abc import Sequence
from typing import Annotated

from agent.bots import Bot
from agent.mind import Mind, prepare_mind, rule_usage, think
from agent.performance import Performance
from arena.level import build_level
from arena.match import join, new_world, spawn_the_dead, step
from arena.players.apply_orders import obey
from arena.players.perception import observe
from arena.state import Level, World
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import TICK
from bridge.game.weapons_and_items import Weapon
from bridge.jit import entry_point
from bridge.maps.model import Map
from bridge.navigation.atlas import Atlas, build_atlas
from bridge.records import Array, Record, new, wipe
from bridge.support.rng import stream_seed
from bridge.world import Observation

RULES_VERSION = 1  # rises with any change to the arena or the bots that can change a round's result


class Seat(Record):
    mind: Mind
    observation: Observation
    ticks_per_decision: int
    next_decision: int
    decided: bool  # on this tick


class Seats(Record):
    by_player: Annotated[Array[Seat], MAX_PLAYERS]


class PreparedMap:
    """A map made ready to play on. Threads can share one."""

    def __init__(self, game_map: Map) -> None:
        self.map = game_map
        self.level = build_level(game_map)
        self.atlas = build_atlas(game_map)
        self._spare_seats: deque[Seats] = deque()

    def take_seats(self) -> Seats:
        """Used ones if there are any: fresh memory costs a grid round a tenth of its time."""
        try:
            return self._spare_seats.pop()
        except IndexError:
            return new(Seats)

    def return_seats(self, seats: Seats, used: int) -> None:
        for seat in seats.by_player[:used]:
            wipe(seat)
        self._spare_seats.append(seats)


class BotMatch:
    """A match between bots that can be played a stretch at a time."""

    def __init__(
        self,
        stage: PreparedMap,
        bots: Sequence[Bot],
        seed: int,
        weapon_stay: bool = False,
        only_weapon: Weapon = Weapon.NONE,
    ) -> None:
        if not 2 <= len(bots) <= MAX_PLAYERS:
            raise InputError(f"The arena holds 2 to {MAX_PLAYERS} players, not {len(bots)}.")
        self.stage = stage
        self.world = new_world(stage.level, seed, weapon_stay, only_weapon)
        self.seats = stage.take_seats()
        for player, bot in enumerate(bots):
            join(self.world, player, bot.skill)
            self.world.bodies[player].ignores_items = bool(bot.grid and not bot.strategy)
            seat = self.seats.by_player[player]
            prepare_mind(seat.mind, bot, stream_seed(seed, player), only_weapon)
            seat.ticks_per_decision = max(1, round(bot.decision_period / TICK))
        spawn_the_dead(self.world, stage.level)

    def play(self, seconds: float) -> None:
        play_ticks(self.world, self.stage.level, self.stage.atlas, self.seats, round(seconds / TICK))

    def close(self) -> None:
        """Pass the seats on to a later match. It is optional, and nothing may use them afterwards."""
        self.stage.return_seats(self.seats, self.world.player_limit)
        del self.seats

    def performance(self, player: int) -> Performance:
        tally = self.world.bodies[player].tally
        usage = rule_usage(self.seats.by_player[player].mind)
        stuck_seconds = round(int(tally.stuck_ticks) * TICK, 2)
        return Performance.of(tally, usage, stuck_seconds, int(tally.map_deaths))


def play_round(
    stage: PreparedMap,
    bots: Sequence[Bot],
    seconds: float,
    seed: int,
    weapon_stay: bool = False,
    only_weapon: Weapon = Weapon.NONE,
) -> list[Performance]:
    """The same arguments always give the same result. The GIL is released while it plays."""
    with contextlib.closing(BotMatch(stage, bots, seed, weapon_stay, only_weapon)) as match:
        match.play(seconds)
        return [match.performance(player) for player in range(len(bots))]


@entry_point
def play_ticks(world: World, level: Level, atlas: Atlas, seats: Seats, ticks: int) -> None:
    """As on a server, all look before any acts, and a new body gets its first look at once."""
    for _ in range(ticks):
        for player in range(world.player_limit):
            seat, body = seats.by_player[player], world.bodies[player]
            seat.decided = body.alive and (world.tick >= seat.next_decision or world.tick == body.spawn_tick)
            if seat.decided:
                seat.next_decision = world.tick + seat.ticks_per_decision
                observe(world, level, player, seat.observation)
                think(seat.mind, atlas, seat.observation)
        for player in range(world.player_limit):
            if seats.by_player[player].decided:
                obey(world, level, player, seats.by_player[player].mind.orders)
        step(world, level)
