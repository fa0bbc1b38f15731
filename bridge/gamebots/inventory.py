"""What a bot carries. A batch tells only of the weapon in hand, so the rest is followed from events."""

from bridge.game.constants import FIRE_MODES, WEAPONS
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, ItemKind, Weapon
from bridge.gamebots.class_names import LOCKER, is_unfit_to_fight_with, item_of, weapon_of
from bridge.gamebots.codec import Message
from bridge.gamebots.player_ids import NO_ID

STAND_IN = Weapon.ASSAULT_RIFLE  # what a bot takes an unknown weapon for, when it has no other


class Inventory:
    """Of one life."""

    def __init__(self) -> None:
        self.ids: dict[Weapon, str] = {}
        self.ammo = [0] * WEAPON_COUNT  # a box counts even before its weapon is found
        self.in_hand = Weapon.NONE
        self.must_not_fire = False  # the weapon in hand is unknown, and is better put away
        self._unfit_ids: set[str] = set()
        self._uncounted: set[Weapon] = set()  # just added, with no word yet of their ammunition
        self._stand_in_ammo = 0  # zero unless an unknown weapon is in use

    def owned(self) -> list[bool]:
        return [weapon in self.ids or weapon == self.in_hand != Weapon.NONE for weapon in range(WEAPON_COUNT)]

    def rounds(self) -> list[int]:
        """`ammo`, as the bot is to see it."""
        rounds = list(self.ammo)
        rounds[STAND_IN] = self._stand_in_ammo or rounds[STAND_IN]
        return rounds

    def best(self) -> Weapon:
        """The best rated of the known weapons that can fire, or NONE."""
        loaded = (each for each in self.ids if self.ammo[each] >= FIRE_MODES[each, Fire.PRIMARY].cost)
        return max(loaded, key=lambda each: WEAPONS[each].rating, default=Weapon.NONE)

    def take(self, line: Message) -> None:
        match line.kind:
            case "SLF":
                self._hold(line.text("Weapon"), line.integer("PrimaryAmmo"))
            case "AIN":
                self._add(line.text("Id"), line.text("Type"))
            case "IPK" if line.text("Type").lower() == LOCKER.lower():
                self._fill(self._weapon_with(line.fields.get("InventoryId", NO_ID)))  # it names only its last
            case "IPK":
                self._pick_up(*item_of(line.text("Type")), line.integer("Amount"))
            case "WUP":
                self._count(self._weapon_with(line.text("Id")), line.integer("PrimaryAmmo"))
            case "CWP":
                self._hold(line.text("Id"), line.integer("PrimaryAmmo"))

    def _add(self, inventory_id: str, inventory_class: str) -> None:
        if weapon := weapon_of(inventory_class):
            self.ids[weapon] = inventory_id
            self._uncounted.add(weapon)
        elif is_unfit_to_fight_with(inventory_class):
            self._unfit_ids.add(inventory_id)

    def _hold(self, inventory_id: str, ammo: int) -> None:
        while self._uncounted:  # a locker's or a mutator's, which come with no IPK of their own
            self._fill(self._uncounted.pop())
        self.in_hand = self._weapon_with(inventory_id)
        self._count(self.in_hand, ammo)
        self._stand_in_ammo, self.must_not_fire = 0, False
        if self.in_hand or inventory_id in ("", NO_ID):
            return
        if inventory_id in self._unfit_ids or self.best() > Weapon.SHIELD_GUN:
            self.must_not_fire = True
        else:
            self.in_hand, self._stand_in_ammo = STAND_IN, max(1, ammo)  # it may need none

    def _pick_up(self, kind: ItemKind, weapon: Weapon, amount: int) -> None:
        if kind is ItemKind.WEAPON:
            self._uncounted.discard(weapon)
        if kind in (ItemKind.WEAPON, ItemKind.AMMO):
            self._count(weapon, min(self.ammo[weapon] + amount, int(WEAPONS[weapon].max_ammo)))

    def _fill(self, weapon: Weapon) -> None:
        self._count(weapon, max(self.ammo[weapon], int(WEAPONS[weapon].start_ammo)))

    def _count(self, weapon: Weapon, ammo: int) -> None:
        if weapon:
            self.ammo[weapon] = ammo

    def _weapon_with(self, inventory_id: str) -> Weapon:
        return next((weapon for weapon, known in self.ids.items() if known == inventory_id), Weapon.NONE)
