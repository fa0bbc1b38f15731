"""The one place that chooses where rounds are played."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from agent.bots import check_playable
from agent.plugins.compiling import compile_plugins
from arena.rounds import RULES_VERSION
from bridge.errors import InputError
from bridge.gamebots.address import Address, parse_address
from bridge.navigation.atlas import Atlas, HeightAtlas
from evolution.plan import Plan
from evolution.rounds.opponents import External, Opponent
from evolution.rounds.server_options import Bridge, ServerOptions
from evolution.rounds.sites import ArenaSite, Quake3Site, ServerSite, Site, site_type
from evolution.teacher import with_rule_base
from evolution.venues.arena import ArenaVenue
from evolution.venues.cluster import ClusterVenue
from evolution.venues.protocol import Venue
from evolution.venues.server.loadout import needs_floors
from evolution.venues.server.pool import ServerPool
from evolution.venues.server.sides import refuse_free_for_all
from evolution.venues.server.venue import ServerVenue
from smith.options.common import NOT_FOR_QUAKE3, refuse, warn_unused
from smith.options.server import DEFAULT_RETRY_MINUTES
from smith.output.terminal import compile_notice, note
from smith.output.wording import counted, duration
from smith.workflows.connect import open_access, warn_of_speed
from smith.workflows.survey import arena_map, survey_with_progress

_DASK_ALONE = "--dask plays arena rounds on a cluster's own workers. Leave out --server and --workers."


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
        return replace(self, servers=self.servers or site.servers, options=site.resumed_options(self.options))


@contextlib.contextmanager
def open_venue(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    """The venue, and what the run store remembers of it. Any compiling inside the block is announced."""
    check_playable(*plan.other_bots)
    compile_plugins(_kinds_of_atlas(plan))
    with compile_notice(), _OPENERS[site_type(plan.experiment.engine, choice.live)](choice, plan) as opened:
        yield opened


def _kinds_of_atlas(plan: Plan) -> set[type[Atlas]]:
    maps = (plan.map, *plan.more_maps) if plan.map else ()
    return {HeightAtlas if each.height else Atlas for each in maps} or {Atlas, HeightAtlas}


def ready_for(venue: Venue, plan: Plan) -> Plan:
    """The plan with its rule base. For a server, a missing one is recorded on a copy of its map."""
    experiment = plan.experiment
    needs_recording = experiment.evolves_grids and not (plan.rule_base or experiment.rule_base.file)
    survey = venue.survey() if needs_recording and venue.live else None
    recorded = with_rule_base(plan.model_copy(update={"map": arena_map(survey)}) if survey else plan)
    return recorded.model_copy(update={"map": plan.map})


def survey_for(venue: Venue, *players: Opponent, evolves_grids: bool = False) -> None:
    """If a grid will need it, survey a server's map now, and not inside the first round."""
    if venue.live and (evolves_grids or needs_floors(*players)):
        venue.survey()


def tell_duration(venue: Venue, rounds: int, seconds: float, at_once: int) -> None:
    """On a server, where it can be all night, say how long so many rounds will take."""
    if venue.live and rounds and (estimate := venue.estimate(rounds, seconds, at_once)):
        real_seconds, servers = estimate
        where = "this server" if servers == 1 else f"{servers} servers"
        note(f"{counted(rounds, 'round')} on {where} will take about {duration(real_seconds)}.")


@contextlib.contextmanager
def _open_arena(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    assert plan.map is not None
    refuse("is for rounds on a server. Add --server, or leave it out.", **choice.options._asdict())
    if choice.dask is not None and choice.workers:
        raise InputError(_DASK_ALONE)
    venue = (
        ArenaVenue(plan.map, choice.workers) if choice.dask is None else ClusterVenue(plan.map, choice.dask)
    )
    with contextlib.closing(venue):
        yield venue, _site(ArenaSite, venue)


@contextlib.contextmanager
def _open_quake3(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    from evolution.venues.quake3.venue import Quake3Venue

    refuse(NOT_FOR_QUAKE3, server=choice.servers or None, dask=choice.dask, **choice.options._asdict())
    with contextlib.closing(Quake3Venue(plan, choice.workers)) as venue:
        yield venue, _site(Quake3Site, venue, server_options={"engine": venue.engine_version})


@contextlib.contextmanager
def _open_server(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    if choice.dask is not None:
        raise InputError(_DASK_ALONE)
    if not plan.experiment.is_night:  # whose arena has workers
        warn_unused("each server plays one round at a time", workers=choice.workers)
    refuse_free_for_all(plan.experiment.game)
    addresses, options = _parse_servers(choice.servers), choice.options
    minutes = DEFAULT_RETRY_MINUTES if options.retry_minutes is None else options.retry_minutes
    with open_access(choice.servers[0], options) as access:
        servers = [replace(access.server, address=address) for address in addresses]
        connect = functools.partial(
            ServerVenue,
            join=access.join,
            speed=options.speed,
            surveyor=survey_with_progress,
            remove_guests=bool(options.remove_guests),
            mode=plan.experiment.game.mode,
        )
        with contextlib.closing(ServerPool(servers, connect, minutes * 60)) as pool:
            if access.bridge is Bridge.POGAMUT or isinstance(plan.opponent, External):
                warn_of_speed(max(pool.speeds))
            kept, names = options._replace(bridge=access.bridge).remembered(), tuple(map(str, addresses))
            yield pool, _site(ServerSite, pool, servers=names, server_options=kept)


def _site(kind: type[Site], venue: Venue, **more: Any) -> Site:
    return kind(map_name=venue.map_name, rules_version=RULES_VERSION, **more)


def _parse_servers(texts: tuple[str, ...]) -> list[Address]:
    addresses = [parse_address(text) for text in texts]
    for address in addresses:
        if addresses.count(address) > 1:
            raise InputError(f"--server: {address} is given twice. A server plays one round at a time.")
    return addresses


_OPENERS = {ArenaSite: _open_arena, ServerSite: _open_server, Quake3Site: _open_quake3}
