"""What a real server does that the arena does not."""

import pytest

from arena.mock.variants import Variant, parse_variants
from bridge.errors import InputError
from bridge.gamebots.connection import Port


def test_weapon_stay_is_told_at_once_and_holds_only_from_the_next_map(table):
    control = table.control()
    assert control.ask("CONFGAME {WeaponStay True}", "READY").one("NFO").flag("WeaponStay")
    assert not table.game.world.weapon_stay
    control.ask("CHANGEMAP {MapName DM-Hall}")
    assert table.game.world.weapon_stay


def test_each_added_bot_is_another_character_until_they_run_out(table):
    control, accuracies = table.control(), []
    for _ in range(9):
        added = control.ask("ADDBOT {Skill 4}").one("JOIN").text("Id")
        accuracies.append(table.game.player_with_id(added).body.accuracy)
        control.ask(f"KICK {{Id {added}}}")
    assert len(set(accuracies[:7])) == 7
    assert len(set(accuracies[6:])) == 1


def test_the_teams_variant_is_a_team_deathmatch(new_table):
    table = new_table(variants={Variant.TEAMS})
    info = table.connect().ask("READY").one("NFO")
    assert (info.text("Gametype"), "FragLimit" in info.fields) == ("BotTeamGame", False)
    ada, bob = table.bot(), table.bot(x=700, name="Bob")
    assert set(ada.ask(f"SHOOT {{Target {bob.id}}}", ticks=20).values("HIT", "Damage")) == {"0"}
    assert ada.batch().one("SLF").integer("Team") == 0


@pytest.mark.parametrize(("goodbye", "is_lost"), [([], True), (["QUIT"], False)])
def test_missed_closes_fill_the_control_port_unless_clients_quit(new_table, goodbye, is_lost):
    table = new_table(variants={Variant.MISSED_CLOSES})
    for _ in range(10):
        client = table.connect(Port.CONTROL)
        client.say(*goodbye)
        client.connection.hang_up()
        table.server.tick()
    assert table.connect(Port.CONTROL).connection.closed == is_lost


def test_under_instagib_there_is_one_weapon_that_kills_at_once_and_no_pickup(new_table):
    table = new_table(variants={Variant.INSTAGIB})
    lines = table.connect().ask("READY", "INIT {Location 200,1100,44}")
    assert (lines.values("AIN", "Type"), lines.of("IPK"), lines.of("INV")) == (
        ["XWeapons.SuperShockRifle"],
        [],
        [],
    )
    ada, bob = table.bot(), table.bot(x=700, name="Bob")
    assert ada.ask(f"SHOOT {{Target {bob.id}}}", ticks=3).values("HIT", "Damage") == ["1000"]
    assert not ada.ask("GETINVS", "ADDINV {Type XWeapons.MinigunPickup}").of("INV")
    assert ada.body.owns.sum() == 1


@pytest.mark.parametrize(("tick_rate", "period"), [(22, 0.25), (20, 0.275), (35, 0.314)])
def test_batches_are_counted_in_ticks(new_table, tick_rate, period):
    lines = new_table(tick_rate=tick_rate).bot().ask(ticks=300)
    times = [float(time) for time in lines.values("BEG", "Time")]
    assert (times[-1] - times[0]) / (len(times) - 1) == pytest.approx(period, abs=0.003)


def test_variants_are_named_in_a_list():
    assert parse_variants("Instagib, teams") == {Variant.INSTAGIB, Variant.TEAMS}
    with pytest.raises(InputError, match=r"no variant 'team'\. Did you mean 'teams'"):
        parse_variants("team")
