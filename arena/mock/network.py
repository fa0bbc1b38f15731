"""Sockets and a wall clock for a `MockServer`, on one thread."""

import contextlib
import errno
import os
import selectors
import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import structlog

from arena.mock.fault_injector import Injector, Report
from arena.mock.faults import NO_FAULTS, FaultPlan
from arena.mock.server import MockServer
from arena.mock.warm_up import warm_up
from arena.mock.wire import Wire
from bridge.errors import InputError
from bridge.gamebots.address import Ports
from bridge.gamebots.connection import Port

LOOPBACK = "127.0.0.1"
ANY_FREE_PORT = 0
HIGHEST_PORT = 65535
PORTS_TRIED = 20
LEAST_REST = 0.5  # the share of a tick's period that clients get to answer in, however late the server is
FAREWELL_TICKS = 100  # how long a closed connection's last lines wait for the client to read them

log = structlog.get_logger()


def next_deadline(deadline: float, now: float, period: float) -> float:
    """When the next tick is due. Time that was lost stays lost: catching up would starve the clients."""
    return max(deadline + period, now + LEAST_REST * period)


def _listen(host: str, port: int) -> socket.socket:
    """Like the real server, take the next port up while the one asked for is busy."""
    last = min(port + PORTS_TRIED - 1, HIGHEST_PORT)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(port, last + 1):
        try:
            listener = socket.create_server((host, candidate), family=family)
        except (OSError, TypeError) as error:  # a name that cannot be encoded gives a TypeError
            code = getattr(error, "errno", None)
            if code == errno.EADDRINUSE:
                continue
            reason = os.strerror(code) if code and code > 0 else "no such address"
            raise InputError(
                f"Cannot listen on {host!r}, port {candidate}: {reason}. "
                "Give --host an address of this machine, and --port a number above 1023."
            ) from None
        listener.setblocking(False)
        return listener
    raise InputError(f"Ports {port} to {last} on {host} are all busy. Use --port 0 to take any free ones.")


class Network(contextlib.AbstractContextManager["Network"]):
    """Listens once it is made. `speed` multiplies the tick rate, so no batch is lost to it."""

    def __init__(
        self,
        server: MockServer,
        host: str = LOOPBACK,
        port: int = ANY_FREE_PORT,
        speed: float = 1.0,
        faults: FaultPlan = NO_FAULTS,
        report: Report = lambda _: None,
    ) -> None:
        warm_up(server.game.stage)
        self.server = server
        self.lock = threading.Lock()  # another thread holds it to look at the game between two ticks
        self._period = 1 / server.game.tick_rate / speed
        self._stopping = False
        self._selector = selectors.DefaultSelector()
        self._clients: dict[socket.socket, Wire] = {}
        self.injector = Injector(server, self._clients.values(), faults, report)
        self._ticks = 0
        self._ticks_closed: dict[socket.socket, int] = {}
        self._listeners: list[socket.socket] = []
        try:
            for kind in Port:
                self._listeners.append(listener := _listen(host, port))
                self._selector.register(listener, selectors.EVENT_READ, kind)
                if port != ANY_FREE_PORT:
                    port = min(listener.getsockname()[1] + 1, HIGHEST_PORT)
        except InputError:
            self.close()
            raise
        self.ports = Ports(*(listener.getsockname()[1] for listener in self._listeners))

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self) -> None:
        """Serve until `stop`."""
        deadline = time.perf_counter()
        while not self._stopping:
            with self.lock:
                self._ticks += 1
                self._receive()
                self.server.tick()
                self.injector.tick()
                self._transmit()
            now = time.perf_counter()
            deadline = next_deadline(deadline, now, self._period)
            time.sleep(deadline - now)

    def stop(self) -> None:
        """Safe from another thread and from a signal handler."""
        self._stopping = True

    def close(self) -> None:
        self.server.close()
        self._transmit()
        for open_socket in (*self._clients, *self._listeners):
            open_socket.close()
        self._clients.clear()
        self._selector.close()

    def _receive(self) -> None:
        for key, _ in self._selector.select(timeout=0):
            assert isinstance(key.fileobj, socket.socket)
            if isinstance(key.data, Port):
                self._accept(key.fileobj, key.data)
            else:
                self._read(key.fileobj, key.data)
        for wire in self._clients.values():
            wire.carry_in(self._ticks)

    def _accept(self, listener: socket.socket, kind: Port) -> None:
        try:
            client, _ = listener.accept()
        except OSError as error:
            log.debug("A client left before it was accepted", error=str(error))
            return
        client.setblocking(False)
        with contextlib.suppress(OSError):  # macOS refuses this once the client has gone
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._clients[client] = Wire(self.server.connect(kind))
        self._selector.register(client, selectors.EVENT_READ, self._clients[client])

    def _read(self, client: socket.socket, wire: Wire) -> None:
        """No more than the next tick will use, so that a flood waits in the sender's buffer."""
        if wire.stalled:
            return
        try:
            data = client.recv(self.server.read_limit)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        wire.arrive(data, self._ticks)

    def _transmit(self) -> None:
        for client, wire in list(self._clients.items()):
            wire.carry_out(self._ticks)
            if wire.outbox:
                try:
                    del wire.outbox[: client.send(wire.outbox)]
                except BlockingIOError:
                    pass
                except OSError:  # reading will find that it has gone, after its last commands
                    wire.outbox.clear()
            if wire.connection.closed and not wire.severed:
                self._ticks_closed[client] = self._ticks_closed.get(client, 0) + 1
                if wire.drained or self._ticks_closed[client] > FAREWELL_TICKS:
                    self._drop(client)

    def _drop(self, client: socket.socket) -> None:
        self._selector.unregister(client)
        del self._clients[client], self._ticks_closed[client]
        with client, contextlib.suppress(OSError):
            client.shutdown(socket.SHUT_WR)
            client.recv(self.server.read_limit)  # closing with input unread would reset the connection


@contextlib.contextmanager
def serving(
    server: MockServer,
    speed: float = 1.0,
    port: int = ANY_FREE_PORT,
    faults: FaultPlan = NO_FAULTS,
    report: Report = lambda _: None,
) -> Iterator[Network]:
    """Serve on loopback from a thread while the block runs. If that thread failed, leaving raises why."""
    with (
        Network(server, LOOPBACK, port, speed, faults, report) as network,
        ThreadPoolExecutor(1, "mock") as thread,
    ):
        running = thread.submit(network.run)
        try:
            yield network
        finally:
            network.stop()
            running.result()
