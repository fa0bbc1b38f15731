"""Who killed whom, worked out from the tallies. Reading them takes nothing from the players' news."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from arena.state import ServerEventKind, World
from bridge.game.constants import TICK
from bridge.game.weapons_and_items import Weapon
from bridge.support.enum_names import name_of
from smith.web.protocol import Message
from smith.web.teams import FlagEvent, Named, team_of

FEED_LENGTH = 6

Cause: TypeAlias = tuple[int | None, Weapon]  # the killer, and with what


class PlayerScore(NamedTuple):
    score: int
    deaths: int


class Kill(NamedTuple):
    tick: int
    victim: Named
    killer: Named | None  # None for a suicide, and where the tallies leave it open
    weapon: Weapon = Weapon.NONE  # NONE where it is not known


def deaths_between(
    before: Mapping[int, PlayerScore], after: Mapping[int, PlayerScore]
) -> dict[int, int | None]:
    """Each player who died, with the only other one whose score rose meanwhile."""
    stayed = [player for player in after if player in before]
    scorers = [player for player in stayed if after[player].score > before[player].score]
    deaths: dict[int, int | None] = {}
    for victim in (player for player in stayed if after[player].deaths > before[player].deaths):
        suspects = [player for player in scorers if player != victim]
        suicide = after[victim].score < before[victim].score
        deaths[victim] = suspects[0] if len(suspects) == 1 and not suicide else None
    return deaths


class KillFeed:
    """Watches a World. Ask it after every tick."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._tallies = np.asarray(world.bodies)["tally"]
        self._deaths = self._tallies["deaths"]
        self._counted = self._deaths.tobytes()
        self._before = self._standings()

    @property
    def has_news(self) -> bool:
        return self._deaths.tobytes() != self._counted

    def kills(self, names: Mapping[int, str], told: Mapping[int, Cause] | None = None) -> list[Kill]:
        """Since the last call, among the players in `names`. `told` is what a server told the victims."""
        after = self._standings()
        deaths = deaths_between(self._before, after)
        self._before, self._counted = after, self._deaths.tobytes()
        causes = {victim: (killer, Weapon.NONE) for victim, killer in deaths.items()} | dict(told or {})
        return [self._kill(victim, causes[victim], names) for victim in deaths if victim in names]

    def _standings(self) -> dict[int, PlayerScore]:
        scores = (self._tallies["kills"] - self._tallies["suicides"]).tolist()
        return dict(enumerate(map(PlayerScore, scores, self._deaths.tolist())))

    def _kill(self, victim: int, cause: Cause, names: Mapping[int, str]) -> Kill:
        """The victim's own notice knows best, but a server may have delivered it already."""
        body, (killer, weapon) = self._world.bodies[victim], cause
        for notice in body.notices[: body.notice_count]:
            if notice.news == ServerEventKind.DIED:
                killer, weapon = int(notice.attacker), Weapon(notice.weapon)
        by = None
        if killer is not None and killer != victim and killer in names:
            by = Named(killer, names[killer], team_of(self._world, killer))
        dead = Named(victim, names[victim], team_of(self._world, victim))
        return Kill(int(self._world.tick), dead, by, weapon)


def feed(kills: Sequence[Kill], flag_events: Sequence[FlagEvent] = ()) -> list[Message]:
    """The latest, newest first."""
    events: list[Kill | FlagEvent] = [*kills[-FEED_LENGTH:], *flag_events[-FEED_LENGTH:]]
    latest = sorted(events, key=lambda event: event.tick)[-FEED_LENGTH:]
    return [{"time": round(event.tick * TICK, 2), **_line(event)} for event in reversed(latest)]


def _line(event: Kill | FlagEvent) -> Message:
    if isinstance(event, FlagEvent):
        return {"flag": event.flag, "what": event.what, "player": event.player and event.player._asdict()}
    killer = event.killer and event.killer._asdict()
    return {"victim": event.victim._asdict(), "killer": killer, "weapon": name_of(event.weapon)}
