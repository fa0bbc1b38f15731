"""The engine, its installation, and our maps inside it."""

import contextlib
import shutil
import sys

import psutil
import pytest

from agent.recordings.file import GridShape
from benchmarks.quake3_traces import compare, random_poses
from bridge.errors import InputError, UnreachableError
from bridge.maps.load import load_map
from bridge.maps.model import Floor, Map, Start
from bridge.quake3 import installation
from bridge.quake3.engine import Engine, EngineBot
from bridge.quake3.export import export_map, plain_name
from bridge.quake3.installation import find_installation

# It has no symmetry, so a mirrored export cannot pass for it.
ELL = Map(
    name='an "L"; quit',
    floors=(
        Floor(
            outline=((0, 0), (1500, 0), (1500, 600), (700, 600), (700, 1200), (0, 1200)),
            holes=(((200, 200), (450, 200), (450, 300), (200, 300)),),
        ),
    ),
    starts=(Start(position=(1400, 100, 44)), Start(position=(100, 1100, 44))),
)


def test_our_grid_agrees_with_the_engines_traces_and_no_port_is_open(quake3):
    with contextlib.closing(Engine(quake3, export_map(ELL), (EngineBot(4),))) as engine:
        result = compare(engine, ELL, random_poses(ELL, 100, seed=0), GridShape(size=25, width=1500))
        assert psutil.Process(engine.pid).net_connections("inet") == []
    assert result.agreement > 0.999
    assert 0.3 < result.hidden < 0.8
    assert not psutil.pid_exists(engine.pid)


def test_an_unknown_engine_is_refused_by_name(quake3, monkeypatch):
    monkeypatch.setattr("bridge.quake3.engine.KNOWN_ENGINE", "ioq3 9")
    with pytest.raises(UnreachableError, match=r"\(ioq3 1\.36.* is not a game that Smith knows"):
        Engine(quake3, export_map(ELL), (EngineBot(4),))


def test_a_program_that_is_no_engine_is_reported(quake3):
    with pytest.raises(UnreachableError, match="engine stopped"):
        Engine(quake3._replace(engine=shutil.which("false")), export_map(ELL), (EngineBot(4),))


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the answer is that it takes Linux")
def test_one_message_names_all_that_is_missing(monkeypatch, tmp_path):
    for name in ("SMITH_QUAKE3_ENGINE", "SMITH_OPENARENA", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(installation, "cache_folder", lambda: tmp_path)
    with pytest.raises(
        installation.Quake3MissingError, match=r"engine .* OpenArena .* C compiler.*apt install"
    ):
        installation.find_installation()


@pytest.mark.parametrize(
    ("game_map", "complaint"),
    [
        (load_map("duel"), "slanting walls"),
        (ELL.model_copy(update={"floors": ELL.floors * 2}), "2 floors"),
        (ELL.model_copy(update={"starts": ELL.starts[:1]}), "two starts"),
    ],
)
def test_a_map_that_cannot_be_exported_is_refused(game_map, complaint):
    with pytest.raises(InputError, match=complaint):
        export_map(game_map)


def test_a_name_cannot_become_a_command():
    assert plain_name('a"; quit\n//\\') == "a quit"


def test_a_damaged_module_in_the_cache_is_compiled_again(quake3, monkeypatch, tmp_path):
    monkeypatch.setattr("bridge.quake3.installation.cache_folder", lambda: tmp_path)
    cached = tmp_path / "quake3"
    cached.mkdir()
    shutil.copy(quake3.wrapper.with_suffix(".sha256"), cached)
    (cached / quake3.wrapper.name).write_bytes(b"")
    assert find_installation().wrapper.read_bytes().startswith(b"\x7fELF")
