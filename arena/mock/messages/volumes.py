"""VCH, which tells a bot of each volume that it enters. Leaving lava is entering the map's default volume."""

from collections.abc import Iterator

from arena.mock.game import MockGame
from arena.mock.messages.batches import ORIGIN
from arena.mock.messages.class_descriptions import HAZARD_DAMAGE, NONE
from arena.mock.players import MockPlayer
from arena.state import Body, Hazard, HeightLevel, has_height
from bridge.game.constants import BODY_HALF_HEIGHT, GRAVITY, GROUND_FRICTION, TERMINAL_SPEED
from bridge.gamebots.codec import Message, message

AIR_FRICTION = 0.3
LAVA_FRICTION = 4.0


def volume_change(game: MockGame, player: MockPlayer) -> Iterator[Message]:
    level = game.level
    if not has_height(level) or (lava := _lava_around(level, player.body)) == player.life.lava:
        return
    player.life.lava, burns = lava, lava is not None
    yield message(
        "VCH",
        Id=game.layout.id_of(f"LavaVolume{lava}" if burns else "DefaultPhysicsVolume"),
        ZoneVelocity=ORIGIN,
        ZoneGravity=(0.0, 0.0, -GRAVITY),
        GroundFriction=GROUND_FRICTION,
        FluidFriction=LAVA_FRICTION if burns else AIR_FRICTION,
        TerminalVelocity=TERMINAL_SPEED,
        WaterVolume=False,
        PainCausing=burns,
        Destructive=burns,
        DamagePerSec=0.0 if lava is None else float(level.lava[lava].damage),
        DamageType=HAZARD_DAMAGE[Hazard.LAVA].name if burns else NONE,
        NoInventory=burns,
        MoveProjectiles=False,
        NeutralZone=False,
    )


def _lava_around(level: HeightLevel, body: Body) -> int | None:
    x, y, feet = body.position.real, body.position.imag, body.z - BODY_HALF_HEIGHT
    for index in range(level.lava_count):
        lava = level.lava[index]
        over = lava.low.real <= x <= lava.high.real and lava.low.imag <= y <= lava.high.imag
        if over and lava.low_z <= feet <= lava.high_z:
            return index
    return None
