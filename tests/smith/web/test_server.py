import asyncio
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest

from bridge.errors import InputError
from smith.web.origin_check import refusal
from smith.web.protocol import View
from smith.web.server import STATIC, serve_page
from smith.web.tab import MOST_UNSEEN


class Echo(View):
    """It has news at every update."""

    def __init__(self):
        self.updates = 0
        self.closed = threading.Event()

    def update(self, commands, elapsed):
        self.updates += 1
        if any(command.do == "teach" for command in commands):
            raise InputError("Nothing to learn.")
        return [{"type": "echo", "heard": [command.do for command in commands]}]

    def close(self):
        self.closed.set()


def visit(url, act):
    """On a thread of its own, since the browser's driver may have an event loop running on this one."""

    async def with_session():
        async with aiohttp.ClientSession(url) as session:
            return await act(session)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, with_session()).result()


def fetch(url, path, **headers):
    async def get(session):
        async with session.get(path, headers=headers) as response:
            return response.status, response.headers, await response.text()

    return visit(url, get)


@pytest.fixture
def url():
    with serve_page(Echo) as address:
        yield address


def test_the_page_comes_with_a_policy_that_allows_nothing_from_elsewhere(url):
    status, headers, text = fetch(url, "/")
    assert (status, "<canvas" in text) == (200, True)
    assert "default-src 'none'; script-src 'self'" in headers["Content-Security-Policy"]
    assert fetch(url, "/main.js")[1]["Content-Type"].startswith("text/javascript")


@pytest.mark.parametrize("path", ["/server.py", "/..%2Fserver.py", "/static/main.js"])
def test_only_the_pages_own_files_are_served(url, path):
    assert fetch(url, path)[0] == 404


def test_no_script_writes_markup():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write")
    scripts = list(STATIC.glob("*.js"))
    assert scripts
    assert [script.name for script in scripts if sinks.search(script.read_text("utf-8"))] == []


def test_a_request_under_another_name_is_refused(url):
    status, _, text = fetch(url, "/", Host="example.invalid")
    assert (status, "not served under that name" in text) == (403, True)


def test_another_sites_socket_is_refused(url):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        visit(url, lambda session: session.ws_connect("/socket", origin="http://example.invalid"))


@pytest.mark.parametrize(
    ("listening_on", "host", "origin", "allowed"),
    [
        ("127.0.0.1", "localhost:9", "http://localhost:9", True),
        ("::1", "[::1]:9", "http://[::1]:9", True),
        ("127.0.0.1", "127.0.0.1:9", "http://127.0.0.1:10", False),
        ("127.0.0.1", "127.0.0.1:9", "null", False),
        ("127.0.0.1", "localhost.example.invalid:9", None, False),
        ("127.0.0.1", "192.0.2.7:9", None, False),
        ("127.0.0.1", "[", None, False),
        ("127.0.0.1", "", None, False),
        ("0.0.0.0", "192.0.2.7:9", "http://192.0.2.7:9", True),
        ("0.0.0.0", "example.invalid:9", "http://example.invalid:9", False),
    ],
)
def test_host_and_origin_must_be_the_pages_own(listening_on, host, origin, allowed):
    assert (refusal(listening_on, host, origin) is None) == allowed


def test_a_tab_that_does_not_keep_up_holds_up_only_its_own_show():
    shows = []

    def open_show():
        shows.append(Echo())
        return shows[-1]

    async def one_stalls(session):
        async with session.ws_connect("/socket") as stalled:
            await stalled.receive_json()
            async with session.ws_connect("/socket") as lively:
                for _ in range(3 * MOST_UNSEEN):
                    await lively.receive_json()
                    await lively.send_json({"do": "seen"})

    with serve_page(open_show) as url:
        visit(url, one_stalls)
        stalled, lively = shows
        assert stalled.updates <= MOST_UNSEEN < lively.updates
        assert all(show.closed.wait(60) for show in shows)


def test_a_bad_command_is_ignored_and_a_refusal_becomes_a_notice(url):
    async def talk(session):
        async with session.ws_connect("/socket") as link:

            async def next_news():
                while (message := (await link.receive_json())[0]).get("heard") == []:
                    await link.send_json({"do": "seen"})
                return message

            for text in (
                "{",
                "[]",
                '{"do": "fly"}',
                '{"do": "seek", "tick": -1}',
                '{"do": "hands", "x": NaN}',
            ):
                await link.send_str(text)
            await link.send_json({"do": "play"})
            echo = await next_news()
            await link.send_json({"do": "teach"})
            return echo["heard"], await next_news()

    assert visit(url, talk) == (["play"], {"type": "notice", "text": "Nothing to learn."})


def test_a_busy_port_is_refused_unless_none_was_asked_for(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with (
            pytest.raises(InputError, match=f"port {port}: .* choose another port"),
            serve_page(Echo, port=port),
        ):
            pass
        monkeypatch.setattr("smith.web.server.USUAL_PORT", port)
        with serve_page(Echo, port=None) as url:
            assert (fetch(url, "/")[0], f":{port}/" in url) == (200, False)
