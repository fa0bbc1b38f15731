"""Rounds on one server."""

import contextlib
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import NamedTuple

import structlog

from agent.performance import Performance
from bridge.errors import UnreachableError
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.connection import RefusedError, Server
from bridge.gamebots.control import NORMAL_SPEED, Control, Occupant
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.handshake import require_mode, require_playable
from bridge.gamebots.link import Join
from bridge.gamebots.score_counter import Counts
from bridge.gamebots.sharing import ServerUse
from bridge.support.cleanup import on_failure
from bridge.support.rng import stream_seed
from bridge.survey.run import Survey, survey_server
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.round import Round, RoundResult
from evolution.venues.protocol import Venue
from evolution.venues.server.bot_client import BotClient, warm_up, warn_of_thinning
from evolution.venues.server.fault_detection import Clock, SpoiledError
from evolution.venues.server.guests import Guests
from evolution.venues.server.lineup import Lineup
from evolution.venues.server.loadout import NO_LOADOUT, Loadout, loadout_with_walls, needs_floors
from evolution.venues.server.native_bot import NativeOpponent, is_our_native
from evolution.venues.server.scoring import performance_of, performance_of_others
from evolution.venues.server.sides import NATIVES_TEAM, places_in, refuse_free_for_all
from evolution.venues.server.silence import SilenceWatch
from evolution.venues.server.speed import SpeedKeeper
from evolution.venues.server.team_scoring import score_against_others, score_own_teams

SETTLE = 3.5  # game seconds after a round, since a restart leaves projectiles in flight
DISARMINGS = 4  # of a native bot while things settle, so that it finds no weapon in between
TOLERABLE_SKIPPING = 0.1  # of a round's batches
WATCH_INTERVAL = 0.1  # real seconds
ROLL_CALL_INTERVAL = 1.0  # real seconds. A spectator who starts to fight is not announced

log = structlog.get_logger()


class PreparedRound(NamedTuple):
    """A round that is ready to begin."""

    round: Round
    players: list[BotClient]  # those on trial, then the opponents if they are ours
    fighters: set[str]  # the ids of all who are meant to fight


class ServerVenue(Venue):
    """Connected once made.

    A fault during a round gives an invalid result, and the next round connects afresh. A server that cannot
    be made ready for a round raises UnreachableError. `ServerPool` adds the waiting and the retrying.
    """

    live = True

    def __init__(
        self,
        server: Server,
        join: Join = DirectLink,
        speed: float | None = None,
        surveyor: Callable[[Server], Survey] = survey_server,
        clock: Clock = time.monotonic,
        remove_guests: bool = False,
        mode: Mode | None = None,
    ) -> None:
        """Given the `mode` of the rounds to come, it refuses a server in another at once."""
        self._clock = clock
        self._server = server
        self._join = join
        self._speed = speed
        self._guests = Guests(remove=remove_guests)
        self._native = NativeOpponent()
        self._is_settled = True
        self._use = ServerUse(server)
        self._speed_keeper = SpeedKeeper(self._use, speed)
        self._use.check_free()
        self._control = Control(server)
        self._lineup: Lineup | None = None
        game = self._control.game
        self._surveyor = surveyor
        self._survey: Survey | None = None
        self._warned_of_skipping = self._warned_of_thinning = self._warned_of_pickups = False
        self._has_joined = False
        self.map_name = game.map_name
        with on_failure(self._control.close):
            require_mode(game, game.mode if mode is None else mode, server.address)
        if game.frag_limit or game.time_limit:
            log.warning(
                "Each end of the match will spoil a round. Start the server with ?GoalScore=0?TimeLimit=0",
                frags=game.frag_limit,
                minutes=game.time_limit,
            )
        with on_failure(self.close):
            self._use.take_over(self._control)
            self._open_lineup()

    def warm_up(self) -> None:
        warm_up()

    def survey(self) -> Survey:
        """The server's map with its floors. On an unknown map the first call takes minutes."""
        self._survey = self._survey or self._surveyor(self._server)
        return self._survey

    def speed(self) -> float:
        """How fast the game runs, roughly. It need not be what was asked for: a mock has its own speed."""
        return self._speed_keeper.measure(self._control)

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        for index, round_ in enumerate(rounds):
            yield index, self.fight(self.prepare(round_))

    def connect(self) -> Lineup:
        """Again, if a fault has ended the last connections."""
        with self._afresh_after_faults():
            return self._lineup or self._reconnect()

    def prepare(self, round_: Round) -> PreparedRound:
        rules, size = round_.rules, len(round_.teams[1])
        refuse_free_for_all(rules)
        lineup = self.connect()
        with self._afresh_after_faults():
            require_mode(self._control.game, rules.mode, self._server.address)
            loadout = self._loadout_for(round_)
            takes_guests = rules.allow_guests or isinstance(round_.opponent, External)
            self._use.note_bots([player.id for player in lineup.players], takes_guests=takes_guests)
            others = lineup.make_room(round_.opponent, allow_guests=rules.allow_guests, size=size)
            self._set_weapon_stay(lineup, rules.weapon_stay, others)
            self._speed_keeper.restore(self._control)
            self._has_joined = True
            places = places_in(round_, others, self._server.address)
            players = lineup.seat([place.bot for place in places], [place.team for place in places])
            self._use.note_bots([player.id for player in players], takes_guests=takes_guests)
            fighters = lineup.field(round_.opponent, others, size, None if rules.is_duel else NATIVES_TEAM)
            if not self._is_settled:
                self._settle(players)
            for seat, (player, place) in enumerate(zip(players, places, strict=True)):
                seed, rivals = stream_seed(round_.seed, seat), fighters - {player.id}
                player.prepare_round(place.bot, seed, round_.seconds, rivals, loadout, place.member)
                mates = {other.id for other in players if other.terms.team == place.team} - {player.id}
                player.ledger.mates = () if rules.is_duel else mates
            self._speed_keeper.watch(players[0])
        return PreparedRound(round_, players, fighters)

    def fight(self, bout: PreparedRound, abandoned: Callable[[], bool] = lambda: False) -> RoundResult:
        where = str(self._server.address)
        try:
            with self._afresh_after_faults():
                performances = self._fight(bout, abandoned)
        except RefusedError:
            raise
        except (UnreachableError, SpoiledError) as fault:
            return RoundResult(Performance(), Performance(), 0.0, fault=str(fault), where=where)
        perception = bout.players[0].perception
        began = round(perception.server_time - perception.time, 2)
        result = RoundResult.of(performances, len(bout.round.teams[0]), bout.round.seconds, where)
        return replace(result, server_time=began)

    def idle(self) -> None:
        """Call it now and then between rounds, since a server drops a client that does not read."""
        with self._afresh_after_faults():
            for player in self.connect().players:
                player.listen()

    def close(self) -> None:
        """Put back the speed and the rules if that can be done, since a server saves them to disk."""
        with contextlib.closing(self._use):
            self._remove_native()
            if self._lineup:  # after a fault, the server may still hold the bots
                self._disconnect()
                self._use.note_bots([])
            self._control.close()

    @contextlib.contextmanager
    def _afresh_after_faults(self) -> Iterator[None]:
        try:
            yield
        except (UnreachableError, SpoiledError):
            self._disconnect()
            raise

    def _set_weapon_stay(self, lineup: Lineup, stay: bool, others: Sequence[Occupant]) -> None:
        if self._control.game.weapon_stay == stay:
            return
        if names := ", ".join(other.name for other in others if not is_our_native(other)):
            raise RefusedError(
                f"{self._server.address} has weapon stay {'off' if stay else 'on'}, and to reload the map "
                f"for a change would drop {names}. Add --set game.weapon_stay={str(not stay).lower()}, "
                f"or start the server with ?WeaponStay={stay}."
            )
        lineup.leave()
        self._use.set_weapon_stay(self._control, stay)

    def _settle(self, players: Sequence[BotClient]) -> None:
        """Wait for the projectiles to land, while a native bot is kept from firing more."""
        start = max(player.catch_up() for player in players)
        for step in range(1, DISARMINGS + 1):
            if self._native.skill is not None:
                self._native.disarm(self._control)
            for player in players:
                player.wait_until(start + SETTLE * step / DISARMINGS)
        self._is_settled = True

    def _remove_native(self) -> None:
        if self._native.skill is not None:  # over a new connection, since a fault may have ended ours
            with contextlib.suppress(UnreachableError), contextlib.closing(Control(self._server)) as control:
                self._native.remove(control)

    def _loadout_for(self, round_: Round) -> Loadout:
        everyone = [player for team in round_.teams for player in team]
        walls = loadout_with_walls(self.survey().map) if needs_floors(*everyone) else NO_LOADOUT
        if not isinstance(round_.opponent, NativeBot | External):
            return walls._replace(only_weapon=round_.rules.only_weapon)
        if round_.rules.only_weapon is not Weapon.NONE and not self._warned_of_pickups:
            self._warned_of_pickups = True
            log.warning(
                "Not used: game.only_weapon, because only Smith's own bots can be held to one weapon. "
                "All play with the map's pickups."
            )
        return walls

    def _fight(self, prepared: PreparedRound, abandoned: Callable[[], bool]) -> Sequence[Performance]:
        """Team by team."""
        players, rules = prepared.players, prepared.round.rules
        self._is_settled = False
        self._control.restart()
        self._watch_play(prepared, abandoned)
        captures = self._control.team_scores() if rules.mode == Mode.CTF else None
        self._warn_of_skipping(players[0])
        self._warn_of_thinning(players[0])
        self._check_players(prepared)
        for player in players:
            player.umpire.excuse_rivals()
        if not isinstance(prepared.round.opponent, NativeBot):  # which fights on until the next round
            self._settle(players)
        for player in players:
            player.umpire.end()
        if self._control.rules_have_changed():
            raise SpoiledError("the game's rules changed")
        had_guests = any(player.ledger.fighters - prepared.fighters for player in players)
        if had_guests and not rules.allow_guests:
            raise SpoiledError("a stranger joined the fight")
        if rules.is_duel:
            return _score(players, had_guests=had_guests)
        size = len(prepared.round.teams[0])
        if len(players) == size:
            return score_against_others(players, captures)
        return score_own_teams(players[:size], players[size:], captures, had_guests=had_guests)

    def _watch_play(self, prepared: PreparedRound, abandoned: Callable[[], bool]) -> None:
        """Each bot plays in a thread of its own. When one fails, or this thread does, the others give up."""
        give_up = threading.Event()
        next_check = time.monotonic()
        with ThreadPoolExecutor(len(prepared.players), thread_name_prefix="player") as threads:
            try:
                watches = {player: SilenceWatch(player.terms.decision_period) for player in prepared.players}
                players = {threads.submit(player.play, give_up): player for player in prepared.players}
                playing = set(players)
                while playing:
                    if abandoned():
                        raise SpoiledError("the round was abandoned")
                    if self._control.has_newcomer() or time.monotonic() >= next_check:
                        self._check_players(prepared)
                        self._check_pause(prepared)
                        next_check = time.monotonic() + ROLL_CALL_INTERVAL
                    for player in map(players.__getitem__, playing):
                        times = player.perception.server_time, self._control.latest_time()
                        if watches[player].is_out_of_touch(*times, self._clock()):
                            raise SpoiledError(f"{player.name} was out of touch while the game ran on")
                    done, playing = wait(playing, WATCH_INTERVAL, FIRST_EXCEPTION)
                    for future in done:
                        future.result()
            finally:
                give_up.set()

    def _check_pause(self, prepared: PreparedRound) -> None:
        waiting = [player for player in prepared.players if player.umpire.paused]
        if waiting and not self._control.is_paused():
            for player in waiting:
                player.doubt_pause()

    def _check_players(self, prepared: PreparedRound) -> None:
        present = self._control.players()
        guests = [occupant.name for occupant in present if occupant.id not in prepared.fighters]
        if guests and not prepared.round.rules.allow_guests:
            raise SpoiledError(f"{', '.join(guests)} joined the fight")
        if prepared.fighters - {occupant.id for occupant in present}:
            raise SpoiledError("a player left the match")
        if not prepared.round.rules.is_duel:
            _check_teams(prepared, present)

    def _warn_of_thinning(self, player: BotClient) -> None:
        fast = self._speed is not None and self._speed > NORMAL_SPEED
        if fast and not self._warned_of_thinning:
            self._warned_of_thinning = warn_of_thinning(player)

    def _warn_of_skipping(self, player: BotClient) -> None:
        skipped = player.perception.skipped_batches
        share = skipped / max(1, skipped + player.decisions)
        if share > TOLERABLE_SKIPPING and not self._warned_of_skipping:
            self._warned_of_skipping = True
            log.warning(
                "The bots cannot keep up with the server. Lower its speed", batches_missed=f"{share:.0%}"
            )

    def _reconnect(self) -> Lineup:
        self._control = Control(self._server)
        require_playable(self._control.game, self._server.address)
        if (found := self._control.game.map_name) != self.map_name:
            self._control.change_map(self.map_name)  # a server moves on by itself when a match ends
            raise UnreachableError(
                f"{self._server.address} now runs {found}, not {self.map_name}, and was told to change back. "
                f"If it does not, start it on {self.map_name} again."
            )
        lineup = self._open_lineup()
        if self._has_joined:  # before that, bots with such names are another run's
            lineup.remove_ghosts()
        return lineup

    def _open_lineup(self) -> Lineup:
        self._lineup = Lineup(
            self._server, self._join, self._control, self._clock, self._guests, self._native
        )
        self._speed_keeper.restore(self._control)
        return self._lineup

    def _disconnect(self) -> None:
        lineup, self._lineup = self._lineup, None
        if lineup:
            lineup.leave()
        self._control.close()


def _check_teams(prepared: PreparedRound, present: Sequence[Occupant]) -> None:
    teams = {player.id: player.terms.team for player in prepared.players}
    opposing = 1 - prepared.players[0].terms.team
    for occupant in present:
        if occupant.id in prepared.fighters and occupant.team != teams.get(occupant.id, opposing):
            raise SpoiledError(f"{occupant.name} was on the wrong team")


def _score(players: Sequence[BotClient], *, had_guests: bool) -> tuple[Performance, Performance]:
    """Two of our bots are scored once all is quiet, so that both have heard of exactly the same shots."""
    if len(players) == 1:
        (player,) = players
        counts = player.counts()
        return _performance(player, counts), performance_of_others(counts)
    bot, opponent = players
    ours, theirs = bot.ledger.counts(), opponent.ledger.counts()
    if had_guests:  # then what one lost is not all the other's doing
        return _performance(bot, ours), _performance(opponent, theirs)
    return _performance(bot, ours, theirs), _performance(opponent, theirs, ours)


def _performance(player: BotClient, counts: Counts, rival: Counts | None = None) -> Performance:
    return replace(performance_of(counts, player.rule_usage(), rival), **player.activity())
