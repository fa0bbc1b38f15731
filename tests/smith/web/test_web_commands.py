import json
import signal
import socket
import sys
import urllib.request

import pytest


@pytest.fixture
def deaf():
    """A server's address at which nothing can be listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield "127.0.0.1" + f":{held.getsockname()[1]}" * 3


def page_at(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as response:
        return response.read().decode()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize(
    "arguments",
    [("challenge", "idle", "--no-browser", "--port=0"), ("mock", "--page", "--page-port=0", "--port=0")],
)
def test_a_command_names_its_page_serves_it_and_ends_cleanly(start_smith, arguments):
    process = start_smith(*arguments, "--json")
    url = json.loads(process.stdout.readline())["url"]
    assert url.startswith("http://127.0.0.1:")
    assert "<title>Smith</title>" in page_at(url)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out, "Traceback" in err) == (130, "", False)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("watch", "huntr"), "hunter"),
        (("watch", "hunter", "native:3"), "exists only on a server"),
        (("watch", "hunter", "--generation=2"), "--generation chooses a round of a run"),
        (("watch", "hunter", "--server", "DEAF"), "--server shows whoever is there"),
        (("watch", "--server", "DEAF", "--map=duel"), "--map is for the arena"),
        (("watch", "--server", "DEAF", "--speed=2"), "--speed would disturb the match"),
        (("watch", "--speed=2"), "--speed is for a server"),
        (("watch", "RUN", "--seed=2"), "--seed cannot change a stored round"),
        (("watch", "RUN", "--generation=4"), "there is no generation 4: the run has 3 generations"),
        (("watch", "RUN", "--individual=4"), "there is no individual 4: a generation has 3 individuals"),
        (("watch", "RUN", "--round=5"), "there is no round 5: that individual has 4 rounds"),
        (("challenge", "idle", "--record=."), "--record: . exists already"),
        (("challenge", "idle", "--record=nowhere/me.npz"), "nowhere is not a folder"),
        (("challenge", "idle", "--record=me"), "--record me: a recording is an .npz file"),
        (("challenge", "idle", "--seconds=0"), "seconds"),
        (("challenge", "idle", "--game-port=7"), "--game-port is for a server"),
        (("challenge", "idle", "--server", "DEAF", "--record=me.npz"), "--record is for the browser"),
    ],
)
def test_a_mistake_is_refused_before_anything_listens(smith, run_folder, deaf, arguments, complaint):
    meanings = {"RUN": run_folder, "DEAF": deaf}
    outcome = smith(*(meanings.get(word, word) for word in arguments), "--no-browser", "--port=0")
    assert (outcome.status, outcome.out) == (2, "")
    assert complaint in outcome.err


def test_watching_a_server_that_is_not_there_exits_with_3(smith, deaf):
    outcome = smith("watch", "--server", deaf, "--no-browser")
    assert (outcome.status, "Cannot connect" in outcome.err) == (3, True)
