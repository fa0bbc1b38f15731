"""One of our bots on a server: it hears, decides and answers, batch by batch."""

import math
import threading
import time
from collections.abc import Collection, Sequence
from typing import Any

import structlog

from agent.activity import activity_counts
from agent.bots import Bot, BotWithStrategy, PolicyBot, StockBot, watches_projectiles
from agent.mind import Mind, new_mind, rule_usage, think
from agent.policies.driver import PolicyDriver, rehearse
from agent.vocabulary import Stock
from bridge.errors import UnreachableError
from bridge.game.teams import Mode
from bridge.gamebots.codec import GarbledError, Message
from bridge.gamebots.commands import commands_for, halt, is_chasing
from bridge.gamebots.connection import Server
from bridge.gamebots.damaged_lines import COUNTED
from bridge.gamebots.flag_counter import FlagCounter
from bridge.gamebots.handshake import read_game, read_handshake, skip
from bridge.gamebots.ledge_rays import ask_for_ledge_rays
from bridge.gamebots.link import Join, JoinSettings
from bridge.gamebots.modes import SMALLER_TEAM
from bridge.gamebots.perception import Perception
from bridge.gamebots.score_counter import Counts, ScoreCounter
from bridge.navigation.atlas import Atlas, HeightAtlas, build_atlas
from bridge.records import new
from bridge.support.cleanup import on_failure
from bridge.world import Observation
from evolution.rounds.opponents import Opponent
from evolution.venues.server.fault_detection import Clock, FaultDetector
from evolution.venues.server.loadout import NO_LOADOUT, Loadout, SurveyedWalls, WeaponSupply

POLL = 0.2  # real seconds between looks at whether to give up
LONGEST_PAUSE = 600.0  # real seconds
TOLERABLE_THINNING = 0.8  # of the batches that a bot asked for. A dead one gets none
_UNUSED = frozenset({"UPD", "PLS", "MOV", "WAL", "BMP"})  # most of the traffic


class MatchOverError(UnreachableError):
    """The server has ended the match, changed the map or removed the bot."""


def join_settings_of(bot: Bot, team: int = SMALLER_TEAM) -> JoinSettings:
    return JoinSettings(bot.skill, bot.decision_period, team)


def warm_up(*players: Opponent) -> None:
    """Compile or load a bot's thinking now, for either kind of map, since a server does not wait for it."""
    for layout in (Atlas, HeightAtlas):
        think(new_mind(StockBot(name=Stock.IDLE), 0), new(layout), new(Observation))
        for player in players:
            if isinstance(player, PolicyBot):
                rehearse(player, new(layout))
            elif isinstance(player, BotWithStrategy):
                new_mind(player, 0, atlas=new(layout))


class BotClient:
    """In the match from when it is made until `leave`. It can play any bot that has its `terms`."""

    def __init__(
        self, server: Server, join: Join, name: str, terms: JoinSettings, clock: Clock = time.monotonic
    ) -> None:
        """`clock` is the real time by which a lapse is judged."""
        self._clock = clock
        self.name = name
        self.terms = terms
        self.server = server
        self._link = join(server, name, terms)
        with on_failure(self._link.close):
            handshake = read_handshake(self._link.handshake)
            self._atlas: Atlas | None = build_atlas(handshake.routes or handshake.map)
            self.umpire = FaultDetector(name, paused=read_game(self._link.handshake).paused)
        self.id = handshake.own_id
        self.map = handshake.map
        self._walls = SurveyedWalls(handshake.routes or handshake.map, self._link.handshake)
        self.perception = Perception(handshake)
        self.ledger = ScoreCounter(self.id)
        self.mode = handshake.mode
        self.flags = FlagCounter(self.id)
        self.decisions = 0
        self._counts_at_end: Counts | None = None  # once the time is up
        self._bot: Bot | None = None
        self._mind: Mind | None = None
        self._watches_projectiles = False
        self._driver: PolicyDriver | None = None
        self._weapon_supply = WeaponSupply(NO_LOADOUT.only_weapon, str(server.address))
        self._seconds = math.inf
        self._awaits_restart = False
        self._pause_is_over = False  # although the bot has not heard so
        self._last_batch = time.monotonic()
        self._has_height = handshake.routes is not None
        if self._has_height:
            with on_failure(self._link.close):
                self._exchange(ask_for_ledge_rays(), 0)

    def prepare(
        self, bot: Bot, seed: int, seconds: float, equipment: Loadout = NO_LOADOUT, member: int = 0
    ) -> None:
        """Make ready to play in the match as it is, with the time counted from the next batch."""
        self._weapon_supply = WeaponSupply(equipment.only_weapon, str(self.server.address))
        assert self._atlas is not None, "the player has left"
        self._atlas = self._walls.laid_into(self._atlas, bot, equipment)
        self._bot, self._mind = bot, new_mind(bot, seed, equipment.only_weapon, self._atlas, member)
        self._watches_projectiles = watches_projectiles(bot)
        self._driver = PolicyDriver(bot, self._mind) if isinstance(bot, PolicyBot) else None
        self.umpire.end()
        self.catch_up()
        self.perception.begin_round()
        self._seconds = seconds
        self.decisions = 0
        self._counts_at_end = None

    def prepare_round(
        self,
        bot: Bot,
        seed: int,
        seconds: float,
        rivals: Collection[str],
        equipment: Loadout,
        member: int = 0,
    ) -> None:
        """Make ready for a round that begins with the next restart. Faults count from now on."""
        self.prepare(bot, seed, seconds, equipment, member)
        self.umpire.begin(rivals, self._clock())
        self._awaits_restart = True

    def play(self, give_up: threading.Event) -> None:
        """Until the time is up or `give_up` is set. Then the bot stands and holds its fire."""
        self._last_batch = time.monotonic()
        commands: Sequence[Message] = ()
        while self._counts_at_end is None and not give_up.is_set():
            heard_until = self.perception.server_time
            self._exchange(commands, POLL, LONGEST_PAUSE)
            if self.perception.server_time > heard_until and not self._awaits_restart:
                missed = self.perception.skipped_batches
                spacing = self.perception.time / max(1, missed + self.decisions)
                self.umpire.hear_batch(missed, spacing, self._clock(), self.perception.time)
            commands = () if self._awaits_restart or self._counts_at_end else self._decide()
        if self._counts_at_end:
            self.umpire.hear_bell(self.decisions)
        self._exchange(halt(), 0, LONGEST_PAUSE)

    def catch_up(self) -> float:
        """Hear all that has come, up to a batch, and return the server's time."""
        self.wait_until(math.nextafter(self.perception.server_time, math.inf))
        return self.perception.server_time

    def wait_until(self, server_time: float) -> None:
        self._last_batch = time.monotonic()
        while self.perception.server_time < server_time:
            self._exchange((), POLL)

    def listen(self) -> None:
        """Hear what has come without waiting for more, so that it does not pile up."""
        self._exchange((), 0)

    def doubt_pause(self) -> None:
        """The game runs again, so silence means a dead connection once more. Any thread may call it."""
        if not self._pause_is_over:
            self._last_batch, self._pause_is_over = time.monotonic(), True

    @property
    def team(self) -> int:
        """In a mode with teams, as of its last decision."""
        return int(self.perception.observation.me.team)

    def counts(self) -> Counts:
        """So far, or as they stood when the time was up."""
        return self._counts_at_end or self.ledger.counts()

    def rule_usage(self) -> tuple[int, ...]:
        return () if self._mind is None else rule_usage(self._mind)

    def activity(self) -> dict[str, Any]:
        return activity_counts(self._mind.activity, self._bot) if self._mind is not None and self._bot else {}

    def leave(self) -> None:
        self._link.close()
        # These take 45 MB, and a fault's traceback holds on to the player until a full garbage collection.
        self._atlas = self._mind = self._driver = None

    def _decide(self) -> list[Message]:
        perception, mind = self.perception, self._mind
        if mind is None or self._atlas is None or not perception.observe():
            return []
        for index, kind in perception.changed_items.items():
            if (item := self._atlas.items[index]).kind:  # one that cannot be reached has none
                item.kind = kind
        if self._driver:
            self._driver.think(self._atlas, perception.observation)
        else:
            think(mind, self._atlas, perception.observation)
        self.decisions += 1
        # Pogamut's navigation runs straight at a player who is near, whatever ledge lies between.
        needs_care = (
            self._link.navigates and self._has_height and is_chasing(mind.action, perception.observation)
        )
        route = mind.action if self._link.navigates and not needs_care else None
        supplies = self._weapon_supply.supplies(perception.inventory)
        return supplies + commands_for(mind.orders, perception.roster, perception.inventory, route, self.team)

    def _exchange(self, commands: Sequence[Message], timeout: float, longest_pause: float = 0) -> None:
        for line in self._link.exchange(commands, timeout):
            if line.kind not in _UNUSED and (line.kind != "PRJ" or self._watches_projectiles):
                self._take(line)
        paused = self.umpire.paused and not self._pause_is_over
        patience = max(self.server.patience, longest_pause if paused else 0)
        if time.monotonic() - self._last_batch > patience:
            missed = "did not restart the match" if self._awaits_restart else f"sent {self.name} no batch"
            raise UnreachableError(
                f"{self.server.address} {missed} in {patience:g} s. "
                "Check that the server is running and is not paused."
            )

    def _take(self, line: Message) -> None:
        try:
            self.ledger.take(line)
            self.perception.take(line)
            self._follow_match(line)
            if self.mode == Mode.CTF and self._counts_at_end is None:
                self.flags.take(line)
            self.umpire.take(line)
        except GarbledError as error:
            skip(line, error)
            if line.kind in COUNTED:
                self.umpire.lose_event()

    def _follow_match(self, line: Message) -> None:
        address = self.server.address
        match line.kind:
            case "BEG" if not self._awaits_restart:
                self._last_batch = time.monotonic()
                if self._counts_at_end is None and self.perception.time >= self._seconds:
                    self._counts_at_end = self.ledger.counts()
            case "GAMERESTART" if line.flag("Finished"):
                self._restarted()
            case "PAUSED" | "RESUMED":
                self._last_batch, self._pause_is_over = time.monotonic(), False
            case "MAPCHANGE":
                raise MatchOverError(f"{address} changed its map to {line.fields.get('MapName')}.")
            case "FIN":
                raise MatchOverError(f"{address} ended the match, or removed {self.name} from it.")

    def _restarted(self) -> None:
        if self._awaits_restart:
            self._awaits_restart = False
            self.ledger.clear()
            self.flags = FlagCounter(self.id)
            self.perception.begin_round()
        else:
            self.umpire.see_restart()


def warn_of_thinning(player: BotClient) -> bool:
    """Warn, and say so, if the game's speed has cost the bot decisions."""
    wanted, seconds = 1 / player.terms.decision_period, player.perception.time
    batches = player.decisions + player.perception.skipped_batches
    if batches >= TOLERABLE_THINNING * wanted * seconds:
        return False
    structlog.get_logger().warning(
        "At this --speed the bots decide less often than at normal speed, and will play worse",
        decisions_per_game_second=round(player.decisions / seconds, 1),
        normal=round(wanted, 1),
        server=str(player.server.address),
    )
    return True
