"""A small hall, and clients that drive a server in lockstep.

(0,0) +---------------------------------+
      |  start                  start   |     y = 200
      |                                 |
      |  shock     [pillar]     health  |     y = 800, the pillar from x = 900 to 1100
      |  ammo                           |
      +---------------------------------+ (2000,1200)
"""

import re

import pytest

from arena.mock.server import MockServer
from bridge.gamebots.codec import Message, parse_line
from bridge.gamebots.connection import Port
from bridge.maps.model import Map

HALL = Map.model_validate(
    {
        "name": "DM-Hall",
        "floors": [
            {
                "outline": [(0, 0), (2000, 0), (2000, 1200), (0, 1200)],
                "holes": [[(900, 700), (1100, 700), (1100, 900), (900, 900)]],
            }
        ],
        "nodes": [
            (200, 200, 44),
            (1000, 400, 44),
            (1800, 200, 44),
            (200, 800, 44),
            (1800, 800, 44),
            (200, 1100, 44),
        ],
        "links": [pair[::way] for pair in [(0, 1), (1, 2), (1, 3), (1, 4), (3, 5)] for way in (1, -1)],
        "starts": [{"position": (200, 200, 44)}, {"position": (1800, 200, 44), "yaw": 180}],
        "items": [
            {"kind": "weapon", "weapon": "shock_rifle", "position": (200, 800, 44)},
            {"kind": "health_pack", "position": (1800, 800, 44)},
            {"kind": "ammo", "weapon": "shock_rifle", "position": (200, 1100, 44)},
        ],
    }
)
FIELD = re.compile(r"\{(\w+) ([^}]*)\}")
READY_TO_FIRE = 8  # ticks after a spawn


class Lines(list):
    @property
    def kinds(self):
        return [line.kind for line in self]

    @property
    def events(self):
        """The kinds of the lines outside batches."""
        kinds, inside = [], False
        for kind in self.kinds:
            if not inside and kind not in ("BEG", "UPD", "ALIVE"):
                kinds.append(kind)
            inside = kind == "BEG" or (inside and kind != "END")
        return kinds

    def of(self, kind):
        return Lines(line for line in self if line.kind == kind)

    def one(self, kind):
        (line,) = self.of(kind)
        return line

    def values(self, kind, key):
        return [line.fields.get(key) for line in self.of(kind)]


class Client:
    def __init__(self, server, port):
        self.server = server
        self.connection = server.connect(port)
        self.greeting = self.read()
        self.id = self.player = None

    @property
    def body(self):
        return self.player.body

    def say(self, *lines):
        self.connection.feed("".join(f"{line}\r\n" for line in lines).encode("latin-1"))

    def read(self):
        """Every line must be well formed. Its fields keep the order in which they were written."""
        *lines, rest = self.connection.take().decode("ascii").split("\r\n")
        assert not rest
        return Lines(Message(parse_line(line).kind, dict(FIELD.findall(line))) for line in lines)

    def ask(self, *lines, ticks=1):
        """What arrives in the `ticks` after saying `lines`. Anything older is thrown away."""
        self.read()
        self.say(*lines)
        for _ in range(ticks):
            self.server.tick()
        return self.read()

    def batch(self):
        """The next one."""
        lines = self.ask(ticks=5)
        return Lines(lines[lines.kinds.index("BEG") : lines.kinds.index("END") + 1])


class Table:
    """A server, and ways to seat clients at it."""

    def __init__(self, world_map=HALL, *residents, **options):
        self.server = MockServer(world_map, residents, **options)

    @property
    def game(self):
        return self.server.game

    def connect(self, port=Port.BOT):
        return Client(self.server, port)

    def bot(self, x=500, y=200, yaw=0, name="Ada", init=""):
        """A bot that has joined at a place and has its weapon up."""
        client = self.connect()
        place = f"{{Location {x},{y},44}} {{Rotation 0,{yaw},0}}"
        client.id = client.ask("READY", f"INIT {{Name {name}}} {place} {init}").one("INITED").text("BotId")
        client.player = self.game.player_with_id(client.id)
        client.ask(ticks=READY_TO_FIRE)
        return client

    def control(self):
        client = self.connect(Port.CONTROL)
        client.ask("READY")
        return client


@pytest.fixture(scope="session")
def hall():
    return HALL


@pytest.fixture(scope="session")
def new_table():
    return Table


@pytest.fixture
def table():
    return Table()
