"""Wildcard bases, whose item is another each time that it comes back."""

import dataclasses

from arena.mock.nav_points import Layout
from arena.rules.pickups import is_present
from arena.state import World
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.class_names import WILDCARD_BASE

SEQUENCE = (ItemKind.HEALTH_PACK, ItemKind.LARGE_ARMOR, ItemKind.HEALTH_KEG, ItemKind.DOUBLE_DAMAGE)


class Wildcards:
    """Takes over the bases of the large armour, the keg and double damage."""

    def __init__(self, layout: Layout, world: World) -> None:
        self._layout = layout
        self._world = world
        self._was_present: dict[int, bool] = {}  # by item
        for index, placed in enumerate(layout.items):
            if placed.item[0] in SEQUENCE[1:]:
                base_id = layout.id_of(f"{WILDCARD_BASE}{index}")
                layout.items[index] = dataclasses.replace(placed, id=base_id)
                layout.locations[base_id] = layout.locations.pop(placed.id)
                self._was_present[index] = False

    def turn_over(self) -> None:
        """Call it after each step."""
        for index, was_present in self._was_present.items():
            pickup, placed = self._world.pickups[index], self._layout.items[index]
            self._was_present[index] = present = is_present(self._world, pickup)
            kind, _ = placed.item
            if present and not was_present:
                kind = SEQUENCE[(SEQUENCE.index(kind) + 1) % len(SEQUENCE)]
                self._layout.items[index] = dataclasses.replace(placed, item=(kind, Weapon.NONE))
            pickup.spot.kind = kind  # a restart puts the map's own back
