"""What some bots need on a server beyond a place in the match: the map's walls, and one endless weapon."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.bots import PolicyBot
from bridge.game.constants import WEAPONS
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.class_names import PICKUP_CLASSES
from bridge.gamebots.codec import Message, message
from bridge.gamebots.connection import RefusedError
from bridge.gamebots.inventory import Inventory
from bridge.maps.model import Floor, Height, Map, PackedColumns
from bridge.navigation.atlas import Atlas, build_atlas
from bridge.space.floors import lay_floors
from bridge.survey.run import recall_survey
from evolution.rounds.opponents import Opponent

MOST_REQUESTS_UNMET = 200  # in a row. A server refuses in silence


class Loadout(NamedTuple):
    floors: tuple[Floor, ...] = ()
    only_weapon: Weapon = Weapon.NONE
    sight: PackedColumns | None = None  # in place of `floors`, on a map with height


NO_LOADOUT = Loadout()


def needs_floors(*players: Opponent) -> bool:
    return any(
        player.grid is not None or (isinstance(player, PolicyBot) and player.observes == "grid")
        for player in players
    )


def loadout_with_walls(surveyed: Map) -> Loadout:
    return Loadout(surveyed.floors, sight=surveyed.height.sight if surveyed.height else None)


class SurveyedWalls:
    """Puts a survey's walls into a bot's atlas. The graph there stays the one that the server `told`."""

    def __init__(self, told: Map, handshake: Sequence[Message]) -> None:
        self._told = told
        self._handshake = handshake
        self._sight: PackedColumns | None = None

    def laid_into(self, atlas: Atlas, bot: Opponent, loadout: Loadout) -> Atlas:
        """`atlas`, or a new one with height: a map with pits can have a level graph."""
        sight = loadout.sight
        if needs_floors(bot) and not (sight or loadout.floors):
            # A program written for flat surveys passes only `floors`, which a map with height has none of.
            survey = recall_survey(self._handshake)
            sight = loadout_with_walls(survey.map).sight if survey else None
        if sight and sight != self._sight:
            kinds = self._told.height or Height(source="handshake")
            height = kinds.model_copy(update={"source": "survey", "sight": sight})
            atlas, self._sight = build_atlas(self._told.model_copy(update={"height": height})), sight
        lay_floors(atlas.floors, loadout.floors)
        return atlas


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
            instagib = inventory.in_hand is Weapon.SUPER_SHOCK_RIFLE
            cure = (
                "Start it without instagib" if instagib else "Set bAllowCheats=True in its GameBots2004.ini"
            )
            raise RefusedError(
                f"{self._where} hands out no weapons. {cure}, "
                "or play with the map's pickups: --set game.only_weapon=none"
            )
        kind = ItemKind.AMMO if weapon in inventory.ids else ItemKind.WEAPON
        return [message("ADDINV", Type=PICKUP_CLASSES[kind, weapon])]
