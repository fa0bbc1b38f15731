"""Kills, deaths and damage, counted from one bot's messages.

Damage is health lost, with no overkill. A server reports overkill too, so the counter follows the bot's own
health from message to message, and what the bot loses is exact. Nobody is told another's health, so what a
killing blow took from somebody else is an estimate. Harm by the map is nobody's credit, whomever the server
names.
"""

import dataclasses
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from bridge.game.constants import FULL_HEALTH, ITEMS
from bridge.game.weapons_and_items import ItemKind
from bridge.gamebots.class_names import item_of
from bridge.gamebots.codec import Message
from bridge.gamebots.damage_types import instigator_of, is_by_map, killer_of
from bridge.gamebots.player_ids import NO_ID

_HEALING = (ItemKind.HEALTH_VIAL, ItemKind.HEALTH_PACK, ItemKind.HEALTH_KEG)
_REMOTE_BOT = "RemoteBot"  # in the id of the only kind of player whose fatal hit is reported


@dataclass
class Counts:
    kills: int = 0
    deaths: int = 0
    suicides: int = 0  # deaths with no killer count too
    lost: int = 0  # all the health that the bot lost
    lost_to_others: int = 0  # neither to itself nor to the world
    dealt: int = 0  # to others, with an estimate for each killing blow
    others_deaths: int = 0
    others_suicides: int = 0
    map_deaths: int = 0  # those of the suicides that have no killer
    others_map_deaths: int = 0


@dataclass
class _Wounds:
    """Our hits on one life of another player."""

    total: int = 0
    last: int = 0
    batch: int = -1  # the one that the last hit followed


class EndedLife(NamedTuple):
    """Of an enemy, with one bot's part in it."""

    victim: str
    number: int  # how many of the victim's lives ended before
    hits: int  # all the damage that the bot was told it did
    last_hit: int
    was_killer: bool

    def correction(self, mates_hits: int = 0) -> int:
        """What to add to `hits` for the killing blow, which is reported with overkill or not at all."""
        if not self.was_killer:
            return 0
        earlier = self.hits + mates_hits
        if _REMOTE_BOT in self.victim:
            return -max(0, self.last_hit - killing_blow(earlier - self.last_hit, self.last_hit))
        return killing_blow(earlier, self.last_hit)


def killing_blow(earlier_hits: int, last_hit: int) -> int:
    """The health that a victim probably had left: what our earlier hits leave of a new body's.

    If that is little or nothing, the victim must have healed, and any part of one more hit is as likely as
    any other.
    """
    return max(FULL_HEALTH - earlier_hits, (last_hit + 1) // 2)


class ScoreCounter:
    def __init__(self, own_id: str) -> None:
        self._own_id = own_id
        self._health = FULL_HEALTH
        self._last_loss = 0
        self._restarting = False
        self._alive = True
        self._batch = 0
        self.mates: Collection[str] = ()  # their deaths are not counted among the others'
        self.clear()

    def clear(self) -> None:
        self._counts = Counts()
        self._wounds: dict[str, _Wounds] = {}
        self._deaths_of: Counter[str] = Counter()
        self.ended_lives: list[EndedLife] = []  # one for each of `others_deaths`, kept only in a team
        self.fighters: set[str] = set()  # every other player who hurt, was hurt, killed or died

    def counts(self) -> Counts:
        return dataclasses.replace(self._counts)

    def take(self, line: Message) -> None:
        match line.kind:
            case "BEG":
                self._batch += 1
            case "SLF":
                self._health = line.integer("Health")
            case "SPW":
                self._health, self._alive = FULL_HEALTH, True
            case "IPK":
                self._heal(line)
            case "DAM":
                self._suffer(line)
            case "HIT" if not is_by_map(line):
                self._hit(line.text("Id"), line.integer("Damage"))
            case "DIE" if not self._restarting:
                self._die(line)
            case "KIL" if not self._restarting:
                self._see_death(line)
            case "GAMERESTART":
                self._restarting = line.flag("Started")  # the deaths that a restart causes are nobody's
                self._wounds.clear()

    def _heal(self, line: Message) -> None:
        kind, _ = item_of(line.text("Type"))
        if kind in _HEALING:
            healed = min(self._health + line.integer("Amount"), int(ITEMS[kind].limit))
            self._health = max(self._health, healed)

    def _suffer(self, line: Message) -> None:
        loss = max(0, min(line.integer("Damage"), self._health))
        self._last_loss = 0 if is_by_map(line) else loss
        self._health -= loss
        self._counts.lost += loss
        self._counts.lost_to_others += self._last_loss
        self._meet(instigator_of(line))

    def _hit(self, victim: str, damage: int) -> None:
        if victim == self._own_id:  # this is the only sign that the DAM just before was our own doing
            self._counts.lost_to_others -= self._last_loss
            self._last_loss = 0
            return
        self._meet(victim)
        wounds = self._wounds.setdefault(victim, _Wounds())
        wounds.total += damage
        wounds.last, wounds.batch = damage, self._batch
        self._counts.dealt += damage

    def _die(self, line: Message) -> None:
        killer, self._alive = killer_of(line), False
        if is_by_map(line):  # a pit takes all that is left, with no DAM
            self._counts.lost += max(0, self._health)
            self._health = 0
        self._meet(killer)
        self._counts.deaths += 1
        self._counts.suicides += killer in (NO_ID, self._own_id)
        self._counts.map_deaths += killer == NO_ID

    def _see_death(self, line: Message) -> None:
        victim, killer = line.text("Id"), killer_of(line)
        self._meet(victim, killer)
        wounds = self._wounds.pop(victim, _Wounds())
        if victim in self.mates:
            return
        unseen = "DamageType" not in line.fields
        hit_was_due = killer == self._own_id and self._alive and _REMOTE_BOT in victim
        if unseen and hit_was_due and wounds.batch != self._batch:
            killer = NO_ID  # it fell some time after our last hit
        self._counts.others_deaths += 1
        self._counts.others_suicides += killer in (NO_ID, victim)
        self._counts.others_map_deaths += killer == NO_ID
        life = EndedLife(victim, self._deaths_of[victim], wounds.total, wounds.last, killer == self._own_id)
        self._counts.kills += life.was_killer
        self._counts.dealt += life.correction()
        if self.mates:
            self._deaths_of[victim] += 1
            self.ended_lives.append(life)

    def _meet(self, *player_ids: str) -> None:
        self.fighters |= set(player_ids) - {NO_ID, self._own_id}
