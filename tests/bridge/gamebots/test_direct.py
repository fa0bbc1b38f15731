"""The direct client against scripted servers, which can be wrong in ways that the mock is not."""

import contextlib
import socket
import threading

import pytest
from structlog.testing import capture_logs

from bridge.errors import InputError, UnreachableError
from bridge.gamebots.address import Address
from bridge.gamebots.capture import Capture
from bridge.gamebots.codec import CommandReader, message
from bridge.gamebots.connection import Server
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.link import JoinSettings

LONG = 60
TERMS = JoinSettings(skill=4, decision_period=0.1)
WILLING = {
    "": "HELLO_BOT",
    "READY": "NFO\nEHS",
    "INIT": "CONFCH {VisionTime 0.25}\nINITED {BotId me}\nSPW",
    "CONF": "CONFCH {VisionTime 0.10}",
}


def answer(listener, replies):
    """Greet with the reply to "", answer each command with its own, and hang up after FIN."""
    with contextlib.suppress(OSError), listener.accept()[0] as client:
        reader, kinds = CommandReader(), [""]
        while True:
            for reply in filter(None, map(replies.get, kinds)):
                client.sendall(f"{reply}\n".replace("\n", "\r\n").encode())
                if reply.endswith("FIN"):
                    return
            if not (data := client.recv(4096)):
                return
            kinds = [command.kind for command in reader.feed(data)]


def server_at(listener, **options):
    port = listener.getsockname()[1]
    return Server(Address("127.0.0.1", port, port, port), **options)


@pytest.fixture
def join():
    with contextlib.ExitStack() as stack:

        def join(changes, **options):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            threading.Thread(target=answer, args=(listener, WILLING | changes), daemon=True).start()
            return stack.enter_context(
                contextlib.closing(DirectLink(server_at(listener, **options), "Ada", TERMS))
            )

        yield join


def kinds(messages):
    return [line.kind for line in messages]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"": "HELLO_BOT {ServerFull True}"}, "is full. Remove a player, or raise .* MaxPlayers"),
        ({"": "HELLO_CONTROL_SERVER"}, "control port, not its bot port. Give the ports"),
        ({"": "SSH-2.0-something"}, "is not a GameBots2004 server"),
        ({"READY": "PASSWORD {BlockedByIP 127.0.0.1}"}, "without its Password option"),
        ({"READY": "FIN"}, "Lost the connection .* still running"),
        ({"CONF": "CONFCH {VisionTime 0.25}"}, "refused a decision period of 0.1 s and keeps 0.25 s"),
    ],
)
def test_a_server_that_will_not_do_is_reported_with_the_cure(join, changes, complaint):
    with pytest.raises(UnreachableError, match=complaint):
        join(changes)


def test_silence_is_not_waited_on_for_ever(join):
    with pytest.raises(UnreachableError, match=r"said nothing for 0\.1 s"):
        join({"": ""}, patience=0.1)


def test_a_refused_connection_names_the_address():
    with socket.socket() as reserved:  # bound, so that nothing else can be listening there
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(UnreachableError, match=r"Cannot connect to 127\.0\.0\.1:\d+.*smith mock"):
            DirectLink(server_at(reserved, patience=2), "Ada", TERMS)


def test_an_exchange_ends_with_the_newest_batch_and_marks_a_garbled_line(join):
    link = join({"STOP": "BEG\nEND\n%%%\nDAM\nBEG\nEND\nDIE"})
    with capture_logs() as logs:
        heard = link.exchange([message("STOP")], LONG)
    assert kinds(heard) == ["SPW", "BEG", "END", "GARBLED", "DAM", "BEG", "END"]
    assert "%%%" in logs[0]["reason"]
    assert kinds(link.exchange([], 0)) == ["DIE"]


def test_a_servers_last_words_come_before_the_error(join):
    link = join({"STOP": "MAPCHANGE\nFIN"})
    assert kinds(link.exchange([message("STOP")], LONG)) == ["SPW", "MAPCHANGE", "FIN"]
    with pytest.raises(UnreachableError, match="Lost the connection"):
        link.exchange([], LONG)


def test_a_capture_holds_both_directions(join, tmp_path):
    with contextlib.closing(Capture(tmp_path / "traffic.txt")) as capture:
        join({}, capture=capture)
    captured = [line.split(" ", 1)[1] for line in (tmp_path / "traffic.txt").read_text().splitlines()]
    assert captured[:4] == ["Ada < HELLO_BOT", "Ada > READY", "Ada < NFO", "Ada < EHS"]
    assert captured[4].startswith("Ada > INIT {Name Ada} {DesiredSkill 4}")


def test_a_capture_that_cannot_be_written_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="--capture: cannot write"):
        Capture(tmp_path / "absent" / "traffic.txt")
