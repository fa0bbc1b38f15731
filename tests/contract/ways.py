"""The ways into a game behind one face, each in lockstep, so that a slow machine changes nothing."""

import contextlib
import functools
import time

from arena import match
from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from arena.players.apply_orders import obey
from arena.players.perception import observe
from arena.rules.pickups import reset_pickups
from arena.state import LiftState
from bridge.game.constants import DEFAULT_BATCH_PERIOD, TICK
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.address import Address
from bridge.gamebots.codec import encode, message
from bridge.gamebots.commands import commands_for
from bridge.gamebots.connection import Port, Server
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.handshake import read_handshake
from bridge.gamebots.ledge_rays import ask_for_ledge_rays
from bridge.gamebots.link import JoinSettings
from bridge.gamebots.perception import Perception
from bridge.navigation.atlas import build_atlas
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Orders
from bridge.pogamut import PogamutLink
from bridge.records import new
from bridge.support.rng import new_rng
from bridge.world import NOBODY, Action, Observation
from tests.scenes import room

RIVAL, ME = 0, 1
SKILL = 7
TICKS_PER_DECISION = round(DEFAULT_BATCH_PERIOD / TICK)
PATIENCE = 60
GLANCE = 0.002  # real seconds

SHOCK_RIFLE_AT, ARMOR_AT = 1500 + 1000j, 1000 + 1600j
STAGE = room(
    (ItemKind.WEAPON, Weapon.SHOCK_RIFLE, SHOCK_RIFLE_AT), (ItemKind.SMALL_ARMOR, Weapon.NONE, ARMOR_AT)
)


class Way:
    """A test sets the scene in `world`, and from then on knows only Observations and Actions."""

    def begin(self, position, facing=1, rival=3500 + 3500j, rival_facing=-1, z=0.0):
        """Both are born at these places, in a fresh room. Returns the first Observation."""
        with self.between_ticks():
            for player in (RIVAL, ME):
                match.kill(self.world, self.stage.level, player)
            reset_pickups(self.world, self.stage.level)
            self.world.dice = new_rng(0)
            self.world.lifts[0] = new(LiftState)
            self.world.projectile_count = 0
            self.forget_the_last_scene()
            assert match.spawn_at(self.world, self.stage.level, RIVAL, complex(rival), complex(rival_facing))
            assert match.spawn_at(self.world, self.stage.level, ME, complex(position), complex(facing), z)
        self._pilot = new(Pilot, dice=new_rng(0))
        self.seen = self.look_after(1)
        return self.seen

    def act(self, decisions=1, **parts):
        """The same Action so many times. Returns the Observation after each."""
        action, orders, after = new(Action, **{"target": NOBODY} | parts), new(Orders), []
        for _ in range(decisions):
            give_orders(self._pilot, self.atlas, self.seen, action, orders)
            self.carry_out(action, orders)
            self.seen = self.look_after(TICKS_PER_DECISION)
            after.append(self.seen)
        return after

    def order_rival(self, **parts):
        with self.between_ticks():
            obey(self.world, self.stage.level, RIVAL, new(Orders, **parts))


class ArenaWay(Way):
    between_ticks = contextlib.nullcontext

    def __init__(self, stage=STAGE):
        self.stage, self.atlas = stage, stage.atlas
        self.world = match.new_world(self.stage.level, 0)
        for player in (RIVAL, ME):
            match.join(self.world, player, SKILL)
        self.world.bodies[ME].watches_projectiles = True

    def forget_the_last_scene(self):
        self.world.bodies[ME].notice_count = 0
        self._origin = self.world.time + TICK

    def carry_out(self, _action, orders):
        obey(self.world, self.stage.level, ME, orders)

    def look_after(self, ticks):
        for _ in range(ticks):
            match.step(self.world, self.stage.level)
        seen = new(Observation)
        observe(self.world, self.stage.level, ME, seen)
        seen.time -= self._origin
        return seen


class WireWay(Way):
    """A `BotLink` to the mock. At a game speed of zero the mock reads and answers, but time stands still."""

    def __init__(self, network, link):
        self._network, self._link = network, link
        self.stage = network.server.game.stage
        self.world = network.server.game.world
        handshake = read_handshake(link.handshake)
        self.atlas = build_atlas(handshake.routes or handshake.map)
        self._perception = Perception(handshake)
        self._awaits_birth = False
        with network.lock:
            network.server.game.speed = 0
        self._confer(*(ask_for_ledge_rays() if handshake.routes else ()))

    def between_ticks(self):
        return self._network.lock

    def forget_the_last_scene(self):
        self._awaits_birth = True

    def carry_out(self, action, orders):
        route = action if self._link.navigates else None
        self._confer(*commands_for(orders, self._perception.roster, self._perception.inventory, route))

    def look_after(self, ticks):
        server = self._network.server
        for _ in range(ticks):
            with self._network.lock:
                server.game.speed = 1
                server.tick()
                server.game.speed = 0
            self._confer()
            if self._link.navigates:
                self._confer()  # until the server has read what the navigation made of that tick
        assert self._perception.observe()
        seen = new(Observation)
        for field in seen.dtype.names:
            seen[field] = self._perception.observation[field]
        return seen

    def _confer(self, *commands):
        """Returns once the server has read the commands and the bot has heard all that came before."""
        deadline = time.monotonic() + PATIENCE
        heard = self._link.exchange([*commands, message("PING")], GLANCE)
        while not any(line.kind == "PONG" for line in heard):
            assert time.monotonic() < deadline
            heard += self._link.exchange([], GLANCE)
        for line in heard:
            self._perception.take(line)
            if line.kind == "SPW" and self._awaits_birth:
                self._awaits_birth = False
                self._perception.begin_round()


@contextlib.contextmanager
def over_the_wire(join, stage=STAGE):
    server = MockServer(stage.map)
    server.connect(Port.BOT).feed(
        encode([message("INIT", Name="Rival"), message("CONF", SynchronousOff=True)])
    )
    server.tick()
    with serving(server, speed=50) as network:
        address = Address(LOOPBACK, *network.ports)
        link = join(Server(address, patience=PATIENCE), "Ada", JoinSettings(SKILL, DEFAULT_BATCH_PERIOD))
        with contextlib.closing(link):
            yield WireWay(network, link)


WAYS = ("arena", "direct", "pogamut")


def open_way(request, stage=STAGE):
    """For a fixture whose parameter is one of WAYS."""
    if request.param == "arena":
        return contextlib.nullcontext(ArenaWay(stage))
    if request.param == "direct":
        return over_the_wire(DirectLink, stage)
    return over_the_wire(functools.partial(PogamutLink, request.getfixturevalue("pogamut")), stage)
