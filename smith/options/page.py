"""The options of every command that serves the page."""

from typing import Annotated

import typer

from bridge.gamebots.address import LAST_PORT

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8204

PortOption = Annotated[
    int | None,
    typer.Option(
        metavar="P",
        min=0,
        max=LAST_PORT,
        help=f"The page's port. Default: {USUAL_PORT}, or any free one if that is busy. 0 picks a free one.",
    ),
]
HostOption = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where the page listens. Whoever reaches it can use it.")
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]
