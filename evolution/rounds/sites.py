"""Where a run is played. A class says what holds at any site of its kind, and a run stores an instance."""

from collections.abc import Mapping
from typing import ClassVar, Self

from pydantic import Field, JsonValue, TypeAdapter

from bridge.support.files import Model
from evolution.rounds.server_options import Bridge, ServerOptions

_SERVER_ONLY = dict.fromkeys(("live_playoff", "game.allow_guests"), "these rounds are not played on a server")
_ARENA_ONLY = dict.fromkeys(
    ("elitist.exploiter_period", "elitist.simplifying_rounds"), "only the arena has the rounds for that"
)


class Site(Model):
    """Resuming goes back there unless told otherwise. A run gives a plain Site the kind of its plan."""

    place: ClassVar[str] = "in the arena"
    ignores: ClassVar[Mapping[str, str]] = _SERVER_ONLY  # settings and sections, with the reason
    has_native_bots: ClassVar[bool] = True
    favours_a_side: ClassVar[bool] = False
    no_replay: ClassVar[str] = ""  # why no round of it can be shown again

    map_name: str
    rules_version: int | None = None  # of the arena and the bots' code
    servers: tuple[str, ...] = ()
    server_options: dict[str, JsonValue] = Field(default_factory=dict)  # and Quake III's `engine` version

    @classmethod
    def of(cls, site: "Site") -> Self:
        return cls(**dict(site))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Site) and dict(self) == dict(other)

    @property
    def options(self) -> ServerOptions:
        known = {key: value for key, value in self.server_options.items() if key in ServerOptions._fields}
        return TypeAdapter(ServerOptions).validate_python(known)

    def describe(self) -> str:
        return f"on {', '.join(self.servers)}" if self.servers else self.place

    def why_not_replayable(self, played_under: int | None, rules_version: int) -> str:
        """Empty if a seed repeats a round of the version `played_under` in an arena of `rules_version`."""
        if self.no_replay or played_under == rules_version:
            return self.no_replay
        return (
            f"These rounds were played under version {played_under} of the arena's rules. "
            f"This Smith has version {rules_version}, so it cannot repeat them."
        )

    def resumed_options(self, given: ServerOptions) -> ServerOptions:
        """Naming a bridge or Pogamut's folder sets aside what was remembered of the other."""
        kept = self.options._replace(bridge=None) if given.pogamut else self.options
        options = kept._replace(**{key: value for key, value in given._asdict().items() if value is not None})
        return options if options.bridge is Bridge.POGAMUT else options._replace(pogamut=given.pogamut)

    def changes_since(self, earlier: "Site") -> list[str]:
        """What makes the rounds here unlike those at `earlier`, in words."""
        before, now = earlier._conditions(), self._conditions()
        changed = (name for name, was in before.items() if was not in (None, now[name]))
        return [f"the {name} is {now[name]}, and was {before[name]}" for name in changed]

    def _conditions(self) -> dict[str, object]:
        options, engine = self.options, self.server_options.get("engine")
        return {
            "rules version": self.rules_version,
            "bridge": options.bridge,
            "speed": options.speed or 1.0,
            "engine": engine,
        }


class ArenaSite(Site):
    has_native_bots = False


class ServerSite(Site):
    place = "on a server"
    ignores: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("map", "trials.more_maps"), "a server plays its own map"),
        **_ARENA_ONLY,
        "playoff": "live_playoff takes its place on a server",
    }
    no_replay = (
        "These rounds were played on a server, where a seed does not repeat a round. "
        "`smith watch --server` shows them as they happen."
    )


class Quake3Site(Site):
    place = "in Quake III"
    ignores: ClassVar[Mapping[str, str]] = {
        **_SERVER_ONLY,
        **_ARENA_ONLY,
        "trials.more_maps": "only the arena changes maps",
        "game.weapon_stay": "Quake III is played without pickups",
        "bot.skill": "in Quake III no server aims for a bot",
    }
    favours_a_side = True
    no_replay = (
        "These rounds were played in Quake III, and only the arena's can be shown again. "
        "`smith challenge --game quake3` lets you meet a bot there."
    )


def site_type(engine: str, live: bool) -> type[Site]:
    """The kind of site for an experiment's `engine`, with or without a server."""
    return Quake3Site if engine == "quake3" else ServerSite if live else ArenaSite
