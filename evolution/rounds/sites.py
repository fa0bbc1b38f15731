"""Where a run is played. A class says what holds at any site of its kind, and a run stores an instance."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from pydantic import Field, PlainSerializer

from bridge.support.files import Model
from evolution.rounds.server_options import Bridge, ServerOptions

_ONLY_ON_A_SERVER = dict.fromkeys(
    ("live_playoff", "game.allow_guests"), "these rounds are not played on a server"
)


class Site(Model):
    """Resuming goes back there unless told otherwise."""

    place: ClassVar[str]
    ignores: ClassVar[Mapping[str, str]]  # settings and sections, with the reason
    has_native_bots: ClassVar[bool] = True
    favours_a_side: ClassVar[bool] = False

    kind: str
    map_name: str
    rules_version: int | None  # of the arena and the bots' code. None if a program left it out
    servers: tuple[str, ...] = ()

    @property
    def server_options(self) -> dict[str, Any]:
        """What else can change a round's result, or is remembered for resuming."""
        return {}

    def describe(self) -> str:
        return f"on {', '.join(self.servers)}" if self.servers else self.place

    def why_not_replayable(self, played_under: int | None, rules_version: int) -> str:
        """Empty if a seed repeats a round of the version `played_under` in an arena of `rules_version`."""
        raise NotImplementedError

    def resumed_options(self, given: ServerOptions) -> ServerOptions:
        return given

    def changes_since(self, earlier: "Site") -> list[str]:
        """What makes the rounds here unlike those at `earlier`, in words."""
        before, now = earlier._conditions(), self._conditions()
        return [f"{name} is {now[name]}, and was {was}" for name, was in before.items() if was != now[name]]

    def _conditions(self) -> dict[str, object]:
        return {"the rules version": self.rules_version or "not known"}


class ArenaSite(Site):
    place = "in the arena"
    ignores = _ONLY_ON_A_SERVER
    has_native_bots = False

    kind: Literal["arena"] = "arena"

    def why_not_replayable(self, played_under: int | None, rules_version: int) -> str:
        if played_under == rules_version:
            return ""
        return (
            f"These rounds were played under version {played_under} of the arena's rules. "
            f"This Smith has version {rules_version}, so it cannot repeat them."
        )


class ServerSite(Site):
    place = "on a server"
    ignores: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("map", "trials.more_maps"), "a server plays its own map"),
        "playoff": "live_playoff takes its place on a server",
    }

    kind: Literal["server"] = "server"
    options: Annotated[ServerOptions, PlainSerializer(ServerOptions._asdict)]

    @property
    def server_options(self) -> dict[str, Any]:
        return {
            key: value for key, value in self.model_dump(mode="json")["options"].items() if key != "capture"
        }

    def why_not_replayable(self, played_under: int | None, rules_version: int) -> str:
        return (
            "These rounds were played on a server, where a seed does not repeat a round. "
            "`smith watch --server` shows them as they happen."
        )

    def resumed_options(self, given: ServerOptions) -> ServerOptions:
        """Naming a bridge or Pogamut's folder sets aside what was remembered of the other."""
        kept = self.options._replace(bridge=None) if given.pogamut else self.options
        options = kept._replace(
            **{name: value for name, value in given._asdict().items() if value is not None}
        )
        return options if options.bridge is Bridge.POGAMUT else options._replace(pogamut=given.pogamut)

    def _conditions(self) -> dict[str, object]:
        options = {"the bridge": self.options.bridge, "the speed": self.options.speed or 1.0}
        return super()._conditions() | options


class Quake3Site(Site):
    place = "in Quake III"
    ignores: ClassVar[Mapping[str, str]] = {
        **_ONLY_ON_A_SERVER,
        "trials.more_maps": "only the arena changes maps",
        "game.weapon_stay": "Quake III is played without pickups",
        "bot.skill": "in Quake III no server aims for a bot",
    }
    favours_a_side = True

    kind: Literal["quake3"] = "quake3"
    engine_version: str

    @property
    def server_options(self) -> dict[str, Any]:
        return {"engine": self.engine_version}

    def why_not_replayable(self, played_under: int | None, rules_version: int) -> str:
        return (
            "These rounds were played in Quake III, and only the arena's can be shown again. "
            "`smith challenge --game quake3` lets you meet a bot there."
        )

    def _conditions(self) -> dict[str, object]:
        return super()._conditions() | {"the engine": self.engine_version}


AnySite: TypeAlias = Annotated[ArenaSite | ServerSite | Quake3Site, Field(discriminator="kind")]


def site_type(engine: str, live: bool) -> type[Site]:
    """The kind of site for an experiment's `engine`, with or without a server."""
    return Quake3Site if engine == "quake3" else ServerSite if live else ArenaSite
