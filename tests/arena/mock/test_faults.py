"""The injector in lockstep. What each fault does to a round is in tests/evolution/live/test_venue.py."""

import pytest

from agent.bots import load_bot
from arena.mock.fault_injector import Injector
from arena.mock.faults import Fault, FaultPlan, parse_faults
from arena.mock.server import MockServer, Resident
from arena.mock.wire import Wire
from bridge.errors import InputError
from bridge.gamebots.connection import Port

TICKS_PER_SECOND = 8


class Bench:
    def __init__(self, world_map, plan=None, residents=()):
        self.server = MockServer(world_map, residents)
        self.wire = Wire(self.server.connect(Port.BOT))
        self.told, self.ticks = [], 0
        self.injector = Injector(
            self.server,
            [self.wire],
            plan or FaultPlan(),
            self.told.append,
            self.clock,
        )
        self.wire.arrive(b"INIT {Name Ada}\r\n", 0)
        self.run(2)

    def clock(self):
        return self.ticks / TICKS_PER_SECOND

    def run(self, ticks):
        """What the client gets in each."""
        chunks = []
        for _ in range(ticks):
            self.ticks += 1
            self.wire.carry_in(self.ticks)
            self.server.tick()
            self.injector.tick()
            self.wire.carry_out(self.ticks)
            chunks.append(bytes(self.wire.outbox))
            self.wire.outbox.clear()
        return chunks

    def names(self):
        return [player.name for player in self.server.game.players]


@pytest.mark.parametrize("fault", [Fault.SPLIT, Fault.DELAY, Fault.JITTER, Fault.STALL])
def test_some_faults_change_when_bytes_come_but_not_which(hall, fault):
    bench = Bench(hall)
    assert bench.injector.inject(fault)
    chunks, sound = bench.run(40), Bench(hall).run(40)
    assert chunks != sound
    assert b"".join(chunks) == b"".join(sound)
    assert any(chunk and not chunk.endswith(b"\n") for chunk in chunks) == (fault is Fault.SPLIT)
    assert [(entry["event"], entry["fault"]) for entry in bench.told] == [("fault", fault), ("over", fault)]


def test_a_half_open_connection_leaves_a_ghost_until_the_server_notices(hall):
    bench = Bench(hall)
    bench.injector.inject(Fault.HALF_OPEN, seconds=1)
    bench.wire.arrive(b"DISCONNECT\r\n", bench.ticks)
    assert (any(bench.run(7)), bench.names()) == (False, ["Ada"])
    assert (any(bench.run(1)), bench.names()) == (False, [])


def test_a_garbled_event_is_told_of_when_it_happens(hall):
    bench = Bench(hall)
    bench.injector.inject(Fault.GARBLE)
    bench.run(5)
    assert bench.told == []
    bench.wire.arrive(b"RESPAWN\r\n", bench.ticks)
    assert b"".join(bench.run(1)).startswith(b"DIE \x00")
    assert bench.told == [{"event": "fault", "game_time": 0.4, "fault": "garble", "spoils": True}]


def test_a_full_server_and_a_missing_opponent_pass(hall):
    bench = Bench(hall, residents=[Resident("Eve", load_bot("idle"))])
    bench.injector.inject(Fault.FULL, seconds=0.2)
    bench.injector.inject(Fault.NO_OPPONENT, seconds=0.2)
    assert (b"ServerFull" in bench.server.connect(Port.BOT).take(), bench.names()) == (True, ["Ada"])
    bench.run(2)
    assert (bench.server.connect(Port.BOT).take(), bench.names()) == (b"HELLO_BOT\r\n", ["Ada", "Eve"])


def test_the_seed_fixes_the_faults_and_the_rate_their_number(hall):
    def faults(seed):
        bench = Bench(hall, FaultPlan((Fault.NOISE,), rate=240, seed=seed))
        bench.run(10 * TICKS_PER_SECOND)
        return bench.told

    assert faults(1) == faults(1) != faults(2)
    assert 20 < len(faults(1)) < 50


def test_kinds_are_named_in_any_case_and_a_wrong_one_gets_a_cure():
    assert parse_faults("Half_Open, drop,drop") == (Fault.HALF_OPEN, Fault.DROP)
    assert set(parse_faults("harmless,spoiling")) == set(parse_faults("all")) == set(Fault)
    with pytest.raises(InputError, match=r"--faults: .*'stal'\. Did you mean 'stall'"):
        parse_faults("stal")
