import contextlib
import json
import shutil

import pytest
import structlog

from arena.rounds import PreparedMap
from bridge.maps.load import load_map
from bridge.maps.model import Floor, Map, Start
from evolution.rounds.round import GameRules
from smith.cli import main
from smith.web.protocol import COMMANDS
from smith.web.server import serve_page
from smith.web.views.challenge import ChallengeSettings

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
# Without a graphics card, drawing 60 frames a second would take a whole core from the test.
SLOW_SCREEN = "window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100)"
WINDOW = {"width": 1000, "height": 600}
PATIENCE = 120_000  # ms: room for a loaded machine


@pytest.fixture(scope="module")
def shared_page():
    """One for a whole file, since the browser starts a process for each."""
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("needs Chromium or Chrome on the PATH")
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs the package playwright")
    sync_api.expect.set_options(timeout=PATIENCE)
    with (
        sync_api.sync_playwright() as playwright,
        contextlib.closing(playwright.chromium.launch(executable_path=path, args=QUIET.split())) as opened,
    ):
        page = opened.new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(SLOW_SCREEN)
        yield page


class Tab:
    """A page in the browser, and every frame that the server has sent to it."""

    def __init__(self, page, stack):
        self.page = page
        self.complaints = []
        self.requests = []
        self.frames = []
        self._stack = stack
        self._listeners = {
            "console": self._hear_console,
            "pageerror": lambda error: self.complaints.append(error.stack),
            "request": lambda request: self.requests.append(request.url),
            "websocket": lambda socket: socket.on("framereceived", self._receive),
        }
        page.set_viewport_size(WINDOW)
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def close(self):
        """Leave the page to the next test."""
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        self.page.goto("about:blank")

    def show(self, open_show):
        self.page.goto(self._stack.enter_context(serve_page(open_show)))

    def until(self, condition):
        """The latest frame, once it meets `condition`."""
        for _ in range(PATIENCE // 20):
            if self.frames and condition(frame := self.frames[-1]):
                return frame
            self.page.wait_for_timeout(20)
        raise AssertionError(f"it never happened; the last frame was {self.frames[-1:]}")

    def _hear_console(self, line):
        if line.type in ("error", "warning"):
            self.complaints.append(line.text)

    def _receive(self, text):
        self.frames += [message for message in json.loads(text) if message["type"] == "frame"]


@pytest.fixture
def tab(shared_page):
    """It fails the test if the console has anything to say, or if anything is fetched from elsewhere."""
    with contextlib.ExitStack() as servers, contextlib.closing(Tab(shared_page, servers)) as opened:
        yield opened
    assert opened.complaints == []
    assert [url for url in opened.requests if not url.startswith("http://127.0.0.1:")] == []


@pytest.fixture
def tell():
    """Updates a Show with commands as the page writes them, and returns the last message of each type."""

    def update(show, *commands, elapsed=0.0):
        parsed = [
            COMMANDS.validate_python({"do": each} if isinstance(each, str) else each) for each in commands
        ]
        messages = json.loads(json.dumps(show.update(parsed, elapsed), allow_nan=False))
        return {message["type"]: message for message in messages}

    return update


@pytest.fixture(scope="session")
def duel_stage():
    return PreparedMap(load_map("duel"))


@pytest.fixture(scope="session")
def room():
    """One bare room, whose two starts face each other."""
    floor = Floor(outline=((0, 0), (1000, 0), (1000, 800), (0, 800)))
    starts = (Start(position=(300, 400, 44)), Start(position=(700, 400, 44), yaw=180))
    nodes = tuple(start.position for start in starts)
    return Map(name="room", floors=(floor,), starts=starts, nodes=nodes, links=((0, 1), (1, 0)))


@pytest.fixture
def terms():
    def make(stage, bot, seconds=600.0, name="You", **rules):
        return ChallengeSettings(stage, bot, "bot", name, seconds, GameRules(**rules), seed=3)

    return make


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "small"
    settings = (
        "playoff.finalists=2",
        "playoff.rounds=1",
        "playoff.judging_rounds=2",
        "game.weapon_stay=true",
    )
    options = ["--generations=3", "--population=3", "--seconds=60", *(f"--set={each}" for each in settings)]
    assert main(["evolve", "--out", str(folder), *options]) == 0
    structlog.reset_defaults()
    return folder
