"""A bot at play in a scene, and items to put there."""

from agent.bots import SmithBot, load_bot
from agent.mind import new_mind, think
from arena.players.apply_orders import obey
from bridge.game.weapons_and_items import ItemKind, Weapon

NEAR_PACK = (ItemKind.HEALTH_PACK, Weapon.NONE, 1000 + 600j)
FAR_PACK = (ItemKind.HEALTH_PACK, Weapon.NONE, 200 + 2500j)
FLAK = (ItemKind.WEAPON, Weapon.FLAK_CANNON, 400 + 1000j)
ARMOR = (ItemKind.LARGE_ARMOR, Weapon.NONE, 1000 + 200j)


def always(behaviour):
    return SmithBot(rules=[{"do": behaviour}])


class Player:
    """Player 0 of a scene, driven by a bot."""

    def __init__(self, scene, bot, position=1000 + 1000j, facing=1):
        self.scene, self.body = scene, scene.add(position, facing, skill=5)
        self.mind = new_mind(load_bot(bot) if isinstance(bot, str) else bot, 1)

    def decide(self):
        think(self.mind, self.scene.stage.atlas, self.scene.look(0))
        return self.mind.action

    def play(self, seconds):
        for _ in range(round(seconds * 4)):
            self.decide()
            obey(self.scene.world, self.scene.level, 0, self.mind.orders)
            self.scene.wait(0.25)
