"""The options of every command that plays on a server."""

import functools
import inspect
import math
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from evolution.rounds.server_options import Bridge, ServerOptions

SERVER_HELP = "A GameBots2004 server, real or mock: HOST[:BOT_PORT[:CONTROL_PORT[:OBSERVER_PORT]]]."
ON_A_SERVER = "On a server also native:SKILL, the game's own bot, or external, whoever is there."
SLOWEST, FASTEST = 0.1, 50.0  # what the game accepts
DEFAULT_RETRY_MINUTES = 60.0
LONGEST_TIMEOUT = 3600.0


def _check_speed(speed: float | None) -> float | None:
    if speed is not None and not SLOWEST <= speed <= FASTEST:
        raise typer.BadParameter(f"the game runs at speeds from {SLOWEST:g} to {FASTEST:g}, not {speed:g}.")
    return speed


def _check_timeout(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= LONGEST_TIMEOUT:
        raise typer.BadParameter(
            f"give more than 0 and at most {LONGEST_TIMEOUT:g} seconds, not {seconds:g}."
        )
    return seconds


def _check_minutes(minutes: float | None) -> float | None:
    if minutes is not None and not 0 <= minutes < math.inf:
        raise typer.BadParameter(f"give a number of minutes from 0 up, not {minutes:g}.")
    return minutes


ServerOption = Annotated[str, typer.Option("--server", metavar="SERVER", help=SERVER_HELP)]
ServersOption = Annotated[
    list[str] | None,
    typer.Option("--server", metavar="SERVER", help=f"{SERVER_HELP} Several share the rounds."),
]
BridgeOption = Annotated[
    Bridge | None,
    typer.Option(
        case_sensitive=False,
        help="How bots reach the server. Default: auto, which is Pogamut if it is found.",
    ),
]
PogamutOption = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder with Pogamut's jars.")]
SpeedOption = Annotated[
    float | None,
    typer.Option(metavar="X", callback=_check_speed, help="The server's game speed meanwhile. 1 is normal."),
]
CaptureOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Add every line to and from the server to this file.")
]
TimeoutOption = Annotated[
    float | None,
    typer.Option(
        metavar="S", callback=_check_timeout, help="How long a server may be silent. Default: 20 s."
    ),
]
RetryOption = Annotated[
    float | None,
    typer.Option(
        metavar="M",
        callback=_check_minutes,
        help=f"How long to keep trying once every server has failed. Default: {DEFAULT_RETRY_MINUTES:g}.",
    ),
]
GuestsOption = Annotated[
    bool | None,
    typer.Option(
        "--remove-guests/--keep-guests",
        help="Remove players who are in a round's way. Default: ask them to leave, and wait.",
    ),
]


NO_OPTIONS = ServerOptions()
_FLAGS = {"bridge": BridgeOption, "pogamut": PogamutOption, "speed": SpeedOption, "capture": CaptureOption}
_RETRY_FLAGS = {"timeout": TimeoutOption, "retry_minutes": RetryOption}
_LAST_FLAGS = {"remove_guests": GuestsOption}  # after a command's own, whose positions are released


def server_flags(*, retries: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A decorator that spells a command's parameter `options` out as one flag for each field."""
    flags = _parameters(_FLAGS | _RETRY_FLAGS if retries else _FLAGS)
    last = _parameters(_LAST_FLAGS if retries else {})

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters.values()
        signature = inspect.Signature(
            [new for old in own for new in (flags if old.name == "options" else [old])] + last
        )

        @functools.wraps(command)
        def with_flags(*arguments: Any, **keywords: Any) -> None:
            given = signature.bind(*arguments, **keywords).arguments
            options = ServerOptions(**{flag.name: given.pop(flag.name, None) for flag in flags + last})
            command(**given, options=options)

        with_flags.__signature__ = signature  # type: ignore[attr-defined]
        with_flags.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
        return with_flags

    return decorate


def _parameters(flags: dict[str, Any]) -> list[inspect.Parameter]:
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    return [inspect.Parameter(name, kind, default=None, annotation=flag) for name, flag in flags.items()]
