"""The one place that chooses where rounds are played."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from arena.rounds import RULES_VERSION
from bridge.errors import InputError
from bridge.gamebots.address import Address, parse_address
from evolution.plan import Plan, Site
from evolution.rounds.round import External, Opponent, Venue
from evolution.search.grid.rule_base import with_rule_base
from evolution.venues.arena import ArenaVenue
from evolution.venues.cluster import ClusterVenue
from evolution.venues.server.loadout import needs_floors
from evolution.venues.server.pool import ServerPool
from evolution.venues.server.venue import ServerVenue
from smith.options.common import NOT_FOR_QUAKE3, refuse
from smith.options.server import DEFAULT_RETRY_MINUTES, Bridge, ServerOptions
from smith.output.terminal import compile_notice, note
from smith.output.wording import counted, duration
from smith.workflows.connect import open_access, warn_of_speed
from smith.workflows.survey import arena_map, survey_with_progress

_REMEMBERED_NUMBERS = ("speed", "timeout", "retry_minutes")


@runtime_checkable
class _Compiling(Protocol):
    def warm_up(self) -> None: ...


@dataclass(frozen=True)
class VenueChoice:
    """What the command line says about where to play."""

    workers: int | None = None
    servers: tuple[str, ...] = ()
    options: ServerOptions = field(default_factory=ServerOptions)
    dask: str | None = None  # a scheduler's address

    @property
    def live(self) -> bool:
        return bool(self.servers)

    def resuming(self, site: Site) -> "VenueChoice":
        """This choice, with what it leaves open taken from where the run was last played."""
        bridge, folder = map(site.server_options.get, ("bridge", "pogamut"))
        options = self.options
        if options.bridge is None and options.pogamut is None and isinstance(bridge, str):
            options = options._replace(bridge=Bridge(bridge))
        if options.bridge is Bridge.POGAMUT and options.pogamut is None and isinstance(folder, str):
            options = options._replace(pogamut=Path(folder))
        for name in _REMEMBERED_NUMBERS:
            if getattr(options, name) is None and isinstance(number := site.server_options.get(name), float):
                options = options._replace(**{name: number})  # type: ignore[arg-type]  # each takes a float
        return replace(self, servers=self.servers or site.servers, options=options)


@contextlib.contextmanager
def open_venue(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    """The venue, and what the run store remembers of it. Any compiling inside the block is announced."""
    if plan.experiment.engine == "quake3":
        with compile_notice(), _open_quake3(choice, plan) as opened:
            yield opened
        return
    if choice.dask is not None and (choice.live or choice.workers):
        raise InputError(
            "--dask plays arena rounds on a cluster's own workers. Leave out --server and --workers."
        )
    with compile_notice(), (_open_server if choice.live else _open_arena)(choice, plan) as opened:
        yield opened


def ready_for(venue: Venue, plan: Plan) -> Plan:
    """The plan with its rule base. For a server, a missing one is recorded on a copy of its map."""
    experiment = plan.experiment
    needs_recording = experiment.evolves_grids and not (plan.rule_base or experiment.rule_base.file)
    if not (isinstance(venue, ServerPool) and needs_recording):
        return with_rule_base(plan)
    on_copy = with_rule_base(plan.model_copy(update={"map": arena_map(venue.survey())}))
    return on_copy.model_copy(update={"map": plan.map})


def survey_for(venue: Venue, *players: Opponent, evolves_grids: bool = False) -> None:
    """If a grid will need it, survey a server's map now, and not inside the first round."""
    if isinstance(venue, ServerPool) and (evolves_grids or needs_floors(*players)):
        venue.survey()


def warm_up(venue: Venue) -> None:
    """Get any compiling done before a clock starts."""
    if isinstance(venue, _Compiling):
        venue.warm_up()


def tell_duration(venue: Venue, rounds: int, seconds: float, at_once: int) -> None:
    """On a server, where it can be all night, say how long so many rounds will take."""
    if isinstance(venue, ServerPool) and rounds:
        estimate = duration(venue.real_seconds(rounds, seconds, at_once))
        where = "this server" if len(venue.speeds) == 1 else f"{len(venue.speeds)} servers"
        note(f"{counted(rounds, 'round')} on {where} will take about {estimate}.")


@contextlib.contextmanager
def _open_arena(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    assert plan.map is not None
    for name, value in choice.options._asdict().items():
        if value is not None:
            raise InputError(
                f"--{name.replace('_', '-')} is for rounds on a server. Add --server, or leave it out."
            )
    venue: Venue = (
        ArenaVenue(plan.map, choice.workers) if choice.dask is None else ClusterVenue(plan.map, choice.dask)
    )
    with contextlib.closing(venue):
        yield venue, Site(map_name=venue.map_name, rules_version=RULES_VERSION)


@contextlib.contextmanager
def _open_quake3(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    from evolution.venues.quake3.venue import Quake3Venue

    refuse(NOT_FOR_QUAKE3, server=choice.servers or None, dask=choice.dask, **choice.options._asdict())
    with contextlib.closing(Quake3Venue(plan, choice.workers)) as venue:
        yield venue, Site(map_name=venue.map_name, server_options={"engine": venue.engine_version})


@contextlib.contextmanager
def _open_server(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    addresses, options = _parse_servers(choice.servers), choice.options
    minutes = DEFAULT_RETRY_MINUTES if options.retry_minutes is None else options.retry_minutes
    with open_access(choice.servers[0], options) as access:
        servers = [replace(access.server, address=address) for address in addresses]
        connect = functools.partial(
            ServerVenue, join=access.join, speed=options.speed, surveyor=survey_with_progress
        )
        with contextlib.closing(ServerPool(servers, connect, minutes * 60)) as pool:
            if access.bridge is Bridge.POGAMUT or isinstance(plan.opponent, External):
                warn_of_speed(max(pool.speeds))
            folder = str(options.pogamut.expanduser().absolute()) if options.pogamut else None
            numbers = {name: getattr(options, name) for name in _REMEMBERED_NUMBERS}
            yield (
                pool,
                Site(
                    map_name=pool.map_name,
                    servers=tuple(map(str, addresses)),
                    server_options={"bridge": access.bridge.value, "pogamut": folder, **numbers},
                ),
            )


def _parse_servers(texts: tuple[str, ...]) -> list[Address]:
    addresses = [parse_address(text) for text in texts]
    for address in addresses:
        if addresses.count(address) > 1:
            raise InputError(f"--server: {address} is given twice. A server plays one round at a time.")
    return addresses
