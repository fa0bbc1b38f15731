"""The shock combo: a ball from the shock rifle, burst by its beam beside the enemy.

The bot stands meanwhile, so the ball flies along its line of sight and the beam cannot miss it by being late.
"""

from agent.memory import Memory, TripGoal
from agent.skills.basic_combat import draw_weapon
from bridge.game.constants import COMBO_COST, COMBO_RADIUS, FIRE_MODES
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import compiled
from bridge.space.geometry import dot, length, unit
from bridge.world import Action, Observation, face

_BALL = FIRE_MODES[Weapon.SHOCK_RIFLE, Fire.ALTERNATE]
RELOAD_FLIGHT = float(_BALL.speed * _BALL.interval)  # the ball is this far off before the beam can follow
FARTHEST = 2000.0
FLYING_AWAY_COSINE = 0.95
EARLY = 0.65 * COMBO_RADIUS  # over half of the ball's way between two decisions


@compiled
def try_combo(memory: Memory, observation: Observation, action: Action) -> bool:
    """False without the rifle, its ammunition, or an enemy in view at a fitting distance."""
    me, enemy = observation.me, memory.enemy
    distance = length(enemy.position - me.position)
    has_means = me.owns[Weapon.SHOCK_RIFLE.value] and me.ammo[Weapon.SHOCK_RIFLE.value] > COMBO_COST
    if not (has_means and enemy.visible and RELOAD_FLIGHT <= distance < FARTHEST):
        return False
    draw_weapon(memory, observation, Weapon.SHOCK_RIFLE, action)
    memory.errand.purpose = TripGoal.NONE
    for shot in observation.projectiles[: observation.projectile_count]:
        course, offset = unit(shot.velocity), shot.position - me.position
        is_own_ball = shot.weapon == Weapon.SHOCK_RIFLE and dot(course, unit(offset)) > FLYING_AWAY_COSINE
        short_of_enemy = dot(course, enemy.position - shot.position)
        if is_own_ball and short_of_enemy > -COMBO_RADIUS:
            face(action, shot.position, shot.z)
            action.fire = Fire.PRIMARY if short_of_enemy < EARLY else Fire.HOLD
            return True
    action.fire = Fire.ALTERNATE if me.weapon == Weapon.SHOCK_RIFLE else Fire.HOLD
    action.target = enemy.player
    return True
