"""Orders, written out as a bot's commands."""

from bridge.game.constants import DOUBLE_JUMP_DELAY
from bridge.game.teams import NO_SIGNAL, RED
from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.codec import Message, Triple, message
from bridge.gamebots.inventory import Inventory
from bridge.gamebots.player_ids import PlayerIds
from bridge.gamebots.signal_text import write_signal
from bridge.navigation.pilot import AT_PLAYER
from bridge.orders import Aim, JumpOrder, Mark, Move, Orders, Trigger
from bridge.space.geometry import Vector
from bridge.world import Action, Observation


def commands_for(
    orders: Orders, roster: PlayerIds, inventory: Inventory, route: Action | None = None, team: int = RED
) -> list[Message]:
    """In the order of the record's fields, which is the order in which a server must carry them out.

    `route` is the Action behind the orders, for a link that navigates. If it is to travel, the pseudo-command
    GOTO takes the place of the orders' move and focus, which follow our own path. `team` is the bot's own.
    """
    commands = []
    weapon, trigger = Weapon(orders.weapon), Trigger(orders.trigger)
    if inventory.must_not_fire:
        weapon, trigger = weapon or inventory.best(), Trigger.RELEASE
    if weapon_id := inventory.ids.get(weapon):
        commands.append(message("CHANGEWEAPON", Id=weapon_id))
    if orders.dodge != 0:
        commands.append(message("DODGE", Direction=_place(orders.dodge, 0.0)))
    if route is not None and route.travel:
        commands.append(_go_to(route, orders.focus, roster))
    else:
        commands += _movement(orders, roster) + _jumping(JumpOrder(orders.jump))
    commands += _shooting(trigger, orders.target, roster)
    if orders.signal.number != NO_SIGNAL:  # without TeamIndex it would go to red
        commands.append(message("MESSAGE", Text=write_signal(orders.signal), TeamIndex=team))
    return commands


def is_chasing(route: Action, observation: Observation) -> bool:
    """Whether its goal is a player in view."""
    players = observation.players[: observation.player_count]
    return bool(route.travel) and any(abs(each.position - route.goal) < AT_PLAYER for each in players)


def halt() -> list[Message]:
    return [message("STOP"), message("STOPSHOOT")]


def _go_to(route: Action, focus: Aim, player_ids: PlayerIds) -> Message:
    """A player at the goal is named, since a goal that moved on each tick would restart the navigation."""
    player, place = _mark(focus, player_ids)
    return message(
        "GOTO",
        Location=_place(route.goal, route.goal_z),
        Player=player if focus.position == route.goal else None,
        FocusTarget=player,
        FocusLocation=None if player else place,
    )


def _movement(orders: Orders, player_ids: PlayerIds) -> list[Message]:
    player, place = _mark(orders.focus, player_ids)
    if player:
        place = None
    move = Move(orders.move)
    if move is Move.RUN:
        first, second = _place(orders.first, orders.first_z), _place(orders.second, orders.second_z)
        return [
            message(
                "MOVE",
                FirstLocation=first,
                SecondLocation=None if second == first else second,
                FocusTarget=player,
                FocusLocation=place,
            )
        ]
    commands = [] if move is Move.CARRY_ON else [message("STOP" if move is Move.STOP else "CMOVE")]
    if player or place:
        commands.append(message("TURNTO", Target=player, Location=place))
    return commands


def _jumping(jump: JumpOrder) -> list[Message]:
    if jump is JumpOrder.DOUBLE:
        return [message("JUMP", DoubleJump=True, Delay=DOUBLE_JUMP_DELAY)]
    return [message("JUMP")] if jump is JumpOrder.SINGLE else []


def _shooting(trigger: Trigger, target: Aim, player_ids: PlayerIds) -> list[Message]:
    if trigger is Trigger.CARRY_ON:
        return []
    if trigger is Trigger.RELEASE:
        return [message("STOPSHOOT")]
    player, place = _mark(target, player_ids)
    return [message("SHOOT", Target=player, Location=place, Alt=trigger is Trigger.ALTERNATE)]


def _mark(aim: Aim, player_ids: PlayerIds) -> tuple[str | None, Triple | None]:
    mark = Mark(aim.mark)
    if mark is Mark.NOTHING:
        return None, None
    return player_ids.id_of(aim.player) if mark is Mark.PLAYER else None, _place(aim.position, aim.z)


def _place(position: Vector, z: float) -> Triple:
    return float(position.real), float(position.imag), float(z)
