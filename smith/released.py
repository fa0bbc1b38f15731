"""Names of an earlier release that today's code has no need of. `bridge/released.toml` leads here."""

from typing import TYPE_CHECKING, Any

from smith.options.common import experiment_changes

if TYPE_CHECKING:
    from evolution.venues.protocol import Venue


def match_changes(assignments: list[str] | None, **options: object) -> dict[str, Any]:
    return experiment_changes(assignments, seed_bots=[], from_run="", **options)


def warm_up(venue: "Venue") -> None:
    if hasattr(venue, "warm_up"):
        venue.warm_up()
