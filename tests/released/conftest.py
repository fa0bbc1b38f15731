import shutil

import pytest
from evolution.live.player import warm_up

from arena.mock.network import serving
from arena.mock.server import MockServer
from bridge.maps.load import load_map
from tests.released.samples import SAMPLES


@pytest.fixture
def copy_of(tmp_path):
    """Copies a released run to where the `smith` fixture works, under its own name unless given another."""
    return lambda run, name=None: shutil.copytree(SAMPLES / run, tmp_path / (name or run))


@pytest.fixture
def on_a_mock():
    """The options that send a command to a fast mock of this test's own."""
    warm_up()
    with serving(MockServer(load_map("duel")), speed=100) as network:
        yield "--server", ":".join(map(str, ["127.0.0.1", *network.ports])), "--bridge", "direct"
