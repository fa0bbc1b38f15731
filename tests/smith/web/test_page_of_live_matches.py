"""What the page says of a match on a server is true: whether it goes on, and who is who."""

import contextlib
import functools
import re

import pytest

from agent.bots import load_bot
from arena.mock.network import serving
from arena.mock.server import MockServer, Port, Resident
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Server
from smith.web.protocol import COMMANDS
from smith.web.server import serve_page
from smith.web.views.mock import HostServer, MockView
from smith.web.views.server import Spectator, SpectatorView
from tests.smith.web.pages import expect

FIGHTERS = [Resident("Ada", load_bot("veteran")), Resident("Bob", load_bot("hunter"))]
HOLD_FIRE_BUTTON = COMMANDS.validate_python({"do": "hands", "fire": "primary"})
LOST = "is lost, and is being tried again"


@pytest.fixture(autouse=True)
def _brief_waits(monkeypatch):
    monkeypatch.setattr("smith.web.views.server.RETRY_PERIOD", 0.05)


@contextlib.contextmanager
def spectating(tab, network):
    spectator = Spectator(Server(Address("127.0.0.1", *network.ports)))
    with spectator.watching():
        tab.show(functools.partial(SpectatorView, spectator))
        yield


@contextlib.contextmanager
def hosting(tab, network):
    tab.show(functools.partial(MockView, network.server, network.lock))
    yield


def order(network, line):
    with network.lock:
        control = network.server.connect(Port.CONTROL)
        control.feed(f"{line}\r\nQUIT\r\n".encode())


def says(tab, clock, notice=None):
    expect(tab.page.locator("#clock")).to_have_text(re.compile(f"^{clock} · "))
    if notice:
        expect(tab.page.locator("#notice")).to_contain_text(notice)
    else:
        expect(tab.page.locator("#notice")).to_be_hidden()


def test_a_spectator_says_that_a_frozen_or_stopped_server_is_lost(tab, room, monkeypatch):
    monkeypatch.setattr("smith.web.views.server.LONGEST_SILENCE", 0.5, raising=False)
    with contextlib.ExitStack() as watching:
        with serving(MockServer(room, FIGHTERS)) as network:
            watching.enter_context(spectating(tab, network))
            says(tab, "Live")
            with network.lock:
                says(tab, "Not connected", LOST)
            says(tab, "Live")
        says(tab, "Not connected", LOST)
        assert "ended" not in tab.page.inner_text("body")


@pytest.mark.parametrize("showing", [spectating, hosting])
def test_a_pause_and_an_empty_server_are_not_live(tab, room, showing):
    with serving(HostServer(room)) as network, showing(tab, network):
        says(tab, "No players", "Nobody is playing")
        order(network, "ADDBOT {Name Ada}")
        says(tab, "Live")
        order(network, "PAUSE {PauseAll True}")
        says(tab, "Paused", "The match is paused")
        order(network, "PAUSE {PauseAll False}")
        says(tab, "Live")


@pytest.mark.parametrize("showing", [spectating, hosting])
def test_a_new_round_is_marked_and_has_no_old_kills(tab, room, showing):
    with serving(HostServer(room, FIGHTERS), speed=10) as network, showing(tab, network):
        expect(tab.page.locator("#feed li").first).to_contain_text("Ada")
        order(network, "CONFGAME {Restart True}")
        expect(tab.page.locator("#feed")).to_contain_text("A new round began")
        frame = tab.until(lambda frame: frame["roundBegan"] is not None)
        assert all(kill["time"] >= frame["roundBegan"] for kill in frame["feed"])


def test_the_mocks_page_tells_the_end_of_a_match(tab, room, monkeypatch):
    monkeypatch.setattr("arena.mock.server.TICKS_BETWEEN_MATCHES", 10**9)
    with serving(HostServer(room, FIGHTERS)) as network, hosting(tab, network):
        says(tab, "Live")
        with network.lock:
            network.server.end_match()
        says(tab, "Ended", "The match has ended")


def test_the_page_comes_back_when_its_command_does(tab, room):
    with serving(HostServer(room, FIGHTERS)) as network:
        opener = functools.partial(MockView, network.server, network.lock)
        with serve_page(opener) as url:
            tab.page.goto(url)
            says(tab, "Live")
        says(tab, "Not connected", LOST)
        with serve_page(opener, port=int(url.rstrip("/").rpartition(":")[2])):
            says(tab, "Live")
            tab.page.goto("about:blank")
    tab.complaints[:] = [each for each in tab.complaints if "WebSocket connection" not in each]


def test_a_guest_whose_name_is_taken_gets_another_and_is_told(tab, room):
    with serving(HostServer(room, [Resident("hunter", load_bot("idle"))])) as network, hosting(tab, network):
        tab.page.fill("#name", "hunter")
        tab.page.keyboard.press("Enter")
        expect(tab.page.locator(".player .name")).to_have_text(["hunter", "hunter 2"])
        expect(tab.page.locator("#notice")).to_have_text("hunter is taken, so you play as hunter 2.")


@pytest.mark.parametrize("showing", [spectating, hosting])
def test_players_of_one_name_are_told_apart(tab, room, showing):
    with serving(HostServer(room)) as network, showing(tab, network):
        with network.lock:
            for _ in range(2):
                network.server.connect(Port.BOT).feed(b"INIT {Name Twin}\r\n")
        expect(tab.page.locator(".player .name")).to_have_text(["Twin", "Twin 2"])
        assert "`" not in tab.page.inner_text("body")


@pytest.mark.parametrize("remote", [False, True])
def test_a_persons_kill_shows_its_weapon(tab, room, remote):
    server = HostServer(room, [] if remote else [Resident("Bob", load_bot("idle"))])
    if remote:
        server.connect(Port.BOT).feed(b"INIT {Name Bob}\r\n")
    with serving(server, speed=10) as network, hosting(tab, network):
        expect(tab.page.locator(".player .name")).to_have_text(["Bob"])
        with network.lock:
            server.admit("Ada").human.take(HOLD_FIRE_BUTTON)
        expect(tab.page.locator("#feed li").last).to_have_text(re.compile("Ada ?assault ?Bob"))
