"""Rounds on one server."""

import contextlib
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor

import structlog

from agent.bots import Bot
from agent.performance import Performance
from bridge.dice import new_dice
from bridge.errors import UnreachableError
from bridge.figures import GAME_SECONDS_PER_SECOND
from bridge.gamebots.connection import Server
from bridge.gamebots.control import NORMAL_SPEED, Control
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.link import Join
from bridge.kinds import Weapon
from bridge.survey.surveying import Survey, survey_server
from evolution.live.equipment import Equipment, needs_floors
from evolution.live.lineup import Lineup
from evolution.live.player import Player, SpoiledError, warm_up
from evolution.live.scoring import performance_of, performance_of_others
from evolution.rounds import External, NativeBot, Round, RoundResult

SETTLE = 3.5  # game seconds after a round, since a restart leaves projectiles in flight
PACE_NOISE = 0.25  # a measured pace this near the expected one is the expected one
TOLERABLE_SKIPPING = 0.1  # of a round's batches

log = structlog.get_logger()


class ServerVenue:
    """A `Venue`, connected once made.

    A fault during a round gives an invalid result, and the next round connects afresh. A server that cannot
    be made ready for a round raises UnreachableError.
    """

    live = True

    def __init__(
        self,
        server: Server,
        join: Join = DirectLink,
        speed: float | None = None,
        surveyor: Callable[[Server], Survey] = survey_server,
    ) -> None:
        self._server = server
        self._join = join
        self._speed = speed
        self._control = Control(server)
        self._lineup: Lineup | None = None
        self._game_as_found = game = self._control.game
        self._surveyor = surveyor
        self._survey: Survey | None = None
        self._warned_of_skipping = self._warned_of_pickups = False
        self.map_name = game.map_name
        if game.frag_limit or game.time_limit:
            log.warning(
                "The match's end will stop the run. Start the server with ?GoalScore=0?TimeLimit=0",
                frags=game.frag_limit,
                minutes=game.time_limit,
            )
        self._open_lineup()

    def warm_up(self) -> None:
        warm_up()

    def survey(self) -> Survey:
        """The server's map with its floors. On an unknown map the first call takes minutes."""
        self._survey = self._survey or self._surveyor(self._server)
        return self._survey

    def speed(self) -> float:
        """How fast the game runs, roughly. It need not be what was asked for: a mock has its own speed."""
        expected = self._speed or NORMAL_SPEED
        measured = self._control.measure_pace() / GAME_SECONDS_PER_SECOND
        return expected if measured <= 0 or abs(measured / expected - 1) < PACE_NOISE else measured

    def real_seconds(self, rounds: int, seconds: float) -> float:
        """About how long so many rounds will take."""
        return rounds * (seconds + SETTLE) / (GAME_SECONDS_PER_SECOND * self.speed())

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        for index, round_ in enumerate(rounds):
            yield index, self._play_round(round_)

    def close(self) -> None:
        """Put back the speed and the rules if that can be done, since a server saves them to disk."""
        with contextlib.suppress(UnreachableError):
            if self._speed is not None:
                self._control.set_speed(NORMAL_SPEED)
            self._control.set_weapon_stay(self._game_as_found.weapon_stay)
        self._disconnect()

    def _play_round(self, round_: Round) -> RoundResult:
        where = str(self._server.address)
        # Connections kept from the last round may have failed since, which new ones would cure.
        worth_another_try = self._lineup is not None and bool(self._lineup.players)
        try:
            lineup, players, fighters = self._set_up(round_)
            worth_another_try = True
            bot, opponent = self._fight(round_, lineup, players, fighters)
        except (UnreachableError, SpoiledError) as fault:
            self._disconnect()
            if not worth_another_try:
                raise
            return RoundResult(Performance(), Performance(), 0.0, fault=str(fault), where=where)
        return RoundResult(bot, opponent, round_.seconds, where=where)

    def _set_up(self, round_: Round) -> tuple[Lineup, list[Player], set[str]]:
        """The players are the bot's, then the opponent's if it has one."""
        lineup = self._lineup or self._reconnect()
        equipment = self._equipment_for(round_)
        self._control.set_weapon_stay(round_.rules.weapon_stay)
        sides = slice(None, None, -1 if round_.swapped else 1)
        bots = _our_bots(round_)[sides]
        players = lineup.seat(bots)
        fighters = lineup.field(round_.opponent)
        for side, (player, bot) in enumerate(zip(players, bots, strict=True)):
            seed = int(new_dice(round_.seed, side).state)
            player.prepare_round(bot, seed, round_.seconds, fighters - {player.id}, equipment)
        return lineup, players[sides], fighters

    def _equipment_for(self, round_: Round) -> Equipment:
        floors = self.survey().map.floors if needs_floors(round_.bot, round_.opponent) else ()
        if not isinstance(round_.opponent, NativeBot | External):
            return Equipment(floors, round_.rules.only_weapon)
        if round_.rules.only_weapon is not Weapon.NONE and not self._warned_of_pickups:
            self._warned_of_pickups = True
            log.warning("Only Smith's own bots can be held to one weapon, so all play with the map's pickups")
        return Equipment(floors)

    def _fight(
        self, round_: Round, lineup: Lineup, players: list[Player], fighters: set[str]
    ) -> tuple[Performance, Performance]:
        self._control.restart()
        _play_together(players)
        self._warn_of_skipping(players[0])
        present = {occupant.id for occupant in self._control.players()}
        if present != fighters or any(player.ledger.fighters - fighters for player in players):
            raise SpoiledError("a player joined or left the match")
        if isinstance(round_.opponent, NativeBot):
            lineup.remove_native()
        quiet = max(player.catch_up() for player in players) + SETTLE
        for player in players:
            player.wait_until(quiet)
        return _score(players)

    def _warn_of_skipping(self, player: Player) -> None:
        skipped = player.perception.skipped_batches
        share = skipped / max(1, skipped + player.decisions)
        if share > TOLERABLE_SKIPPING and not self._warned_of_skipping:
            self._warned_of_skipping = True
            log.warning(
                "The bots cannot keep up with the server. Lower its speed", batches_missed=f"{share:.0%}"
            )

    def _reconnect(self) -> Lineup:
        self._control = Control(self._server)
        if self._control.game.map_name != self.map_name:
            raise UnreachableError(
                f"{self._server.address} now runs {self._control.game.map_name}, not {self.map_name}. "
                f"Start it on {self.map_name} again."
            )
        return self._open_lineup()

    def _open_lineup(self) -> Lineup:
        self._lineup = Lineup(self._server, self._join, self._control)
        if self._speed is not None:
            self._control.set_speed(self._speed)
        return self._lineup

    def _disconnect(self) -> None:
        lineup, self._lineup = self._lineup, None
        if lineup:
            lineup.leave()
        self._control.close()


def _our_bots(round_: Round) -> list[Bot]:
    return (
        [round_.bot] if isinstance(round_.opponent, NativeBot | External) else [round_.bot, round_.opponent]
    )


def _play_together(players: Sequence[Player]) -> None:
    """The first plays in this thread, where Ctrl-C arrives. When one fails, the others give up."""
    give_up = threading.Event()

    def play(player: Player) -> None:
        try:
            player.play(give_up)
        except BaseException:
            give_up.set()
            raise

    first, *others = players
    with ThreadPoolExecutor(thread_name_prefix="player") as pool:
        playing = [pool.submit(play, player) for player in others]
        play(first)
        for future in playing:
            future.result()


def _score(players: Sequence[Player]) -> tuple[Performance, Performance]:
    """Two of our bots are scored once all is quiet, so that both have heard of exactly the same shots."""
    if len(players) == 1:
        (player,) = players
        counts = player.counts()
        return performance_of(counts, player.rule_usage()), performance_of_others(counts)
    bot, opponent = players
    ours, theirs = bot.ledger.counts(), opponent.ledger.counts()
    return performance_of(ours, bot.rule_usage(), theirs), performance_of(theirs, opponent.rule_usage(), ours)
