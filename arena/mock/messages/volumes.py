"""VCH, which tells a bot of each volume that it enters. Leaving lava is entering the map's default volume."""

from collections.abc import Iterator

from arena.mock.game import MockGame
from arena.mock.messages.batches import ORIGIN
from arena.mock.messages.class_descriptions import HAZARD_DAMAGE, NONE
from arena.mock.players import MockPlayer
from arena.physics.space import NO_LAVA, lava_at
from arena.state import Hazard, has_height
from bridge.game.constants import BODY_HALF_HEIGHT, GRAVITY, GROUND_FRICTION, TERMINAL_SPEED
from bridge.gamebots.codec import Message, message

AIR_FRICTION = 0.3
LAVA_FRICTION = 4.0


def volume_change(game: MockGame, player: MockPlayer) -> Iterator[Message]:
    level, body = game.level, player.body
    if not has_height(level):
        return
    lava = lava_at(level, body.position, body.z - BODY_HALF_HEIGHT)
    if lava == player.life.lava:
        return
    player.life.lava, burns = lava, lava != NO_LAVA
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
        DamagePerSec=float(level.lava[lava].damage) if burns else 0.0,
        DamageType=HAZARD_DAMAGE[Hazard.LAVA].name if burns else NONE,
        NoInventory=burns,
        MoveProjectiles=False,
        NeutralZone=False,
    )
