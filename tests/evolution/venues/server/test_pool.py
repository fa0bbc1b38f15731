"""The pool's sharing and waiting, on venues that play no game."""

import contextlib
import threading

import pytest

from agent.bots import load_bot
from agent.performance import Performance
from bridge.errors import InputError, UnreachableError
from bridge.gamebots.address import parse_address
from bridge.gamebots.connection import RefusedError, Server
from evolution.rounds.round import Duel, GameRules, RoundResult
from evolution.venues.retry import play_until_valid
from evolution.venues.server import worker
from evolution.venues.server.pool import ServerPool
from evolution.venues.server.worker import Backoff

LONG = 120.0
ROUNDS = [Duel(load_bot("idle"), load_bot("idle"), 7.5, GameRules(), seed) for seed in range(6)]


class Scripted:
    """`during` is called in each round, and returns the fault, if any."""

    def __init__(self, during=lambda venue: "", error=None, map_name="duel", speed=1.0):
        self.during, self.error, self.map_name, self.speed = during, error, map_name, lambda: speed
        self.closed = False

    def connect(self):
        if self.error:
            raise self.error
        return self

    def prepare(self, round_):
        return round_

    def fight(self, round_, abandoned):
        self.abandoned = abandoned
        return RoundResult(Performance(round_.seed), Performance(), 1, self.during(self) or "", self.where)

    def idle(self):
        pass

    def close(self):
        self.closed = True


@pytest.fixture
def pool_of(monkeypatch):
    monkeypatch.setattr(worker, "LONGEST_WAIT", 0.01)
    with contextlib.ExitStack() as stack:

        def make(*venues, retry=LONG):
            servers = {Server(parse_address(f"127.0.0.1:{n}")): venue for n, venue in enumerate(venues, 1)}
            for server, venue in servers.items():
                venue.where = str(server.address)
            pool = ServerPool(list(servers), lambda server: servers[server].connect(), retry)
            return stack.enter_context(contextlib.closing(pool))

        yield make


def play(pool):
    """Where each round was scored, and the faults on the way."""
    scored, faults = [], []
    play_until_valid(pool, ROUNDS, lambda *both: scored.append(both), lambda _, r: faults.append(r.fault))
    assert sorted((index, result.bot.kills) for index, result in scored) == [(n, n) for n in range(6)]
    return [result.where for _, result in scored], faults


def meeting(count):
    barrier = threading.Barrier(count, timeout=LONG)
    return lambda _: barrier.wait() and None


def die(venue):
    venue.error = UnreachableError(f"Cannot connect to {venue.where}.")
    return "it died"


def test_servers_play_at_the_same_time(pool_of):
    meet = meeting(3)
    places, _ = play(pool_of(Scripted(meet), Scripted(meet), Scripted(meet)))
    assert sorted(places) == sorted(["127.0.0.1:1", "127.0.0.1:2", "127.0.0.1:3"] * 2)


def test_a_dead_servers_round_moves_to_another_and_it_rejoins_when_it_is_back(pool_of):
    died = threading.Event()
    frail = Scripted(lambda venue: died.set() or die(venue))
    sound = Scripted(lambda _: died.wait(LONG) and None)
    pool = pool_of(frail, sound, retry=0)
    assert play(pool) == (["127.0.0.1:2"] * 6, ["it died"])
    frail.during = sound.during = meeting(2)
    frail.error = None
    assert play(pool)[0].count("127.0.0.1:1") == 3


def test_a_server_that_is_away_at_the_start_joins_later(pool_of):
    meet = meeting(2)
    late = Scripted(meet, error=UnreachableError("Not yet."))
    pool = pool_of(late, Scripted(meet))
    late.error = None
    assert play(pool)[0].count("127.0.0.1:1") == 3


def test_a_round_is_played_again_for_as_long_as_the_retry_time_lasts(pool_of):
    faults = ["unlucky"] * 12
    assert play(pool_of(Scripted(lambda _: faults and faults.pop())))[1] == ["unlucky"] * 12


def test_the_pool_gives_up_when_every_server_has_failed_for_too_long_and_says_how_each_did(pool_of):
    frail = Scripted()
    pool = pool_of(frail, Scripted(lambda _: "a frag limit"), retry=0.06)
    die(frail)
    with pytest.raises(
        UnreachableError, match=r":1\.\n\d+ rounds in a row .*:2: a frag limit\n.* 0\.001 min"
    ):
        play(pool)


def test_a_wrong_set_up_is_told_at_once_but_waited_out_once_rounds_have_been_played(pool_of):
    wrong = Scripted()
    pool = pool_of(wrong)
    wrong.error = RefusedError("It has other players.")
    with pytest.raises(RefusedError, match="other players"):
        play(pool)
    wrong = Scripted(lambda venue: setattr(venue, "error", RefusedError("It has other players.")))
    with pytest.raises(UnreachableError, match=r"other players\.\nGave up"):
        play(pool_of(wrong, retry=0.05))


def test_servers_on_different_maps_are_refused_and_let_go(pool_of):
    venues = Scripted(), Scripted(map_name="DM-Other")
    with pytest.raises(InputError, match=r"same map, but .*:1 runs duel, .*:2 runs DM-Other"):
        pool_of(*venues)
    assert all(venue.closed for venue in venues)


def test_a_defect_in_a_servers_thread_reaches_the_caller(pool_of):
    with pytest.raises(ZeroDivisionError):
        play(pool_of(Scripted(lambda _: 1 / 0)))


def test_closing_the_generator_abandons_the_rounds_in_play(pool_of):
    results = pool_of(venue := Scripted()).play(ROUNDS)
    next(results)
    assert not venue.abandoned()
    results.close()
    assert venue.abandoned()


def test_the_estimate_knows_that_servers_wait_for_a_generations_last_round(pool_of):
    four = pool_of(*(Scripted() for _ in range(4)))
    assert four.real_seconds(21, 7.5, at_once=10) == pytest.approx((3 + 3 + 1) * 10)
    assert pool_of(Scripted(), Scripted(speed=2)).real_seconds(6, 7.5, at_once=6) == pytest.approx(20)


def test_waits_double_up_to_a_limit_and_the_last_try_is_at_the_deadline():
    trouble, now, waits = Backoff(retry_seconds=100), 0.0, []
    while not trouble.hopeless:
        now += trouble.wait
        trouble.be_unready("refused", now)
        waits.append(trouble.wait)
    assert waits[:-1] == [0.25, 0.5, 1, 2, 4, 8, 16, 30, 30, 8.25]
    assert (now, trouble.hopeless) == (100, "refused")
