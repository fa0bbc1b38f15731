"""Whole rounds between bots, in process and at full speed."""

from collections import deque
from collections.abc import Sequence
from typing import Annotated

from agent.activity import activity_counts
from agent.bots import Bot, PolicyBot, watches_mates, watches_projectiles
from agent.mind import Character, Mind, carry_out, prepare_mind, rule_usage, take_in, think
from agent.performance import FLAG_COUNTS, Performance
from agent.policies.driver import PolicyDriver
from arena.level import build_level
from arena.match import join, prepare_world, spawn_the_dead, step
from arena.players.apply_orders import obey
from arena.players.perception import observe
from arena.state import Level, World
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import TICK
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import Weapon
from bridge.jit import entry_point, inlined
from bridge.maps.load import check_mode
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
    keeps_schedule: bool  # it gets no look of its own at a spawn, so that several policies choose together


class Seats(Record):
    by_player: Annotated[Array[Seat], MAX_PLAYERS]


class PreparedMap:
    """A map made ready to play on. Threads can share one."""

    def __init__(self, game_map: Map) -> None:
        self.map = game_map
        self.level = build_level(game_map)
        self.atlas = build_atlas(game_map)
        self._spare_seats: deque[Seats] = deque()
        self._spare_worlds: deque[World] = deque()

    def take_world(self) -> World:
        try:
            return self._spare_worlds.pop()
        except IndexError:
            return new(World)

    def return_world(self, world: World) -> None:
        for record in (*world.bodies[: world.player_limit], world):
            wipe(record)
        self._spare_worlds.append(world)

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
    """A match between bots that can be played a stretch at a time. Of teams, the first half is red."""

    def __init__(
        self,
        stage: PreparedMap,
        bots: Sequence[Bot],
        seed: int,
        weapon_stay: bool = False,
        only_weapon: Weapon = Weapon.NONE,
        mode: Mode = Mode.DM,
    ) -> None:
        if not 2 <= len(bots) <= MAX_PLAYERS:
            raise InputError(f"The arena holds 2 to {MAX_PLAYERS} players, not {len(bots)}.")
        check_mode(stage.map, mode)
        self.stage = stage
        self.world, self.seats = stage.take_world(), stage.take_seats()
        prepare_world(self.world, stage.level, seed, weapon_stay, only_weapon, mode)
        self._bots = bots
        seat_bots(self.world, stage, self.seats.by_player, bots, seed)
        self._drivers = [
            (seat, PolicyDriver(bot, seat.mind))
            for seat, bot in zip(self.seats.by_player, bots, strict=False)
            if isinstance(bot, PolicyBot)
        ]

    def play(self, seconds: float) -> None:
        world, level, atlas, ticks = self.world, self.stage.level, self.stage.atlas, round(seconds / TICK)
        if not self._drivers:
            play_ticks(world, level, atlas, self.seats, ticks)
            return
        seats, last_tick = self.seats.by_player, int(world.tick) + ticks
        while play_to_choice(world, level, atlas, seats, last_tick):
            for seat, driver in self._drivers:
                if seat.decided:
                    driver.choose(atlas, seat.observation)

    def close(self) -> None:
        """Pass the seats on to a later match. It is optional, and nothing may use them afterwards."""
        self.stage.return_seats(self.seats, self.world.player_limit)
        del self.seats

    def discard(self) -> None:
        """As `close`, and pass the world on too."""
        self.close()
        self.stage.return_world(self.world)
        del self.world

    def performance(self, player: int) -> Performance:
        tally = self.world.bodies[player].tally
        mind = self.seats.by_player[player].mind
        stuck_seconds = round(int(tally.stuck_ticks) * TICK, 2)
        activity = activity_counts(mind.activity, self._bots[player]) | {"shots": int(tally.shots)}
        if self.world.mode == Mode.CTF:
            activity |= {name: int(getattr(tally, name)) for name in FLAG_COUNTS}
        return Performance.of(tally, rule_usage(mind), stuck_seconds, int(tally.map_deaths), **activity)


def seat_bots(world: World, stage: PreparedMap, seats: Array[Seat], bots: Sequence[Bot], seed: int) -> None:
    """Into a new World and zeroed seats."""
    only_weapon = Weapon(world.only_weapon)
    team_size = len(bots) if world.mode == Mode.DM else (len(bots) + 1) // 2
    for player, bot in enumerate(bots):
        team, member = divmod(player, team_size)
        join(world, player, bot.skill, team=team)
        world.bodies[player].ignores_items = bool(bot.grid and not bot.strategy)
        world.bodies[player].ignores_mates = not watches_mates(bot)
        world.bodies[player].watches_projectiles = watches_projectiles(bot)
        seat = seats[player]
        prepare_mind(
            seat.mind,
            bot,
            stream_seed(seed, player),
            only_weapon,
            stage.atlas,
            member if team_size < len(bots) else 0,
        )
        seat.ticks_per_decision = max(1, round(bot.decision_period / TICK))
    spawn_the_dead(world, stage.level)


def play_round(
    stage: PreparedMap,
    bots: Sequence[Bot],
    seconds: float,
    seed: int,
    weapon_stay: bool = False,
    only_weapon: Weapon = Weapon.NONE,
    mode: Mode = Mode.DM,
) -> list[Performance]:
    """The same arguments always give the same result. The GIL is released while it plays."""
    match = BotMatch(stage, bots, seed, weapon_stay, only_weapon, mode)
    match.play(seconds)
    performances = [match.performance(player) for player in range(len(bots))]
    match.discard()
    return performances


@entry_point
def play_ticks(world: World, level: Level, atlas: Atlas, seats: Seats, ticks: int) -> None:
    """As on a server, all look before any acts, and a new body gets its first look at once."""
    for _ in range(ticks):
        for player in range(world.player_limit):
            seat = seats.by_player[player]
            seat.decided = _is_due(world, player, seat)
            if seat.decided:
                seat.next_decision = world.tick + seat.ticks_per_decision
                observe(world, level, player, seat.observation)
                think(seat.mind, atlas, seat.observation)
        for player in range(world.player_limit):
            if seats.by_player[player].decided:
                obey(world, level, player, seats.by_player[player].mind.orders)
        step(world, level)


@inlined
def _is_due(world: World, player: int, seat: Seat) -> bool:
    body = world.bodies[player]
    return body.alive and (world.tick >= seat.next_decision or world.tick == body.spawn_tick)


@entry_point
def play_to_choice(world: World, level: Level, atlas: Atlas, seats: Array[Seat], last_tick: int) -> bool:
    """As `play_ticks`, but it returns True in the middle of a tick if a policy must choose."""
    has_looked = False
    for player in range(world.player_limit):
        has_looked |= seats[player].decided
    while True:
        if not has_looked and _look(world, level, atlas, seats, world.tick >= last_tick):
            return True
        if world.tick >= last_tick:
            return False
        for player in range(world.player_limit):
            seat = seats[player]
            if seat.decided:
                if seat.mind.character == Character.POLICY:
                    carry_out(seat.mind, atlas, seat.observation)
                obey(world, level, player, seat.mind.orders)
        step(world, level)
        has_looked = False


@inlined
def _look(world: World, level: Level, atlas: Atlas, seats: Array[Seat], is_over: bool) -> bool:
    """Returns whether a policy has looked. One that keeps a schedule gets a last look at the end."""
    policy_is_due = False
    for player in range(world.player_limit):
        seat = seats[player]
        if seat.keeps_schedule:
            seat.decided = is_over or world.tick >= seat.next_decision
        else:
            seat.decided = not is_over and _is_due(world, player, seat)
        if seat.decided:
            seat.next_decision = world.tick + seat.ticks_per_decision
            observe(world, level, player, seat.observation)
            if seat.mind.character == Character.POLICY:
                take_in(seat.mind, atlas, seat.observation)
                policy_is_due = True
            else:
                think(seat.mind, atlas, seat.observation)
    return policy_is_due
