import contextlib
import socket

import pytest

from arena.mock.network import LOOPBACK, Network, next_deadline, serving
from arena.mock.server import MockServer
from bridge.errors import InputError

PATIENCE = 60


@contextlib.contextmanager
def dial(port, words=b""):
    with socket.create_connection((LOOPBACK, port), timeout=PATIENCE) as link, link.makefile("rb") as lines:
        link.sendall(words)
        yield lines


def wait_for(lines, start):
    return next(line for line in lines if line.startswith(start))


def test_all_three_ports_answer_and_say_goodbye_when_the_server_stops(hall):
    with contextlib.ExitStack() as stack:
        with serving(MockServer(hall), speed=20) as network:
            bot, control, observer = (stack.enter_context(dial(port)) for port in network.ports)
            greetings = [lines.readline() for lines in (bot, control, observer)]
        assert greetings == [b"HELLO_BOT\r\n", b"HELLO_CONTROL_SERVER\r\n", b"HELLO_OBSERVER\r\n"]
        assert (bot.read(), control.read(), observer.read()) == (b"FIN\r\n", b"FIN\r\n", b"")


def test_a_raised_speed_keeps_every_batch(hall):
    with serving(MockServer(hall), speed=200) as network, dial(network.ports.bot, b"INIT\r\n") as lines:
        times = [float(wait_for(lines, b"BEG").split()[-1].rstrip(b"}")) for _ in range(40)]
    assert times == pytest.approx([times[0] + 0.25 * batch for batch in range(40)])


def test_a_closed_socket_takes_its_bot_out_of_the_game(hall):
    with serving(MockServer(hall), speed=20) as network, dial(network.ports.control, b"READY\r\n") as control:
        wait_for(control, b"EHS")
        with dial(network.ports.bot, b"INIT {Name Ada}\r\n") as bot:
            wait_for(bot, b"END")
        assert b"{Name Ada}" in wait_for(control, b"LEFT")
        with network.lock:
            assert network.server.game.players == []


def test_a_client_that_does_not_read_holds_nobody_up(hall):
    with serving(MockServer(hall), speed=20) as network, socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        with dial(network.ports.control, b"READY\r\n") as control:
            wait_for(control, b"EHS")
            deaf.connect((LOOPBACK, network.ports.bot))
            deaf.sendall(b"READY\r\n" * 350 + b"INIT {Name Deaf}\r\n")  # over 4 MB of answers
            wait_for(control, b"JOIN")
            assert all(wait_for(control, b"END") for _ in range(10))


def test_a_busy_port_moves_to_a_higher_one(hall):
    with socket.create_server((LOOPBACK, 0)) as occupant:
        busy = occupant.getsockname()[1]
        with Network(MockServer(hall), port=busy) as network:
            assert busy < network.ports.bot < network.ports.control < network.ports.observer


def test_an_address_that_cannot_be_listened_on_is_named(hall):
    with pytest.raises(InputError, match=r"Cannot listen on '127\.0\.0\.1\\x00', port 0: .* Give --host"):
        Network(MockServer(hall), host="127.0.0.1\0")


def test_ticks_keep_their_rhythm_when_on_time_and_never_catch_up_when_late():
    assert next_deadline(deadline=10, now=10.25, period=1) == 11
    assert next_deadline(deadline=10, now=15, period=1) == 15.5
