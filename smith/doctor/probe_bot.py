"""The doctor's bot. It reads every batch as the server wrote it, where a playing bot skips to the newest."""

from collections.abc import Sequence
from typing import NamedTuple

from bridge.gamebots.codec import Message, Triple, facing_of, message
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.handshake import read_handshake
from bridge.gamebots.link import ask_for_period, check_period
from bridge.support.cleanup import on_failure

NAME = "Smith_doctor"
FAR = 10_000.0


class Batch(NamedTuple):
    time: float
    own: Message  # SLF

    @property
    def location(self) -> Triple:
        return self.own.vector("Location")

    @property
    def position(self) -> complex:
        x, y, _ = self.location
        return complex(x, y)

    @property
    def facing(self) -> complex:
        return facing_of(self.own.rotator("Rotation").yaw)

    def far_point(self, direction: complex) -> Triple:
        point, (*_, z) = self.position + FAR * direction, self.location
        return point.real, point.imag, z


class ProbeBot:
    """It has joined once made."""

    def __init__(self, server: Server) -> None:
        self.connection = Connection(server, Port.BOT, NAME)
        self.heard: list[Message] = []
        with on_failure(self.connection.close):
            self.heard += self.connection.handshake()
            self.ask([message("INIT", Name=NAME, ManualSpawn=False, AutoTrace=False)], "INITED")
            self.handshake = read_handshake(self.heard)

    @property
    def deaths(self) -> int:
        return sum(line.kind == "DIE" for line in self.heard)

    def ask(self, commands: Sequence[Message], answer: str) -> Message:
        self.connection.send(commands)
        self.heard += self.connection.take_through(answer)
        return self.heard[-1]

    def order(self, *commands: Message) -> Batch:
        """The first batch after the server has read the commands."""
        self.ask([*commands, message("PING")], "PONG")
        return self.next_batch()

    def next_batch(self) -> Batch:
        time = self.ask([], "BEG").number("Time")
        return Batch(time, self.ask([], "SLF"))

    def batches(self, first: Batch, seconds: float) -> list[Batch]:
        """`first`, and those that follow it for so many game seconds."""
        batches = [first]
        while first.time <= batches[-1].time < first.time + seconds:
            batches.append(self.next_batch())
        return batches

    def set_period(self, period: float) -> None:
        check_period(self.connection.where, period, self.ask([ask_for_period(period)], "CONFCH"))
