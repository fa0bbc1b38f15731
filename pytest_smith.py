"""Smith's fixture for pytest. It is outside the packages, so that other tests never import those."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from smith.testing import RunningMock


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "smith_mock(map, bots, speed, seed, mode): the match that smith_mock serves"
    )


@pytest.fixture
def smith_mock(request: pytest.FixtureRequest) -> Iterator["RunningMock"]:
    """A GameBots2004 server on free loopback ports, for the length of the test."""
    from smith.testing import running_mock

    marker = request.node.get_closest_marker("smith_mock")
    with running_mock(*marker.args, **marker.kwargs) if marker else running_mock() as mock:
        yield mock
