"""What a bot carries. A batch tells only of the weapon in hand, so the rest is followed from events."""

from bridge.game.constants import WEAPONS
from bridge.game.weapons_and_items import WEAPON_COUNT, ItemKind, Weapon
from bridge.gamebots.class_names import item_of, weapon_of
from bridge.gamebots.codec import Message


class Inventory:
    """Of one life."""

    def __init__(self) -> None:
        self.ids: dict[Weapon, str] = {}
        self.ammo = [0] * WEAPON_COUNT  # a box counts even before its weapon is found
        self.in_hand = Weapon.NONE

    def owned(self) -> list[bool]:
        return [weapon in self.ids for weapon in range(WEAPON_COUNT)]

    def take(self, line: Message) -> None:
        match line.kind:
            case "SLF":
                self._hold(line.text("Weapon"), line.integer("PrimaryAmmo"))
            case "AIN":
                if weapon := weapon_of(line.text("Type")):
                    self.ids[weapon] = line.text("Id")
            case "IPK":
                self._pick_up(*item_of(line.text("Type")), line.integer("Amount"))
            case "WUP":
                self._count(self._weapon_with(line.text("Id")), line.integer("PrimaryAmmo"))
            case "CWP":
                self._hold(line.text("Id"), line.integer("PrimaryAmmo"))

    def _hold(self, inventory_id: str, ammo: int) -> None:
        self.in_hand = self._weapon_with(inventory_id)
        self._count(self.in_hand, ammo)

    def _pick_up(self, kind: ItemKind, weapon: Weapon, amount: int) -> None:
        if kind in (ItemKind.WEAPON, ItemKind.AMMO):
            self._count(weapon, min(self.ammo[weapon] + amount, int(WEAPONS[weapon].max_ammo)))

    def _count(self, weapon: Weapon, ammo: int) -> None:
        if weapon:
            self.ammo[weapon] = ammo

    def _weapon_with(self, inventory_id: str) -> Weapon:
        return next((weapon for weapon, known in self.ids.items() if known == inventory_id), Weapon.NONE)
