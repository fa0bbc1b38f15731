"""The web server, on a thread of its own."""

import asyncio
import contextlib
import errno
import os
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from types import MappingProxyType

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler

from bridge.errors import InputError
from smith.options.page import LOOPBACK, USUAL_PORT
from smith.web.origin_check import HEADERS, refusal
from smith.web.protocol import View
from smith.web.tab import Tab

STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`: on Windows that follows the registry, which may call a script plain text.
CONTENT_TYPES = MappingProxyType(
    {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
)
LONGEST_COMMAND = 4096  # bytes
MOST_TABS = 32
FAREWELL = 1.0  # seconds that a tab gets to answer a goodbye


@contextlib.contextmanager
def serve_page(open_show: Callable[[], View], host: str = LOOPBACK, port: int | None = 0) -> Iterator[str]:
    """Serve while the block runs, and yield the page's URL. Each tab gets a View of its own."""
    stopped: Future[None] = Future()
    with _listen(host, port) as listener, ThreadPoolExecutor(1, "page") as thread:
        url = _url(host, listener)
        serving = thread.submit(asyncio.run, _serve(_Site(open_show, host), listener, stopped))
        try:
            yield url
        finally:
            stopped.set_result(None)
            serving.result()


async def _serve(site: "_Site", listener: socket.socket, stopped: Future[None]) -> None:
    runner = web.AppRunner(site.app, access_log=None, shutdown_timeout=FAREWELL)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        await asyncio.wrap_future(stopped)
    finally:
        await runner.cleanup()


class _Site:
    def __init__(self, open_view: Callable[[], View], host: str) -> None:
        self._open_view = open_view
        self._host = host
        self._sockets: set[web.WebSocketResponse] = set()
        self._files = {path.name: path for path in STATIC.iterdir() if path.suffix in CONTENT_TYPES}
        self.app = web.Application(middlewares=[self._guard])
        self.app.add_routes([web.get("/socket", self._connect), web.get("/{name:[^/]*}", self._file)])
        self.app.on_shutdown.append(self._say_goodbye)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if reason := refusal(self._host, request.headers.get("Host", ""), request.headers.get("Origin")):
            raise web.HTTPForbidden(text=reason)
        return await handler(request)

    async def _file(self, request: web.Request) -> web.Response:
        path = self._files.get(request.match_info["name"] or "index.html")
        if path is None:
            raise web.HTTPNotFound
        kind = CONTENT_TYPES[path.suffix]
        return web.Response(body=path.read_bytes(), content_type=kind, charset="utf-8", headers=HEADERS)

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._sockets) >= MOST_TABS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_TABS} tabs are open already. Close some.")
        connection = web.WebSocketResponse(timeout=FAREWELL, max_msg_size=LONGEST_COMMAND, compress=False)
        await connection.prepare(request)
        self._sockets.add(connection)
        try:
            await Tab(connection, self._open_view, pulse="pulse" in request.query).serve()
        finally:
            self._sockets.discard(connection)
        return connection

    async def _say_goodbye(self, _: web.Application) -> None:
        goodbyes = (each.close(code=WSCloseCode.GOING_AWAY, drain=False) for each in self._sockets)
        await asyncio.gather(*goodbyes)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:  # a name that cannot be encoded gives a TypeError
        code = getattr(error, "errno", None)
        if port is None and code == errno.EADDRINUSE:
            return _listen(host, 0)
        reason = os.strerror(code) if code and code > 0 else "no such address"
        raise InputError(
            f"The page cannot listen on {host!r}, port {port or USUAL_PORT}: {reason}. "
            "Give --host an address of this machine, and choose another port; 0 takes any free one."
        ) from None


def _url(host: str, listener: socket.socket) -> str:
    name = {"": LOOPBACK, "0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
