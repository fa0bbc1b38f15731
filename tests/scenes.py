"""A bare room in which a test places bodies and gives them orders."""

import functools

from agent.bots import GridBot
from agent.vocabulary import CELL_SIGNS, HIDDEN, OPEN, OPPONENT
from arena.match import join, new_world, spawn_at, step
from arena.players.apply_orders import obey
from arena.players.perception import observe
from arena.rounds import PreparedMap
from arena.rules.pickups import give
from bridge.game.constants import TICK
from bridge.game.weapons_and_items import ItemKind
from bridge.maps.model import Map
from bridge.orders import Aim, Mark, Move, Orders, Trigger
from bridge.records import new
from bridge.world import Observation

SIDE = 4000
PILLAR = ((1900, 2900), (2100, 2900), (2100, 3100), (1900, 3100))


@functools.cache
def room(*items):
    """A square with one pillar and a ring of nodes round it. An item is (kind, weapon, position)."""
    ring = [(1700, 2700, 44), (2300, 2700, 44), (2300, 3300, 44), (1700, 3300, 44)]
    nodes = [*ring, (1000, 1000, 44), (3000, 1000, 44), *((at.real, at.imag, 44) for *_, at in items)]
    links = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 4), (1, 5), (4, 5), *((4, 6 + i) for i in range(len(items)))]
    return PreparedMap(
        Map(
            name="room",
            floors=[{"outline": [(0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE)], "holes": [PILLAR]}],
            nodes=nodes,
            links=links + [(end, start) for start, end in links],
            starts=[{"position": nodes[4]}, {"position": nodes[5]}, {"position": nodes[2]}],
            items=[
                {"kind": kind, "weapon": weapon, "position": (at.real, at.imag, 44)}
                for kind, weapon, at in items
            ],
        )
    )


class Scene:
    def __init__(self, *items, seed=0, weapon_stay=False):
        self.stage = room(*items)
        self.level = self.stage.level
        self.world = new_world(self.level, seed, weapon_stay)

    def add(self, position, facing=1, skill=7, native=False):
        player = int(self.world.player_limit)
        join(self.world, player, skill, native)
        assert spawn_at(self.world, self.level, player, complex(position), complex(facing))
        return self.world.bodies[player]

    def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            step(self.world, self.level)

    def order(self, player, **parts):
        obey(self.world, self.level, player, new(Orders, **parts))

    def run(self, player, to, **parts):
        self.order(player, move=Move.RUN, first=to, second=to, **parts)

    def give(self, player, kind, weapon=0):
        give(self.world, player, int(kind), int(weapon))

    def arm(self, player, weapon):
        self.give(player, ItemKind.WEAPON, weapon)
        self.order(player, weapon=weapon)
        self.wait(1)

    def shoot(self, player, target, trigger=Trigger.PRIMARY):
        self.order(player, trigger=trigger, target=target)

    def shoot_once(self, player, target):
        self.shoot(player, target)
        self.wait(TICK)
        self.order(player, trigger=Trigger.RELEASE)

    def look(self, player):
        observation = new(Observation)
        observe(self.world, self.level, player, observation)
        return observation

    def events(self, player, what):
        observation = self.look(player)
        return [event for event in observation.events[: observation.event_count] if event.what == what]


def at_player(player):
    return new(Aim, mark=Mark.PLAYER, player=player)


def at_place(position, z=82):
    return new(Aim, mark=Mark.PLACE, position=position, z=z)


def closet(side=800):
    """A Map that is quickly surveyed: a small room with one pillar."""
    nodes = [(100, 100, 44), (side - 100, 100, 44), (side - 100, side - 100, 44)]
    pillar = [(310, 330), (470, 330), (470, 490), (310, 490)]
    return Map(
        name="closet",
        floors=[{"outline": [(0, 0), (side, 0), (side, side), (0, side)], "holes": [pillar]}],
        nodes=nodes,
        links=[(0, 1), (1, 0), (1, 2), (2, 1)],
        starts=[{"position": node} for node in nodes],
    )


def wall_watcher():
    """A grid bot that stands and fires. Its odd rules match in the closet, its even ones with no walls."""
    rules = []
    for opponent in (None, 1, 3, 5, 7):  # the whole closet lies within the centre cell
        for around in (OPEN, HIDDEN):
            cells = [OPEN if cell == 4 else OPPONENT if cell == opponent else around for cell in range(9)]
            signs = "".join(CELL_SIGNS[cell] for cell in cells)
            rules.append({"grid": f"{signs[:3]} {signs[3:6]} {signs[6:]}", "attack": True})
    return GridBot(grid={"width": 6000, "rules": rules})
