"""The soak's settings, and the processes that it starts."""

import json
import math
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from bridge.game.teams import Mode
from bridge.gamebots.address import Address
from bridge.maps.load import USUAL_MAPS
from smith.options.teams import ModeName

CHECKOUT = Path(__file__).resolve().parents[1]
SMITH = (sys.executable, "-m", "smith")
TEE = (sys.executable, "-I", "-S", "-c", "import os\nwhile data := os.read(0, 65536): os.write(1, data)")
FIXED_PORTS = range(20_000, 30_000)  # below those that systems hand out, so a mock gets its own back
POPULATION = 12

Child = subprocess.Popen[bytes]


@dataclass(frozen=True)
class Soak:
    bridge: str = "direct"
    hours: float = 8.0  # of scored play
    seconds: float = 120.0
    opponent: str = "hunter"
    servers: int = 3
    speed: float = 1.5  # the mocks' own
    game_speed: float = 20.0  # asked for by the run. It thins the batches, and so saves work
    faults: str = "all"
    fault_rate: float = 4.0  # a real minute, on each server
    timeout: float = 5.0
    kills: int = 10
    seed: int = 1
    map: str = ""  # by default, the mode's own
    mishaps: int = 8
    lock_seconds: float = 40.0
    mode: ModeName = ModeName.DM
    team_size: int = 4

    @property
    def map_name(self) -> str:
        return self.map or USUAL_MAPS[Mode[self.mode.name]]

    @property
    def generations(self) -> int:
        return math.ceil(self.hours * 3600 / self.seconds / POPULATION)


class Mock:
    """Comes back on the same ports when it is killed."""

    def __init__(self, soak: Soak, folder: Path, number: int) -> None:
        self.fault_logs: list[Path] = []
        self._soak, self._folder, self._number = soak, folder, number
        self._port = random.choice(FIXED_PORTS)
        self.start()

    def start(self) -> None:
        soak, name = self._soak, f"mock-{self._number}-{len(self.fault_logs)}"
        self.fault_logs.append(self._folder / f"{name}.jsonl")
        seed = f"{soak.seed}{self._number}{len(self.fault_logs)}"
        options = {"port": self._port, "speed": soak.speed, "seed": seed, "faults": soak.faults}
        options |= {
            "map": soak.map_name,
            "mode": soak.mode,
            "fault-rate": soak.fault_rate,
            "fault-log": self.fault_logs[-1],
        }
        self.process = start(
            ["mock", *(f"--{key}={value}" for key, value in options.items())], self._folder / f"{name}.log"
        )

    def await_address(self) -> str:
        assert self.process.stdout
        ports = json.loads(self.process.stdout.readline())
        self._port = ports["bot_port"]
        return str(Address("127.0.0.1", *ports.values()))


def start(arguments: list[str], log: Path) -> Child:
    with log.open("ab") as file:
        return subprocess.Popen(
            [*SMITH, *arguments, "--json"], cwd=CHECKOUT, stdout=subprocess.PIPE, stderr=file
        )


def start_piped(arguments: list[str], log: Path) -> tuple[Child, Child]:
    """The command, and the program that reads all its output, as in `smith ... 2>&1 | tee LOG`."""
    with log.open("ab") as file:
        reader = subprocess.Popen(TEE, stdin=subprocess.PIPE, stdout=file)
    assert reader.stdin
    with reader.stdin as pipe:
        return subprocess.Popen([*SMITH, *arguments], cwd=CHECKOUT, stdout=pipe, stderr=pipe), reader


def end(process: Child) -> None:
    with process:
        process.terminate()
