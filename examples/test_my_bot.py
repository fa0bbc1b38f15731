"""A test of a bot of your own, which may be in any language. Run it with `pytest examples/test_my_bot.py`."""

import re
import socket

import pytest


def my_bot(connection):
    """It runs at whomever it sees and fires. It yields after each batch, so that a test can stop it."""
    connection.sendall(b"INIT {Name Mine}\r\n")
    for line in connection.makefile(encoding="ascii", newline="\r\n"):
        fields = dict(re.findall(r"\{(\w+) ([^}]*)\}", line))
        if line.startswith("PLR") and "Location" in fields:
            orders = "MOVE {{FirstLocation {Location}}}\r\nSHOOT {{Target {Id}}}\r\n".format(**fields)
            connection.sendall(orders.encode())
        elif line.startswith("END"):
            yield float(fields["Time"])


@pytest.mark.smith_mock(map="columns", bots=["hunter:1"], speed=20)
def test_my_bot_hurts_the_hunter_and_writes_lines_that_the_server_understands(smith_mock):
    with socket.create_connection((smith_mock.host, smith_mock.ports.bot), timeout=60) as connection:
        for game_seconds in my_bot(connection):
            if smith_mock.performance("Mine").damage_dealt > 0:
                break
            assert game_seconds < 300
    assert [each for each in smith_mock.dropped if "dead" not in each.reason] == []
