import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.bots import load_bot
from arena.mock import connection
from arena.mock.server import Resident
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
from bridge.gamebots.connection import Port

COMMANDS = """
READY INIT CONF MOVE CMOVE STOP ROTATE TURNTO SHOOT STOPSHOOT CHANGEWEAPON JUMP DODGE SETWALK GETPATH
CHECKREACH TRACE FTRACE ADDRAY REMOVERAY RESPAWN ADDINV CHATTR CHATRR GETNAVS GETINVS GETITC GETPLRS SETNAME
MESSAGE PAUSE PING QUIT ADDBOT KICK KILL CONFGAME SETGAMESPEED CHANGEMAP STARTPLRS ENDPLRS DISC
"""
KEYS = """
Id Name Type Target Location Rotation FirstLocation SecondLocation FocusTarget FocusLocation FocusPoint From
To Direction Length Amount Alt Force Delay DoubleJump StartLocation StartRotation TraceActors AutoTrace
RotationRate VisionTime SpeedMultiplier ManualSpawn DesiredSkill Skill Health Text Global PauseBots Restart
Speed Update MapName
"""
VALUES = """
True 0 -1 0.05 7 99999999999999999999 1e999 -1e-999 nan best Default 0,0,0 500,200,44 500,200,82 900,700,44
1e30,-1e30,1e30 ,, DM-Hall DM-Hall.ObservedRemoteBot0 DM-Hall.ObservedRemoteBot1 DM-Hall.GBxBot2
DM-Hall.PathNode1 XWeapons.FlakCannonPickup XPickups.UDamagePack
"""

values = st.sampled_from(VALUES.split()) | st.text(st.characters(max_codepoint=255), max_size=6)
# Nearly every key is there, so that a command usually has those that it needs.
lines = st.builds(
    lambda kind, keys, chosen: " ".join([kind, *map("{{{} {}}}".format, keys, chosen * len(keys))]) + "\r\n",
    st.sampled_from(COMMANDS.split()),
    st.permutations(KEYS.split()),
    st.lists(values, min_size=1, max_size=3),
).map(lambda line: line.encode("latin-1"))


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 4), lines | lines | st.binary(max_size=60)), min_size=10, max_size=30)
)
def test_no_bytes_from_a_client_can_crash_the_server_or_garble_its_lines(new_table, script):
    table = new_table()
    clients = [table.bot(), table.bot(x=700), table.control(), table.connect(), table.connect(Port.OBSERVER)]
    clients[2].ask("ADDBOT")
    clients[4].ask("INIT {Name Ada}")
    for speaker, data in script:
        clients[speaker].connection.feed(data)
        table.server.tick()
    for client in clients:
        client.read()
    assert table.connect(Port.CONTROL).ask("PING").kinds == ["PONG"]


def test_the_same_seed_and_the_same_lines_give_the_same_bytes(new_table, hall):
    def play(seed):
        return new_table(hall, Resident("Rex", load_bot("veteran")), seed=seed).bot().ask("SHOOT", ticks=200)

    assert play(1) == play(1) != play(2)


def test_a_read_limit_spreads_a_burst_over_ticks(new_table):
    client = new_table(read_limit=15).connect()
    client.say(*["PING"] * 5)
    assert [len(client.ask()) for _ in range(3)] == [2, 3, 0]


def test_what_a_client_said_before_it_hung_up_still_counts(table):
    control = table.connect(Port.CONTROL)
    control.say("ADDBOT {Name Rex}")
    control.connection.hang_up()
    table.server.tick()
    assert (control.connection.closed, table.game.players[0].name) == (True, "Rex")


def test_a_client_that_never_reads_is_dropped_before_it_fills_the_memory(table, monkeypatch):
    deaf, other = table.bot(x=500), table.bot(x=900)
    monkeypatch.setattr(connection, "MAX_UNREAD", 20_000)
    deaf.say(*["GETNAVS"] * 100)
    assert other.ask().events == ["LEFT"]
    assert (deaf.connection.closed, deaf.connection.take()) == (True, b"")


def test_more_bots_than_the_arena_holds_are_refused(new_table, hall):
    with pytest.raises(InputError, match="--bot: the arena holds 8 players, not 9"):
        new_table(hall, *[Resident("Rex", load_bot("idle"))] * (MAX_PLAYERS + 1))
