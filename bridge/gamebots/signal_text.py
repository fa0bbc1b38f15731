"""A signal as the text of a team message: `Signal 2 at X,Y,Z`, and perhaps ` enemy X,Y,Z` after that."""

import re

from bridge.game.capacities import MAX_COORDINATE
from bridge.game.teams import SIGNALS
from bridge.gamebots.codec import GarbledError, format_vector, parse_vector
from bridge.orders import Signal
from bridge.records import new

# A server with bIncludeFadeOutInMsg adds the last part.
_SIGNAL = re.compile(rf"Signal ([1-{SIGNALS}]) at (\S+)(?: enemy (\S+))?(?: FadeOut=.*)?")


def write_signal(signal: Signal) -> str:
    text = f"Signal {int(signal.number)} at {_write_place(signal.position, signal.z)}"
    return f"{text} enemy {_write_place(signal.enemy_position, signal.enemy_z)}" if signal.has_enemy else text


def read_signal(text: str) -> Signal | None:
    """None for any other text, since people chat on the same channel."""
    if not (found := _SIGNAL.fullmatch(text)):
        return None
    signal = new(Signal, number=int(found[1]), has_enemy=found[3] is not None)
    try:
        signal.position, signal.z = _read_place(found[2])
        if signal.has_enemy:
            signal.enemy_position, signal.enemy_z = _read_place(found[3])
    except GarbledError:
        return None
    return signal


def _write_place(position: complex, z: float) -> str:
    return format_vector((position.real, position.imag, z))


def _read_place(text: str) -> tuple[complex, float]:
    x, y, z = place = parse_vector(text)
    if max(map(abs, place)) > MAX_COORDINATE:
        raise GarbledError(f"{place} lies outside the game's world")
    return complex(x, y), z
