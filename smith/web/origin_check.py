"""Keeping other web sites out. They can reach a local port through the user's browser."""

import ipaddress
import socket
from types import MappingProxyType
from urllib.parse import urlsplit

HEADERS = MappingProxyType(
    {
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-cache",
    }
)


def refusal(listening_on: str, host: str, origin: str | None) -> str | None:
    """Why a request with these Host and Origin headers is refused, if it is."""
    if not _is_ours(listening_on, host):
        return "This page is not served under that name. Open the address that Smith printed."
    if origin is not None and origin.lower() != f"http://{host.lower()}":
        return "Only Smith's own page may connect here."
    return None


def is_loopback(name: str) -> bool:
    address = _as_address(name)
    return name.lower() == "localhost" or (address is not None and address.is_loopback)


def _is_ours(listening_on: str, host: str) -> bool:
    """A stranger's name may have been pointed at this machine; a bare address cannot have been.

    The port is left unchecked, so that the page works through a tunnel.
    """
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    if is_loopback(listening_on):
        return is_loopback(name)
    own_names = ("localhost", listening_on.lower(), socket.gethostname().lower())
    return name in own_names or _as_address(name) is not None


def _as_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
