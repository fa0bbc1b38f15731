import gc
import json
import os
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
import structlog

from bridge.errors import UnreachableError
from bridge.pogamut import HUNTER_BOT, NotInstalledError, Pogamut, find_installation
from bridge.quake3.installation import find_installation as find_quake3
from smith.cli import main

CHECKOUT = Path(__file__).resolve().parents[1]
COMMAND_TIMEOUT = 600  # room for a first compile on a loaded machine
NO_POGAMUT = "Pogamut was not tested: it needs a JDK and its own jars"
NO_QUAKE3 = "Quake III was not tested: it needs Linux, ioquake3-server, openarena and a C compiler"


def pytest_sessionstart(session):
    # In the background of a shell Ctrl-C is ignored, and the commands that tests start would inherit that.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if session.config.getoption("numprocesses", None):
        subprocess.run([sys.executable, "-m", "tests.compiling"], cwd=CHECKOUT, check=True)


def pytest_collection_finish():
    gc.freeze()  # or every full collection of garbage goes through all that has been imported


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        """The one line that a successful command printed for `--json`."""
        assert self.status == 0, self.err
        (line,) = self.out.splitlines()
        return json.loads(line)


@pytest.fixture
def smith(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in `tmp_path`: `smith("duel", "hunter", "idle", "--json").json`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    yield run
    structlog.reset_defaults()


@pytest.fixture
def start_smith(tmp_path):
    """Starts a command as a process in `tmp_path` and returns its `Popen`. It ends with the test."""
    started = []

    def start(*arguments, **options):
        defaults = {
            "cwd": tmp_path,
            "env": {**os.environ, "PYTHONPATH": str(CHECKOUT), "PYTHONUTF8": "1"},
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
        }
        command = [sys.executable, "-m", "smith", *map(str, arguments)]
        started.append(subprocess.Popen(command, **defaults | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def smith_process(start_smith):
    """Like `smith`, but in a process of its own."""

    def run(*arguments, **options):
        process = start_smith(*arguments, **options)
        out, err = process.communicate(timeout=COMMAND_TIMEOUT)
        return Outcome(process.returncode, out, err)

    return run


@pytest.fixture(scope="session")
def data_folder():
    """Data from the real game, which is not ours to ship."""
    folder = (CHECKOUT / os.environ.get("SMITH_TEST_DATA", "../shared/data")).resolve()
    if not folder.is_dir():
        pytest.skip(f"needs data from the real game: {folder} is absent (set SMITH_TEST_DATA)")
    return folder


@pytest.fixture(scope="session")
def installation():
    try:
        return find_installation()
    except NotInstalledError:
        pytest.skip(NO_POGAMUT)


@pytest.fixture(scope="session")
def pogamut(installation):
    with Pogamut(installation) as started:
        yield started


@pytest.fixture(scope="session")
def hunter_bot(installation):
    """The class name of Pogamut's example bot."""
    names = [jar.name.lower() for jar in installation.jars]
    if not any("hunter" in name for name in names):
        pytest.skip("needs the jar of Pogamut's example HunterBot (see docs/pogamut.md)")
    if "pogamut-ut2004-3.8.0.jar" in names:
        pytest.skip("HunterBot on Pogamut 3.8.0 needs a navigation mesh, which the tests' maps lack")
    return HUNTER_BOT


@pytest.fixture(scope="session")
def quake3():
    try:
        return find_quake3()
    except UnreachableError:
        pytest.skip(NO_QUAKE3)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """The summary has a line for each place that skips, so all that lack one program are given one place."""
    report = yield
    for reason, page in ((NO_POGAMUT, "pogamut.md"), (NO_QUAKE3, "guide/quake3.md")):
        if report.skipped and isinstance(report.longrepr, tuple) and reason in report.longrepr[-1]:
            report.longrepr = (str(CHECKOUT / "docs" / page), None, reason)
    return report


@pytest.fixture(autouse=True)
def survey_cache(monkeypatch, tmp_path_factory):
    """Every test starts with no map surveyed, and leaves nothing in the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("bridge.survey.run.cache_folder", lambda: folder)
    return folder


@pytest.fixture(autouse=True)
def claims(monkeypatch, survey_cache):
    """A mock may get the ports of another test's, whose command was killed."""
    monkeypatch.setattr("bridge.gamebots.claims.cache_folder", lambda: survey_cache)
