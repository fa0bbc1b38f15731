"""What some bots need on a server beyond a place in the match: the map's floors, and one endless weapon."""

from typing import NamedTuple

from bridge.game.constants import WEAPONS
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.class_names import PICKUP_CLASSES
from bridge.gamebots.codec import Message, message
from bridge.gamebots.connection import RefusedError
from bridge.gamebots.inventory import Inventory
from bridge.maps.model import Floor
from evolution.rounds.opponents import Opponent

MOST_REQUESTS_UNMET = 200  # in a row. A server refuses in silence


class Loadout(NamedTuple):
    floors: tuple[Floor, ...] = ()
    only_weapon: Weapon = Weapon.NONE


NO_LOADOUT = Loadout()


def needs_floors(*players: Opponent) -> bool:
    return any(player.grid is not None for player in players)


class WeaponSupply:
    """Keeps a bot in one weapon and its ammunition, by ADDINV. With Weapon.NONE it does nothing."""

    def __init__(self, weapon: Weapon, where: str) -> None:
        self._weapon = weapon
        self._where = where
        self._low_ammo = int(WEAPONS[weapon].start_ammo) // 2
        self._unmet = 0

    def supplies(self, inventory: Inventory) -> list[Message]:
        """Call at each decision. Asking twice does no harm, so nothing waits for an answer."""
        weapon = self._weapon
        if weapon is Weapon.NONE or (weapon in inventory.ids and inventory.ammo[weapon] >= self._low_ammo):
            self._unmet = 0
            return []
        self._unmet += 1
        if self._unmet > MOST_REQUESTS_UNMET:
            raise RefusedError(
                f"{self._where} hands out no weapons. Set bAllowCheats=True in its GameBots2004.ini, "
                "or play with the map's pickups: --set game.only_weapon=none"
            )
        kind = ItemKind.AMMO if weapon in inventory.ids else ItemKind.WEAPON
        return [message("ADDINV", Type=PICKUP_CLASSES[kind, weapon])]
