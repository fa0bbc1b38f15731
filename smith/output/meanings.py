"""What a bot's conditions and actions mean, in a sentence each."""

from collections.abc import Mapping
from types import MappingProxyType

from agent.bots import Bot, Limits
from agent.vocabulary import Behaviour, Condition
from bridge.support.enum_names import name_of

_FIRES, _HOLDS_FIRE = "It fires at an enemy in view on the way.", "It does not fire."
_ACTIONS: Mapping[Behaviour, str] = MappingProxyType(
    {
        Behaviour.ENGAGE: "Fires at the enemy, and runs at it or stands. Pursues one that is out of view.",
        Behaviour.HEAL: f"Goes to the nearest health. {_HOLDS_FIRE}",
        Behaviour.RETREAT: f"Runs out of the enemy's sight. {_HOLDS_FIRE}",
        Behaviour.COLLECT: f"Fetches the nearest armour or weapon that it lacks. {_HOLDS_FIRE}",
        Behaviour.STRAFE: "Fires at the enemy, moving from side to side at its weapon's range.",
        Behaviour.CHARGE: "Fires at the enemy, and zigzags up to it.",
        Behaviour.FALL_BACK: f"Runs out of the enemy's sight. {_FIRES}",
        Behaviour.CAMP: "Waits where armour, a keg or double damage is due. Strafes and fires at an enemy.",
        Behaviour.FETCH_HEALTH: f"Fetches the health that is worth most. {_FIRES}",
        Behaviour.FETCH_ARMOR: f"Fetches armour, a keg or double damage. {_FIRES}",
        Behaviour.FETCH_WEAPON: f"Fetches a weapon that it lacks or has little ammunition for. {_FIRES}",
        Behaviour.FETCH_AMMO: f"Fetches ammunition for its weapons. {_FIRES}",
    }
)
_BY_GRID = "Grid rules move and fire while an opponent is on the grid. Otherwise it fights as hunter does."


def meanings(bot: Bot) -> dict[str, str]:
    """Of the words in its rules, by name, conditions first."""
    if bot.strategy is None:
        return {}
    rules, limits = bot.strategy
    conditions = _conditions(limits)
    actions = {**_ACTIONS, Behaviour.ENGAGE: _BY_GRID} if bot.grid else _ACTIONS
    asked, done = {each for rule in rules for each in rule.when}, {rule.do for rule in rules}
    return {
        **{name_of(each): text for each, text in conditions.items() if each in asked},
        **{name_of(each): text for each, text in actions.items() if each in done},
    }


def _conditions(limits: Limits) -> dict[Condition, str]:
    weapons = ", ".join(name_of(weapon).replace("_", " ") for weapon in limits.good_weapons) or "none"
    return {
        Condition.LOW_HEALTH: f"Its health is below {limits.low_health}.",
        Condition.LOW_ARMOR: f"Its armour is below {limits.low_armor}.",
        Condition.GOOD_WEAPON: f"It holds one of these: {weapons}.",
        Condition.ENEMY_VISIBLE: "Another player is in view.",
        Condition.LOW_AMMO: f"Its weapon has under {limits.low_ammo}% of the ammunition that it comes with.",
        Condition.ENEMY_NEAR: f"The enemy is in view, within {limits.enemy_near} units.",
        Condition.ENEMY_ARMED: f"The enemy was last seen with one of these: {weapons}.",
        Condition.ENEMY_HURT: f"It has dealt the enemy {limits.enemy_hurt} damage since noticing it.",
        Condition.UNDER_FIRE: "It was hit within the last second.",
        Condition.AHEAD: "It leads on score, as far as it knows.",
        Condition.PICKUP_DUE: f"Armour, a keg or double damage is there, or due in {limits.pickup_due} s.",
    }
