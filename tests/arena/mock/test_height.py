"""The mock serving a map with height, to the direct client's own perception, pilot and commands."""

import pytest

from bridge.gamebots.codec import encode
from bridge.gamebots.commands import commands_for
from bridge.gamebots.handshake import read_handshake
from bridge.gamebots.perception import Perception
from bridge.gamebots.score_counter import ScoreCounter
from bridge.maps.model import LinkKind
from bridge.navigation.atlas import build_atlas
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Orders
from bridge.records import new
from bridge.world import NOBODY, Action
from tests.heights import HALL, STARTS, WAYS_UP, built, room, shelf


@pytest.mark.parametrize("way", WAYS_UP)
def test_the_client_takes_the_only_way_up_from_what_the_wire_tells(way, new_table):
    stage, (x, y, z) = shelf(way)
    client = new_table(stage.map).connect()
    handshake = read_handshake(client.ask("READY", "INIT {Name Ada}"))
    assert {kind for *_, kind in handshake.routes.height.link_kinds} == {LinkKind[way.upper()], LinkKind.DROP}
    atlas, perception = build_atlas(handshake.routes), Perception(handshake)
    pilot, orders = new(Pilot), new(Orders)
    action, taken = new(Action, travel=True, goal=complex(x, y), goal_z=z, target=NOBODY), []
    for _ in range(200):
        client.server.tick()
        for line in client.read():
            perception.take(line)
            taken += [line.text("Type")] if line.kind == "IPK" else []
        if perception.observe():
            give_orders(pilot, atlas, perception.observation, action, orders)
            client.connection.feed(encode(commands_for(orders, perception.roster, perception.inventory)))
    assert "XPickups.MiniHealthPack" in taken


def test_a_flat_map_needs_no_routes(table):
    assert read_handshake(table.connect().ask("READY", "INIT {Name Ada}")).routes is None


def test_a_lift_is_a_mover_whose_centre_rides_on_it(new_table):
    table = new_table(shelf("lift")[0].map)
    listed = table.connect().ask("READY")
    (centre,) = (line for line in listed.of("NAV") if line.flag("LiftCenter"))
    assert centre.text("Mover") == listed.one("MOV").text("Id")
    assert sum(line.flag("LiftExit") for line in listed.of("NAV")) == 2
    batch = table.bot(940, 300).batch()
    (riding,) = (line for line in batch.of("NAV") if line.text("Id") == centre.text("Id"))
    assert riding.vector("Location") == batch.one("SLF").vector("Location") != centre.vector("Location")
    assert batch.one("MOV").vector("Velocity") == (0, 0, 400)


def test_a_trace_meets_ceilings_and_cliffs(new_table):
    bot = new_table(shelf("lift")[0].map).bot()
    hits = [
        bot.ask(f"TRACE {{Id t}} {{From 500,100,44}} {{To {end}}}").one("TRC")
        for end in ("500,100,3000", "1500,100,44")
    ]
    assert [(hit.vector("HitLocation"), hit.vector("HitNormal")) for hit in hits] == [
        ((500, 100, 2500), (0, 0, -1)),
        ((1000, 100, 44), (-1, 0, 0)),
    ]


def test_lava_is_the_worlds_doing_on_the_wire(new_table):
    lava = [{"corners": [(1000, 0, -300), (2000, 600, -150)]}]
    bot = new_table(built([HALL, room(1000, 0, 2000, 600, -200)], STARTS, lava=lava)).bot(900, 300)
    lines, counter = bot.ask("MOVE {FirstLocation 1400,300,44}", ticks=80), ScoreCounter(bot.id)
    for line in lines:
        counter.take(line)
    assert [kind for kind in lines.events if kind in ("FAL", "LAND", "DIE")] == ["FAL", "LAND", "DIE"]
    assert set(lines.values("DAM", "DamageType")) == {"Engine.FellLava"}
    counts = counter.counts()
    assert (counts.lost, counts.lost_to_others, counts.map_deaths) == (100, 0, 1)
