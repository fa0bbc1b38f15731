"""What the server knows of a player beyond the arena's Body."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.mock.connection import ClientConnection
from arena.mock.messages.class_descriptions import ItemClass
from arena.mock.nav_points import lifted
from arena.physics.space import NO_LAVA
from arena.state import Body, Hazard
from bridge.game.constants import (
    DEFAULT_BATCH_PERIOD,
    RADIANS_PER_UNIT,
    RUN_SPEED,
    TICK,
    TURN_RATE,
    WALK_SHARE,
)
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.gamebots.codec import Message, Rotator, Triple, yaw_of
from bridge.gamebots.modes import NO_TEAM
from bridge.orders import Mark
from bridge.records import Array

PASSES_PER_BATCH = 5  # the ini's locUpdateMultiplier
BYTE = 256
DEFAULT_ROTATION_RATE = Rotator(pitch=3072, yaw=round(TURN_RATE / RADIANS_PER_UNIT), roll=2048)


class AutoTrace(NamedTuple):
    yaw: float  # radians from the body's facing
    pitch: float
    length: float
    fast: bool = False
    hits_players: bool = False
    follows_floor: bool = False


class Jump(NamedTuple):
    time: float
    speed: float
    dodge: complex = 0j  # its direction, if it is a dodge


@dataclass
class Settings:
    """A remote bot's CONF, less what its Body holds."""

    vision_time: float = DEFAULT_BATCH_PERIOD
    sleep: float = TICK
    passes_per_batch: float = PASSES_PER_BATCH
    speed_multiplier: float = 1.0
    rotation_rate: Rotator = DEFAULT_ROTATION_RATE
    synchronous_off: bool = False
    sync_nav_points: bool = True
    auto_trace: bool = False
    show_debug: bool = False
    show_focal_point: bool = False
    draw_trace_lines: bool = False
    jmx: str = ""


@dataclass
class Life:
    """What is forgotten at each spawn."""

    had_batch: bool = False
    walking: bool = False
    loose_ammo: set[Weapon] = field(default_factory=set)  # carried for weapons that it does not hold
    second_jump: Jump | None = None
    wants_to_crouch: bool = False
    lava: int = NO_LAVA  # the volume that it was last told of


@dataclass(eq=False)
class MockPlayer:
    slot: int  # in the arena, where it is used again once the player has left
    id: str
    name: str
    body: Body
    connection: ClientConnection | None  # None for a native bot
    described: set[ItemClass] = field(default_factory=set)  # its connection has had their ITC
    settings: Settings = field(default_factory=Settings)
    life: Life = field(default_factory=Life)
    rays: dict[str, AutoTrace] = field(default_factory=dict)
    observers: list[ClientConnection] = field(default_factory=list)
    last_dodge: float = -math.inf
    bodies: Array[Body] | tuple[()] = ()  # everyone's, by slot
    killed_by: Hazard = Hazard.NONE  # until the news of that death is out
    team: int = NO_TEAM
    corpse: Triple | None = None  # where its last body lies
    shots_of_corpse: frozenset[tuple[Weapon, Fire]] = frozenset()  # in flight as this step began
    last_death: tuple[int, Weapon] | None = None  # the killer's slot and weapon, as a remote player was told
    waited_ticks: int = 0  # for a free start

    @property
    def location(self) -> Triple:
        return lifted(self.body.position, self.body.z - self.body.crouch)

    @property
    def velocity(self) -> Triple:
        return lifted(self.body.velocity, self.body.z_velocity)

    @property
    def rotation(self) -> Rotator:
        return Rotator(pitch=self.pitch, yaw=yaw_of(self.body.facing), roll=0)

    @property
    def pitch(self) -> int:
        """Towards the focus. The server holds it in a byte, so looking a little down reads nearly 65535."""
        body, focus = self.body, self.body.focus
        if focus.mark == Mark.NOTHING:
            return 0
        seen = self.bodies[focus.player] if focus.mark == Mark.PLAYER else focus
        angle = yaw_of(complex(abs(seen.position - body.position), seen.z - body.z))
        return angle // BYTE * (BYTE + 1)

    @property
    def score(self) -> int:
        tally = self.body.tally
        return int(tally.kills - tally.suicides + tally.bonus)

    def send(self, *messages: Message) -> None:
        if self.connection is not None:
            self.connection.send(*messages)

    def tell(self, *messages: Message) -> None:
        """An event, which those who observe the player hear of too."""
        self.send(*messages)
        self.tell_observers(*messages)

    def tell_observers(self, *messages: Message) -> None:
        for observer in self.observers:
            observer.overhear(*messages)

    def set_pace(self) -> None:
        share = WALK_SHARE if self.life.walking or self.body.crouch else 1.0
        self.body.run_speed = RUN_SPEED * self.settings.speed_multiplier * share
