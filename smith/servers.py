"""From the server options to a way into the game."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from bridge.gamebots.address import parse_address
from bridge.gamebots.capture import Capture
from bridge.gamebots.connection import Server
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.link import Join
from smith.server_options import Bridge, ServerOptions
from smith.terminal import note


class Access(NamedTuple):
    server: Server
    join: Join
    bridge: Bridge  # never AUTO


@contextlib.contextmanager
def open_access(address: str, options: ServerOptions) -> Iterator[Access]:
    """Nothing is connected yet. What the connections will share lasts as long as the block."""
    parsed = parse_address(address)
    with contextlib.ExitStack() as stack:
        capture = Capture(options.capture) if options.capture else None
        if capture:
            stack.callback(capture.close)
        if options.bridge in (None, Bridge.AUTO):
            note("Bridge: direct, Smith's own GameBots client.")
        yield Access(Server(parsed, capture), DirectLink, Bridge.DIRECT)
