import pytest
from structlog.testing import capture_logs

from bridge.errors import UnreachableError
from bridge.game.capacities import MAX_ITEMS, MAX_NODES, MAX_STARTS
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.handshake import read_handshake


@pytest.fixture
def handshake(lines):
    return lambda middle: read_handshake(
        lines(f"NFO {{Level DM-Box}}\n{middle.strip()}\nINITED {{BotId me}}")
    )


def test_items_keep_their_order_whatever_their_class_and_with_or_without_a_point(handshake):
    read = handshake("""
        NAV {Id spot} {Location 0,0,0} {InvSpot True} {Item flak}
        NAV {Id start} {Location 9,8,7} {PlayerStart True}
        INV {Id nuke} {Location 1,1,1} {Type XWeapons.RedeemerPickup} {NavPointId elsewhere}
        INV {Id litter} {Location 2,2,2} {Type XWeapons.MinigunPickup} {Dropped True}
        INV {Id flak} {Location 0,0,0} {Type xweapons.flakcannonpickup}
        INV {Id vial} {Location 3,3,3} {Type XPickups.MiniHealthPack}
    """)
    assert [(item.kind, item.weapon) for item in read.map.items] == [
        (ItemKind.OTHER, Weapon.NONE),
        (ItemKind.WEAPON, Weapon.FLAK_CANNON),
        (ItemKind.HEALTH_VIAL, Weapon.NONE),
    ]
    assert read.item_by_spot == {"elsewhere": 0, "spot": 1}
    assert [start.position for start in read.map.starts] == [(9, 8, 7)]
    assert (read.map.name, read.map.floors) == ("DM-Box", ())


@pytest.mark.parametrize(
    ("start", "link", "rise", "usable"),
    [
        ("", "{Id b} {Flags 1}", 200, True),
        ("", "{Id b} {Flags 32}", 400, True),
        ("", "{Id b} {Flags 9}", -200, True),
        ("", "{Id b} {Flags 9}", 60, False),
        ("", "{Id b} {Flags 32} {NeededJump 0,0,500}", 60, False),
        ("{JumpPad True}", "{Id b} {Flags 40}", 600, True),
        ("", "{Id b} {Flags 3}", 0, False),
        ("", "{Id b} {Flags 129}", 0, False),
        ("", "{Id b} {Flags 32} {OnlyTranslocator True}", 0, False),
        ("", "{Id nowhere} {Flags 1}", 0, False),
        ("", "{Id a} {Flags 1}", 0, False),
        ("", "{Id b} {Flags many}", 0, False),
    ],
)
def test_only_links_that_a_running_bot_can_use_are_kept(handshake, start, link, rise, usable):
    read = handshake(
        f"NAV {{Id a}} {{Location 0,0,0}} {start}\nINGP {link}\nNAV {{Id b}} {{Location 300,0,{rise}}}"
    )
    assert read.map.links == (((0, 1),) if usable else ())


@pytest.mark.parametrize("location", ["1,2", "1e9,0,0"])
def test_an_unreadable_point_is_skipped_with_its_links(handshake, location):
    with capture_logs() as logs:
        read = handshake(f"""
            NAV {{Id a}} {{Location 0,0,0}}
            NAV {{Id bad}} {{Location {location}}}
            INGP {{Id b}} {{Flags 1}}
            NAV {{Id b}} {{Location 5,0,0}}
        """)
    assert (len(read.map.nodes), read.map.links) == (2, ())
    assert [entry["event"] for entry in logs] == ["Skipped a garbled line"]


def test_a_map_past_the_limits_keeps_what_matters_most(handshake):
    points = [
        f"NAV {{Id p{n}}} {{Location {n},0,0}} {{PlayerStart {n >= MAX_NODES}}}"
        for n in range(MAX_NODES + 99)
    ]
    junk = [f"INV {{Id j{n}}} {{Location 0,0,0}} {{Type Mod.Thing}}" for n in range(MAX_ITEMS)]
    with capture_logs() as logs:
        read = handshake(
            "\n".join([*points, *junk, "INV {Id keg} {Location 0,0,0} {Type XPickups.SuperHealthPack}"])
        )
    assert (len(read.map.nodes), len(read.map.starts)) == (MAX_NODES, MAX_STARTS)
    assert read.item_by_id["keg"] == MAX_ITEMS - 1
    assert len(logs) == 2


def test_a_server_that_hides_its_points_is_told_the_switch(handshake):
    with pytest.raises(UnreachableError, match="bExportNavPoints=True"):
        handshake("EHS")
