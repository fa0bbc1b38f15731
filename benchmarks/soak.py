"""A night's evolution in minutes, on mocks that keep failing, with processes killed and a user's mishaps.

    python -m benchmarks.soak [--hours 8] [--map gallery] [--mode tdm|ctf] [--bridge direct] [--keep DIR]

It ends with status 1 if a finished round was lost or played twice, a spoiled one was scored, a process was
left behind, a mishap was not survived, or memory or open files grew.
"""

import argparse
import contextlib
import itertools
import math
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import soak_mishaps as mishaps
from benchmarks.soak_audit import Audit, audit, entries, stored_rounds
from benchmarks.soak_processes import POPULATION, Child, Mock, Soak, end, start_piped
from bridge.errors import UnreachableError
from bridge.gamebots.address import parse_address
from bridge.gamebots.connection import Server
from bridge.gamebots.control import Control
from smith.cli import BAD_INPUT, UNREACHABLE
from smith.options.teams import ModeName, preset_for

LOOK_INTERVAL = 0.5  # real seconds
TIME_TO_END = 30.0
MOST_FALSE_STARTS = 20
MOST_MEMORY_GROWTH = 0.15
MOST_FILES_GAINED = 4  # a reconnection has a few more open for a moment
FEWEST_SAMPLES = 120  # in a shorter life a process is still warming up


class Sample(NamedTuple):
    megabytes: float
    files: int


class Growth(NamedTuple):
    """The peaks in the middle and the last third of a life. Less is in use whenever a server is away."""

    before: Sample
    after: Sample


@dataclass
class Outcome:
    audit: Audit
    kills: Counter[str]
    false_starts: int
    growth: dict[str, Growth]
    wall_seconds: float
    mishaps: Counter[str]


class Night:
    def __init__(self, soak: Soak, folder: Path) -> None:
        self.run = folder / "run"
        self.kills: Counter[str] = Counter()
        self.mishaps: Counter[str] = Counter()
        self.false_starts = 0
        self.samples: dict[tuple[str, int], list[Sample]] = defaultdict(list)
        self.started: set[psutil.Process] = set()
        self.problems: list[str] = []
        self.mocks = [Mock(soak, folder, number) for number in range(soak.servers)]
        self.addresses: list[str] = []
        self._soak, self._folder = soak, folder
        self._began = 0  # how many rounds were stored when Python last started
        self._python: Child | None = None
        self._reader: Child | None = None  # of its output

    def pass_by(self) -> None:
        self.addresses = [mock.await_address() for mock in self.mocks]
        python, due, seen = self._start_python(), _harm_due(self._soak), {}
        while (status := python.poll()) != 0:
            if status is not None:
                python = self._after_false_start(status)
            self._sample(python)
            stored = stored_rounds(self.run)
            if any(stored.get(key) != row for key, row in seen.items()):
                self.problems.append("a stored round changed or vanished")
            seen = stored
            if due and len(stored) >= due[0][0] and self._harm(due[0][1], python, len(stored)):
                _, harm = due.pop(0)
                python = self._start_python() if harm in ("Python", mishaps.HANG_UP) else python
            time.sleep(LOOK_INTERVAL)
        end(python)

    def end(self) -> None:
        """The mocks are ours to stop. All else should have ended by itself."""
        for process in filter(None, [self._python, self._reader, *(mock.process for mock in self.mocks)]):
            end(process)
        _, left = psutil.wait_procs(self.started, TIME_TO_END)
        for process in left:
            with contextlib.suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    self.problems.append(f"{process.name()} was left running")
                    process.kill()

    def _start_python(self) -> Child:
        soak = self._soak
        if (self.run / "run.sqlite").exists():
            arguments = ["resume", str(self.run)]
        else:
            settings = {"generations": soak.generations, "population": POPULATION, "seconds": soak.seconds}
            settings |= {f"live_playoff.{key}": 1 for key in ("finalists", "rounds", "judging_rounds")}
            if soak.mode is not ModeName.DM:  # the audit counts on one round for each bot, all of one length
                settings |= {"game.team_size": soak.team_size, "repeats": 1}
                settings |= {"trials.heats": 1, "trials.length": 1.0}
            arguments = [
                *("evolve", preset_for(soak.mode)),
                *(f"--out={self.run}", f"--bridge={soak.bridge}", f"--opponent={soak.opponent}"),
                *(f"--timeout={soak.timeout}", f"--speed={soak.game_speed}", "--retry-minutes=5"),
                *(f"--server={address}" for address in self.addresses),
                *(f"--set={key}={value}" for key, value in settings.items()),
            ]
        self._began = len(stored_rounds(self.run))
        if self._reader:
            self._reader.wait(TIME_TO_END)
        self._python, self._reader = start_piped(arguments, self._folder / "python.log")
        return self._python

    def _after_false_start(self, status: int) -> Child:
        """A command that meets a fault as it starts says so at once. Once it plays, none may stop it."""
        assert self._python
        end(self._python)
        self.false_starts += 1
        has_played = len(stored_rounds(self.run)) > self._began + 1  # one may have been rescued
        if status not in (BAD_INPUT, UNREACHABLE) or has_played or self.false_starts > MOST_FALSE_STARTS:
            ending = (self._folder / "python.log").read_text(encoding="utf-8")[-2000:]
            raise RuntimeError(f"The run stopped with status {status}:\n{ending}")
        for address in self.addresses:  # as a user would, when told that one runs another map
            server = Server(parse_address(address), patience=self._soak.timeout)
            with contextlib.suppress(UnreachableError), contextlib.closing(Control(server)) as control:
                if control.game.map_name != (wanted := self._map_name()):
                    control.change_map(wanted)
        return self._start_python()

    def _map_name(self) -> str:
        log = self.run / "log.jsonl"
        return str(entries(log)[0]["map_name"]) if log.exists() else self._soak.map_name

    def _harm(self, harm: str, python: Child, stored: int) -> bool:
        """False if it is too early for that."""
        if harm not in mishaps.MISHAPS:
            return self._kill(harm, python)
        if stored <= self._began + 1:  # one may have been rescued
            return False
        if harm == mishaps.CLOSED_PIPE:
            assert self._reader
            end(self._reader)
        elif harm == mishaps.LOCKED_STORE:
            self.problems += mishaps.lock_store(self.run, self._soak.lock_seconds, python)
        elif harm == mishaps.SECOND_COMMAND:
            self.problems += mishaps.run_second_command(self.run)
        else:
            self.problems += mishaps.hang_up(self.run, python)
        self.mishaps[harm] += 1
        return True

    def _kill(self, victim: str, python: Child) -> bool:
        if victim == "JVM":
            if not (java := self._java(python)):
                return False
            java.kill()
        elif victim == "Python":
            python.kill()
            end(python)
        else:
            mock = self.mocks[0]  # the others live long enough to show their memory
            mock.process.kill()
            end(mock.process)
            mock.start()
            if mock.await_address() != self.addresses[0]:
                raise RuntimeError("Another program took the mock's ports. Start the soak again.")
        self.kills[victim] += 1
        return True

    def _java(self, python: Child) -> psutil.Process | None:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(python.pid).children():
                self.started.add(child)
                if child.status() != psutil.STATUS_ZOMBIE and "smith.gateway.Gateway" in child.cmdline():
                    return child
        return None

    def _sample(self, python: Child) -> None:
        for role, running in (
            ("Python", python),
            ("JVM", self._java(python)),
            ("mock", self.mocks[-1].process),
        ):
            with contextlib.suppress(psutil.Error):
                if running:
                    process = psutil.Process(running.pid)
                    files = process.num_handles() if psutil.WINDOWS else process.num_fds()
                    self.samples[role, process.pid].append(Sample(process.memory_info().rss / 1e6, files))


def run_soak(soak: Soak, folder: Path) -> Outcome:
    began = time.monotonic()
    night = Night(soak, folder)
    try:
        night.pass_by()
    finally:
        night.end()
    fault_logs = {where: mock.fault_logs for where, mock in zip(night.addresses, night.mocks, strict=True)}
    cut_short = (night.kills["Python"] + night.mishaps[mishaps.HANG_UP] + night.false_starts) * soak.servers
    found = audit(night.run, fault_logs, soak.seconds, cut_short)
    longest_last = sorted(night.samples.items(), key=lambda life: len(life[1]))
    growth = {role: _growth(samples) for (role, _), samples in longest_last if len(samples) >= FEWEST_SAMPLES}
    found.problems += night.problems
    for role, (before, after) in growth.items():
        if after.megabytes > before.megabytes * (1 + MOST_MEMORY_GROWTH):
            found.problems.append(f"the memory of {role} grew")
        if after.files > before.files + MOST_FILES_GAINED:
            found.problems.append(f"{role} has ever more files open")
    return Outcome(found, night.kills, night.false_starts, growth, time.monotonic() - began, night.mishaps)


def _harm_due(soak: Soak) -> list[tuple[int, str]]:
    """After how many rounds, and what or whom. The second half has none, so that a leak can show."""
    victims = ("Python", "mock", *(["JVM"] if soak.bridge == "pogamut" else []))
    half = soak.generations * POPULATION / 2
    due = [
        (math.ceil(half * number / count), harm)
        for count, harms in ((soak.kills, victims), (soak.mishaps, mishaps.MISHAPS))
        for number, harm in zip(range(1, count + 1), itertools.cycle(harms), strict=False)
    ]
    return sorted(due, key=lambda each: each[0])


def _growth(samples: list[Sample]) -> Growth:
    third = len(samples) // 3
    parts = samples[third : 2 * third], samples[2 * third :]
    return Growth(*(Sample(*map(max, zip(*part, strict=True))) for part in parts))


def _print(bridge: str, outcome: Outcome) -> None:
    found = outcome.audit
    print(f"{bridge}: {found.game_seconds / 3600:.2f} game hours in {outcome.wall_seconds / 60:.1f} min")
    print(f"  {found.stored} rounds scored, {found.scored_despite_harmless} of them with a harmless fault")
    print(f"  {found.spoiled} rounds spoiled and played again; {outcome.false_starts} false starts")
    print(f"  {found.faults.total()} faults of {len(found.faults)} kinds; killed: {dict(outcome.kills)}")
    print(f"  mishaps: {dict(outcome.mishaps)}")
    for role, (before, after) in outcome.growth.items():
        memory = f"{before.megabytes:.0f} to {after.megabytes:.0f} MB"
        print(f"  {role}: {memory}, {before.files:g} to {after.files:g} open files")
    print(*(f"  FAILED: {problem}" for problem in found.problems), sep="\n", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--bridge", choices=("direct", "pogamut"), help="default: one after the other")
    parser.add_argument("--keep", type=Path, help="a new folder for the runs and the logs")
    for name, default in vars(Soak()).items():
        if name != "bridge":
            parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    options = vars(parser.parse_args())
    chosen, keep = options.pop("bridge"), options.pop("keep")
    failed = False
    if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:  # under nohup, the runs would inherit that
        signal.signal(signal.SIGHUP, lambda *_: None)
    with tempfile.TemporaryDirectory() as temporary:
        for bridge in [chosen] if chosen else ["direct", "pogamut"]:
            folder = (keep or Path(temporary)).absolute() / bridge
            folder.mkdir(parents=True)
            outcome = run_soak(Soak(bridge, **options), folder)
            _print(bridge, outcome)
            failed |= bool(outcome.audit.problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
