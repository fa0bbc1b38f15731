"""The one place that chooses where rounds are played."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from arena.rounds import RULES_VERSION
from evolution.arena_venue import ArenaVenue
from evolution.plan import Plan, Site
from evolution.rounds import Venue
from smith.terminal import compile_notice


@dataclass(frozen=True)
class VenueChoice:
    """What the command line says about where to play."""

    workers: int | None = None
    servers: tuple[str, ...] = ()

    @property
    def live(self) -> bool:
        return bool(self.servers)

    def resuming(self, site: Site) -> "VenueChoice":
        """This choice, with what it leaves open taken from where the run was last played."""
        return VenueChoice(self.workers, self.servers or site.servers)


@contextlib.contextmanager
def open_venue(choice: VenueChoice, plan: Plan) -> Iterator[tuple[Venue, Site]]:
    """The venue, and what the run store remembers of it. Any compiling inside the block is announced."""
    assert plan.map is not None
    with compile_notice(), contextlib.closing(ArenaVenue(plan.map, choice.workers)) as venue:
        yield venue, Site(map_name=venue.map_name, rules_version=RULES_VERSION)


def warm_up(venue: Venue) -> None:
    """Get any compiling done before a clock starts."""
    if isinstance(venue, ArenaVenue):
        venue.warm_up()
