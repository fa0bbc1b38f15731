import pytest

from arena import match
from arena.players.apply_orders import obey
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.orders import Aim, Mark, Move, Orders, Trigger
from bridge.records import new


def yaw(client):
    return client.player.rotation.yaw


def test_a_line_takes_effect_exactly_as_the_same_orders_do_in_process(table):
    ada = table.bot()
    twin = table.game.world.copy()
    aim = new(Aim, mark=Mark.PLACE, position=900 + 900j, z=82)
    orders = new(
        Orders,
        move=Move.RUN,
        first=700 + 300j,
        second=700 + 600j,
        focus=aim,
        trigger=Trigger.PRIMARY,
        target=aim,
    )
    obey(twin, table.game.level, ada.player.slot, orders)
    for _ in range(15):
        match.step(twin, table.game.level)
    ada.ask(
        "MOVE {FirstLocation 700,300,44} {SecondLocation 700,600,44} {FocusLocation 900,900,82}",
        "SHOOT {Location 900,900,82}",
        ticks=15,
    )
    body = twin.bodies[ada.player.slot]
    assert (ada.body.position, ada.body.facing) == (body.position, body.facing)
    assert ada.body.ammo[Weapon.ASSAULT_RIFLE] == body.ammo[Weapon.ASSAULT_RIFLE] < 100


def test_move_runs_through_both_points_facing_its_way_and_stops_in_silence(table):
    ada = table.bot(x=500, y=200)
    lines = ada.ask("MOVE {FirstLocation 700,200,44} {SecondLocation 700 500 44}", ticks=40)
    assert abs(ada.body.position - (700 + 500j)) < 30
    assert (ada.body.velocity, lines.events) == (0, [])
    assert yaw(ada) == pytest.approx(16384, abs=1500)


@pytest.mark.parametrize(
    "line", ["CMOVE\n", " CMOVE\r\n", "MOVE{FirstLocation 900,200,44}\r\n", "MOVE {Location 900,200,44}\r\n"]
)
def test_a_line_that_the_real_server_would_not_understand_does_nothing(table, line):
    ada = table.bot()
    ada.connection.feed(line.encode())
    assert ada.ask(ticks=10).events == []
    assert ada.body.position == 500 + 200j


def test_java_s_way_of_writing_numbers_is_understood(table):
    ada = table.bot()
    ada.ask("MOVE {FirstLocation 1.0E3,2.0E2,-2.8E-14}")
    assert ada.body.destination == 1000 + 200j


def test_of_the_moves_in_one_tick_the_last_wins(table):
    ada = table.bot()
    ada.ask("CMOVE", "STOP", ticks=5)
    assert ada.body.position == 500 + 200j


def test_turning_takes_time_unless_the_rotation_rate_is_raised(table):
    ada = table.bot()
    ada.ask("TURNTO {Rotation 0,16384,0}")
    assert yaw(ada) == 3000
    ada.ask("CONF {RotationRate 3072,900000,2048}")
    assert yaw(ada) == 16384


def test_a_rotation_of_zero_turns_the_bot_to_the_origin(table):
    ada = table.bot(x=300, y=300, yaw=100)
    ada.ask("TURNTO {Rotation 0,0,0}", ticks=20)
    assert yaw(ada) == 40960


def test_rotate_starts_from_the_yaw_reached_and_steers_a_run(table):
    ada = table.bot()
    ada.ask("ROTATE {Amount 8000}")
    ada.ask("ROTATE {Amount 8000}", ticks=4)
    assert yaw(ada) == 3000 + 8000
    ada.ask("CMOVE", "ROTATE {Amount 16384}", ticks=10)
    assert ada.body.velocity.real < -100


def test_a_target_out_of_sight_leaves_the_old_focus(table):
    ada, hidden = table.bot(x=700, y=800), table.bot(x=1300, y=800)
    ada.ask("TURNTO {Target DM-Hall.xWeaponBase0}", ticks=15)
    assert yaw(ada) == 32768
    for command in (
        "TURNTO {Target %s}",
        "SHOOT {Target %s}",
        "MOVE {FirstLocation 700,850,44} {FocusTarget %s}",
    ):
        ada.ask(command % hidden.id)
        assert ada.body.focus.position == 200 + 800j


def test_a_shot_goes_to_the_stored_target_and_not_along_the_facing(table):
    ada, bob = table.bot(x=500), table.bot(x=800, y=350)
    ada.ask(f"MOVE {{FirstLocation 500,200,44}} {{FocusTarget {bob.id}}}", "TURNTO {Location 2000,200,82}")
    assert ada.ask("SHOOT").one("HIT").text("Id") == bob.id


def test_a_shoot_during_the_reload_is_lost(table):
    ada = table.bot()
    ada.ask("SHOOT")
    ada.ask("STOPSHOOT", "SHOOT", ticks=10)
    assert not ada.batch().one("SLF").flag("Shooting")
    ada.ask("SHOOT {Alt true}")
    own = ada.batch().one("SLF")
    assert own.flag("Shooting")
    assert own.flag("AltFiring")


def test_changing_weapon_reports_the_old_one_at_once_and_the_new_one_later(table):
    ada = table.bot()
    ada.ask("SHOOT")
    assert (
        ada.ask("CHANGEWEAPON {Id DM-Hall.ShockRifle}", "CHANGEWEAPON {Id XWeapons.ShieldGun}").events == []
    )
    old = ada.ask("CHANGEWEAPON {Id DM-Hall.ShieldGun}", ticks=6)
    assert (old.events, old.one("WUP").text("PrimaryAmmo")) == (["WUP"], "99")
    assert ada.ask().one("CWP").text("Type") == "XWeapons.ShieldGun"
    assert ada.ask("CHANGEWEAPON {Id BEST}", ticks=8).events == ["CWP"]


def test_asking_for_the_weapon_in_hand_stops_the_fire(table):
    ada = table.bot()
    ada.ask("SHOOT", "CHANGEWEAPON {Id DM-Hall.AssaultRifle}")
    assert ada.body.firing == Fire.HOLD


@pytest.mark.parametrize(
    ("command", "height"), [("JUMP", 61), ("JUMP {Force 200}", 21), ("JUMP {DoubleJump True}", 142)]
)
def test_a_jump_rises_as_high_as_its_force_and_lands(table, command, height):
    ada = table.bot()
    lines = ada.ask(command)
    lines += ada.ask("JUMP", ticks=40)  # ignored in the air
    assert max(line.vector("Loc")[2] for line in lines.of("UPD")) == pytest.approx(44 + height, abs=2)
    assert lines.events == ["LAND"]


def test_a_dodge_is_relative_to_the_facing_and_allowed_once_a_second(table):
    ada = table.bot(x=1500, y=300, yaw=16384)
    ada.ask("DODGE {Direction 0,1,0}", ticks=15)
    landed = ada.body.position
    assert landed == pytest.approx(1210 + 300j, abs=15)
    ada.ask("DODGE {Direction 0,1,0}", ticks=5)
    assert ada.body.position == landed
    ada.ask("DODGE {Direction 1,0,0}")
    assert ada.body.velocity == pytest.approx(660 * ada.body.facing)


def test_walking_ends_with_the_life_but_the_speed_multiplier_does_not(table):
    ada = table.bot()
    ada.ask("CONF {SpeedMultiplier 0.5}", "SETWALK {Walk True}", "CMOVE", ticks=10)
    assert ada.batch().one("SLF").vector("Velocity") == (88, 0, 0)
    ada.ask("RESPAWN {StartLocation 500,200,44}", "CMOVE", ticks=10)
    assert ada.batch().one("SLF").vector("Velocity") == (220, 0, 0)


def test_commands_for_the_body_are_dropped_while_dead(table):
    client = table.connect()
    client.ask("INIT {ManualSpawn True}")
    dropped = ("JUMP", "ADDINV {Type XPickups.HealthPack}", "CHECKREACH", "FTRACE {From 1,1,1} {To 2,2,2}")
    assert client.ask(*dropped, "TRACE {To 2,2,2}") == []
    assert client.ask("TRACE {From 1,1,1} {To 2,2,2}").kinds == ["TRC"]


def test_a_crouching_bot_is_low_and_slow_until_it_stands_up(table):
    bot, other = table.bot(), table.bot(500, 500, yaw=49152, name="Bo")
    bot.ask("SETCROUCH {Crouch True}", "CMOVE", ticks=10)
    for seen in (bot.batch().one("SLF"), other.batch().one("PLR")):
        assert seen.flag("Crouched")
        assert (seen.vector("Location")[2], seen.vector("Velocity")[0]) == (29, 176)
    bot.ask("SETCROUCH {Crouch False}", ticks=5)
    standing = bot.batch().one("SLF")
    assert not standing.flag("Crouched")
    assert (standing.vector("Location")[2], standing.vector("Velocity")[0]) == (44, 440)


@pytest.mark.parametrize(("z", "pitch"), [(544, 32 * 257), (-456, 224 * 257)])
def test_pitch_follows_the_focus_in_steps_of_a_byte(table, z, pitch):
    bot, other = table.bot(), table.bot(500, 500, yaw=49152, name="Bo")
    lines = bot.ask(f"TURNTO {{Location 1000,200,{z}}}", ticks=5)
    assert lines.one("SLF").rotator("Rotation").pitch == lines.of("UPD")[-1].rotator("Rot").pitch == pitch
    assert other.batch().one("PLR").rotator("Rotation").pitch == pitch


def test_a_double_dodge_leaps_again_before_it_lands(table):
    bot = table.bot()
    lines = bot.ask("DODGE {Direction 1,0,0} {Double True}", ticks=20)
    assert len(lines.of("LAND")) == 1
    assert bot.body.position.real - 500 > 1.7 * 290


@pytest.mark.parametrize(("y", "speed"), [(40, 660), (200, 0)])
def test_a_wall_dodge_needs_a_wall_and_goes_straight_away_from_it(table, y, speed):
    bot = table.bot(500, y)
    bot.ask("DODGE {Direction 0.3,1,0} {Wall True}")
    assert bot.body.velocity == pytest.approx(speed * 1j)
