"""A bot in plain Python.

smith duel examples/policy.py hunter
smith play examples/policy.py --server 127.0.0.1
"""

from smith.policy import Fire, Weapon, new_action


class Policy:
    """A new one is made for each round."""

    def __init__(self):
        self.decisions = 0

    def __call__(self, observation):
        self.decisions += 1
        me = observation.me
        if me.weapon <= Weapon.ASSAULT_RIFLE:
            return "fetch_weapon"  # one of Smith's actions, by its name
        if observation.player_count > 0 and me.health > 70:
            side = 1 if self.decisions // 4 % 2 else -1
            return new_action(right=side, fire=Fire.PRIMARY, target=observation.players[0].player)
        return "fetch_health" if me.health < 100 else "fetch_armor"


policy = Policy
