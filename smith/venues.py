"""The one place that chooses where rounds are played."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena.rounds import RULES_VERSION
from bridge.errors import InputError
from evolution.arena_venue import ArenaVenue
from evolution.live.equipment import needs_floors
from evolution.live.venue import ServerVenue
from evolution.plan import Plan, Site
from evolution.rounds import External, Opponent, Venue
from evolution.rule_base import with_rule_base
from smith.server_options import Bridge, ServerOptions
from smith.servers import open_access, warn_of_speed
from smith.surveys import arena_map, survey_with_progress
from smith.terminal import compile_notice, note
from smith.wording import counted, duration


@dataclass(frozen=True)
class VenueChoice:
    """What the command line says about where to play."""

    workers: int | None = None
    servers: tuple[str, ...] = ()
    options: ServerOptions = field(default_factory=ServerOptions)

    @property
    def live(self) -> bool:
        return bool(self.servers)

    def resuming(self, site: Site) -> "VenueChoice":
        """This choice, with what it leaves open taken from where the run was last played."""
        bridge, folder, speed = map(site.server_options.get, ("bridge", "pogamut", "speed"))
        options = self.options
        if options.bridge is None and options.pogamut is None and isinstance(bridge, str):
            options = options._replace(bridge=Bridge(bridge))
        if options.bridge is Bridge.POGAMUT and options.pogamut is None and isinstance(folder, str):
            options = options._replace(pogamut=Path(folder))
        if options.speed is None and isinstance(speed, float):
            options = options._replace(speed=speed)
        return VenueChoice(self.workers, self.servers or site.servers, options)


@contextlib.contextmanager
def open_venue(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    """The venue, and what the run store remembers of it. Any compiling inside the block is announced."""
    with compile_notice(), (_open_server if choice.live else _open_arena)(choice, plan) as opened:
        yield opened


def ready_for(venue: Venue, plan: Plan) -> Plan:
    """The plan with its rule base. For a server, a missing one is recorded on a copy of its map."""
    experiment = plan.experiment
    needs_recording = experiment.evolves_grids and not (plan.rule_base or experiment.rule_base.file)
    if not (isinstance(venue, ServerVenue) and needs_recording):
        return with_rule_base(plan)
    on_copy = with_rule_base(plan.model_copy(update={"map": arena_map(venue.survey())}))
    return on_copy.model_copy(update={"map": plan.map})


def survey_for(venue: Venue, *players: Opponent, evolves_grids: bool = False) -> None:
    """If a grid will need it, survey a server's map now, and not inside the first round."""
    if isinstance(venue, ServerVenue) and (evolves_grids or needs_floors(*players)):
        venue.survey()


def warm_up(venue: Venue) -> None:
    """Get any compiling done before a clock starts."""
    if isinstance(venue, ArenaVenue | ServerVenue):
        venue.warm_up()


def tell_duration(venue: Venue, rounds: int, seconds: float) -> None:
    """On a server, where it can be all night, say how long so many rounds will take."""
    if isinstance(venue, ServerVenue) and rounds:
        estimate = duration(venue.real_seconds(rounds, seconds))
        note(f"{counted(rounds, 'round')} on this server will take about {estimate}.")


@contextlib.contextmanager
def _open_arena(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    assert plan.map is not None
    for name, value in choice.options._asdict().items():
        if value is not None:
            raise InputError(f"--{name} is for rounds on a server. Add --server, or leave it out.")
    with contextlib.closing(ArenaVenue(plan.map, choice.workers)) as venue:
        yield venue, Site(map_name=venue.map_name, rules_version=RULES_VERSION)


@contextlib.contextmanager
def _open_server(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    address, *more = choice.servers
    if more:
        raise InputError("--server: rounds are played on one server at a time. Give only one.")
    options = choice.options
    with (
        open_access(address, options) as access,
        contextlib.closing(
            ServerVenue(access.server, access.join, options.speed, survey_with_progress)
        ) as venue,
    ):
        if access.bridge is Bridge.POGAMUT or isinstance(plan.opponent, External):
            warn_of_speed(venue.speed())
        folder = str(options.pogamut.expanduser().absolute()) if options.pogamut else None
        yield (
            venue,
            Site(
                map_name=venue.map_name,
                servers=(str(access.server.address),),
                server_options={"bridge": access.bridge.value, "pogamut": folder, "speed": options.speed},
            ),
        )
