"""The bare room with two flag bases, and bodies in teams."""

import functools

from arena.match import join, new_world, spawn_at
from arena.rounds import PreparedMap
from bridge.game.teams import Mode
from tests.scenes import Scene, room

RED_BASE, BLUE_BASE = 500 + 1000j, 3500 + 1000j


@functools.cache
def room_with_bases():
    bases = tuple((base.real, base.imag, 44) for base in (RED_BASE, BLUE_BASE))
    return PreparedMap(room().map.model_copy(update={"bases": bases}))


class TeamScene(Scene):
    def __init__(self, mode=Mode.CTF):
        self.stage = room_with_bases()
        self.level = self.stage.level
        self.world = new_world(self.level, 0, mode=mode)

    def add(self, position, facing=1, skill=7, team=0):
        player = int(self.world.player_limit)
        join(self.world, player, skill, team=team)
        assert spawn_at(self.world, self.level, player, complex(position), complex(facing))
        return self.world.bodies[player]

    def put(self, player, position):
        self.world.bodies[player].position = position
        self.wait(0.1)
