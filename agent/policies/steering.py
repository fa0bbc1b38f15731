"""Raw steering as five whole numbers: forward, right, turn, fire and weapon. A signal may go with it."""

import numpy as np
from numpy.typing import NDArray

from agent.mind import AS_IT_STANDS, Mind
from agent.skills.basic_combat import USUAL_RANGE, draw_weapon, hunter_preference, is_armed
from agent.teams.signals import send
from bridge.game.teams import NO_SIGNAL, Mode
from bridge.game.weapons_and_items import Fire
from bridge.jit import entry_point
from bridge.space.geometry import length
from bridge.world import Observation

TURNS = (-90.0, -30.0, -8.0, 0.0, 8.0, 30.0, 90.0)  # degrees to the right
HOLD_FIRE, ALONG_THE_VIEW, AT_THE_ENEMY = range(3)
STEERING_SIZES = (3, 3, len(TURNS), 3, 2)


@entry_point
def steer(mind: Mind, observation: Observation, controls: NDArray[np.int64]) -> None:
    """Each control is below its size. Aimed at an enemy that is not in view, it holds its fire."""
    action, enemy, me = mind.action, mind.memory.enemy, observation.me
    mind.chosen = AS_IT_STANDS
    action.forward, action.right, action.turn = controls[0] - 1, controls[1] - 1, TURNS[controls[2]]
    if controls[3] == ALONG_THE_VIEW:
        action.fire = Fire.PRIMARY
    elif controls[3] == AT_THE_ENEMY and enemy.visible:
        action.fire, action.target = Fire.PRIMARY, enemy.player
    if controls[4] and is_armed(me):
        distance = length(enemy.position - me.position) if enemy.visible else USUAL_RANGE
        draw_weapon(mind.memory, observation, hunter_preference(me, distance).weapon, action)


@entry_point
def signal_mates(mind: Mind, observation: Observation, number: int) -> None:
    """As a rule's `send` does. `number` is at most SIGNALS."""
    if number != NO_SIGNAL and observation.mode != Mode.DM:
        send(number, mind.memory, observation, mind.action)
