"""A GameBots server that says only what a test tells it to, for one client."""

import contextlib
import socket
from concurrent.futures import ThreadPoolExecutor

from bridge.gamebots.codec import ENCODING, parse_line

PATIENCE = 60

ME = "DM-Row.ObservedRemoteBot1"
RIVAL = "DM-Row.GBxBot2"


def link(far_end):
    return f"INGP {{Id DM-Row.{far_end}}} {{Flags 1}} {{CollisionR 72}} {{CollisionH 100}}"


GAME = "NFO {Gametype BotDeathMatch} {WeaponStay True} {GamePaused False} {BotsPaused False} {Level DM-Row}"
# Start, Corner and Spot lie on an L. Island has no links.
POINTS = [
    "NAV {Id DM-Row.Start} {Location 0.00,0.00,44.00} {Visible False} {PlayerStart True} {TeamNumber 0}",
    *("SNGP", link("Corner"), "ENGP"),
    "NAV {Id DM-Row.Corner} {Location 1000.00,0.00,44.00} {Visible False}",
    *("SNGP", link("Start"), link("Spot"), "ENGP"),
    "NAV {Id DM-Row.Spot} {Location 1000.00,1000.00,44.00} {Visible False} {InvSpot True}"
    " {Item DM-Row.Base} {ItemClass XPickups.ShieldPack} {ItemSpawned True}",
    *("SNGP", link("Corner"), "ENGP"),
    "NAV {Id DM-Row.Island} {Location -5000.00,0.00,44.00} {Visible False}",
    *("SNGP", "ENGP"),
]
ITEM = (
    "INV {Id DM-Row.Base} {Location 1000.00,1000.00,30.50} {Amount 50} {Dropped False}"
    " {Type XPickups.ShieldPack} {Visible False} {NavPointId DM-Row.Spot}"
)
PLAYER = f"PLR {{Id {RIVAL}}} {{Spectator False}} {{Name Rival}} {{Team 255}}"
LISTS = ["SHS", GAME, "SNAV", *POINTS, "ENAV", "SINV", ITEM, "EINV", "SPLR", PLAYER, "EPLR", "EHS"]
CONFIGURATION = (
    f"CONFCH {{Id {ME}_CONFCH}} {{BotId {ME}}} {{ManualSpawn False}} {{AutoTrace False}}"
    " {Invulnerable False} {Name Ada} {SpeedMultiplier 1.00} {RotationRate 3072,60000,2048}"
    " {VisionTime 0.25} {LocUpdateMultiplier 5} {ShowDebug False} {ShowFocalPoint False}"
    " {DrawTraceLines False} {SynchronousOff False} {AutoPickupOff False}"
)
INITED = f"INITED {{BotId {ME}}} {{HealthStart 100}} {{GroundSpeed 440.00}}"


def batch(time, *seen, at="0.00,0.00,44.00"):
    myself = (
        f"SLF {{Id SELF_{ME}}} {{BotId {ME}}} {{Vehicle False}} {{Location {at}}}"
        " {Rotation 65278,16384,0} {Velocity 0.00,-1.25,0.00} {Name Ada} {Team 255} {Health 100}"
        " {Weapon DM-Row.AssaultRifle} {Shooting False} {Armor 0} {SmallArmor 0} {Adrenaline 3}"
        " {Crouched False} {Walking False} {FloorLocation 0.00,0.00,0.00} {FloorNormal 0.00,0.00,1.00}"
        " {Combo None} {UDamageTime -1.50} {PrimaryAmmo 100} {SecondaryAmmo 4} {AltFiring False}"
    )
    return [f"BEG {{Time {time:.2f}}}", myself, *seen, f"END {{Time {time:.2f}}}"]


def rival(at):
    return (
        f"PLR {{Id {RIVAL}}} {{Spectator False}} {{Rotation 0,32768,0}} {{Location {at}}}"
        " {Velocity 0.00,0.00,0.00} {Name Rival} {Team 255} {Crouched False} {Weapon XWeapons.LinkGun}"
        " {Firing 1}"
    )


class ScriptedServer:
    def __init__(self):
        self.lists = LISTS
        self._resources = contextlib.ExitStack()
        self._listener = self._resources.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._listener.settimeout(PATIENCE)
        self.address = self._listener.getsockname()

    def accept(self):
        self._socket = self._resources.enter_context(self._listener.accept()[0])
        self._socket.settimeout(PATIENCE)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._resources.enter_context(self._socket.makefile(encoding=ENCODING, newline="\r\n"))

    def admit(self, connect, script=None):
        """Plays the handshake while `connect(host, port)` waits for it, and returns what that returns."""
        with ThreadPoolExecutor() as pool:
            connecting = pool.submit(connect, *self.address)
            self.accept()
            (script or self._greet_bot)()
            return connecting.result()

    def _greet_bot(self):
        self.send("HELLO_BOT")
        self.read_until("READY")
        self.send(*self.lists)
        self.introduction = self.read_until("INIT")[-1]
        self.send(CONFIGURATION, INITED, "SPW", *batch(1))

    def send(self, *lines):
        self._socket.sendall("".join(f"{line}\r\n" for line in lines).encode(ENCODING))

    def read_line(self):
        return self._lines.readline().removesuffix("\r\n")

    def read_until(self, kind):
        commands = []
        while not commands or commands[-1][0] != kind:
            line = self.read_line()
            assert line, f"the client hung up before {kind}, after {commands}"
            commands.append(parse_line(line))
        return commands

    def close(self):
        self._resources.close()
