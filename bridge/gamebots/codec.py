"""GameBots lines, `TYPE {Key value} {Key value}`, to and from bytes. There are no sockets here.

Both roles write a `Message` with `encode`. They read differently: a client is strict, and skips
what it cannot trust (`MessageReader`); the real server takes anything, and makes of it what its
string functions happen to give (`CommandReader`).
"""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

MAX_LINE = 16384  # bytes. The longest real line, a weapon's ITC, has about 1,500
MAX_ARGUMENTS = 32  # the server ignores any more
FULL_TURN = 65536  # in a rotator's units
ENCODING = "latin-1"  # a server names none, and this one can read every byte

Triple = tuple[float, float, float]
Value = str | bool | int | float | Triple

_UNSAFE = re.compile(r"[^ -z|~]")  # braces, line ends and all else that is not printable ASCII
_KIND = re.compile(r"[A-Z_]+(?: [A-Z]+)?")  # a few have two words, such as LOST CHILD
_FIELD = re.compile(r"\{(\w+) ?([^}]*)\}")
_LINE = re.compile(rf"({_KIND.pattern})((?: *\{{\w+(?: [^}}]*)?\}})*) *")
_LEADING_NUMBER = re.compile(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_LARGEST = 1e12  # no figure of the game comes near, and it fits any record's field


class GarbledError(ValueError):
    """The other side sent something that is not what the protocol says."""


class GarbledLineError(GarbledError):
    def __init__(self, line: str) -> None:
        super().__init__(f"{line[:80]!r} is not a GameBots line")
        self.line = line


class Rotator(NamedTuple):
    pitch: int
    yaw: int
    roll: int


def format_float(value: float) -> str:
    if not math.isfinite(value):
        raise ValueError(f"GameBots has no way to write {value}")
    return f"{value:.2f}"


def format_vector(vector: Triple) -> str:
    return ",".join(map(format_float, vector))


def format_rotator(rotator: Rotator) -> str:
    return f"{rotator.pitch:d},{rotator.yaw:d},{rotator.roll:d}"


def format_value(value: Value) -> str:
    """The type picks the format: `5` is written 5 and `5.0` is written 5.00."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return format_float(value)
    if isinstance(value, Rotator):
        return format_rotator(value)
    if isinstance(value, tuple):
        return format_vector(value)
    return str(value)


def parse_float(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not -_LARGEST < value < _LARGEST:
        raise GarbledError(f"{text[:40]!r} is not a number")
    return value


def parse_int(text: str) -> int:
    return int(parse_float(text))


def parse_bool(text: str) -> bool:
    spelt = text.lower()
    if spelt not in ("true", "false"):
        raise GarbledError(f"{text[:40]!r} is neither True nor False")
    return spelt == "true"


def parse_vector(text: str) -> Triple:
    try:
        x, y, z = map(parse_float, text.split(","))
    except ValueError:
        raise GarbledError(f"{text[:40]!r} is not three numbers") from None
    return x, y, z


def parse_rotator(text: str) -> Rotator:
    return Rotator(*(int(angle) % FULL_TURN for angle in parse_vector(text)))


def yaw_of(facing: complex) -> int:
    return round(math.atan2(facing.imag, facing.real) / math.tau * FULL_TURN) % FULL_TURN


def facing_of(yaw: float) -> complex:
    angle = yaw / FULL_TURN * math.tau
    return complex(math.cos(angle), math.sin(angle))


class Message(NamedTuple):
    """One line. The getters raise GarbledError for a field that is missing or ill-formed."""

    kind: str
    fields: dict[str, str]

    def text(self, key: str) -> str:
        try:
            return self.fields[key]
        except KeyError:
            raise GarbledError(f"{self.kind} has no {key}") from None

    def integer(self, key: str) -> int:
        return parse_int(self.text(key))

    def number(self, key: str) -> float:
        return parse_float(self.text(key))

    def vector(self, key: str) -> Triple:
        return parse_vector(self.text(key))

    def rotator(self, key: str) -> Rotator:
        return parse_rotator(self.text(key))

    def flag(self, key: str) -> bool:
        """False if absent, since the server leaves out many flags that are false."""
        return parse_bool(self.fields.get(key, "False"))


def message(kind: str, /, **values: Value | None) -> Message:
    """A Message with the fields in the order given, less those that are None."""
    return Message(kind, {key: format_value(value) for key, value in values.items() if value is not None})


def plain(text: str) -> str:
    """`text` as it will go on the wire. There is no escaping, so whatever could end a field becomes `_`."""
    return _UNSAFE.sub("_", text)


def line_of(sent: Message) -> str:
    return " ".join([sent.kind, *(f"{{{key} {plain(value)}}}" for key, value in sent.fields.items())])


def encode(messages: Iterable[Message]) -> bytes:
    return "".join(f"{line_of(sent)}\r\n" for sent in messages).encode("ascii")


def parse_line(line: str) -> Message:
    """A server's line, without its line end."""
    whole = _LINE.fullmatch(line) if len(line) <= MAX_LINE else None
    if whole is None:
        raise GarbledLineError(line)
    # The first of two equal keys wins: a later one can only have come from a player's name.
    return Message(whole[1], dict(reversed(_FIELD.findall(whole[2]))))


class MessageReader:
    """The client's reading. Bytes may be split anywhere."""

    def __init__(self) -> None:
        self._unfinished = ""

    def feed(self, data: bytes) -> list[Message | GarbledLineError]:
        """One entry for each line that `data` completes."""
        *lines, unfinished = (self._unfinished + data.decode(ENCODING)).split("\n")
        self._unfinished = unfinished[: MAX_LINE + len("\r") + 1]  # enough to know it for too long
        read: list[Message | GarbledLineError] = []
        for line in lines:
            if line := line.removesuffix("\r"):
                try:
                    read.append(parse_line(line))
                except GarbledLineError as error:
                    read.append(error)
        return read


def cast_float(text: str) -> float:
    """A script's cast: the number that `text` starts with, or else zero."""
    number = _LEADING_NUMBER.match(text)
    return max(-_LARGEST, min(float(number[0]), _LARGEST)) if number else 0.0


def cast_int(text: str) -> int:
    return int(cast_float(text))


def cast_bool(text: str) -> bool:
    return text.lower() == "true" or cast_int(text) != 0


class Command(NamedTuple):
    """A line as the server understands it. The getters never fail: rubbish is zero, absent is empty."""

    kind: str
    arguments: tuple[tuple[str, str], ...]  # as spelt and in order, for CONF, which goes through them all

    def text(self, key: str) -> str:
        wanted = key.lower()
        return next((value for name, value in self.arguments if name.lower() == wanted), "")

    def has(self, key: str) -> bool:
        return self.text(key) != ""

    def integer(self, key: str) -> int:
        return cast_int(self.text(key))

    def number(self, key: str) -> float:
        return cast_float(self.text(key))

    def flag(self, key: str) -> bool:
        return cast_bool(self.text(key))

    def vector(self, key: str) -> Triple:
        return self._triple(key, ("x", "y", "z"))

    def rotator(self, key: str) -> Rotator:
        return Rotator(*map(int, self._triple(key, Rotator._fields)))

    def _triple(self, key: str, fallbacks: Iterable[str]) -> Triple:
        if text := self.text(key):
            separator = " " if " " in text else ","
            first, rest = _cut(text, separator)
            parts = [first, *_cut(rest, separator)]
        else:
            parts = [self.text(name) for name in fallbacks]
        x, y, z = map(cast_float, parts)
        return x, y, z


def _cut(text: str, separator: str) -> tuple[str, str]:
    """The server's way to split: with no separator, the first part is the empty one."""
    before, found, after = text.partition(separator)
    return (before, after) if found else ("", text)


class CommandReader:
    """The server's reading, quirks and all. Only the limit on a line's length is our own."""

    def __init__(self) -> None:
        self._unfinished = ""
        self._slots = [("", "")] * MAX_ARGUMENTS  # kept between lines, as the server keeps them

    def feed(self, data: bytes) -> list[Command]:
        return [command for _, command in self.feed_lines(data)]

    @property
    def unfinished(self) -> str:
        return self._unfinished

    def feed_lines(self, data: bytes) -> list[tuple[str, Command]]:
        """Each command with the line that it was read from."""
        text = (self._unfinished + data.decode(ENCODING)).removeprefix("\n")
        *lines, unfinished = text.replace("\r\n", "\r").split("\r")
        self._unfinished = unfinished[: MAX_LINE + len("\n") + 1]
        return [(line, self._read(line)) for line in lines if len(line) <= MAX_LINE]

    def _read(self, line: str) -> Command:
        # Slots are cleared and searched only up to the first empty key, so `{Key}` strands those after it.
        for slot in range(self._slots_in_use()):
            self._slots[slot] = ("", "")
        opening = -1
        for slot in range(MAX_ARGUMENTS):
            opening = line.find("{", opening + 1)
            if opening < 0:
                break
            self._slots[slot] = _cut(line[opening + 1 :].partition("}")[0], " ")
        return Command(line.partition(" ")[0].upper(), tuple(self._slots[: self._slots_in_use()]))

    def _slots_in_use(self) -> int:
        return next((slot for slot, (key, _) in enumerate(self._slots) if not key), MAX_ARGUMENTS)
