import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots import class_names, codec
from bridge.gamebots.codec import (
    CommandReader,
    GarbledError,
    Message,
    MessageReader,
    Rotator,
    encode,
    message,
)

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def command(line):
    (only,) = CommandReader().feed(line.encode() + b"\r\n")
    return only


def test_each_type_is_written_in_its_own_format():
    sent = message("X", A=5, B=1e-05, C=(1.0, -2.5, 3), D=Rotator(0, 9, 0), E=True, F=None, G="")
    assert encode([sent]) == b"X {A 5} {B 0.00} {C 1.00,-2.50,3.00} {D 0,9,0} {E True} {G }\r\n"


def test_a_number_that_the_protocol_cannot_hold_is_refused():
    with pytest.raises(ValueError, match="no way to write nan"):
        message("MOVE", FirstLocation=(math.nan, 0.0, 0.0))


@quick
@given(st.text() | st.sampled_from(["a} {Team 1", "a\r\nQUIT", "{b c"]))
def test_no_value_can_add_a_line_or_a_field(name):
    data = encode([message("INIT", Name=name)])
    assert CommandReader().feed(data) == [("INIT", (("Name", codec.plain(name)),))]
    assert MessageReader().feed(data) == [Message("INIT", {"Name": codec.plain(name)})]


@pytest.mark.parametrize("reader", [MessageReader, CommandReader])
def test_bytes_may_be_split_anywhere(reader):
    data = b"BEG {Time 1.50}\r\nHIT {WeaponName } {Name a b}\r\nEND\r\n"
    piecemeal = reader()
    read = [line for byte in data for line in piecemeal.feed(bytes([byte]))]
    assert read == reader().feed(data)
    assert [line.kind for line in read] == ["BEG", "HIT", "END"]
    assert read[1].text("Name") == "a b"


@quick
@given(st.binary(max_size=200) | st.text("{} \r\nA,1").map(str.encode))
def test_both_readers_recover_after_any_bytes(junk):
    assert MessageReader().feed(junk + b"\r\nEND\r\n")[-1] == Message("END", {})
    assert CommandReader().feed(junk + b"\r\nEND\r\n")[-1].kind == "END"


@pytest.mark.parametrize("line", ["SLF {Health 1", "slf {Health 1}", "SLF Health 1}", "\x00\xff"])
def test_a_garbled_line_is_reported_in_its_place(line):
    garbled, after = MessageReader().feed(f"{line}\r\nLOST CHILD\r\n".encode("latin-1"))
    assert "is not a GameBots line" in str(garbled)
    assert after.kind == "LOST CHILD"


def test_an_endless_line_is_dropped_by_both_readers():
    client, server = MessageReader(), CommandReader()
    for piece in [b"A {B ", *[b"x" * codec.MAX_LINE] * 3]:
        assert client.feed(piece) == server.feed(piece) == []
    assert isinstance(client.feed(b"}\r\n")[0], GarbledError)
    assert server.feed(b"}\r\nSTOP\r\n") == [("STOP", ())]


def test_a_players_name_cannot_replace_an_earlier_field():
    assert codec.parse_line("PLR {Id real} {Name x} {Id forged}").text("Id") == "real"


@pytest.mark.parametrize(
    ("getter", "text", "complaint"),
    [
        ("number", "nan", "not a number"),
        ("integer", "1e99", "not a number"),
        ("vector", "1,2", "not three numbers"),
        ("flag", "yes", "neither True nor False"),
    ],
)
def test_an_ill_formed_field_is_garbled(getter, text, complaint):
    with pytest.raises(GarbledError, match=complaint):
        getattr(Message("X", {"A": text}), getter)("A")


def test_yaw_grows_towards_positive_y_and_wraps():
    assert codec.yaw_of(1j) == 16384
    assert codec.facing_of(codec.parse_rotator("0,-16384,0").yaw) == pytest.approx(-1j)


def test_the_server_never_ends_a_line_at_a_line_feed():
    assert CommandReader().feed(b"STOP\nSTOP\n") == []


@pytest.mark.parametrize(("line", "kind"), [("move {A 1}", "MOVE"), (" MOVE", ""), ("MOVE{A 1}", "MOVE{A")])
def test_the_command_word_runs_to_the_first_space(line, kind):
    assert command(line).kind == kind


def test_keys_ignore_case_and_the_first_wins():
    assert command("X {name a} {Name b}").text("NAME") == "a"


def test_a_brace_inside_a_value_starts_another_argument():
    assert command("X {Name a{Team 1}").arguments == (("Name", "a{Team 1"), ("Team", "1"))


def test_arguments_past_the_limit_are_ignored():
    read = command("X " + " ".join(f"{{K{index} 1}}" for index in range(40)))
    assert read.has("K31")
    assert not read.has("K32")


def test_a_key_with_no_space_hides_later_arguments_and_leaves_them_behind():
    first, second = CommandReader().feed(b"X {Bare} {Alt True}\r\nSHOOT {Target a}\r\n")
    assert first.arguments == ()
    assert second.flag("Alt")


@pytest.mark.parametrize(
    ("arguments", "vector"),
    [
        ("{V 1,2,3}", (1, 2, 3)),
        ("{V 1 2 3}", (1, 2, 3)),
        ("{V 1,2, 3}", (1, 0, 3)),
        ("{V 7}", (0, 0, 7)),
        ("{V } {x 4} {Z 6}", (4, 0, 6)),
        ("{V a,b,nan}", (0, 0, 0)),
    ],
)
def test_the_server_makes_a_vector_of_anything(arguments, vector):
    assert command(f"X {arguments}").vector("V") == vector


def test_class_names_are_read_in_any_case():
    for item, name in class_names.PICKUP_CLASSES.items():
        assert class_names.item_of(name.upper()) == item
    assert class_names.weapon_of("xweapons.sniperrifle") is Weapon.LIGHTNING_GUN
    assert class_names.item_of("XWeapons.RedeemerPickup") == (ItemKind.OTHER, Weapon.NONE)
