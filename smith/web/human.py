"""A person in the arena: from keys and mouse to the same Action as any bot's, and no more sight than one."""

import cmath
import math
from collections.abc import Mapping

from agent.teams.signals import SIGNAL_PERIOD
from arena.physics.movement import dodge, jump
from arena.physics.space import share_in_the_open
from arena.players.apply_orders import obey
from arena.players.perception import observe, sees_flag, sees_player
from arena.rounds import PreparedMap
from arena.rules.weapons import best_weapon
from arena.state import World
from bridge.game.constants import (
    DODGE_INTERVAL,
    DOUBLE_JUMP_SPEED,
    EYE_HEIGHT,
    JUMP_SPEED,
    PLAYER_SIGHT_COSINE,
)
from bridge.game.teams import NO_SIGNAL, Mode
from bridge.game.weapons_and_items import ALL_WEAPONS, Fire, Weapon
from bridge.navigation.atlas import Atlas
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Orders, Signal
from bridge.records import new
from bridge.support.enum_names import name_of
from bridge.world import NOBODY, Action, Observation, nearest_player
from smith.web.protocol import Command, HeldInput, Leap, Message, Send, Wield
from smith.web.snapshot import snapshot

NEAR_THE_TOP = 150.0  # the vertical speed within which a second jump is taken
_PUBLIC = ("id", "name", "team", "role", "score", "deaths")  # what the scoreboard tells of anybody


class Human:
    def __init__(self, stage: PreparedMap, world: World, player: int) -> None:
        self.player = player
        self.attacks = False  # on the last tick
        self.signal_sent: Signal | None = None  # on the last tick
        self._map, self._level = stage.map, stage.level
        self._atlas = new(Atlas)  # an empty one, so that the pilot keeps a person from no ledge
        self._leap = ""
        self._signal = NO_SIGNAL
        self._may_jump_again = False
        self._dodge_time = -math.inf
        self._world = world
        self._body = world.bodies[player]
        self._held = HeldInput()
        self._click = Fire.HOLD  # kept until a tick has used it, however short it was
        self._wanted = Weapon.NONE
        self._weapon_count = 0
        self._known_items = [1] * len(stage.map.items)
        self._projectiles_in_sight: set[int] = set()
        self._view, self._pilot, self._orders = new(Observation), new(Pilot), new(Orders)
        self._action = new(Action, target=NOBODY)

    def take(self, command: Command) -> None:
        if isinstance(command, HeldInput):
            self._held, self._click = command, command.fire or self._click
        elif isinstance(command, Wield):
            self._wanted = command.weapon
        elif isinstance(command, Leap):
            self._leap = command.do
        elif isinstance(command, Send) and self._world.mode != Mode.DM:
            self._signal = command.number

    def act(self) -> None:
        """Call before each tick. It uses up the body's notices."""
        self.signal_sent = None
        if not self._body.alive:
            return
        world, level, action, held = self._world, self._level, self._action, self._held
        observe(world, level, self.player, self._view)
        facing = complex(self._body.facing)
        gaze = facing if held.aim is None else cmath.rect(1, held.aim)
        course = complex(held.x, held.y) / gaze
        action.forward, action.right = course.real, course.imag
        action.turn = math.degrees(cmath.phase(gaze / facing))
        action.fire, self._click = held.fire or self._click, Fire.HOLD
        action.weapon = self._next_weapon()
        self._write_signal()
        self.attacks = bool(action.fire != Fire.HOLD)
        self._pilot.steering = False  # the turn counts from the facing reached
        give_orders(self._pilot, self._atlas, self._view, action, self._orders)
        obey(world, level, self.player, self._orders)
        self.signal_sent = None if action.signal.number == NO_SIGNAL else action.signal
        self._make_leap()

    def frame(self, names: Mapping[int, str], roles: Mapping[int, int] = {}) -> Message:
        """What this player can see. A pickup out of sight stays as it was last seen."""
        whole = snapshot(self._world, self._level, names, roles)
        seen = {player for player in names if self._sees_player(player)}
        for index, item in enumerate(self._map.items):
            x, y, z = item.position
            if whole["items"][index] != self._known_items[index] and self._sees({"x": x, "y": y, "z": z}):
                self._known_items[index] = whole["items"][index]
        in_flight, were_in_sight = whole["projectiles"], self._projectiles_in_sight
        self._projectiles_in_sight = {shot["id"] for shot in in_flight if self._sees(shot)}
        lost = were_in_sight - self._projectiles_in_sight
        return whole | {
            "players": [self._as_known(player, player["id"] in seen) for player in whole["players"]],
            "teams": whole["teams"] and [self._team_as_known(*each) for each in enumerate(whole["teams"])],
            "signals": [
                each for each in whole["signals"] if self._world.bodies[each["by"]].team == self._body.team
            ],
            "items": list(self._known_items),
            "dropped": list(filter(self._sees, whole["dropped"])),
            "projectiles": [shot for shot in in_flight if shot["id"] in self._projectiles_in_sight],
            "unseen": [shot["id"] for shot in in_flight if shot["id"] in lost],  # gone from sight, not burst
            "shots": [shot for shot in whole["shots"] if shot["by"] in seen],
            "selected": self.player,
            "you": self.player,
            "arsenal": self._arsenal(),
        }

    def rehearse(self) -> None:
        """Compile or load what is called only now and then."""
        share_in_the_open(self._level, 0j, 0.0, 0j, 0.0)
        scratch = new(World)
        dodge(scratch, 0, 1j)
        jump(scratch, 0, 0.0)
        sees_player(self._level, self._body, self._body)
        sees_flag(self._world, self._level, self.player, self._world.team_flags[0])

    def _write_signal(self) -> None:
        """As a bot's: at most one a second, with the place of the nearest enemy in view."""
        signal, body, view = self._action.signal, self._body, self._view
        signal.number = NO_SIGNAL
        if body.sent.number != NO_SIGNAL and self._world.time - body.sent_time < SIGNAL_PERIOD:
            return
        signal.number, self._signal = self._signal, NO_SIGNAL
        signal.position, signal.z, signal.has_enemy = body.position, body.z, view.player_count > 0
        if signal.has_enemy:
            enemy = view.players[nearest_player(view)]
            signal.enemy_position, signal.enemy_z = enemy.position, enemy.z

    def _make_leap(self) -> None:
        (leap, self._leap), body, world = (self._leap, ""), self._body, self._world
        course = complex(self._held.x, self._held.y)
        self._may_jump_again &= bool(body.airborne)
        if leap == "jump" and not body.airborne:
            jump(world, self.player, JUMP_SPEED)
            self._may_jump_again = True
        elif leap == "jump" and self._may_jump_again and abs(body.z_velocity) < NEAR_THE_TOP:
            jump(world, self.player, DOUBLE_JUMP_SPEED)
            self._may_jump_again = False
        elif (
            leap == "dodge"
            and course
            and not body.airborne
            and world.time >= self._dodge_time + DODGE_INTERVAL
        ):
            dodge(world, self.player, course)
            self._dodge_time = world.time

    def _next_weapon(self) -> Weapon:
        """The one asked for; or, as in the game, the best one after picking up a new one."""
        wanted, self._wanted = self._wanted, Weapon.NONE
        before, self._weapon_count = self._weapon_count, int(sum(self._body.owns))
        if wanted is Weapon.NONE and self._weapon_count > before:
            wanted = Weapon(best_weapon(self._body))
        only = Weapon(self._world.only_weapon)
        return wanted if only is Weapon.NONE else only if self._body.weapon != only else Weapon.NONE

    def _arsenal(self) -> list[Message]:
        body, only = self._body, self._world.only_weapon
        return [
            {
                "weapon": name_of(weapon),
                "owned": bool(body.owns[weapon] and only in (Weapon.NONE, weapon)),
                "ammo": int(body.ammo[weapon]),
            }
            for weapon in ALL_WEAPONS
            if weapon is not Weapon.SUPER_SHOCK_RIFLE or body.owns[weapon]
        ]

    def _as_known(self, player: Message, seen: bool) -> Message:
        if player["id"] == self.player:
            return player
        return {key: player[key] for key in (*_PUBLIC, *(["body"] if seen else []))}

    def _team_as_known(self, team: int, standing: Message) -> Message:
        """A flag's state is always told. Away from home, its place and its holder must be seen."""
        flag, world = standing["flag"], self._world
        if not flag or flag["state"] == "home":
            return standing
        if flag["holder"] is not None and self._sees_player(flag["holder"]):
            return standing
        if self._body.alive and sees_flag(world, self._level, self.player, world.team_flags[team]):
            return standing
        return standing | {"flag": flag | {"holder": None, "place": None}}

    def _sees_player(self, player: int) -> bool:
        other = self._world.bodies[player]
        both_alive = self._body.alive and other.alive
        return player == self.player or bool(both_alive and sees_player(self._level, self._body, other))

    def _sees(self, thing: Message) -> bool:
        eye, there = complex(self._body.position), complex(thing["x"], thing["y"])
        offset = (there - eye) * complex(self._body.facing).conjugate()
        if not self._body.alive or offset.real < PLAYER_SIGHT_COSINE * abs(offset):
            return False
        return share_in_the_open(self._level, eye, self._body.z + EYE_HEIGHT, there, float(thing["z"])) == 1
