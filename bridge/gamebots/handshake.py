"""What a server tells of its game and map before a bot joins. It tells nothing of floors or walls."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import structlog

from bridge.errors import UnreachableError
from bridge.game.capacities import MAX_COORDINATE, MAX_ITEMS, MAX_LINKS, MAX_MAP_NAME, MAX_NODES, MAX_STARTS
from bridge.game.constants import STEP_HEIGHT
from bridge.game.teams import Mode
from bridge.gamebots.address import Address
from bridge.gamebots.class_names import item_of
from bridge.gamebots.codec import GarbledError, Message, cast_bool, cast_float, cast_int
from bridge.gamebots.connection import RefusedError
from bridge.gamebots.link_kinds import BARRED, ROLES, Reach, ToldPoint, with_height
from bridge.gamebots.modes import BASE_KEYS, GAME_TYPES, MODE_TITLES, mode_of
from bridge.maps.model import Item, Map, Point, Start

DEFAULT_NAME = "unnamed"
DEATHMATCH = GAME_TYPES[Mode.DM]
UNPLAYED_GAMES = {"botdoubledomination": "double domination", "botbombingrun": "a bombing run"}

Part = TypeVar("Part")

log = structlog.get_logger()


class GameInfo(NamedTuple):
    map_name: str
    weapon_stay: bool
    frag_limit: int  # in a team game, a team's goal. Zero is none
    time_limit: float  # real minutes. In a team game, those that are left
    paused: bool = False  # everything, or only the bots
    game_type: str = DEATHMATCH

    @property
    def mode(self) -> Mode:
        return mode_of(self.game_type)

    @property
    def rules(self) -> "GameInfo":
        """Without what changes as a match goes on."""
        time_limit = self.time_limit if self.mode == Mode.DM else float(self.time_limit > 0)
        return self._replace(paused=False, time_limit=time_limit)


@dataclass(frozen=True)
class Handshake:
    map: Map
    own_id: str
    player_ids: tuple[str, ...]  # those who were there first
    item_by_id: Mapping[str, int]  # to its index in the Map
    item_by_spot: Mapping[str, int]  # from the id of the navigation point that marks it
    lift_ids: frozenset[str] = frozenset()  # of the navigation points that ride on lifts
    routes: Map | None = None  # `map` with every link that the pilot can travel, and its kind; None if flat
    mode: Mode = Mode.DM
    teams: Mapping[str, int] = field(default_factory=dict)  # of `player_ids`


class _Pickup(NamedTuple):
    item: Item
    spot_id: str


def read_game(messages: Iterable[Message]) -> GameInfo:
    fields = _first(messages, "NFO", "Set bExportGameInfo=True in its GameBots2004.ini.").fields
    game_type = fields.get("Gametype", DEATHMATCH)
    has_teams = mode_of(game_type) != Mode.DM
    return GameInfo(
        map_name=fields.get("Level", "")[:MAX_MAP_NAME] or DEFAULT_NAME,
        weapon_stay=cast_bool(fields.get("WeaponStay", "")),
        frag_limit=cast_int(fields.get("GoalTeamScore" if has_teams else "FragLimit", "")),
        time_limit=cast_float(fields.get("TimeLimit", "")) / (60 if has_teams else 1),
        paused=any(cast_bool(fields.get(key, "")) for key in ("GamePaused", "BotsPaused")),
        game_type=game_type,
    )


def require_playable(game: GameInfo, address: Address) -> None:
    if title := UNPLAYED_GAMES.get(game.game_type.lower()):
        raise RefusedError(
            f"{address} runs {title} ({game.game_type}), which Smith does not play. "
            f"Use `smith server`, or start yours with ?game=GameBots2004.{DEATHMATCH}."
        )


def require_mode(game: GameInfo, mode: Mode, address: Address) -> None:
    """For rounds."""
    require_playable(game, address)
    if game.mode != mode:
        raise RefusedError(
            f"{address} runs {MODE_TITLES[game.mode]} ({game.game_type}), and these rounds are "
            f"{MODE_TITLES[mode]}. Start it with --mode {mode.name.lower()}, or play its mode with "
            f"--set game.mode={game.mode.name.lower()}. To evolve a team, use the preset teams or ctf."
        )


def require_deathmatch(game: GameInfo, address: Address) -> None:
    """For work that would take a team-mate for an opponent."""
    require_playable(game, address)
    if game.mode != Mode.DM:
        raise RefusedError(
            f"{address} runs {MODE_TITLES[game.mode]} ({game.game_type}), and this command needs a "
            f"deathmatch. Use `smith server`, or start yours with ?game=GameBots2004.{DEATHMATCH}."
        )


def read_map(messages: Sequence[Message]) -> Map:
    """From NFO, the navigation graph and the items, on whichever port they came."""
    return _map_of(messages, *_read_places(messages))


def read_routes(messages: Sequence[Message]) -> Map | None:
    """`Handshake.routes`, on whichever port the messages came."""
    return read_handshake([*messages, Message("INITED", {"BotId": ""})]).routes


def is_fighter(player: Message) -> bool:
    return "Id" in player.fields and not cast_bool(player.fields.get("Spectator", ""))


def read_handshake(messages: Sequence[Message]) -> Handshake:
    points, pickups = _read_places(messages)
    item_by_id = {item_id: index for index, item_id in enumerate(pickups)}
    item_by_spot = {pickup.spot_id: item_by_id[key] for key, pickup in pickups.items() if pickup.spot_id}
    item_by_spot |= {
        key: item_by_id[point.item_id] for key, point in points.items() if point.item_id in pickups
    }
    game_map = _map_of(messages, points, pickups)
    players = [line for line in messages if line.kind == "PLR" and is_fighter(line)]
    return Handshake(
        map=game_map,
        lift_ids=frozenset(key for key, point in points.items() if point.role == "LiftCenter"),
        routes=with_height(game_map, points),
        own_id=_first(messages, "INITED", "Join again.", key="BotId").text("BotId"),
        player_ids=tuple(line.text("Id") for line in players),
        mode=read_game(messages).mode,
        teams={line.text("Id"): cast_int(line.text("Team")) for line in players if "Team" in line.fields},
        item_by_id=item_by_id,
        item_by_spot=item_by_spot,
    )


def skip(line: Message, error: GarbledError) -> None:
    log.warning("Skipped a garbled line", kind=line.kind, reason=str(error))


def _read_places(messages: Sequence[Message]) -> tuple[dict[str, ToldPoint], dict[str, _Pickup]]:
    """Whatever a Map has no room or no use for is left out."""
    points = _within(MAX_NODES, "navigation points", _read_points(messages), _matters)
    pickups = _within(MAX_ITEMS, "items", _read_pickups(messages), lambda pickup: bool(pickup.item.kind))
    if not points:
        raise UnreachableError(
            "The server sent no navigation points, and bots cannot find their way without them. "
            "Set bExportNavPoints=True in its GameBots2004.ini, and run a map that has paths."
        )
    return points, pickups


def _map_of(
    messages: Sequence[Message], points: Mapping[str, ToldPoint], pickups: Mapping[str, _Pickup]
) -> Map:
    starts = tuple(Start(position=point.position) for point in points.values() if point.is_start)
    game_map = Map(
        name=read_game(messages).map_name,
        nodes=tuple(point.position for point in points.values()),
        links=_links(points),
        starts=starts[:MAX_STARTS],
        items=tuple(pickup.item for pickup in pickups.values()),
    )
    return game_map.with_found_bases(_read_bases(messages))


def _read_bases(messages: Iterable[Message]) -> list[Point]:
    info = next(line for line in messages if line.kind == "NFO")
    try:
        return [_position(info, key) for key in BASE_KEYS] if BASE_KEYS[0] in info.fields else []
    except GarbledError as error:
        raise UnreachableError(f"The server's flag bases cannot be read: {error}. Join again.") from error


def _first(messages: Iterable[Message], kind: str, cure: str, key: str = "") -> Message:
    for line in messages:
        if line.kind == kind and (not key or key in line.fields):
            return line
    raise UnreachableError(f"The server's handshake has no readable {kind}. {cure}")


def _read_points(messages: Iterable[Message]) -> dict[str, ToldPoint]:
    points: dict[str, ToldPoint] = {}
    links: list[Message] = []
    for line in messages:
        if line.kind == "INGP":
            links.append(line)
        elif line.kind in ("NAV", "ENGP"):
            links = []  # so that the links of a point that was skipped go to no other
        if line.kind == "NAV":
            try:
                carries = line.flag("JumpPad") or line.flag("Teleporter")
                item_id = line.fields.get("Item", "")
                point = ToldPoint(_position(line), line.flag("PlayerStart"), carries, item_id, links)
                point.role = next(filter(line.flag, ROLES), "")
                points.setdefault(line.text("Id"), point)
            except GarbledError as error:
                skip(line, error)
    return points


def _read_pickups(messages: Iterable[Message]) -> dict[str, _Pickup]:
    pickups: dict[str, _Pickup] = {}
    for line in messages:
        try:
            if line.kind == "INV" and not line.flag("Dropped"):
                kind, weapon = item_of(line.text("Type"))
                item = Item(kind=kind, weapon=weapon, position=_position(line))
                pickups.setdefault(line.text("Id"), _Pickup(item, line.fields.get("NavPointId", "")))
        except GarbledError as error:
            skip(line, error)
    return pickups


def _position(line: Message, key: str = "Location") -> Point:
    position = line.vector(key)
    if max(map(abs, position)) > MAX_COORDINATE:
        raise GarbledError(f"{position} lies outside the game's world")
    return position


def _matters(point: ToldPoint) -> bool:
    return point.is_start or bool(point.item_id)


def _within(
    limit: int, noun: str, parts: dict[str, Part], matters: Callable[[Part], bool]
) -> dict[str, Part]:
    """At most `limit` of `parts`, in their order. Those that matter are the last to go."""
    if len(parts) <= limit:
        return parts
    log.warning(f"The map has more {noun} than bots can hold", found=len(parts), kept=limit)
    kept = set(sorted(parts, key=lambda key: not matters(parts[key]))[:limit])
    return {key: part for key, part in parts.items() if key in kept}


def _links(points: Mapping[str, ToldPoint]) -> tuple[tuple[int, int], ...]:
    index_of = {key: index for index, key in enumerate(points)}
    links: dict[tuple[int, int], None] = {}
    for key, point in points.items():
        for link in point.links:
            end = link.fields.get("Id", "")
            try:
                if end in points and end != key and _can_run(link, point, points[end]):
                    links[index_of[key], index_of[end]] = None
            except GarbledError as error:
                skip(link, error)
    if len(links) > MAX_LINKS:
        log.warning("The map has more links than bots can hold", found=len(links), kept=MAX_LINKS)
    return tuple(links)[:MAX_LINKS]


def _can_run(link: Message, start: ToldPoint, end: ToldPoint) -> bool:
    """Whether a bot that only runs gets along it. It can drop from a ledge, but not jump onto one."""
    reach = link.integer("Flags")
    if reach & BARRED:
        return False
    if start.carries:
        return True
    if link.flag("OnlyTranslocator") or link.flag("ForceDoubleJump"):
        return False
    (*_, start_z), (*_, end_z) = start.position, end.position
    jumps = bool(reach & Reach.JUMP) or "NeededJump" in link.fields
    return not (jumps and end_z - start_z > STEP_HEIGHT)
