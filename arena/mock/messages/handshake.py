"""The lists of the handshake, which clients can also ask for later."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arena.mock.game import MockGame
from arena.mock.messages import class_descriptions
from arena.mock.messages.class_descriptions import (
    NONE,
    STARTING_WEAPONS,
    ItemClass,
    amount_of,
    bare,
    pickup_class,
)
from arena.mock.messages.movers import listed_movers, mover_fields
from arena.mock.nav_points import NavPoint, PlacedItem, flat, lifted
from arena.mock.players import MockPlayer
from arena.mock.variants import Variant
from arena.rules.pickups import is_present
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import GRAVITY, JUMP_SPEED, RUN_SPEED, TICK
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.class_names import INVENTORY_CLASSES
from bridge.gamebots.codec import Message, Triple, Value, message
from bridge.gamebots.link_kinds import Reach
from bridge.gamebots.modes import BASE_KEYS, GAME_TYPES, NO_TEAM
from bridge.maps.model import LinkKind
from bridge.navigation.flight import launch_speed
from bridge.space.geometry import unit

WALKING_LINK = 1  # the game's reach flag
LINK_FLAGS = {
    LinkKind.WALK: WALKING_LINK,
    LinkKind.DROP: WALKING_LINK | Reach.JUMP.value,
    LinkKind.JUMP: WALKING_LINK | Reach.JUMP.value,
    LinkKind.LIFT: Reach.SPECIAL.value,
    LinkKind.PAD: Reach.FORCED.value,
    LinkKind.TELEPORTER: Reach.SPECIAL.value,
}
LINK_RADIUS = 72  # of the largest body that fits along a link
LINK_HEIGHT = 100
MUTATOR = "DMMutator"  # the one that every deathmatch has
INSTAGIB_MUTATOR = "MutInstaGib"
UNSEEN = "false"  # in lower case, in these lists alone


def bracketed(name: str, elements: Iterable[Message]) -> list[Message]:
    return [message(f"S{name}"), *elements, message(f"E{name}")]


def handshake(game: MockGame, *, for_bot: bool) -> list[Message]:
    """A bot is not told where the players are, nor a control connection where the nav points are."""
    players = (_identity(player) if for_bot else whereabouts(player) for player in game.players)
    mutators = [MUTATOR, INSTAGIB_MUTATOR] if Variant.INSTAGIB in game.variants else [MUTATOR]
    return bracketed(
        "HS",
        [
            game_info(game),
            *bracketed("MUT", (message("MUT", Id=game.layout.id_of(name), Name=name) for name in mutators)),
            *item_classes(game),
            *(nav_points(game) if for_bot else ()),
            *bracketed("MOV", listed_movers(game)),
            *pickups(game),
            *bracketed("PLR", [*players, *spectators(game)]),
        ],
    )


def game_info(game: MockGame) -> Message:
    limits: dict[str, Value] = {"FragLimit": game.goal_score, "TimeLimit": game.time_limit}
    if game.mode != Mode.DM:
        seconds_left = max(0, game.remaining_ticks) // game.tick_rate
        limits = {
            "GoalTeamScore": game.goal_score,
            "TimeLimit": seconds_left,
            "MaxTeams": 2,
            "MaxTeamSize": MAX_PLAYERS,
        }
    if game.mode == Mode.CTF:
        limits |= zip(BASE_KEYS, game.stage.map.bases or (), strict=True)
    return message(
        "NFO",
        Gametype=GAME_TYPES[game.mode],
        WeaponStay=game.weapon_stay,
        GamePaused=game.paused,
        BotsPaused=game.bots_paused,
        Level=game.layout.name,
        **limits,
    )


def classes_in_play(game: MockGame) -> list[ItemClass]:
    """Unlike the real server's they include the weapons that the map lacks, since ADDINV may hand one out."""
    starting = [(ItemKind.WEAPON, weapon) for weapon in reversed(STARTING_WEAPONS)]
    placed = [placed.item for placed in game.layout.items]
    others = [(ItemKind.WEAPON, each) for each in INVENTORY_CLASSES if each is not Weapon.SUPER_SHOCK_RIFLE]
    return list(dict.fromkeys([*starting, *placed, *others]))


def item_classes(game: MockGame) -> list[Message]:
    described = [class_descriptions.describe(item) for item in classes_in_play(game)]
    described.insert(len(STARTING_WEAPONS), class_descriptions.describe_translocator())
    if any(map(game.is_locker, game.layout.items)):
        described.append(class_descriptions.describe_locker())
    return bracketed("ITC", described)


def nav_points(game: MockGame) -> list[Message]:
    listed: list[Message] = []
    for index, point in enumerate(game.layout.points):
        links = (_link(game, index, neighbour) for neighbour in point.neighbours)
        listed += [_nav_point(game, point), *bracketed("NGP", links)]
    return bracketed("NAV", listed)


def pickups(game: MockGame) -> list[Message]:
    """Those that have been taken are listed too."""
    placed = (_listed(item, *contents(game, item), item.nav_point) for item in game.layout.items)
    dropped = (
        _listed(weapon, pickup_class(weapon.item), weapon.ammo, None) for weapon in dropped_weapons(game)
    )
    return bracketed("INV", [*placed, *dropped])


def contents(game: MockGame, placed: PlacedItem) -> tuple[str, int]:
    """Its class and its amount. A locker does not tell what is in it."""
    return game.class_of(placed), 0 if game.is_locker(placed) else amount_of(placed.item)


def scores(game: MockGame) -> list[Message]:
    return [
        *(
            message("PLS", Id=each.id, Score=each.score, Deaths=each.body.tally.deaths)
            for each in game.players
        ),
        *(message("PLS", Id=spectator_id, Score=0, Deaths=0) for spectator_id in game.spectators),
        *(message("TES", Id=team, Team=team, Score=score) for team, score in enumerate(game.team_scores)),
    ]


def spectators(game: MockGame) -> list[Message]:
    return [
        message("PLR", Id=spectator_id, Spectator=True, Name=name, Team=NO_TEAM)
        for spectator_id, name in game.spectators.items()
    ]


def whereabouts(player: MockPlayer) -> Message:
    """A player as those who see everything are told of it. Only a missing Weapon shows that it is dead."""
    alive = player.body.alive
    return message(
        "PLR",
        **_identity(player).fields,
        Jmx=player.settings.jmx or None,
        Location=player.location,
        Rotation=player.rotation,
        Velocity=player.velocity if alive else (0.0, 0.0, 0.0),
        Weapon=INVENTORY_CLASSES.get(player.body.weapon, NONE) if alive else None,
    )


class DroppedWeapon(NamedTuple):
    id: str
    item: ItemClass
    location: Triple
    ammo: int


def dropped_weapon(game: MockGame, pickup: int) -> DroppedWeapon:
    """The weapon last dropped into a place beyond the map's items."""
    dropped = game.world.pickups[pickup]
    spot = dropped.spot
    item = (ItemKind.WEAPON, Weapon(spot.weapon))
    object_name = f"{bare(pickup_class(item))}{pickup}id{round(dropped.appears / TICK)}"
    return DroppedWeapon(game.layout.id_of(object_name), item, lifted(spot.position, spot.z), dropped.ammo)


def dropped_weapons(game: MockGame) -> Iterator[DroppedWeapon]:
    places = range(len(game.layout.items), game.world.pickup_count)
    return (dropped_weapon(game, pickup) for pickup in places if _is_present(game, pickup))


def _is_present(game: MockGame, pickup: int) -> bool:
    return is_present(game.world, game.world.pickups[pickup])


def _identity(player: MockPlayer) -> Message:
    return message("PLR", Id=player.id, Spectator=False, Name=player.name, Team=player.team)


def _nav_point(game: MockGame, point: NavPoint) -> Message:
    common = message("NAV", Id=point.id, Location=point.location, Visible=UNSEEN)
    if point.role:
        return message("NAV", **{**common.fields, point.role: True, **mover_fields(game, point)})
    if point.item is not None:
        placed = game.layout.items[point.item]
        return message(
            "NAV",
            **common.fields,
            InvSpot=True,
            Item=placed.id,
            ItemClass=game.class_of(placed),
            ItemSpawned=_is_present(game, point.item),
        )
    team = game.stage.map.team_at(point.location)
    return message("NAV", **common.fields, PlayerStart=True, TeamNumber=team) if point.is_start else common


def _link(game: MockGame, start: int, end: int) -> Message:
    here, there = game.layout.points[start], game.layout.points[end]
    kind = game.layout.link_kinds.get((start, end), LinkKind.WALK)
    flags = LINK_FLAGS[LinkKind.LIFT if "LiftCenter" in (here.role, there.role) else kind]
    flags |= Reach.DOOR.value * game.layout.passes_door(here, there)
    link = message("INGP", Id=there.id, Flags=flags, CollisionR=LINK_RADIUS, CollisionH=LINK_HEIGHT)
    if kind is not LinkKind.JUMP:
        return link
    offset, rise = flat(there.location) - flat(here.location), there.location[2] - here.location[2]
    launch = lifted(unit(offset) * RUN_SPEED, launch_speed(rise, max(abs(offset), RUN_SPEED / 2) / RUN_SPEED))
    return message(
        "INGP",
        **link.fields,
        ForceDoubleJump=launch[2] > JUMP_SPEED,
        CalculatedGravityZ=-GRAVITY,
        NeededJump=launch,
    )


def _listed(
    pickup: PlacedItem | DroppedWeapon, class_name: str, amount: int, nav_point: str | None
) -> Message:
    return message(
        "INV",
        Id=pickup.id,
        Location=pickup.location,
        Amount=amount,
        Dropped=nav_point is None,
        Type=class_name,
        Visible=UNSEEN,
        NavPointId=nav_point,
    )
