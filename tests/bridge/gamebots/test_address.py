import pytest

from bridge.errors import InputError
from bridge.gamebots.address import parse_address


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("localhost", ("localhost", 3000, 3001, 3002)),
        (" 127.0.0.1:4000 ", ("127.0.0.1", 4000, 4001, 4002)),
        ("game-1.lan:4000:5000", ("game-1.lan", 4000, 5000, 5001)),
        ("[::1]:1:2:9", ("::1", 1, 2, 9)),
    ],
)
def test_a_port_left_out_follows_the_one_before_and_an_address_reads_back(text, address):
    assert parse_address(text) == address
    assert parse_address(str(parse_address(text))) == address


@pytest.mark.parametrize("text", ["", ":3000", "a:b", "a:1:2:3:4", "http://a", "a b", "::1"])
def test_what_is_not_an_address_is_refused_with_the_syntax(text):
    with pytest.raises(InputError, match=r"Write HOST\[:BOT_PORT"):
        parse_address(text)


@pytest.mark.parametrize("text", ["a:0", "a:70000", "a:65535"])
def test_a_port_out_of_range_is_refused(text):
    with pytest.raises(InputError, match="ports run from 1 to 65535"):
        parse_address(text)
