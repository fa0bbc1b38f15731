import pytest


def test_conf_is_always_answered_but_its_keys_must_match_in_case(table):
    ada = table.bot()
    answer = ada.ask("conf {visiontime 0.1} {SpeedMultiplier 3} {Name One} {Name Two}").one("CONFCH")
    assert " ".join(answer.fields) == (
        "Id BotId ManualSpawn AutoTrace Invulnerable Name SpeedMultiplier RotationRate VisionTime "
        "LocUpdateMultiplier ShowDebug ShowFocalPoint DrawTraceLines SynchronousOff AutoPickupOff "
        "SyncNavpoints VisionFOV"
    )
    assert [answer.text(key) for key in ("VisionTime", "SpeedMultiplier", "Name")] == ["0.25", "1.00", "Two"]


def test_a_control_connection_cannot_make_a_bot_invulnerable_but_the_bot_can(table):
    ada, control = table.bot(), table.control()
    assert not control.ask(f"CONF {{Id {ada.id}}} {{Invulnerable True}}").one("CONFCH").flag("Invulnerable")
    assert ada.ask("CONF {Invulnerable True}").one("CONFCH").flag("Invulnerable")
    assert ada.body.invulnerable


def test_vision_time_set_from_the_control_port_is_reported_but_cannot_quicken_the_batches(table):
    ada, control = table.bot(), table.control()
    assert control.ask(f"CONF {{Id {ada.id}}} {{VisionTime 0.05}}").one("CONFCH").text("VisionTime") == "0.25"
    assert control.ask(f"CONF {{Id {ada.id}}} {{VisionTime 0.1}}").one("CONFCH").text("VisionTime") == "0.10"
    assert len(ada.ask(ticks=20).of("BEG")) == 4


def test_setname_renames_without_an_answer(table):
    ada = table.bot()
    assert ada.ask("SETNAME {Name Ada L}").events == []
    assert ada.batch().one("SLF").text("Name") == "Ada L"


def test_respawn_kills_a_living_bot_and_costs_it_a_point(table):
    ada = table.bot()
    lines = ada.ask("RESPAWN {StartLocation 1500,500,44} {StartRotation 0,8192,0}")
    assert lines.events[:2] == ["DIE", "SPW"]
    assert lines.one("DIE").text("Killer") == "None"
    assert (lines.one("SLF").vector("Location"), lines.one("SLF").text("Rotation")) == (
        (1500, 500, 44),
        "0,8192,0",
    )
    assert table.control().ask(ticks=2).one("PLS").fields == {"Id": ada.id, "Score": "-1", "Deaths": "1"}


@pytest.mark.parametrize("spot", ["1000,800,44", "-500,0,44"])
def test_respawn_on_a_blocked_spot_fails_in_silence(table, spot):
    ada = table.bot(init="{ManualSpawn True}")
    assert ada.ask(f"RESPAWN {{StartLocation {spot}}}", ticks=30).kinds == ["DIE"]


@pytest.mark.parametrize(("asked", "health"), [(1, 1), (199, 199), (0, 100), (200, 100)])
def test_health_out_of_range_is_ignored(table, asked, health):
    ada = table.bot()
    ada.ask(f"CHATTR {{Health {asked}}} {{Adrenaline 40}}")
    own = ada.batch().one("SLF")
    assert (own.integer("Health"), own.integer("Adrenaline")) == (health, 40)


def test_a_class_is_described_before_it_is_first_given(table):
    ada = table.bot()
    assert ada.ask("ADDINV {Type XWeapons.MinigunAmmoPickup}").events == ["ITC", "AIN", "IPK"]
    assert ada.ask("ADDINV {Type XWeapons.MinigunAmmoPickup}").events == ["IPK"]
    assert ada.ask("GETITC {Type XWeapons.MinigunPickup}").events == ["ITC"]
    assert ada.ask("ADDINV {Type XWeapons.Minigun}", "GETITC {Type Nothing}").events == []
