"""One match on one map: the arena's World, who is in it, and who hears of it."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from agent.bots import Bot, watches_projectiles
from agent.mind import Mind, new_mind, think
from arena import match
from arena.mock.connection import ClientConnection
from arena.mock.messages.class_descriptions import NONE, STARTING_WEAPONS, ItemClass, pickup_class
from arena.mock.nav_points import Layout, PlacedItem
from arena.mock.players import MockPlayer
from arena.mock.teams import chat_line, pick_team, tell_team
from arena.mock.variants import Variant
from arena.mock.wildcards import Wildcards
from arena.players.apply_orders import obey
from arena.players.perception import observe
from arena.rounds import PreparedMap
from arena.rules.pickups import give
from arena.state import Body, has_height
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import TICK, TICK_RATE
from bridge.game.teams import NO_SIGNAL, RED, Mode
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.class_names import LOCKER
from bridge.gamebots.codec import Message, message
from bridge.gamebots.modes import NO_TEAM, SMALLER_TEAM
from bridge.gamebots.signal_text import write_signal
from bridge.records import new
from bridge.world import Observation

SERVER_TICKS_PER_SECOND = TICK_RATE
SERVER_TICKS_PER_MINUTE = 60 * SERVER_TICKS_PER_SECOND
LONGEST_NATIVE_NAME = 20
# Each ADDBOT uses up one of the game's characters, and the last stands in once the others are gone.
CHARACTER_ACCURACIES = (1.0, -0.5, 0.5, -1.0, 0.3, -0.3, 0.0)


@dataclass
class NativeController:
    """What drives a native bot."""

    bot: Bot
    mind: Mind
    period: int  # ticks
    next_decision: int = 0
    spawn_tick: int = -1  # of the life in which it last decided
    member: int = 0  # its place in its team

    def is_due(self, body: Body, tick: int) -> bool:
        return body.alive and (tick >= self.next_decision or body.spawn_tick != self.spawn_tick)


class MockGame:
    def __init__(
        self,
        stage: PreparedMap,
        seed: int,
        weapon_stay: bool,
        variants: Collection[Variant] = (),
        tick_rate: int = SERVER_TICKS_PER_SECOND,
        mode: Mode = Mode.DM,
    ) -> None:
        self.stage = stage
        self.level = stage.level
        self.layout = Layout(stage.map, stage.level.sight if has_height(stage.level) else stage.level.walls)
        self.variants = variants
        self.tick_rate = tick_rate  # server ticks in a real second
        instagib = Variant.INSTAGIB in variants
        self.starting_weapons = (Weapon.SUPER_SHOCK_RIFLE,) if instagib else STARTING_WEAPONS
        self.mode = mode
        self.weapon_stay = weapon_stay and not instagib  # the setting. Pickups read it only as a map loads
        only_weapon = Weapon.SUPER_SHOCK_RIFLE if instagib else Weapon.NONE
        self.world = match.new_world(stage.level, seed, self.weapon_stay, only_weapon, mode)
        self.players: list[MockPlayer] = []  # in the order that they joined
        self.spectators: dict[str, str] = {}  # names, by id
        self.audience: list[ClientConnection] = []  # told of what concerns everyone
        self.controllers: list[ClientConnection] = []  # the control connections among them
        self.clock = 0  # in ticks. Connections sleep by it, and it runs on through a pause
        self.uptime = 0.0  # game seconds to the end of this server tick, which need not be a step's
        self.time = 0.0  # as told to clients
        self.speed = 1.0
        self.paused = False
        self.bots_paused = False
        self.goal_score = 0
        self.time_limit = 0  # real minutes
        self.remaining_ticks = 0  # the match clock, in server ticks
        self.last_restart: float | None = None  # a time
        self.next_map: str | None = None
        self.view = new(Observation)  # for whoever looks next
        self._seed = seed
        self._time_in_ticks = 0
        self._natives: dict[MockPlayer, NativeController] = {}
        self._wildcards = Wildcards(self.layout, self.world) if Variant.WILDCARDS in variants else None
        self._characters = iter(CHARACTER_ACCURACIES)
        self._player_numbers = itertools.count()
        self._object_numbers = itertools.count(1)

    @property
    def is_full(self) -> bool:
        return len(self.players) == MAX_PLAYERS

    @property
    def team_scores(self) -> list[int]:
        """Red's and blue's. A deathmatch has none."""
        return [] if self.mode == Mode.DM else [int(score) for score in self.world.team_scores]

    def player_with_id(self, player_id: str) -> MockPlayer | None:
        return next((player for player in self.players if player.id == player_id), None)

    def player_named(self, name: str) -> MockPlayer | None:
        return next((player for player in self.players if player.name.lower() == name.lower()), None)

    def player_in(self, slot: int) -> MockPlayer | None:
        return next((player for player in self.players if player.slot == slot), None)

    def brain_of(self, player: MockPlayer) -> NativeController | None:
        return self._natives.get(player)

    def id_in(self, slot: int) -> str:
        player = self.player_in(slot)
        return NONE if player is None else player.id

    def remote_players(self) -> Iterator[MockPlayer]:
        return (player for player in self.players if player.connection is not None)

    def invent_id(self, object_name: str) -> str:
        return self.layout.id_of(f"{object_name}{next(self._object_numbers)}")

    def is_locker(self, placed: PlacedItem) -> bool:
        return Variant.LOCKERS in self.variants and placed.item[0] == ItemKind.WEAPON

    def class_of(self, placed: PlacedItem) -> str:
        return LOCKER if self.is_locker(placed) else pickup_class(placed.item)

    def next_accuracy(self) -> float:
        """Of the character that the next added bot gets."""
        return next(self._characters, CHARACTER_ACCURACIES[-1])

    def broadcast(self, *messages: Message) -> None:
        for connection in self.audience:
            connection.send(*messages)

    def add_remote(
        self, name: str, skill: float, connection: ClientConnection, team: int = SMALLER_TEAM
    ) -> MockPlayer:
        return self._add("ObservedRemoteBot", name, skill, connection, team)

    def add_native(
        self, bot: Bot, name: str, skill: float | None = None, team: int = SMALLER_TEAM
    ) -> MockPlayer:
        """It gets its body at the end of the next tick, unless it is given one sooner."""
        name = name[:LONGEST_NATIVE_NAME].replace(" ", "_")
        if not name or self.player_named(name):
            spare_names = (f"Bot{number}" for number in itertools.count(1))
            name = next(spare for spare in spare_names if not self.player_named(spare))
        player = self._add("GBxBot", name, bot.skill if skill is None else skill, None, team)
        player.body.watches_projectiles = watches_projectiles(bot)
        member = 0 if self.mode == Mode.DM else self._free_member(player.team)
        mind = new_mind(bot, self._seed + next(self._object_numbers), atlas=self.stage.atlas, member=member)
        period = max(1, round(bot.decision_period / TICK))
        self._natives[player] = NativeController(bot, mind, period, member=member)
        return player

    def remove(self, player: MockPlayer) -> None:
        match.leave(self.world, player.slot)
        self.players.remove(player)
        self._natives.pop(player, None)
        self.broadcast(message("LEFT", Id=player.id, Name=player.name))

    def add_spectator(self, name: str) -> str:
        spectator_id = self.layout.id_of(f"ObservedPlayer{next(self._player_numbers)}")
        self.spectators[spectator_id] = name
        self.broadcast(message("JOIN", Id=spectator_id, Name=name))
        return spectator_id

    def remove_spectator(self, spectator_id: str) -> None:
        self.broadcast(message("LEFT", Id=spectator_id, Name=self.spectators.pop(spectator_id)))

    def give(self, player: MockPlayer, item: ItemClass) -> None:
        give(self.world, player.slot, *map(int, item))  # type: ignore[arg-type]  # typed as records are

    def step(self) -> None:
        """One tick of the arena, unless the game is paused."""
        self.clock += 1
        if self.paused:
            return
        self._time_in_ticks += 1
        self.time = self._time_in_ticks * TICK
        if not self.bots_paused:
            self.let_natives_decide()
            match.step(self.world, self.level)
            if self._wildcards:
                self._wildcards.turn_over()

    def let_natives_decide(self) -> None:
        """Those whose time has come. As in a round in process, all look before any acts."""
        tick = self.world.tick
        due = {player: native for player, native in self._natives.items() if native.is_due(player.body, tick)}
        for player, native in due.items():
            native.next_decision, native.spawn_tick = tick + native.period, player.body.spawn_tick
            observe(self.world, self.level, player.slot, self.view)
            think(native.mind, self.stage.atlas, self.view)
        for player, native in due.items():
            obey(self.world, self.level, player.slot, native.mind.orders)
            if (signal := native.mind.orders.signal).number != NO_SIGNAL and self.mode != Mode.DM:
                line = chat_line("VMT", player.id, player.name, write_signal(signal))
                tell_team(self.players, player.team, line, player)

    def wind_match_clock(self) -> None:
        self.remaining_ticks = (
            self.time_limit * SERVER_TICKS_PER_MINUTE * self.tick_rate // SERVER_TICKS_PER_SECOND
        )

    def is_decided(self) -> bool:
        """Whether a limit has ended the match. At the time limit, a tie plays on."""
        if not self.goal_score and not self.time_limit:
            return False
        scores = [each.score for each in self.players] if self.mode == Mode.DM else self.team_scores
        best, second, *_ = [*sorted(scores, reverse=True), None, None]
        if best is not None and 0 < self.goal_score <= best:
            return True
        return self.time_limit > 0 and self.remaining_ticks <= 0 and (best is None or best != second)

    def _free_member(self, team: int) -> int:
        taken = {native.member for player, native in self._natives.items() if player.team == team}
        return next(member for member in itertools.count() if member not in taken)

    def _add(
        self, controller: str, name: str, skill: float, connection: ClientConnection | None, team: int
    ) -> MockPlayer:
        slot = next(slot for slot in range(MAX_PLAYERS) if self.player_in(slot) is None)
        team = RED if self.mode == Mode.DM else pick_team(team, self.players)
        match.join(self.world, slot, float(skill), native=connection is None, team=team)
        player_id = self.layout.id_of(f"{controller}{next(self._player_numbers)}")
        player = MockPlayer(
            slot,
            player_id,
            name,
            self.world.bodies[slot],
            connection,
            bodies=self.world.bodies,
            team=NO_TEAM if self.mode == Mode.DM else team,
        )
        self.players.append(player)
        self.broadcast(message("JOIN", Id=player.id, Name=name))
        return player
