"""The shim's controller, with the real Pogamut."""

import contextlib
import socket
import time

import psutil
import pytest

from bridge.errors import InputError, UnreachableError
from bridge.gamebots.codec import Message, parse_line
from bridge.pogamut import JavaError, Pogamut
from tests.bridge.pogamut import scripted_server as script
from tests.bridge.pogamut.scripted_server import PATIENCE, RIVAL, ScriptedServer, batch, rival

FLAGS = "{Flaming False} {CausedByWorld False} {DirectDamage True} {BulletHit True} {VehicleHit False}"
DAMAGE = f"DAM {{Damage 7}} {{DamageType XWeapons.DamTypeAssaultBullet}} {FLAGS}"
DEATH = f"DIE {{Killer {RIVAL}}} {{DamageType XWeapons.DamTypeRocket}} {{DeathString %o blew up}} {FLAGS}"
TO_SPOT = Message("GOTO", {"Location": "1000,1000,44"})


@pytest.fixture
def server():
    with contextlib.closing(ScriptedServer()) as started:
        yield started


def join(pogamut, server, name="Ada"):
    bot = server.admit(lambda host, port: pogamut.join(host, port, name, skill=4))
    assert bot.exchange([], PATIENCE) == parsed("SPW", *batch(1))
    # Pogamut holds listeners weakly, so one that the shim does not keep would vanish only now and then.
    pogamut.jvm.call(pogamut.jvm.java_class("java.lang.System"), "gc")
    return bot


@pytest.fixture
def bot(pogamut, server):
    joined = join(pogamut, server)
    yield joined
    joined.leave()


def parsed(*lines):
    return [parse_line(line) for line in lines]


def bare(moment):
    """What is left of a batch that a newer one has replaced."""
    begin, *_, end = batch(moment)
    return begin, end


def tick(server, bot, *lines):
    server.send(*lines)
    return bot.exchange([], PATIENCE)


def sent_after(server, bot, *orders):
    """Everything that the server has been sent, up to and including what these orders cause at once."""
    bot.exchange([*orders, Message("PING", {})], 0)
    return server.read_until("PING")[:-1]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def numbers(vector):
    return [float(axis) for axis in vector.split(",")]


def steering(server, bot, *seen):
    """The MOVE that Pogamut's navigation settles on, for a bot that stands on its start."""
    for moment in (2, 3, 4):
        tick(server, bot, *batch(moment, *seen))
    return [fields for kind, fields in sent_after(server, bot) if kind == "MOVE"][-1]


def test_the_handshake_comes_back_as_the_server_wrote_it(server, bot):
    *lists, inited = bot.handshake()
    written = parsed(script.GAME, *script.POINTS, script.ITEM, script.PLAYER, script.CONFIGURATION)
    assert lists == written
    assert inited.fields.items() >= parse_line(script.INITED).fields.items()
    assert server.introduction == ("INIT", {"Name": "Ada", "Team": "255", "DesiredSkill": "4"})
    assert not [warning for warning in bot.warnings() if warning.from_lexer]


def test_a_batch_holds_what_is_seen_now_and_no_more(server, bot):
    item = (
        "INV {Id DM-Row.Base} {Location 1000.00,1000.00,30.50} {Amount 50} {Visible True} {Dropped False}"
        " {Type XPickups.ShieldPack}"
    )
    spot = "NAV {Id DM-Row.Spot} {Visible True} {ItemSpawned True}"
    lift = "NAV {Id DM-Row.Corner} {Location 1000.00,0.00,44.00} {Visible True}"
    seen = (rival("500.25,0.00,44.00"), item, spot, lift, "ATR {Id Ledge0} {Result True}")
    assert tick(server, bot, *batch(2, *seen)) == parsed(*batch(2, *seen))
    assert tick(server, bot, *batch(3)) == parsed(*batch(3))


def test_every_kind_of_event_comes_back_as_the_server_wrote_it(server, bot):
    events = [
        DAMAGE,
        f"{DAMAGE} {{Instigator {RIVAL}}}",
        f"HIT {{Id {RIVAL}}} {{Damage 45}} {{DamageType XWeapons.DamTypeLinkShaft}} {{WeaponName Link Gun}}"
        " {Flaming False} {DirectDamage True} {BulletHit False} {VehicleHit False}",
        f"KIL {{Id {RIVAL}}} {{KilledPawn DM-Row.GBxPawn}} {{Killer None}}",
        f"KIL {{Id {RIVAL}}} {{KilledPawn DM-Row.GBxPawn}} {{Killer {script.ME}}}"
        f" {{DamageType XWeapons.DamTypeRocket}} {{DeathString %o blew up}} {FLAGS}",
        "AIN {Id DM-Row.LinkGun} {Type XWeapons.LinkGun} {PickupType XWeapons.LinkGunPickup}",
        "IPK {Id DM-Row.Base2} {InventoryId DM-Row.LinkGun} {Location 1.00,2.00,3.00} {Amount 70}"
        " {Dropped False} {Type XWeapons.LinkGunPickup} {AmountSec 0}",
        "WUP {Id DM-Row.Minigun} {PrimaryAmmo 9} {InventoryType XWeapons.Minigun} {SecondaryAmmo 4}",
        "CWP {Id DM-Row.LinkGun} {PrimaryAmmo 70} {SecondaryAmmo 0} {Type XWeapons.LinkGun}",
        'JOIN {Id DM-Row.ObservedPlayer3} {Name Zoë "\\n", [x]}',
        "LEFT {Id DM-Row.ObservedPlayer3} {Name Zed}",
        script.CONFIGURATION,
        "GAMERESTART {Started True}",
        "GAMERESTART {Finished True}",
        "PAUSED",
        "RESUMED",
        "PONG {Time 1.50}",
    ]
    assert tick(server, bot, *events, *batch(2)) == parsed(*events, *batch(2))


def test_a_slow_reader_gets_every_event_and_the_newest_batch(server, bot):
    server.send(DAMAGE, *batch(2), DEATH, "SPW", *batch(3), DAMAGE, *batch(4), DEATH, "NONSENSE")
    wait_until(lambda: any("NONSENSE" in one.text for one in bot.warnings() if one.from_lexer))
    assert bot.exchange([], PATIENCE) == parsed(DAMAGE, *bare(2), DEATH, "SPW", *bare(3), DAMAGE, *batch(4))
    assert bot.exchange([], 0) == parsed(DEATH)


def test_a_dead_bot_hears_events_and_goes_nowhere(server, bot):
    news = [DEATH, "LEFT {Id DM-Row.ObservedPlayer3} {Name Zed}"]
    server.send(*news)
    heard = []
    wait_until(lambda: heard.extend(bot.exchange([], 0.02)) or len(heard) == len(news))
    assert heard == parsed(*news)
    assert sent_after(server, bot, TO_SPOT) == []
    tick(server, bot, "SPW", *batch(2))
    assert sent_after(server, bot) == []


def test_orders_are_forwarded_in_order(server, bot):
    orders = [
        Message("MOVE", {"FirstLocation": "1.00,2.00,3.00", "FocusTarget": RIVAL}),
        Message("SHOOT", {"Target": RIVAL, "Alt": "True"}),
        Message("STOPSHOOT", {}),
        Message("CONF", {"Name": 'Zoe "\\", [x]: y'}),
    ]
    assert sent_after(server, bot, *orders) == orders


def test_text_cannot_become_a_key_or_a_command(pogamut, server):
    text = "ë} {Team 1}\r\nQUIT"
    bot = join(pogamut, server, text)
    assert server.introduction[1]["Name"] == "__ _Team 1___QUIT"
    assert sent_after(server, bot, Message("CONF", {"Name": text})) == [
        Message("CONF", {"Name": "__ _Team 1___QUIT"})
    ]


def test_a_goto_without_a_goal_is_refused_and_the_bot_plays_on(server, bot):
    with pytest.raises(JavaError, match="GOTO needs a location"):
        bot.exchange([Message("GOTO", {})], 0)
    assert sent_after(server, bot) == []


def test_goto_follows_the_links_facing_the_focus(server, bot):
    goto = Message("GOTO", {"Location": "1000,1000,44", "FocusLocation": "7,8,9"})
    bot.exchange([goto], 0)
    move = steering(server, bot)
    assert numbers(move["FirstLocation"]) == [1000, 0, 44]
    assert numbers(move["FocusLocation"]) == [7, 8, 9]


def test_goto_avoids_a_link_that_pogamut_knows_to_be_wrong(pogamut, server):
    """On DM-Flux2 it drops the link from PathNode37 to JumpSpot5, which here is the short way."""

    def point(name, place, *ends):
        links = [script.link(end).replace("DM-Row", "DM-Flux2") for end in ends]
        return [
            f"NAV {{Id DM-Flux2.{name}}} {{Location {place},44}} {{Visible False}}",
            "SNGP",
            *links,
            "ENGP",
        ]

    points = point("PathNode37", "0,0", "JumpSpot5", "Corner") + point("Corner", "1000,0", "JumpSpot5")
    points += point("JumpSpot5", "1000,1000")
    server.lists = ["SHS", script.GAME.replace("DM-Row", "DM-Flux2"), "SNAV", *points, "ENAV"]
    server.lists += ["SINV", "EINV", "EHS"]
    bot = join(pogamut, server)
    bot.exchange([TO_SPOT], 0)
    assert numbers(steering(server, bot)["FirstLocation"]) == [1000, 0, 44]
    bot.leave()


def test_goto_is_not_restarted_by_the_same_goal(server, bot):
    """A restart would first send the bot back to the nearest point, which is behind it."""
    bot.exchange([TO_SPOT], 0)
    steering(server, bot)
    for moment in (5, 6, 7):
        tick(server, bot, *batch(moment, at=f"{moment * 60},0,44"))
        bot.exchange([TO_SPOT], 0)
    moves = [fields for kind, fields in sent_after(server, bot) if kind == "MOVE"]
    assert numbers(moves[-1]["FirstLocation"]) == [1000, 0, 44]


def test_goto_chases_a_visible_player(server, bot):
    near = rival("0.00,300.00,44.00")
    tick(server, bot, *batch(1.5, near))
    bot.exchange([Message("GOTO", {"Location": "1000,1000,44", "Player": RIVAL, "FocusTarget": RIVAL})], 0)
    move = steering(server, bot, near)
    assert numbers(move["FirstLocation"]) == [0, 300, 44]
    assert move["FocusTarget"] == RIVAL


def test_goto_takes_the_location_when_the_player_is_not_seen(server, bot):
    bot.exchange([Message("GOTO", {"Location": "1000,1000,44", "Player": RIVAL, "FocusTarget": RIVAL})], 0)
    assert numbers(steering(server, bot)["FirstLocation"]) == [1000, 0, 44]


@pytest.mark.parametrize("order", [Message("STOP", {}), Message("MOVE", {"FirstLocation": "1,2,3"})])
def test_moving_or_stopping_ends_navigation(server, bot, order):
    bot.exchange([TO_SPOT], 0)
    steering(server, bot)
    assert sent_after(server, bot, order) == [order]
    tick(server, bot, *batch(5))
    assert sent_after(server, bot) == []


def test_the_last_words_of_a_server_arrive_before_its_loss_is_raised(server, bot):
    server.send("MAPCHANGE {MapName DM-Next}", "FIN")
    server.close()
    assert bot.exchange([], PATIENCE) == parsed("MAPCHANGE {MapName DM-Next}", "FIN")
    with pytest.raises(UnreachableError, match=r"lost its connection to 127\.0\.0\.1:\d+: \w"):
        bot.exchange([Message("STOP", {})], PATIENCE)


def test_bots_in_one_jvm_keep_apart(pogamut, server, bot):
    with contextlib.closing(ScriptedServer()) as other_server:
        other = join(pogamut, other_server, "Bea")
        assert tick(other_server, other, DAMAGE, *batch(2)) == parsed(DAMAGE, *batch(2))
        other.leave()
        assert [other_server.read_line(), other_server.read_line()] == ["DISCONNECT", ""]
        assert other.ending() == "it has left"
        assert other.warnings()
        with pytest.raises(UnreachableError, match="it has left"):
            other.exchange([], 0)
    assert tick(server, bot, *batch(3)) == parsed(*batch(3))


def test_a_refused_connection_is_told_with_its_address(pogamut):
    with socket.socket() as ours_but_deaf:
        ours_but_deaf.bind(("127.0.0.1", 0))
        host, port = ours_but_deaf.getsockname()
        with pytest.raises(UnreachableError, match=f"could not join {host}:{port}: .*refused"):
            pogamut.join(host, port, "Ada")


def test_a_full_server_is_told(pogamut, server):
    def turn_away():
        server.send("HELLO_BOT {ServerFull True}")
        server.close()

    with pytest.raises(UnreachableError, match=r"could not join .*: (?!it did not finish).*paused or full"):
        server.admit(lambda *at: pogamut.join(*at, "Ada", timeout=PATIENCE), turn_away)


def test_a_silent_server_is_given_up_and_hung_up_on(pogamut, server):
    with pytest.raises(UnreachableError, match="did not finish the GameBots handshake in time"):
        server.admit(lambda *at: pogamut.join(*at, "Ada", timeout=1), lambda: None)
    assert server.read_line() == ""


def test_somebody_elses_bot_plays_by_itself(pogamut, server, hunter_bot):
    hunter = server.admit(lambda *at: pogamut.host_bot(hunter_bot, *at))
    for moment in range(2, 12):
        server.send(*batch(moment))
        time.sleep(0.05)
    assert server.introduction[1]["Name"].startswith("Hunter-")
    assert "FirstLocation" in server.read_until("MOVE")[-1][1]
    assert hunter.ending() is None
    server.close()
    wait_until(hunter.ending)


@pytest.mark.parametrize("name", ["no.such.Bot", "java.lang.String"])
def test_a_class_that_is_no_bot_is_refused(pogamut, server, name):
    with pytest.raises(InputError, match=f"has a Pogamut bot controller called {name}"):
        pogamut.host_bot(name, *server.address)


def test_a_hosted_bot_gets_the_parameters_that_it_is_given(pogamut, server, hunter_bot):
    own = pogamut.new("cz.cuni.amis.pogamut.ut2004.bot.params.UT2004BotParameters")
    own.setAgentId(pogamut.new("cz.cuni.amis.pogamut.base.agent.impl.AgentId", "Ada"))
    hunter = server.admit(lambda *at: pogamut.host_bot(hunter_bot, *at, parameters=own))
    assert hunter.agent.getParams().equals(own)
    assert hunter.agent.getComponentId().getToken().startswith("Ada")
    hunter.leave()


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("no.such.Parameters", "has a public class no.such.Parameters"),
        ("java.io.File", r"with a constructor for \(\)"),
        ("java.lang.Object", "does not extend UT2004BotParameters"),
    ],
)
def test_unfit_parameters_are_refused(pogamut, server, hunter_bot, name, complaint):
    with pytest.raises(InputError, match=complaint):
        pogamut.host_bot(hunter_bot, *server.address, parameters=name)


def test_pogamuts_control_client_connects(pogamut, server):
    def greet():
        server.send("HELLO_CONTROL_SERVER")
        server.read_until("READY")
        server.send(*script.LISTS)
        server.read_until("GETMAPS")
        server.send("SMAP", "IMAP {Name DM-Row}", "EMAP")
        server.read_until("STARTPLRS")

    assert server.admit(pogamut.connect_control, greet).agent.getMapName() == "DM-Row"


def test_nothing_listens_but_the_gateway(pogamut, bot):
    connections = psutil.Process(pogamut.jvm.pid).net_connections()
    listening = [one.laddr for one in connections if one.status == psutil.CONN_LISTEN]
    assert [(ip.removeprefix("::ffff:"), port) for ip, port in listening] == [("127.0.0.1", pogamut.jvm.port)]


def test_ctrl_c_makes_the_bots_leave_before_the_jvm_ends(installation, server):
    def play():
        with pogamut:
            join(pogamut, server)
            raise KeyboardInterrupt

    pogamut = Pogamut(installation)
    with pytest.raises(KeyboardInterrupt):
        play()
    assert server.read_line() == "DISCONNECT"
    assert not psutil.pid_exists(pogamut.jvm.pid)
