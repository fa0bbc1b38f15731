"""Where a server is, as users write it: `HOST[:BOT_PORT[:CONTROL_PORT[:OBSERVER_PORT]]]`."""

import re
from typing import NamedTuple

from bridge.errors import InputError

DEFAULT_BOT_PORT = 3000
LAST_PORT = 65535

_SYNTAX = re.compile(
    r"(?:\[(?P<ipv6>[0-9A-Fa-f:.]+)\]|(?P<name>[\w.-]{1,253}))(?P<ports>(?::[0-9]{1,9}){0,3})"
)


class Ports(NamedTuple):
    bot: int
    control: int
    observer: int


class Address(NamedTuple):
    host: str
    bot_port: int
    control_port: int
    observer_port: int

    def at(self, port: int) -> str:
        return f"[{self.host}]:{port}" if ":" in self.host else f"{self.host}:{port}"

    def __str__(self) -> str:
        """As `parse_address` reads it, without the ports that it would infer."""
        text = self.at(self.bot_port)
        if self.observer_port != self.control_port + 1:
            return f"{text}:{self.control_port}:{self.observer_port}"
        return text if self.control_port == self.bot_port + 1 else f"{text}:{self.control_port}"


def parse_address(text: str) -> Address:
    """A port that is left out is the one after the port before it, as on a server with its usual settings."""
    found = _SYNTAX.fullmatch(text.strip())
    if found is None:
        raise InputError(
            f"--server: {text!r} is not a server's address. "
            "Write HOST[:BOT_PORT[:CONTROL_PORT[:OBSERVER_PORT]]], such as 127.0.0.1:3000."
        )
    given = map(int, re.findall("[0-9]+", found["ports"]))
    bot = next(given, DEFAULT_BOT_PORT)
    control = next(given, bot + 1)
    observer = next(given, min(control + 1, LAST_PORT))
    for port in (bot, control, observer):
        if not 1 <= port <= LAST_PORT:
            raise InputError(f"--server: {text!r} needs port {port}, but ports run from 1 to {LAST_PORT}.")
    return Address(found["ipv6"] or found["name"], bot, control, observer)
