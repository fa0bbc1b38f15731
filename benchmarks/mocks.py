"""A mock server as a process of its own, so that it does not share the benchmark's interpreter."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator

from bridge.gamebots.address import Address
from bridge.gamebots.connection import Server
from evolution.rounds.round import GameRules

PATIENCE = 120.0  # the mock may have to compile


@contextlib.contextmanager
def mock_server(
    map_name: str, speed: float = 1.0, seed: int = 0, rules: GameRules | None = None
) -> Iterator[Server]:
    options = ["--map", map_name, "--port", "0", "--speed", str(speed), "--seed", str(seed), "--json"]
    if rules:
        options += ["--mode", rules.mode.name.lower(), *["--weapon-stay"] * rules.weapon_stay]
    with subprocess.Popen([sys.executable, "-m", "smith", "mock", *options], stdout=subprocess.PIPE) as mock:
        try:
            assert mock.stdout
            ports = json.loads(mock.stdout.readline())
            address = Address("127.0.0.1", ports["bot_port"], ports["control_port"], ports["observer_port"])
            yield Server(address, patience=PATIENCE)
        finally:
            mock.terminate()
