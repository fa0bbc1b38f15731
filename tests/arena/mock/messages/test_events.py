import pytest

from agent.bots import load_bot
from arena.mock.server import Resident


def total(lines, kind):
    return sum(line.integer("Damage") for line in lines.of(kind))


def test_a_killing_blow_on_a_remote_bot_is_told_to_everyone_in_order(table):
    ada, bob = table.bot(x=500), table.bot(x=900, yaw=32768, name="Bob")
    witness = table.bot(x=1500, y=1100, name="Cy")
    bob.ask("CHATTR {Health 1}")
    told = ada.ask(f"SHOOT {{Target {bob.id}}}")
    heard = bob.read()
    assert told.events == ["HIT", "KIL"]
    assert heard.events[:3] == ["DAM", "DIE", "SPW"]
    assert total(told, "HIT") == total(heard, "DAM") == 7, "overkill is reported"
    assert heard.one("DAM").text("Instigator") == heard.one("DIE").text("Killer") == ada.id
    assert told.one("KIL").text("DamageType") == "XWeapons.DamTypeAssaultBullet"
    assert "CausedByWorld" not in told.one("HIT").fields
    unseen = witness.read().one("KIL")
    assert list(unseen.fields) == ["Id", "KilledPawn", "Killer"]
    assert (unseen.text("Id"), unseen.text("Killer")) == (bob.id, ada.id)


def test_an_attacker_outside_the_cone_is_not_named(table):
    ada, bob = table.bot(x=500), table.bot(x=900, name="Bob")
    ada.ask(f"SHOOT {{Target {bob.id}}}")
    assert "Instigator" not in bob.read().one("DAM").fields


@pytest.fixture
def target_practice(new_table, hall):
    """Ada, with a native bot that stands still before her and has just spawned."""
    table = new_table(
        hall.model_copy(update={"starts": hall.starts[:1] * 2}), Resident("Rex", load_bot("idle"))
    )
    return table.bot(x=500, yaw=32768), table.game.player_named("Rex")


def test_the_killing_blow_on_a_native_bot_goes_unreported(target_practice):
    ada, rex = target_practice
    ada.ask(ticks=40)
    lines = ada.ask(f"SHOOT {{Target {rex.id}}}")
    while not lines.of("KIL"):
        lines += ada.ask()
    assert total(lines, "HIT") == 98
    assert ada.body.tally.damage_dealt == 100


def test_a_native_bot_is_protected_after_it_spawns(target_practice):
    ada, rex = target_practice
    assert ada.ask(f"SHOOT {{Target {rex.id}}}").values("HIT", "Damage") == ["0"]


def test_self_damage_gives_both_a_dam_and_a_hit(table):
    ada = table.bot(x=1900)
    ada.ask("ADDINV {Type XWeapons.RocketLauncherPickup}", "CHANGEWEAPON {Id best}", ticks=15)
    lines = ada.ask("SHOOT {Location 2000,200,82}", ticks=4)
    assert lines.events == ["DAM", "HIT"]
    assert lines.one("HIT").text("Id") == ada.id


def test_a_control_connection_hears_of_no_damage_and_no_death(table):
    ada, bob, control = table.bot(x=500), table.bot(x=700), table.control()
    ada.ask(f"SHOOT {{Target {bob.id}}}", ticks=80)
    assert bob.body.tally.deaths == 1
    assert control.read().events == []


def test_a_new_weapon_is_added_then_picked_up_but_not_selected(table):
    ada = table.bot(x=300, y=800)
    lines = ada.ask("MOVE {FirstLocation 200,800,44}", ticks=20)
    assert lines.events == ["AIN", "IPK"]
    assert lines.one("IPK").fields == {
        "Id": "DM-Hall.xWeaponBase0",
        "InventoryId": lines.one("AIN").text("Id"),
        "Location": "200.00,800.00,44.00",
        "Amount": "20",
        "Dropped": "False",
        "Type": "XWeapons.ShockRiflePickup",
        "AmountSec": "0",
    }
    assert lines.values("SLF", "Weapon")[-1] == "DM-Hall.AssaultRifle"
    assert ada.ask("ADDINV {Type xweapons.shockriflepickup}").events == ["IPK"]


def test_ammunition_is_an_inventory_object_only_without_its_weapon(table):
    ada = table.bot()
    box = "ADDINV {Type XWeapons.ShockAmmoPickup}"
    assert ada.ask(box, box).events == ["AIN", "IPK", "IPK"]
    assert ada.ask("ADDINV {Type XWeapons.AssaultAmmoPickup}").events == ["ITC", "IPK"]


def test_a_pickup_reports_what_it_holds_and_not_what_was_taken(table):
    ada = table.bot()
    lines = ada.ask("CHATTR {Health 95}", "ADDINV {Type XPickups.HealthPack}")
    assert (lines.one("IPK").text("Amount"), ada.body.health) == ("25", 100)


def test_a_dropped_weapon_keeps_one_id_from_sight_to_pickup(table):
    ada, bob = table.bot(x=500), table.bot(x=700, init="{ManualSpawn True}")
    table.control().ask(f"KILL {{Id {bob.id}}}")
    (seen,) = (line for line in ada.batch().of("INV") if line.flag("Dropped"))
    listed = ada.ask("GETINVS").of("INV")[3]
    taken = ada.ask("MOVE {FirstLocation 700,200,44}", ticks=20).one("IPK")
    assert seen.text("Id") == listed.text("Id") == taken.text("Id")
    assert (taken.text("Amount"), taken.flag("Dropped")) == ("100", True)
    assert "NavPointId" not in listed.fields


def test_walls_and_bodies_are_felt(table):
    ada = table.bot(x=1900)
    assert ada.ask("CMOVE", ticks=8).one("WAL").vector("Normal") == (-1, 0, 0)
    bob = table.bot(x=1800)
    assert bob.ask("CMOVE", ticks=14).of("BMP")[0].text("Id") == ada.id


def test_chat_reaches_the_others_and_only_when_global_or_addressed(table):
    ada, bob = table.bot(x=500), table.bot(x=900, name="Bob")
    said = (
        "MESSAGE {Text lost}",
        "MESSAGE {Global True} {Text a{b}",
        f"MESSAGE {{Text psst}} {{Id {bob.id}}}",
    )
    assert ada.ask(*said).events == []
    heard = bob.read()
    assert heard.one("VMS").fields == {"Id": ada.id, "Name": "Ada", "ControlServer": "False", "Text": "a_b"}
    assert heard.one("VMT").text("Text") == "Private:psst"
