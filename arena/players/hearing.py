"""What a player hears: shots, and items being taken. Walls muffle nothing. A mate's shots are left out."""

from arena.players.teams import are_mates
from arena.state import Body, SoundMade, World
from bridge.game.constants import HEARING_RANGE, SOUND_PERIOD, TICK
from bridge.jit import compiled, inlined
from bridge.space.geometry import Vector, squared
from bridge.world import NO_ITEM, NOBODY, Observation

SOUND_TICKS = round(SOUND_PERIOD / TICK)


@inlined
def sound_shot(world: World, body: Body) -> None:
    if body.shot_sound.tick == 0 or world.tick >= body.shot_sound.tick + SOUND_TICKS:
        make_sound(world, body.shot_sound, body.position, body.z, NO_ITEM)


@inlined
def make_sound(world: World, sound: SoundMade, position: Vector, z: float, index: int) -> None:
    sound.tick, sound.position, sound.z, sound.index = world.tick, position, z, index


@compiled
def listen(world: World, body: Body, observation: Observation) -> None:
    """Of each player's sounds since it last listened, it hears the latest shot and the latest pickup."""
    observation.sound_count = 0
    for player in range(world.player_limit):
        other = world.bodies[player]
        if not are_mates(world, observation.me.player, player):
            _hear(body, other.shot_sound, player, observation)
        _hear(body, other.pickup_sound, NOBODY, observation)
    body.listened_tick = world.tick


@inlined
def is_heard(body: Body, sound: SoundMade) -> bool:
    """Whether it is near enough, and was made since the body last listened."""
    return (
        sound.tick > max(body.listened_tick, body.spawn_tick)
        and squared(sound.position - body.position) + (sound.z - body.z) ** 2 < HEARING_RANGE**2
    )


@inlined
def _hear(body: Body, sound: SoundMade, player: int, observation: Observation) -> None:
    if is_heard(body, sound):
        heard = observation.sounds[observation.sound_count]
        heard.player, heard.index, heard.position, heard.z = player, sound.index, sound.position, sound.z
        observation.sound_count += 1
