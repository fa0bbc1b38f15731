import json
import signal
import socket
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize(("ending", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_the_mock_names_its_ports_serves_and_ends_cleanly(start_smith, ending, status):
    process = start_smith("mock", "--port", 0, "--map", "columns", "--bot", "idle", "--speed", 5, "--json")
    ports = json.loads(process.stdout.readline())
    assert list(ports) == ["bot_port", "control_port", "observer_port"]
    with socket.create_connection(("127.0.0.1", ports["bot_port"]), 60) as link, link.makefile() as lines:
        link.sendall(b"READY\r\n")
        assert "{Level columns}" in next(line for line in lines if line.startswith("NFO"))
        assert "{Name idle}" in next(line for line in lines if line.startswith("PLR"))
        process.send_signal(ending)
        assert lines.read().endswith("FIN\n")
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (status, "")
    assert "Traceback" not in err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--speed", "0"), "--speed: give a number from 0.1 to 1000, not 0."),
        (("--speed", "nan"), "--speed: give a number"),
        (("--map", "dual"), "dual"),
        (("--bot", "huntr"), "hunter"),
        (("--port", "70000"), "--port"),
    ],
)
def test_a_bad_option_is_refused_before_anything_listens(smith, arguments, complaint):
    outcome = smith("mock", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert complaint in outcome.err
