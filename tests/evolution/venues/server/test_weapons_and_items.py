"""A bot's client, in lockstep with a mock that has weapons and items which the arena lacks."""

import math
import threading

import pytest

from agent.bots import load_bot
from arena.mock.messages.handshake import handshake
from arena.mock.server import MockServer
from arena.mock.variants import Variant
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.address import Address
from bridge.gamebots.codec import MessageReader, encode, message
from bridge.gamebots.commands import commands_for
from bridge.gamebots.connection import Port, Server
from bridge.gamebots.inventory import Inventory
from bridge.gamebots.player_ids import PlayerIds
from bridge.orders import Orders, Trigger
from bridge.records import new
from bridge.survey.run import fingerprint
from evolution.venues.server.bot_client import BotClient, join_settings_of
from tests.scenes import room

HERE, AHEAD = (1000.0, 500.0, 44.0), (1300.0, 500.0, 44.0)


class Link:
    navigates = False

    def __init__(self, server, place):
        self._server, self._connection, self.heard = server, server.connect(Port.BOT), []
        self.handshake = self.exchange([message("READY"), message("INIT", ManualSpawn=True)], 0)
        self.player = server.game.players[-1]
        self._connection.feed(encode([message("RESPAWN", StartLocation=place)]))

    def exchange(self, commands, _timeout):
        self._connection.feed(encode(commands))
        self._server.tick()
        lines = MessageReader().feed(self._connection.take())
        self.heard += lines
        return lines

    def close(self):
        self._connection.hang_up()


class Player:
    def __init__(self, server, name="idle"):
        self.link, self._bot = Link(server, HERE), load_bot(name)
        address = Server(Address("127.0.0.1", 0, 0, 0), patience=math.inf)
        self.client = BotClient(address, lambda *_: self.link, "Ada", join_settings_of(self._bot))
        self.body = self.link.player.body
        self.client.catch_up()

    def play(self, seconds):
        self.client.prepare(self._bot, seed=0, seconds=seconds)
        self.client.play(threading.Event())
        return self.client.perception.observation


def give(server, link, weapon):
    server.game.give(link.player, (ItemKind.WEAPON, weapon))


def test_a_weapon_from_a_locker_is_loaded():
    server = MockServer(room(("weapon", "flak_cannon", 1000 + 500j)).map, variants={Variant.LOCKERS})
    ada = Player(server)
    assert ada.play(1).me.ammo[Weapon.FLAK_CANNON] == ada.body.ammo[Weapon.FLAK_CANNON] == 15
    assert [line.text("Type") for line in ada.link.heard if line.kind == "IPK"][-1] == "XWeapons.WeaponLocker"


def test_a_redeemer_that_the_server_selects_is_put_away_unfired():
    server = MockServer(room().map, variants={Variant.REDEEMER})
    Link(server, AHEAD)
    ada = Player(server, "grid")
    give(server, ada.link, Weapon.ROCKET_LAUNCHER)
    ada.body.ammo[Weapon.ASSAULT_RIFLE] = 1
    ada.play(4)
    assert ada.body.ammo[Weapon.ROCKET_LAUNCHER] == 12
    held = [line.text("Type") for line in ada.link.heard if line.kind == "CWP"]
    assert held[1:] == ["XWeapons.Redeemer", "XWeapons.ShieldGun"]


@pytest.mark.parametrize(
    ("held", "taken_for", "command"),
    [
        ("AMod.Nailgun", Weapon.ASSAULT_RIFLE, "SHOOT"),
        ("XWeapons.ZoomSuperShockRifle", Weapon.SUPER_SHOCK_RIFLE, "SHOOT"),
        ("XWeapons.Redeemer", Weapon.NONE, "STOPSHOOT"),
    ],
)
def test_a_bot_with_nothing_else_fights_with_any_weapon_that_is_fit_for_it(held, taken_for, command):
    inventory = Inventory()
    inventory.take(message("AIN", Id="Gun", Type=held))
    inventory.take(message("SLF", Weapon="Gun", PrimaryAmmo=1))
    assert inventory.in_hand == taken_for
    assert inventory.owned()[taken_for] == inventory.rounds()[taken_for] == (command == "SHOOT")
    (sent,) = commands_for(new(Orders, trigger=Trigger.PRIMARY), PlayerIds([]), inventory)
    assert sent.kind == command


@pytest.mark.parametrize("name", ["hunter", "veteran", "champion", "chimera", "hybrid"])
def test_under_instagib_every_bot_fights(name):
    server = MockServer(room().map, variants={Variant.INSTAGIB})
    Link(server, AHEAD)
    ada = Player(server, name)
    ada.play(6)
    assert ada.client.counts().kills == 1


def test_a_wildcard_base_is_known_by_what_it_last_held_and_keeps_the_survey():
    server = MockServer(room(("large_armor", "none", 1200 + 500j)).map, variants={Variant.WILDCARDS})
    ada, before = Player(server), fingerprint(handshake(server.game, for_bot=True))
    server.game.world.pickups[0].appears = 0.0
    assert ada.play(1).items[0].kind == ada.client._atlas.items[0].kind == ItemKind.HEALTH_KEG
    assert fingerprint(handshake(server.game, for_bot=True)) == before


def test_a_projectile_of_a_dead_shooter_names_no_new_player():
    server = MockServer(room().map)
    shooter = Link(server, (2400.0, 500.0, 44.0))
    ada = Player(server)
    give(server, shooter, Weapon.SHOCK_RIFLE)
    shooter.exchange([message("CHANGEWEAPON", Id="best"), message("TURNTO", Location=HERE)], 0)
    ada.play(2)
    shooter.exchange([message("SHOOT", Target=ada.client.id, Alt=True)], 0)
    shooter.exchange([message("RESPAWN", StartLocation=(300.0, 3000.0, 44.0))], 0)
    ada.play(2)
    assert [line.text("Instigator") for line in ada.link.heard if line.kind == "DAM"] == ["room.GBxPawn"]
    assert ada.client.ledger.fighters == {shooter.player.id}
    assert ada.client.perception.roster.id_of(2) is None
