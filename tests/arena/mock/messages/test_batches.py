import itertools

import pytest

from arena.mock.connection import whole_ticks


def periods(lines):
    times = [line.number("Time") for line in lines.of("BEG")]
    return {round(later - earlier, 2) for earlier, later in itertools.pairwise(times)}


def test_a_batch_comes_every_fifth_tick_and_a_location_update_on_each(table):
    lines = table.bot().ask(ticks=20)
    assert periods(lines) == {0.25}
    assert len(lines.of("UPD")) == 20
    assert lines.kinds[lines.kinds.index("END") + 1] == "UPD"


def test_scores_are_in_the_sixth_batch_and_every_fifth_after_it(table):
    kinds = table.connect().ask("INIT", ticks=5 * 16).kinds
    with_scores = [kinds[:place].count("BEG") for place, kind in enumerate(kinds) if kind == "PLS"]
    assert with_scores == [6, 11, 16]


@pytest.mark.parametrize(
    ("asked", "period"), [(0.05, 0.05), (0.1, 0.1), (0.3, 0.5), (2, 2), (0.04, 0.25), (2.1, 0.25)]
)
def test_vision_time_is_rounded_to_passes_and_ignored_out_of_range(table, asked, period):
    ada = table.bot()
    ada.ask(f"CONF {{VisionTime {asked}}}", ticks=2)
    assert periods(ada.ask(ticks=90)) == {period}


def test_a_sleep_lasts_whole_ticks_and_at_least_one():
    assert [whole_ticks(seconds) for seconds in (-1, 0.02, 0.05, 0.06, 0.15)] == [1, 1, 1, 2, 3]


def test_own_state_has_the_real_fields_in_the_real_order(table):
    own = table.bot(x=500, y=200, yaw=16384).batch().one("SLF")
    assert " ".join(own.fields) == (
        "Id BotId Vehicle Location Rotation Velocity Name Team Health Weapon Shooting Armor SmallArmor "
        "Adrenaline Crouched Walking FloorLocation FloorNormal Combo UDamageTime PrimaryAmmo SecondaryAmmo "
        "AltFiring"
    )
    assert own.text("Id") == f"SELF_{own.text('BotId')}"
    written = [own.text(key) for key in ("Location", "Rotation", "Team", "Health", "Armor")]
    assert written == ["500.00,200.00,44.00", "0,16384,0", "255", "100", "0"]


def test_a_seen_player_has_no_visible_and_no_health(table):
    ada, bob = table.bot(x=500), table.bot(x=1500, name="Bob")
    seen = ada.batch().one("PLR")
    assert " ".join(seen.fields) == "Id Spectator Rotation Location Velocity Name Team Crouched Weapon Firing"
    assert (seen.text("Id"), seen.text("Weapon")) == (bob.id, "XWeapons.AssaultRifle")
    assert "PLR" not in bob.batch().kinds, "Ada is behind him"


def test_a_player_behind_a_wall_is_left_out(table):
    ada = table.bot(x=700, y=800)
    table.bot(x=1300, y=800)
    assert "PLR" not in ada.batch().kinds


def test_players_are_seen_in_a_wider_field_than_items(table):
    ada = table.bot(x=200, y=200)  # the shock rifle lies square to her right, and so does Bob
    table.bot(x=200, y=600, name="Bob")
    batch = ada.batch()
    assert len(batch.of("PLR")) == 1
    assert "XWeapons.ShockRiflePickup" not in batch.values("INV", "Type")


def test_an_item_spot_is_reported_without_a_location_and_also_when_empty(table):
    ada = table.bot(x=600, y=700, yaw=28000)
    full = ada.batch()
    assert full.of("NAV")[0].fields == {
        "Id": "DM-Hall.InventorySpot0",
        "Visible": "True",
        "ItemSpawned": "True",
    }
    assert " ".join(full.of("INV")[0].fields) == "Id Location Amount Visible Dropped Type"
    table.bot(x=200, y=800)
    emptied = ada.batch()
    assert emptied.values("NAV", "ItemSpawned") == ["False", "True"]
    assert emptied.values("INV", "Type") == ["XWeapons.ShockAmmoPickup"]
    ada.ask("CONF {SyncNavPointsOff True}")
    assert "NAV" not in ada.batch().kinds


def test_a_projectile_names_no_owner_but_shows_where_the_shooter_is_now(table):
    ada = table.bot(x=300)
    ada.ask("ADDINV {Type XWeapons.RocketLauncherPickup}", "CHANGEWEAPON {Id best}", ticks=15)
    ada.ask("SHOOT {Location 2000,200,82}", "CMOVE", ticks=3)
    batch = ada.batch()
    rocket = batch.one("PRJ")
    assert (
        " ".join(rocket.fields) == "Id ImpactTime Direction Speed Velocity Location Origin DamageRadius Type"
    )
    assert (rocket.text("Type"), rocket.number("Speed")) == ("XWeapons.RocketProj", 1350)
    assert "ProID" in rocket.text("Id")
    assert rocket.vector("Origin") == batch.one("SLF").vector("Location") != (300, 200, 44)


def test_nothing_is_sent_while_dead_and_a_batch_follows_the_spawn_at_once(table):
    ada = table.bot(init="{ManualSpawn True}")
    table.control().ask(f"KILL {{Id {ada.id}}}")
    assert ada.read().kinds[-1] == "DIE"
    assert ada.ask(ticks=40) == []
    spawned = ada.ask("RESPAWN")
    assert (spawned.kinds[0], len(spawned.of("BEG"))) == ("SPW", 1)


def test_manual_spawn_leaves_a_new_bot_without_a_body(table):
    assert table.connect().ask("INIT {ManualSpawn True}", ticks=20).kinds == ["CONFCH", "INITED"]


def test_synchronous_off_silences_batches_and_takes_a_second_to_undo(table):
    ada = table.bot()
    assert ada.ask("CONF {SynchronousOff True}").kinds == ["CONFCH"]
    assert ada.ask("CONF {SynchronousOff False}", ticks=19).kinds == ["CONFCH"]
    assert "UPD" in ada.ask().kinds


@pytest.mark.parametrize(("speed", "period", "batches"), [(4, 1, 8), (0.5, 0.25, 4), (51, 0.25, 8)])
def test_a_higher_game_speed_thins_the_batches(table, speed, period, batches):
    ada = table.bot()
    table.control().ask(f"SETGAMESPEED {{Speed {speed}}}")
    lines = ada.ask(ticks=40)
    assert (periods(lines), len(lines.of("BEG"))) == ({period}, batches)


def test_a_game_speed_below_the_floor_is_raised_to_it(table):
    table.control().ask("SETGAMESPEED {Speed 0.01}")
    assert table.game.speed == 0.1


def test_a_pause_stops_time_and_batches_but_commands_are_still_read(table):
    ada = table.bot()
    paused = ada.ask("PAUSE {PauseAll True}", "PING", ticks=20)
    assert paused.kinds == ["PAUSED", "NFO", "PONG"]
    assert paused.one("NFO").flag("GamePaused")
    assert ada.ask("PAUSE {PauseAll True}", "PING") == paused.of("PONG")
    assert ada.ask("PAUSE {PauseAll False}").kinds[:2] == ["RESUMED", "NFO"]


def test_pausing_the_bots_freezes_them_while_batches_go_on(table):
    ada = table.bot()
    lines = ada.ask("CMOVE", "PAUSE {PauseBots True}", ticks=20)
    assert periods(lines) == {0.25}
    assert set(lines.values("SLF", "Location")) == {"500.00,200.00,44.00"}
