"""Compiling or loading every arena function that the server calls, so that no client waits for it."""

from agent.bots import StockBot
from agent.vocabulary import Stock
from arena import match
from arena.mock.commands.traces import can_run
from arena.mock.game import MockGame
from arena.mock.messages.batches import ORIGIN, in_cone
from arena.physics.movement import dodge, jump
from arena.rounds import PreparedMap
from arena.rules.flags import drop_flag
from arena.rules.weapons import best_weapon
from bridge.game.weapons_and_items import ItemKind, Weapon


def warm_up(stage: PreparedMap) -> None:
    """On a game of its own, so that the real one's random numbers are left alone."""
    game = MockGame(stage, seed=0, weapon_stay=False)
    player = game.add_native(StockBot(name=Stock.VETERAN), "Warm_up")
    match.spawn_at(game.world, game.level, player.slot, 0j, 1 + 0j, 0.0)
    match.restart(game.world, game.level)
    match.spawn(game.world, game.level, player.slot)
    game.step()
    game.give(player, (ItemKind.ADRENALINE, Weapon.NONE))
    dodge(game.world, player.slot, 1j)
    jump(game.world, player.slot, 0.0)
    best_weapon(player.body)
    in_cone(game, player, ORIGIN)
    game.layout.route(player.location, player.location)
    can_run(game, player, player.location)
    drop_flag(game.world, player.slot)
    game.remove(player)
