"""Whether a body, driven by the pilot, gets to each start and item of a map."""

from arena.match import join, new_world, step
from arena.players.apply_orders import obey
from arena.players.perception import observe
from arena.rounds import PreparedMap
from arena.rules.pickups import TOUCH, TOUCH_HEIGHT
from arena.rules.spawning import begin_life
from arena.state import Level, World
from bridge.game.constants import DEFAULT_BATCH_PERIOD, TICK
from bridge.jit import entry_point
from bridge.maps.model import Point
from bridge.navigation.atlas import Atlas
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Orders
from bridge.records import Record, new
from bridge.space.geometry import squared
from bridge.support.rng import new_rng
from bridge.world import NOBODY, Action, Observation

LONGEST_TRIP = 120.0
TICKS_PER_DECISION = round(DEFAULT_BATCH_PERIOD / TICK)


class Trip(Record):
    pilot: Pilot
    observation: Observation
    action: Action
    orders: Orders


def places_missed(stage: PreparedMap) -> tuple[list[Point], int]:
    """The places that it did not get to, and the number tried. Each gets one trip, from the next start."""
    game_map = stage.map
    places = [start.position for start in game_map.starts] + [item.position for item in game_map.items]
    places += game_map.height.unused_starts if game_map.height else ()
    count = len(game_map.starts)
    missed = [place for index, place in enumerate(places) if not travel(stage, (index + 1) % count, place)[0]]
    return missed, len(places)


def travel(stage: PreparedMap, start: int, goal: Point, seconds: float = LONGEST_TRIP) -> tuple[bool, World]:
    """Send a lone body from a start to `goal`. Says whether it arrived alive, and gives the world then."""
    world, trip = new_world(stage.level, seed=0), new(Trip)
    join(world, 0, skill=0)
    world.bodies[0].manual_spawn = world.bodies[0].ignores_items = True
    x, y, z = goal
    trip.action = new(Action, travel=True, goal=complex(x, y), goal_z=z, target=NOBODY)
    trip.pilot.dice = new_rng(start)
    return _drive(world, stage.level, stage.atlas, trip, start, round(seconds / TICK)), world


@entry_point
def _drive(world: World, level: Level, atlas: Atlas, trip: Trip, start: int, ticks: int) -> bool:
    body, action, place = world.bodies[0], trip.action, level.starts[start]
    begin_life(world, level, 0, place.position, place.z, place.facing)
    for tick in range(ticks):
        if tick % TICKS_PER_DECISION == 0:
            observe(world, level, 0, trip.observation)
            give_orders(trip.pilot, atlas, trip.observation, action, trip.orders)
            obey(world, level, 0, trip.orders)
        step(world, level)
        if not body.alive:
            return False
        if squared(body.position - action.goal) < TOUCH**2 and abs(body.z - action.goal_z) < TOUCH_HEIGHT:
            return True
    return False
