"""A server's messages in, an `Observation` out: the same that the arena would give. No sockets here."""

import math
from collections import deque

from bridge.game.capacities import MAX_DEVICES, MAX_EVENTS, MAX_SEEN_ITEMS, MAX_SEEN_PROJECTILES, MAX_SOUNDS
from bridge.game.constants import LEDGE_RAYS, RADIANS_PER_UNIT
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.gamebots.class_names import WILDCARD_BASE, item_of, projectile_of, weapon_of
from bridge.gamebots.codec import GarbledError, Message, facing_of, parse_bool
from bridge.gamebots.damage_types import instigator_of, killer_of
from bridge.gamebots.handshake import Handshake, is_fighter, skip
from bridge.gamebots.inventory import Inventory
from bridge.gamebots.ledge_rays import LEDGE_RAY_IDS
from bridge.gamebots.player_ids import PlayerIds
from bridge.gamebots.team_perception import TeamPerception
from bridge.maps.model import Point
from bridge.records import Array, new
from bridge.world import (
    NO_ITEM,
    NOBODY,
    Event,
    EventKind,
    Observation,
    SeenItem,
    SeenLift,
    SeenPlayer,
    SeenProjectile,
    Self,
    Sound,
)

_STARTING_WEAPONS = (Weapon.ASSAULT_RIFLE, Weapon.SHIELD_GUN)
_SIGHTS = frozenset({"SLF", "PLR", "INV", "NAV", "ATR", "PRJ", "HRN", "HRP", "FLG"})


class Perception:
    """`take` every message in order, and `observe` whenever there is time to decide.

    Only the newest batch is looked at, but every event is kept until an Observation has carried it.
    """

    def __init__(self, handshake: Handshake) -> None:
        self.observation = new(Observation)
        self.roster = PlayerIds([*handshake.player_ids, handshake.own_id])
        self.inventory = Inventory()
        self.teams = TeamPerception(handshake.mode, handshake.teams, self.observation)
        self.server_time = 0.0  # at the newest BEG
        self.skipped_batches = 0
        self.changed_items: dict[int, ItemKind] = {}  # wildcard bases, by what they last held
        self._handshake = handshake
        self._origin: float | None = None
        self._arriving: list[Message] | None = None
        self._newest: list[Message] | None = None
        self._events: deque[Event] = deque()
        # Made once, because copying a record is far quicker than filling one.
        self._spots = {
            (index, present): _seen_item(index, present, item.kind, item.weapon, item.position)
            for index, item in enumerate(handshake.map.items)
            for present in (False, True)
        }
        self._wildcards = {
            index for item_id, index in handshake.item_by_id.items() if WILDCARD_BASE in item_id
        }
        self.observation.me.player = self.roster.number_of(handshake.own_id)

    @property
    def time(self) -> float:
        """Game seconds from the round's first batch to the newest."""
        return 0.0 if self._origin is None else round(self.server_time - self._origin, 2)

    def begin_round(self) -> None:
        """Forget all that came before the bot's last spawn, and count time from the next batch."""
        spawns = [event for event in self._events if event.what == EventKind.SPAWNED]
        self._events = deque(spawns[-1:])
        self._origin = self._newest = self._arriving = None
        self.skipped_batches = 0
        self.teams.forget_signals()

    def take(self, line: Message) -> None:
        """Raises GarbledError if the line cannot be used."""
        kind = line.kind
        if kind in _SIGHTS and self._arriving is not None:
            self._arriving.append(line)
        elif kind == "BEG":
            self._begin_batch(line)
        elif kind == "END" and self._arriving is not None:
            self.skipped_batches += self._newest is not None
            self._newest, self._arriving = self._arriving, None
        else:
            self._hear(line)
        self.inventory.take(line)

    def observe(self) -> bool:
        """Fill `observation` if a batch has come that it has not yet shown."""
        batch, self._newest = self._newest, None
        if batch is None or not self._look(batch):
            return False
        observation = self.observation
        observation.time = self.time
        observation.event_count = count = min(len(self._events), MAX_EVENTS)
        for index in range(count):
            observation.events[index] = self._events.popleft()
        self.teams.hand_over()
        return True

    def _begin_batch(self, line: Message) -> None:
        self._arriving = None
        self.server_time = line.number("Time")
        self._arriving = []
        if self._origin is None:
            self._origin = self.server_time

    def _hear(self, line: Message) -> None:
        number_of = self.roster.number_of
        self.teams.hear(line)
        match line.kind:
            case "SPW":
                self.inventory = Inventory()
                self._note(EventKind.SPAWNED)
            case "DAM":
                attacker = number_of(instigator_of(line))
                self._note(EventKind.HURT, player=attacker, amount=line.integer("Damage"))
            case "HIT":
                self._note(EventKind.HIT, player=number_of(line.text("Id")), amount=line.integer("Damage"))
            case "DIE":
                self._newest = None
                victim, killer = number_of(self._handshake.own_id), number_of(killer_of(line))
                self._note(EventKind.DIED, player=victim, killer=killer)
            case "KIL":
                victim, killer = number_of(line.text("Id")), number_of(killer_of(line))
                self._note(EventKind.PLAYER_DIED, player=victim, killer=killer)
            case "IPK":
                self._pick_up(line)
            case "JOIN":
                self.roster.expect(line.text("Id"))
            case "LEFT":
                self.roster.remove(line.text("Id"))

    def _pick_up(self, line: Message) -> None:
        index = self._handshake.item_by_id.get(line.text("Id"), NO_ITEM)
        kind, weapon = item_of(line.text("Type"))
        self._see_kind(index, kind)
        given = index == NO_ITEM and not line.flag("Dropped")
        if not (given and kind is ItemKind.WEAPON and weapon in _STARTING_WEAPONS):
            self._note(EventKind.PICKED_UP, index=index)

    def _see_kind(self, index: int, kind: ItemKind) -> None:
        if index in self._wildcards and kind and kind != self._spots[index, True].kind:
            self.changed_items[index] = self._spots[index, True].kind = self._spots[index, False].kind = kind

    def _note(
        self,
        what: EventKind,
        player: int = NOBODY,
        killer: int = NOBODY,
        amount: int = 0,
        index: int = NO_ITEM,
    ) -> None:
        self._events.append(new(Event, what=what, player=player, killer=killer, amount=amount, index=index))

    def _look(self, lines: list[Message]) -> bool:
        """Whether the batch had the bot's own state, without which the rest is no use."""
        saw_self = False
        players: dict[int, Message] = {}
        spots: dict[int, bool] = {}
        dropped: list[SeenItem] = []
        self.observation.lift_count = self.observation.projectile_count = self.observation.sound_count = 0
        self.observation.ledges[:] = [False] * LEDGE_RAYS
        for line in lines:
            try:
                if line.kind == "NAV":
                    if (index := self._handshake.item_by_spot.get(line.text("Id"))) is not None:
                        spots.setdefault(index, line.flag("ItemSpawned"))
                    elif line.text("Id") in self._handshake.lift_ids and "Location" in line.fields:
                        self._see_lift(line.vector("Location"))
                elif line.kind == "INV":
                    if (index := self._handshake.item_by_id.get(line.text("Id"))) is not None:
                        spots[index] = True
                        self._see_kind(index, item_of(line.fields.get("Type", ""))[0])
                    else:
                        dropped.append(
                            _seen_item(NO_ITEM, True, *item_of(line.text("Type")), line.vector("Location"))
                        )
                elif line.kind == "PLR":
                    if is_fighter(line):
                        self.teams.see_player(line)
                        players[self.roster.number_of(line.text("Id"))] = line
                elif line.kind == "ATR":
                    if (ray := LEDGE_RAY_IDS.get(line.text("Id"))) is not None:
                        self.observation.ledges[ray] = not parse_bool(line.text("Result"))
                elif line.kind == "PRJ":
                    self._see_projectile(line)
                elif line.kind == "FLG":
                    self.teams.see_flag(line, self.roster)
                elif line.kind in ("HRN", "HRP"):
                    if saw_self:
                        self._hear_sound(line)
                else:
                    self._see_self(line)
                    saw_self = True
            except GarbledError as error:
                skip(line, error)
        self._see_players(players)
        self._see_items([self._spots[spot] for spot in sorted(spots.items())] + dropped)
        return saw_self

    def _see_lift(self, place: Point) -> None:
        observation, (x, y, z) = self.observation, place
        if observation.lift_count < MAX_DEVICES:
            observation.lifts[observation.lift_count] = new(SeenLift, position=complex(x, y), z=z)
            observation.lift_count += 1

    def _see_projectile(self, line: Message) -> None:
        observation, (weapon, fire) = self.observation, projectile_of(line.text("Type"))
        if observation.projectile_count < MAX_SEEN_PROJECTILES:
            seen = observation.projectiles[observation.projectile_count]
            _see_motion_of_projectile(seen, line)
            seen.weapon, seen.fire = weapon, fire
            observation.projectile_count += 1

    def _hear_sound(self, line: Message) -> None:
        """Only those of a known enemy or item. The line tells the place as seen from the bot."""
        observation, source = self.observation, line.text("Source")
        if self.teams.is_mate(source):
            return
        index = self._handshake.item_by_id.get(source, NO_ITEM)
        player = self.roster.number_of(source) if source in self.roster else NOBODY
        if (index != NO_ITEM or player != NOBODY) and observation.sound_count < MAX_SOUNDS:
            rotation, distance = line.rotator("Rotation"), line.number("Distance")
            pitch, me = rotation.pitch * RADIANS_PER_UNIT, observation.me
            position = me.position + facing_of(rotation.yaw) * distance * math.cos(pitch)
            observation.sounds[observation.sound_count] = new(
                Sound, player=player, index=index, position=position, z=me.z + distance * math.sin(pitch)
            )
            observation.sound_count += 1

    def _see_self(self, line: Message) -> None:
        me = self.observation.me
        self.teams.see_self(line)
        _see_motion(me, line)
        _, _, me.z_velocity = line.vector("Velocity")
        me.health = line.integer("Health")
        me.armor = line.integer("Armor")
        me.shooting = line.flag("Shooting")
        me.weapon = self.inventory.in_hand
        me.owns[:] = self.inventory.owned()
        me.ammo[:] = self.inventory.rounds()

    def _see_players(self, lines: dict[int, Message]) -> None:
        observation, listed = self.observation, sorted(item for item in lines.items() if item[0] != NOBODY)
        mates = [(number, line) for number, line in listed if self.teams.is_mate(line.text("Id"))]
        observation.mate_count = _describe(observation.mates, mates)
        observation.player_count = _describe(
            observation.players, [each for each in listed if each not in mates]
        )

    def _see_items(self, seen: list[SeenItem]) -> None:
        items = self.observation.items
        for place, item in enumerate(seen[:MAX_SEEN_ITEMS]):
            items[place] = item
        self.observation.item_count = min(len(seen), MAX_SEEN_ITEMS)


def _describe(players: Array[SeenPlayer], lines: list[tuple[int, Message]]) -> int:
    """Returns how many of the numbered lines could be read."""
    count = 0
    for number, line in lines:
        seen = players[count]
        try:
            _see_motion(seen, line)
            seen.player = number
            seen.weapon = weapon_of(line.text("Weapon"))
            seen.firing = Fire(max(Fire.HOLD, min(line.integer("Firing"), Fire.ALTERNATE)))
            count += 1
        except GarbledError as error:
            skip(line, error)
    return count


def _see_motion(body: Self | SeenPlayer, line: Message) -> None:
    x, y, body.z = line.vector("Location")
    body.position = complex(x, y)
    x, y, _ = line.vector("Velocity")
    body.velocity = complex(x, y)
    body.facing = facing_of(line.rotator("Rotation").yaw)


def _see_motion_of_projectile(seen: SeenProjectile, line: Message) -> None:
    x, y, seen.z = line.vector("Location")
    seen.position = complex(x, y)
    x, y, seen.z_velocity = line.vector("Velocity")
    seen.velocity = complex(x, y)


def _seen_item(index: int, present: bool, kind: ItemKind, weapon: Weapon, position: Point) -> SeenItem:
    x, y, z = position
    return new(SeenItem, index=index, present=present, kind=kind, weapon=weapon, position=complex(x, y), z=z)
