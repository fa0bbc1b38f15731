import re

import pytest

from bridge.game.capacities import MAX_PLAYERS
from bridge.game.weapons_and_items import ItemKind
from bridge.gamebots.class_names import INVENTORY_CLASSES, item_of
from bridge.gamebots.connection import Port
from bridge.maps.load import BUILT_IN_MAPS, load_map

ELEMENTS = ("MUT", "ITC", "NAV", "SNGP", "INGP", "ENGP", "INV", "PLR")


def outline(lines):
    return " ".join(kind for kind in lines.kinds if kind not in ELEMENTS)


@pytest.mark.parametrize(
    ("port", "greeting"),
    [(Port.BOT, "HELLO_BOT"), (Port.CONTROL, "HELLO_CONTROL_SERVER"), (Port.OBSERVER, "HELLO_OBSERVER")],
)
def test_each_port_greets_and_then_waits(table, port, greeting):
    client = table.connect(port)
    assert client.greeting.kinds == [greeting]
    assert client.ask(ticks=30) == []


def test_the_bot_handshake_has_every_list_in_order(table):
    lines = table.connect().ask("READY")
    assert outline(lines) == "SHS NFO SMUT EMUT SITC EITC SNAV ENAV SMOV EMOV SINV EINV SPLR EPLR EHS"
    assert list(lines.one("NFO").fields.items()) == [
        ("Gametype", "BotDeathMatch"),
        ("WeaponStay", "False"),
        ("GamePaused", "False"),
        ("BotsPaused", "False"),
        ("Level", "DM-Hall"),
        ("FragLimit", "0"),
        ("TimeLimit", "0"),
    ]


@pytest.mark.parametrize("name", BUILT_IN_MAPS)
def test_the_handshake_gives_the_whole_map_in_its_own_order(new_table, name):
    world_map = load_map(name)
    lines = new_table(world_map).connect().ask("READY")
    points = lines.of("NAV")
    assert [point.vector("Location") for point in points] == list(world_map.nodes)

    index_of = {point.text("Id"): index for index, point in enumerate(points)}
    links, start = [], None
    for line in lines:
        if line.kind == "NAV":
            start = index_of[line.text("Id")]
        elif line.kind == "INGP":
            links.append((start, index_of[line.text("Id")]))
    assert sorted(links) == sorted(world_map.links)
    assert len(lines.of("SNGP")) == len(lines.of("ENGP")) == len(points)

    for listed, item in zip(lines.of("INV"), world_map.items, strict=True):
        spot = points[index_of[listed.text("NavPointId")]]
        assert item_of(listed.text("Type")) == (item.kind, item.weapon)
        assert listed.vector("Location") == spot.vector("Location") == item.position
        assert spot.text("Item") == listed.text("Id")
        assert listed.text("Type") in lines.values("ITC", "PickupType")
    starts = {point.vector("Location") for point in points if point.flag("PlayerStart")}
    assert starts == {start.position for start in world_map.starts}


def test_an_item_that_is_on_no_node_gets_a_linked_nav_point(new_table, hall):
    vial = hall.items[1].model_copy(update={"kind": ItemKind.HEALTH_VIAL, "position": (1700, 900, 44)})
    lines = new_table(hall.model_copy(update={"items": (vial,)})).connect().ask("READY")
    added = lines.of("NAV")[-1]
    assert (added.vector("Location"), added.text("Item")) == (vial.position, lines.one("INV").text("Id"))
    assert added.text("Id") in lines.values("INGP", "Id")


def test_ids_hold_only_what_pogamut_accepts_whatever_the_map_is_called(new_table, hall):
    lines = new_table(hall.model_copy(update={"name": "my {odd} map.v2"})).connect().ask("READY", "INIT")
    ids = [line.text("Id") for line in lines if "Id" in line.fields]
    assert all(re.fullmatch(r"(SELF_)?my__odd__map_v2\.[\w-]+", each) for each in ids)


def test_false_flags_are_left_out_and_visible_is_in_lower_case(table):
    lines = table.connect().ask("READY")
    assert lines.of("NAV")[1].fields == {
        "Id": "DM-Hall.PathNode1",
        "Location": "1000.00,400.00,44.00",
        "Visible": "false",
    }
    assert set(lines.values("INV", "Visible")) == {"false"}


def test_item_classes_start_with_the_three_that_every_server_lists(table):
    described = table.connect().ask("READY").of("ITC")
    assert [line.text("PickupType").partition(".")[2] for line in described[:6]] == [
        "ShieldGunPickup",
        "AssaultRiflePickup",
        "Transpickup",
        "ShockRiflePickup",
        "HealthPack",
        "ShockAmmoPickup",
    ]
    undescribed = set(INVENTORY_CLASSES.values()) - {line.text("InventoryType") for line in described}
    assert undescribed == {"XWeapons.SuperShockRifle"}  # nor does a real server under instagib describe it
    shock, box = described[3], described[5]
    assert shock.text("PriAmmoType") == box.text("InventoryType") == "XWeapons.ShockAmmo"
    assert (shock.text("PriMaxAmount"), box.text("PriMaxAmount"), box.text("Amount")) == ("50", "50", "10")
    assert shock.text("SecProjType") == "XWeapons.ShockProjectile"


def test_a_bot_is_told_who_plays_but_not_where(table):
    ada = table.bot()
    listed = table.connect().ask("READY").one("PLR")
    assert listed.fields == {"Id": ada.id, "Spectator": "False", "Name": "Ada", "Team": "255"}


def test_init_is_answered_in_the_order_that_pogamut_demands(table):
    lines = table.connect().ask("INIT {Name Ada}")
    assert " ".join(lines.kinds).startswith("CONFCH INITED SPW AIN IPK AIN IPK CWP BEG SLF ")
    assert lines.kinds[-2:] == ["END", "UPD"]
    assert lines.values("AIN", "Type") == ["XWeapons.AssaultRifle", "XWeapons.ShieldGun"]
    assert lines.one("SLF").text("Weapon") == lines.one("CWP").text("Id") == lines.values("AIN", "Id")[0]
    assert list(lines.of("IPK")[0].fields)[-2:] == ["Amount", "AmountSec"]


def test_ready_counts_only_before_init_and_init_only_once(table):
    client = table.connect()
    assert len(client.ask("READY", "READY").of("EHS")) == 2
    client.ask("INIT {Name Ada}")
    assert client.ask("READY", "INIT {Name Bob}").events == []
    assert [player.name for player in table.game.players] == ["Ada"]


def test_conf_before_init_gets_no_answer(table):
    assert table.connect().ask("CONF {Name Ada}") == []


@pytest.mark.parametrize(("asked", "skill"), [("3", 3), ("0", 7), ("9", 7), ("many", 7)])
def test_a_skill_out_of_range_means_the_highest(table, asked, skill):
    assert table.bot(init=f"{{DesiredSkill {asked}}}").body.skill == skill


def test_others_hear_of_a_bot_joining_and_leaving_but_it_does_not(table):
    ada, control = table.bot(), table.control()
    bob = table.connect()
    assert "JOIN" not in bob.ask("INIT {Name Bob}").kinds
    assert bob.ask("DISCONNECT").kinds == ["FIN"]
    assert bob.connection.closed
    assert ada.read().events == ["JOIN", "LEFT"]
    assert control.read().events == ["JOIN", "CONFCH", "LEFT"]


def test_a_place_is_used_again_but_an_id_is_not(table):
    ada = table.bot()
    ada.connection.hang_up()
    table.server.tick()
    bob = table.bot(name="Bob")
    assert bob.player.slot == ada.player.slot
    assert bob.id != ada.id


def test_a_full_server_says_so_and_hangs_up(table):
    early = table.connect()
    table.control().ask(*["ADDBOT"] * (MAX_PLAYERS + 1))
    assert len(table.game.players) == MAX_PLAYERS
    late = table.connect()
    assert late.greeting.one("HELLO_BOT").fields == {"ServerFull": "True"}
    assert late.connection.closed
    assert early.ask("INIT").kinds == ["FIN"]


def test_idle_bot_connections_fill_the_server_too(table):
    clients = [table.connect() for _ in range(MAX_PLAYERS + 1)]
    assert [client.connection.closed for client in clients] == [False] * MAX_PLAYERS + [True]


def test_a_name_stays_text(table):
    client = table.connect()
    own = client.ask("INIT {Name x {Health 1\nFIN}").one("SLF")
    assert (own.text("Name"), own.text("Health")) == ("x _Health 1_FIN", "100")
