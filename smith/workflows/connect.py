"""From the server options to a way into the game."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

import structlog

from bridge.errors import InputError
from bridge.game.constants import GAME_SECONDS_PER_SECOND
from bridge.gamebots.address import parse_address
from bridge.gamebots.capture import Capture
from bridge.gamebots.connection import PATIENCE, Server
from bridge.gamebots.control import NORMAL_SPEED
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.link import Join
from bridge.gamebots.sharing import game_speed
from bridge.pogamut import Installation, NotInstalledError, find_installation
from bridge.pogamut.errors import UnfitError
from bridge.pogamut.jars import OLDEST_VERSION
from bridge.pogamut.restarting_jvm import RestartingJvm
from bridge.pogamut.shim import build_shim
from bridge.space.geometry import TINY
from evolution.rounds.server_options import Bridge, ServerOptions
from smith.output.terminal import note

CLOCK_SLACK = 5.0  # game seconds, for batches that came before play began

log = structlog.get_logger()


class Access(NamedTuple):
    server: Server
    join: Join
    bridge: Bridge  # never AUTO


@contextlib.contextmanager
def open_access(address: str, options: ServerOptions) -> Iterator[Access]:
    """Nothing is connected yet. What the connections will share, such as the JVM, lasts for the block."""
    parsed = parse_address(address)
    installation = _choose_bridge(options)
    with contextlib.ExitStack() as stack:
        capture = Capture(options.capture) if options.capture else None
        if capture:
            stack.callback(capture.close)
        server = Server(parsed, capture, options.timeout or PATIENCE)
        if installation is None:
            yield Access(server, DirectLink, Bridge.DIRECT)
            return
        if capture:
            note(
                "--capture has what passes to and from Pogamut. --bridge direct shows the server's own lines."
            )
        jvm = stack.enter_context(contextlib.closing(RestartingJvm(installation)))
        yield Access(server, jvm.join, Bridge.POGAMUT)


@contextlib.contextmanager
def open_directly(address: str, options: ServerOptions) -> Iterator[Server]:
    """For work that joins no bot, and so needs no bridge. The game runs at the speed asked for meanwhile."""
    if options.bridge is Bridge.POGAMUT or options.pogamut:
        note("No bot joins for this, so Pogamut is not needed: Smith's own client does it.")
    with (
        open_access(address, ServerOptions(Bridge.DIRECT, capture=options.capture)) as access,
        game_speed(access.server, options.speed) if options.speed else contextlib.nullcontext(),
    ):
        yield access.server


def warn_of_speed(speed: float) -> None:
    """For a match that Pogamut has, or may have, a part in."""
    if speed > NORMAL_SPEED:
        log.warning(
            "A speed above 1 handicaps every bot that runs on Pogamut, whose timers follow the wall clock",
            speed=round(speed, 1),
        )


def warn_of_pace(game_seconds: float, real_seconds: float) -> None:
    """Without the control port, a server that runs fast by itself shows only in how its clock ran."""
    if game_seconds > CLOCK_SLACK + GAME_SECONDS_PER_SECOND * real_seconds:
        warn_of_speed(game_seconds / GAME_SECONDS_PER_SECOND / max(real_seconds, TINY))


def _choose_bridge(options: ServerOptions) -> Installation | None:
    """None is the direct client."""
    if options.bridge is Bridge.DIRECT:
        if options.pogamut:
            raise InputError("--pogamut is of no use to --bridge direct. Leave one of them out.")
        return None
    try:
        installation = find_installation(options.pogamut)
        build_shim(installation.jdk, installation.jars)
    except NotInstalledError as error:
        if options.bridge is Bridge.POGAMUT or options.pogamut:
            raise
        if isinstance(error, UnfitError):
            found = f"Pogamut {error.version}".rstrip()
            note(f"Smith cannot use the {found} that it found. It needs {OLDEST_VERSION} or newer.")
        note("Bridge: direct, Smith's own GameBots client. `--bridge pogamut` tells what Pogamut lacks here.")
        return None
    note(f"Bridge: {installation}.")
    return installation
