"""`smith mock`: the arena as a GameBots2004 server."""

import contextlib
import functools
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import structlog
import typer

from arena.mock.faults import DEFAULT_RATE, MOST_RATE, Fault, FaultPlan, parse_faults
from arena.mock.variants import Variant, parse_variants
from bridge.errors import InputError
from smith.options.common import MapOption
from smith.options.page import PortOption
from smith.options.teams import ModeOption
from smith.output.terminal import JsonOption, compile_notice, note, print_json, say
from smith.output.wording import as_text
from smith.workflows.signals import stopping_on_signals

if TYPE_CHECKING:
    from arena.mock.network import Network

LEAST_SPEED = 0.1
MOST_SPEED = 1000.0
MOST_READ_LIMIT = 1 << 20
LONGEST_LOGGED = 200
HIGHEST_BOT_PORT = 65533  # the other two follow it


def mock(
    map_name: MapOption = None,
    port: Annotated[
        int,
        typer.Option(
            metavar="P",
            min=0,
            max=HIGHEST_BOT_PORT,
            help="The bot port; control and observer take the next free ones. 0 picks any free ports.",
        ),
    ] = 3000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Whoever reaches it controls the match.")
    ] = "127.0.0.1",
    speed: Annotated[
        float, typer.Option(metavar="X", help="Tick this many times as fast, with every batch kept.")
    ] = 1.0,
    bot_names: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help="A bot that plays as one of the game's own, on the smaller team. Repeatable.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For the arena's dice and the faults.")] = 0,
    weapon_stay: Annotated[
        bool, typer.Option("--weapon-stay", help="Weapons stay on their bases when taken.")
    ] = False,
    read_limit: Annotated[
        int | None,
        typer.Option(
            metavar="BYTES",
            min=1,
            max=MOST_READ_LIMIT,
            help="Read at most this much from a client in a tick. The real server probably reads 1000.",
        ),
    ] = None,
    faults: Annotated[
        str | None,
        typer.Option(
            metavar="KINDS",
            help=f"Inject faults: all, harmless, spoiling, or a list with commas of: {', '.join(Fault)}.",
        ),
    ] = None,
    fault_rate: Annotated[
        float | None, typer.Option(metavar="N", help=f"Faults in a real minute. Default: {DEFAULT_RATE:g}.")
    ] = None,
    fault_log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add a line of JSON to this file for each fault and each restart."),
    ] = None,
    page: Annotated[
        bool, typer.Option("--page", help="Serve a page too, where people can watch the match and join it.")
    ] = False,
    page_port: PortOption = None,
    as_json: JsonOption = False,
    variant_names: Annotated[
        str | None,
        typer.Option(
            "--variant", metavar="NAMES", help=f"Differ as some real servers do: {', '.join(Variant)}."
        ),
    ] = None,
    tick_rate: Annotated[
        int,
        typer.Option(metavar="N", min=5, max=200, help="Ticks in a real second. At 22 they are the arena's."),
    ] = 22,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Log each line that the real server would drop in silence, and why."),
    ] = False,
    mode_name: ModeOption = None,
) -> None:
    """Serve the arena over GameBots2004, as a UT2004 server would, until Ctrl-C."""
    if not LEAST_SPEED <= speed <= MOST_SPEED:
        raise InputError(f"--speed: give a number from {LEAST_SPEED:g} to {MOST_SPEED:g}, not {speed:g}.")
    plan = _plan_faults(faults, fault_rate, seed)
    variants = () if variant_names is None else parse_variants(variant_names)
    report = _reporter(fault_log)

    from agent.bots import check_playable, load_bot
    from arena.mock.network import Network
    from arena.mock.server import DEFAULT_READ_LIMIT, MockServer, Resident
    from bridge.game.teams import Mode
    from bridge.maps.load import USUAL_MAPS, load_map
    from smith.web.views.mock import HostServer

    residents = [Resident(Path(name).stem, load_bot(name)) for name in bot_names or ()]
    check_playable(*(resident.bot for resident in residents))
    mode = Mode[mode_name.name] if mode_name else Mode.DM
    world_map = load_map(map_name or USUAL_MAPS[mode])
    read_limit = read_limit or DEFAULT_READ_LIMIT
    page = page or page_port is not None
    with compile_notice():
        kind = HostServer if page else MockServer
        server = kind(
            world_map,
            residents,
            seed=seed,
            weapon_stay=weapon_stay,
            read_limit=read_limit,
            variants=variants,
            tick_rate=tick_rate,
            explain=_log_dropped if explain else None,
            mode=mode,
        )
        network = Network(server, host, port, speed, plan, report)
    with network, _page_of(network, host, page_port) as url, stopping_on_signals(network.stop):
        ports = network.ports
        if as_json:
            numbers = {f"{name}_port": number for name, number in ports._asdict().items()}
            print_json(numbers | ({"url": url} if url else {}))
        else:
            say(
                f"Serving {world_map.title} on {host}: "
                f"bot port {ports.bot}, control port {ports.control}, observer port {ports.observer}."
            )
            if url:
                say(f"People can watch and join at {url}")
            note(f"Join it with: smith play hunter --server {host}:{':'.join(map(str, ports))}")
        network.run()


def _page_of(
    network: "Network", host: str, port: int | None
) -> contextlib.AbstractContextManager[str | None]:
    """Yields the page's URL, if the server is one that has a page."""
    from smith.web.views.mock import HostServer, MockView

    if not isinstance(network.server, HostServer):
        return contextlib.nullcontext()

    from smith.web.server import serve_page

    return serve_page(functools.partial(MockView, network.server, network.lock), host, port)


def _log_dropped(line: str, reason: str) -> None:
    structlog.get_logger().warning(as_text(reason), line=line[:LONGEST_LOGGED])


def _plan_faults(kinds: str | None, rate: float | None, seed: int) -> FaultPlan:
    if rate is not None and not 0 < rate <= MOST_RATE:
        raise InputError(f"--fault-rate: give more than 0 and at most {MOST_RATE:g} a minute, not {rate:g}.")
    if rate is not None and kinds is None:
        raise InputError("--fault-rate says how often, and --faults says which. Add --faults all.")
    return FaultPlan(() if kinds is None else parse_faults(kinds), rate or DEFAULT_RATE, seed)


def _reporter(path: Path | None) -> Callable[[dict[str, Any]], None]:
    def append(text: str) -> None:
        if path is None:
            return
        try:
            with path.open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise InputError(
                f"--fault-log: cannot write {path}: {error.strerror}. Name a file in a folder that exists."
            ) from error

    def report(entry: dict[str, Any]) -> None:
        if entry["event"] == "fault":
            structlog.get_logger().info("Injected a fault", fault=entry["fault"], spoils=entry["spoils"])
        append(json.dumps({"time": round(time.time(), 3), **entry}) + "\n")

    append("")  # a bad path is told now, and not at the first fault
    return report
