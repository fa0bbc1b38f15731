"""Trips to items and places. A bot judges arrival and failure from its Observations alone."""

from agent.memory import Memory, TripGoal
from bridge.game.constants import RUN_SPEED
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas, is_reachable
from bridge.space.geometry import Vector, length, squared
from bridge.support.rng import pick
from bridge.world import NO_ITEM, Action, Observation, Self, go_to

ARRIVED = 50.0
ARRIVED_HEIGHT = 100.0
TRIP_ALLOWANCE = 10.0  # seconds, on top of a few times the straight run
WINDING = 3.0
SHUN_TIME = 10.0


@compiled
def has_arrived(me: Self, position: Vector, z: float) -> bool:
    return squared(position - me.position) < ARRIVED**2 and abs(z - me.z) < ARRIVED_HEIGHT


@compiled
def set_out(memory: Memory, observation: Observation, purpose: TripGoal, position: Vector, z: float) -> None:
    errand = memory.errand
    errand.purpose, errand.index, errand.position, errand.z = purpose, NO_ITEM, position, z
    straight_run = length(position - observation.me.position) / RUN_SPEED
    errand.deadline = observation.time + TRIP_ALLOWANCE + WINDING * straight_run


@compiled
def fetch(memory: Memory, atlas: Atlas, observation: Observation, purpose: TripGoal, item: int) -> None:
    set_out(memory, observation, purpose, atlas.items[item].position, atlas.items[item].z)
    memory.errand.index = item


@compiled
def review_errand(memory: Memory, observation: Observation) -> None:
    """End a trip that is over. An item that it could not reach, or could not take, is shunned for a while."""
    errand, now = memory.errand, observation.time
    if errand.purpose == TripGoal.NONE:
        return
    if errand.index != NO_ITEM and memory.item_due[errand.index] > errand.deadline:
        errand.purpose = TripGoal.NONE
    elif now > errand.deadline or has_arrived(observation.me, errand.position, errand.z):
        errand.purpose = TripGoal.NONE
        if errand.index != NO_ITEM and memory.item_due[errand.index] <= now:
            memory.item_shunned_until[errand.index] = now + SHUN_TIME


@compiled
def carry_on(memory: Memory, action: Action) -> None:
    if memory.errand.purpose != TripGoal.NONE:
        go_to(action, memory.errand.position, memory.errand.z)


@compiled
def roam(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    """Walk to one navigation point after another, at random."""
    if memory.errand.purpose != TripGoal.ROAM:
        memory.errand.purpose = TripGoal.NONE
        if atlas.node_count > 0:
            node = pick(memory.dice, atlas.node_count)
            if is_reachable(atlas, node):
                set_out(memory, observation, TripGoal.ROAM, atlas.nodes[node].position, atlas.nodes[node].z)
    carry_on(memory, action)
