import pytest

from bridge.gamebots.codec import parse_line


@pytest.fixture(scope="session")
def lines():
    """Messages from text, one a line."""
    return lambda text: [parse_line(line.strip()) for line in text.strip().splitlines()]
