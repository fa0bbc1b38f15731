"""Lifts and doors on the wire. Each is a mover, marked by a navigation point that a lift carries along."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.mock.game import MockGame
from arena.mock.messages.class_descriptions import Fields
from arena.mock.nav_points import NavPoint, flat, lifted
from arena.mock.players import MockPlayer
from arena.players.perception import sees_thing
from arena.rules.devices import raised_with
from arena.state import DoorRecord, LiftRecord, has_height
from bridge.game.constants import BODY_HALF_HEIGHT, TICK
from bridge.gamebots.codec import Message, Rotator, Triple, message

MOVER_NEAR_RANGE = 300.0  # on every axis. A mover this near is reported whichever way one faces
FLOOR_CLEARANCE = 8.0  # a mover's location lies in the floor, where no sight line ends


class MoverState(NamedTuple):
    marker: NavPoint
    device: LiftRecord | DoorRecord
    raised: float
    speed: float  # upwards
    state: str

    @property
    def base(self) -> Triple:
        return lifted(flat(self.marker.location), self.device.bottom)

    @property
    def location(self) -> Triple:
        return lifted(flat(self.marker.location), self.device.bottom + self.raised)


def listed_movers(game: MockGame) -> Iterator[Message]:
    """For the handshake."""
    for mover in _movers(game):
        yield message(
            "MOV",
            **_describe(mover, visible=None).fields,
            BasePos=mover.base,
            BaseRot=Rotator(0, 0, 0),
            DelayTime=0.0,
            NavPointMarker=mover.marker.id,
        )


def movers_in_view(game: MockGame, player: MockPlayer) -> Iterator[Message]:
    for mover in _movers(game):
        place = mover.location
        near = all(abs(a - b) < MOVER_NEAR_RANGE for a, b in zip(place, player.location, strict=True))
        if near or sees_thing(game.level, player.body, flat(place), place[2] + FLOOR_CLEARANCE):
            yield _describe(mover, visible=True)


def lift_centres_in_view(game: MockGame) -> Iterator[Message]:
    """From the Observation in `game.view`."""
    seen = {lift.position for lift in game.view.lifts[: game.view.lift_count]}
    for index, centre in game.layout.lift_centres.items():
        if flat(centre.location) in seen:
            yield message("NAV", Id=centre.id, Location=_place_now(game, index), Visible=True)


def mover_fields(game: MockGame, point: NavPoint) -> Fields:
    """What the handshake adds to a door's point, and to a lift's centre or exit."""
    fields: Fields = {"Mover": point.mover} if point.mover else {}
    if point.role == "LiftExit":
        return fields | {"LiftJumpExit": False, "NoDoubleJump": False}
    for index, centre in game.layout.lift_centres.items():
        if centre is point:
            fields |= {"Location": _place_now(game, index), "LiftOffset": (0.0, 0.0, BODY_HALF_HEIGHT)}
    return fields


def _place_now(game: MockGame, lift: int) -> Triple:
    x, y, z = game.layout.lift_centres[lift].location
    return x, y, z + float(game.world.lifts[lift].raised)


def _movers(game: MockGame) -> Iterator[MoverState]:
    level, world = game.level, game.world
    if not has_height(level):
        return
    for index, centre in game.layout.lift_centres.items():
        lift, ride = level.lifts[index], world.lifts[index]
        speed = (raised_with(lift, ride.ride_end - world.time - TICK) - ride.raised) / TICK
        yield MoverState(centre, lift, ride.raised, speed, "StandOpenTimed")
    for index, point in enumerate(game.layout.door_points):
        door, state = level.doors[index], world.doors[index]
        height = door.top - door.bottom
        way = (state.raised < height) if world.time < state.closing_time else -int(state.raised > 0)
        yield MoverState(point, door, state.raised, way * height / door.move_time, "TriggerOpenTimed")


def _describe(mover: MoverState, visible: bool | None) -> Message:
    return message(
        "MOV",
        Id=mover.marker.mover,
        Location=mover.location,
        Visible=visible,
        DamageTrig=False,
        Type="Engine.MoverState",
        IsMoving=bool(abs(mover.speed) > 1),
        Velocity=(0.0, 0.0, float(mover.speed)),
        MoveTime=float(mover.device.move_time),
        OpenTime=float(mover.device.open_time),
        State=mover.state,
    )
