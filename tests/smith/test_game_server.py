"""`smith server`, with a script in the place of the game's program."""

import json
import queue
import signal
import socket
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from arena.mock.network import serving
from arena.mock.server import MockServer
from bridge.gamebots.address import Address, Ports
from bridge.gamebots.connection import Server
from smith.game_server import heartbeat, supervisor
from smith.game_server.installation import find_installation
from smith.game_server.working_copy import with_settings
from tests.scenes import room

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for the game is a shell script")

USERS_INI = "[Engine.GameInfo]\r\nGameSpeed=1.0\r\n[IpDrv.MasterServerUplink]\r\nDoUplink=True\r\n"
PORTS = "BotServerPort:3000 ControlServerPort:3001 ObservingServerPort:3002"
MOVED = "BotServerPort:3001 ControlServerPort:3002 ObservingServerPort:3003"
UNPINGED = ("--hang-seconds", 0)  # nothing of ours listens on those ports
# It notes how it was started, saves its settings as the game does, and has a child that ignores SIGTERM.
PRELUDE = """#!/bin/sh
life=$(($(cat "{notes}/lives" 2>/dev/null || echo 0) + 1))
echo $life > "{notes}/lives"
echo "$@" > "{notes}/arguments"
cat UT2004.ini GameBots2004.ini > "{notes}/ini"
ls ../Maps/ > "{notes}/maps"
for file in UT2004.ini GameBots2004.ini UCC.log; do echo GameSpeed=4 >> "$(dirname "$0")/$file"; done
(trap '' TERM; exec sleep 300) &
echo $$ $! > "{notes}/pids"
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Installs a game whose program goes on with the given script, and returns its folder."""
    monkeypatch.setattr("smith.game_server.working_copy.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("SMITH_CACHE", str(tmp_path / "cache"))

    def install(script=f"echo 'ScriptLog: {PORTS}'; wait"):
        files = {
            "System/UCC": PRELUDE.format(notes=tmp_path) + script,
            "System/ucc-bin": "#!/bin/sh\necho broken by the patch",
            "System/UT2004.ini": USERS_INI,
            "System/UCC.log": "",
            "System/GameBots2004.u": "",
            "System/GameBots2004.ini": "",
            "maps/DM-TrainingDay.ut2": "",
        }
        for name, text in files.items():
            path = tmp_path / "My UT2004" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        return tmp_path / "My UT2004"

    return install


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def game_processes(notes):
    return [psutil.Process(int(pid)) for pid in (notes / "pids").read_text().split()]


def have_ended(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 60
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(is_alive, processes))


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 0), ("SIGKILL", -9)])
def test_it_serves_from_a_copy_and_nothing_outlives_it(start_smith, game, tmp_path, name, status):
    folder = game(f"echo 'ScriptLog: {MOVED}'; wait")
    before = contents(folder)
    process = start_smith(
        "server",
        "--game-dir",
        folder,
        "--map",
        " dm-trainingday",
        "--json",
        "--instagib",
        "--weapon-stay",
        *UNPINGED,
    )
    served = json.loads(process.stdout.readline())
    assert (served["server"], served["control_port"]) == ("127.0.0.1:3001", 3002)
    command, url, *flags = (tmp_path / "arguments").read_text().split()
    assert (command, flags) == ("server", ["-port=7777", "-nohomedir"])
    assert url.startswith("DM-TrainingDay?game=GameBots2004.BotDeathMatch?TimeLimit=0?GoalScore=0?")
    assert url.endswith("?Mutator=XGame.MutInstaGib")
    settings = {"DoUplink=False", "NetServerMaxTickRate=22", "LanServerMaxTickRate=22", "bWeaponStay=True"}
    assert settings <= set((tmp_path / "ini").read_text().split())
    assert (tmp_path / "maps").read_text() == "DM-TrainingDay.ut2\n"
    children = game_processes(tmp_path)
    process.send_signal(getattr(signal, name))
    _, err = process.communicate(timeout=60)
    assert process.returncode == status
    assert "control port (3002) runs console commands for anyone" in err
    assert "A port was busy" in err
    assert have_ended(children)
    assert contents(folder) == before
    assert MOVED in Path(served["log"]).read_text()


def test_capture_the_flag_gets_its_own_game_type_map_and_settings(start_smith, smith, game, tmp_path):
    folder = game()
    (folder / "maps" / "CTF-1on1-Joust.ut2").touch()
    wrong = smith("server", "--game-dir", folder, "--mode", "tdm", "--map", "CTF-1on1-Joust")
    assert (wrong.status, "is no deathmatch map" in wrong.err) == (2, True)
    process = start_smith(
        "server", "--game-dir", folder, "--mode", "ctf", "--weapon-stay", "--json", *UNPINGED
    )
    assert json.loads(process.stdout.readline())["map"] == "CTF-1on1-Joust"
    process.terminate()
    process.communicate(timeout=60)
    assert "?game=GameBots2004.BotCTFGame?" in (tmp_path / "arguments").read_text()
    assert "bWeaponStay=True" in (tmp_path / "ini").read_text().partition("[GameBots2004.BotCTFGame]")[2]


def test_a_dead_server_comes_back_with_fresh_settings_on_the_same_ports(start_smith, game, tmp_path):
    folder = game(
        f"if [ $life = 2 ]; then echo '{MOVED}'; else echo '{PORTS}'; fi; echo 'Ada: {MOVED}'; wait"
    )
    before = contents(folder)
    process = start_smith("server", "--game-dir", folder / "System", *UNPINGED)
    assert process.stdout.readline() == "Serving DM-TrainingDay at 127.0.0.1:3000.\n"
    first_life = game_processes(tmp_path)
    first_life[0].kill()
    for expected in ("it exited with status 137", "its ports 3000:3001:3002 were busy", "is up again"):
        assert any(expected in line for line in process.stderr)
    assert have_ended(first_life)
    assert (tmp_path / "lives").read_text() == "3\n"
    assert "GameSpeed=4" not in (tmp_path / "ini").read_text()
    assert contents(folder) == before


def test_a_game_that_hangs_is_started_again(game, tmp_path, monkeypatch):
    warnings = []
    log = SimpleNamespace(warning=warnings.append, info=lambda _up_again: watching.stop())
    monkeypatch.setattr(supervisor, "log", log)
    monkeypatch.setattr(supervisor, "FIRST_PAUSE", 0)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        folder = game(f"echo 'BotServerPort:{port} ControlServerPort:{port}'; wait")
        launch = supervisor.Launch(find_installation(folder, "DM-TrainingDay"), Ports(1, 2, 3), 7777, 60, 0.1)
        watching = supervisor.Supervisor(launch, tmp_path, lambda _: None)
        watching.run()
    assert "it gave no answer for 0.1 s" in warnings[0]
    assert (tmp_path / "lives").read_text() == "2\n"


def test_a_game_that_answers_is_left_running_even_if_it_is_paused(monkeypatch):
    def ping(control, real=heartbeat.Control.ping):
        real(control)
        pinged.put(control)

    pinged, mock = queue.SimpleQueue(), MockServer(room().map)
    mock.game.paused = True
    monkeypatch.setattr(heartbeat.Control, "ping", ping)
    monkeypatch.setattr(heartbeat, "Server", lambda address, patience: Server(address, patience=120))
    with serving(mock, speed=20) as network:
        beat = heartbeat.Heartbeat(Address("127.0.0.1", *network.ports), 0.02, lambda: pinged.put("hung"))
        connections = {pinged.get(timeout=120) for _ in range(2 * heartbeat.TRIES)}
        beat.close()
    assert len(connections) == 1


@pytest.mark.parametrize(
    ("script", "cure"),
    [
        ("echo 'error while loading shared libraries: libstdc++.so.5: no' >&2; exit 127", "libstdc++5"),
        ("echo 'error while loading shared libraries: libSDL.so: no'; exit 127", "the library libSDL.so"),
        ("echo MissingIni; exit 1", "FUSE"),
        ("echo \"Can't find file for package 'GameBots2004'\"; exit 1", "GameBots did not load"),
        ("echo \"Can't find file for package 'Skies'\"; exit 1", "lacks the package Skies"),
        ("echo Commandlet server not found", "half a patch"),
    ],
)
def test_a_failure_to_start_is_turned_into_its_cure(smith, game, script, cure):
    outcome = smith("server", "--game-dir", game(script))
    assert outcome.status == 3
    assert cure in outcome.err


def test_a_game_that_comes_up_without_gamebots_is_ended(smith, game):
    outcome = smith("server", "--game-dir", game("wait"), "--start-seconds", 1)
    assert outcome.status == 3
    assert "named no GameBots ports in 1 s" in outcome.err


def test_a_program_for_another_machine_is_named(smith, game):
    folder = game()
    (folder / "System/UCC").write_bytes(b"\x7fELF\x01")
    assert "another kind of machine" in smith("server", "--game-dir", folder).err


@pytest.mark.parametrize(
    ("removed", "options", "complaint"),
    [
        ((), ("--game-dir", "elsewhere"), "has no System folder"),
        (("UCC", "ucc-bin"), (), "has no server program"),
        (("GameBots2004.u",), (), "lacks GameBots2004.u. Copy"),
        ((), ("--map", "DM-TrainingDay?AdminName=a"), "has no map 'DM-TrainingDay?AdminName=a'"),
    ],
)
def test_an_incomplete_installation_is_refused_before_anything_starts(
    smith, game, removed, options, complaint
):
    folder = game()
    for name in removed:
        (folder / "System" / name).unlink()
    outcome = smith("server", "--game-dir", folder, *options)
    assert outcome.status == 2
    assert complaint in outcome.err


def test_a_setting_replaces_its_key_in_its_own_section_alone():
    text = "[A]\r\nPaths=1\r\nPaths=2\r\nkey = old\r\n[b]\r\nKey=other\r\n"
    assert with_settings(text, {"a": {"Key": "new"}, "C": {"On": "True"}}).split() == [
        *("[A]", "Key=new", "Paths=1", "Paths=2", "[b]", "Key=other", "[C]", "On=True")
    ]
