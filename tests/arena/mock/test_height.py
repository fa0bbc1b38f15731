"""The mock serving a map with height, to the direct client's own perception, pilot and commands."""

import re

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
    told = [kind for kind in lines.events if kind in ("FAL", "VCH", "LAND", "DIE")]
    assert told == ["FAL", "VCH", "LAND", "DIE"]
    assert {line.text("DamageType") for line in lines if "DamageType" in line.fields} == {"Engine.FellLava"}
    assert lines.one("DIE").flag("CausedByWorld")
    counts = counter.counts()
    assert (counts.lost, counts.lost_to_others, counts.map_deaths) == (100, 0, 1)


def test_entering_and_leaving_lava_are_both_told(new_table):
    lava = [{"corners": [(600, 0, -10), (700, 600, 10)]}]
    bot = new_table(built([HALL], STARTS, lava=lava)).bot(500, 300)
    changes = bot.ask("MOVE {FirstLocation 900,300,44}", ticks=25).of("VCH")
    assert [(line.flag("PainCausing"), line.number("DamagePerSec")) for line in changes] == [
        (True, 40),
        (False, 0),
    ]


def test_a_pit_kills_with_no_damage_and_a_command_is_not_taken_for_one(new_table):
    bot = new_table(built([HALL, room(1000, 0, 2000, 600, -400)], STARTS, kill_z=-200)).bot(950, 300)
    lines = bot.ask("MOVE {FirstLocation 1400,300,44}", ticks=30)
    assert (lines.values("DIE", "DamageType"), lines.of("DAM")) == (["Engine.Fell"], [])
    assert bot.ask("RESPAWN").values("DIE", "DamageType") == ["Engine.DamageType"]


def test_a_walking_bot_stops_at_an_edge(new_table):
    bot = new_table(built([HALL, room(1000, 0, 2000, 600, -100)], STARTS)).bot(900, 300)
    lines = bot.ask("SETWALK {Walk True}", "MOVE {FirstLocation 1400,300,44}", ticks=40)
    assert not lines.one("FAL").flag("Fell")
    x, _, z = bot.batch().one("SLF").vector("Location")
    assert (x, z) == (pytest.approx(1000, abs=40), 44)


@pytest.fixture(scope="module")
def two_rooms():
    door = {"jambs": [(1100, 200, 44), (1100, 400, 44)]}
    return built([HALL, room(1000, 200, 1200, 400), room(1200, 0, 2000, 600)], STARTS, doors=[door])


def test_a_door_is_a_mover_with_a_point_and_flagged_links(new_table, two_rooms):
    listed = new_table(two_rooms).connect().ask("READY")
    (point,) = (line for line in listed.of("NAV") if line.flag("Door"))
    assert point.text("Mover") == listed.one("MOV").text("Id")
    assert point.vector("Location") == pytest.approx((1100, 300, 44), abs=60)
    into = {line.integer("Flags") for line in listed.of("INGP") if line.text("Id") == point.text("Id")}
    assert into == {17}
    assert 1 in {line.integer("Flags") for line in listed.of("INGP")}


def test_a_door_stops_traces_and_sight_until_it_rises(new_table, two_rooms):
    table = new_table(two_rooms)
    bot, _ = table.bot(500, 300), table.bot(1700, 300, name="Bo")
    through = "TRACE {Id t} {From 500,300,44} {To 1700,300,44}"
    closed, hit = bot.batch(), bot.ask(through).one("TRC")
    assert (hit.vector("HitLocation"), hit.vector("HitNormal")) == ((1100, 300, 44), (-1, 0, 0))
    assert (closed.one("MOV").text("Id"), closed.of("PLR")) == (hit.text("HitId"), [])
    moving = bot.ask("MOVE {FirstLocation 950,300,44}", ticks=45).of("MOV")
    assert {line.vector("Velocity")[2] for line in moving} == {0, 256}
    assert bot.batch().of("PLR")
    assert not bot.ask(through).one("TRC").flag("Result")


def test_no_point_of_a_map_with_height_has_a_name_that_pogamut_would_correct(new_table):
    listed = new_table(shelf("jump")[0].map).connect().ask("READY")
    assert all(re.search(r"\D\d{5}$", name) for name in listed.values("NAV", "Id"))
