"""`--game quake3` on the command line."""

import json
import shlex
import socket
from pathlib import Path

import psutil
import pytest

GAME = ("--game", "quake3")
SHORT_PLAYOFF = ("playoff.finalists=2", "playoff.rounds=1", "playoff.judging_rounds=2")


def test_a_run_from_a_recording_resumes_as_if_it_had_never_stopped(smith, quake3):
    recording = smith("record", *GAME, "--seconds", 40, "--out", "native.npz", "--json").json
    assert recording["sources"] == ["native:4 in Quake III"]
    assert recording["frames"] > 600
    settings = [word for setting in (*SHORT_PLAYOFF, "grid.rules=5") for word in ("--set", setting)]
    evolve = ("evolve", "quake3", "--rule-base", "native.npz", "--population", 4, "--seconds", 10, *settings)
    whole = smith(*evolve, "--out", "whole", "--generations", 2, "--workers", 2, "--json").json
    assert smith(*evolve, "--out", "halves", "--generations", 1, "--workers", 1).status == 0
    resumed = smith("resume", "halves", "--generations", 2, "--workers", 1, "--json").json
    assert (resumed["generations"], resumed["record"]) == (whole["generations"], whole["record"])
    assert whole["record"]["damage"][1] > 0
    status, report = smith("status", "whole").out, Path("whole", "report.html").read_text(encoding="utf-8")
    assert "on the map columns, in Quake III" in status
    assert "played in Quake III" in report
    assert "in the arena" not in report


def test_the_shipped_bot_outfights_the_games_own(smith, quake3):
    dealt, taken = smith("duel", "quake3", "native:4", *GAME, "--rounds", 10, "--json").json["damage"]
    assert dealt > taken > 0


def test_a_challenge_listens_on_loopback_alone_and_its_engine_dies_with_python(
    start_smith, quake3, monkeypatch, tmp_path
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a killed Python leaves the engine's folder behind
    process = start_smith("challenge", "quake3", *GAME, "--name", 'Neo"; quit', "--json")
    invitation = json.loads(process.stdout.readline())
    (engine,) = psutil.Process(process.pid).children()
    address = ("127.0.0.1", invitation["port"])
    assert [tuple(connection.laddr) for connection in engine.net_connections("inet")] == [address]
    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.settimeout(30)
        client.sendto(b"\xff\xff\xff\xffgetstatus", address)
        status = client.recv(4096).decode("latin-1")
    assert '"Neo quit"' in status
    words = shlex.split(invitation["join"])
    assert words[-2:] == ["+connect", f"127.0.0.1:{invitation['port']}"]
    map_name = status.partition("\\mapname\\")[2].partition("\\")[0]
    assert Path(words[words.index("fs_homepath") + 1], "baseoa", "maps", f"{map_name}.bsp").is_file()

    engine.suspend()  # so that it cannot notice the closed socket and leave by itself
    process.kill()
    psutil.wait_procs([engine], timeout=2)
    assert not engine.is_running() or engine.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("duel", "idle", "native:6"), "skills 1 to 5"),
        (("duel", "idle", "external"), "no 'external' opponent"),
        (("duel", "idle", "idle", "--set", "game.only_weapon=none"), "flak_cannon (its shotgun)"),
        (("duel", "idle", "idle", "--map", "duel"), "slanting walls"),
        (("evolve", "--dask", "127.0.0.1:1"), "--dask does not go with Quake III"),
        (("record", "--player", "Neo"), "--player does not go with Quake III"),
        (("challenge", "idle", "--record", "me.npz"), "--record is for the browser"),
    ],
)
def test_what_the_game_cannot_do_is_refused_with_a_cure(smith, arguments, complaint):
    outcome = smith(*arguments, *GAME)
    assert outcome.status == 2
    assert complaint in outcome.err


def test_without_the_engine_only_what_asks_for_it_fails(smith, monkeypatch, tmp_path):
    monkeypatch.setenv("SMITH_QUAKE3_ENGINE", str(tmp_path / "absent"))
    evolving = smith("evolve", "grid", *GAME, "--out", "run")
    assert (evolving.status, "Quake III" in evolving.err, Path("run").exists()) == (3, True, False)
    asked, unasked = smith("doctor", "--bridge", "direct", *GAME), smith("doctor", "--bridge", "direct")
    assert (asked.status, "FAIL  quake3" in asked.out) == (3, True)
    assert (unasked.status, "SKIP  quake3" in unasked.out) == (0, True)
