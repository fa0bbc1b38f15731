"""Lifts on the wire: each is a mover, with a navigation point that rides on it."""

from collections.abc import Iterator

from arena.mock.game import MockGame
from arena.mock.messages.class_descriptions import Fields
from arena.mock.nav_points import NavPoint, flat, lifted
from arena.rules.devices import raised_with
from arena.state import has_height
from bridge.game.constants import BODY_HALF_HEIGHT, TICK
from bridge.gamebots.codec import Message, Rotator, Triple, message


def movers(game: MockGame) -> Iterator[Message]:
    """For the handshake."""
    for centre in game.layout.lift_centres:
        yield message(
            "MOV",
            **_mover(game, centre, visible=False).fields,
            BasePos=lifted(flat(centre.location), centre.location[2] - BODY_HALF_HEIGHT),
            BaseRot=Rotator(0, 0, 0),
            DelayTime=0.0,
            NavPointMarker=centre.id,
        )


def lifts_in_view(game: MockGame) -> Iterator[Message]:
    """For a batch, from the Observation in `game.view`."""
    for centre in game.layout.lift_centres:
        if any(seen.position == flat(centre.location) for seen in game.view.lifts[: game.view.lift_count]):
            yield _mover(game, centre, visible=True)
            yield message("NAV", Id=centre.id, Location=_place_now(game, centre), Visible=True)


def lift_fields(game: MockGame, point: NavPoint) -> Fields:
    """What the handshake adds to a lift's centre or exit."""
    if point.lift is None:
        return {}
    if point.role == "LiftExit":
        return {"Mover": _mover_id(game, point), "LiftJumpExit": False, "NoDoubleJump": False}
    offset = (0.0, 0.0, BODY_HALF_HEIGHT)
    return {"Location": _place_now(game, point), "Mover": _mover_id(game, point), "LiftOffset": offset}


def _mover_id(game: MockGame, point: NavPoint) -> str:
    return game.layout.id_of(f"Mover{point.lift}")


def _place_now(game: MockGame, centre: NavPoint) -> Triple:
    assert centre.lift is not None
    return lifted(flat(centre.location), centre.location[2] + game.world.lifts[centre.lift].raised)


def _mover(game: MockGame, centre: NavPoint, visible: bool) -> Message:
    assert has_height(game.level)
    assert centre.lift is not None
    lift, state = game.level.lifts[centre.lift], game.world.lifts[centre.lift]
    speed = float(raised_with(lift, state.ride_end - game.world.time - TICK) - state.raised) / TICK
    return message(
        "MOV",
        Id=_mover_id(game, centre),
        Location=lifted(lift.position, lift.bottom + state.raised),
        Visible=visible,
        DamageTrig=False,
        Type="Engine.Mover",
        IsMoving=abs(speed) > 1,
        Velocity=(0.0, 0.0, speed),
        MoveTime=float(lift.move_time),
        OpenTime=float(lift.open_time),
        State="StandOpenTimed",
    )
