"""The five packages as a whole: their names, and what importing and using them does to a program."""

import ast
import importlib
import os
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest

CHECKOUT = Path(__file__).resolve().parents[1]
PACKAGES = ("smith", "evolution", "arena", "agent", "bridge")
MOVES = tomllib.loads((CHECKOUT / "bridge/released.toml").read_text(encoding="utf-8"))
TREES = {
    path: ast.parse(path.read_text(encoding="utf-8"))
    for package in (*PACKAGES, "benchmarks")
    for path in (CHECKOUT / package).rglob("*.py")
}


def python(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )


def test_no_two_classes_share_a_name():
    trees = (tree for path, tree in TREES.items() if not path.is_relative_to(CHECKOUT / "benchmarks"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_project_itself_uses_no_released_path():
    imports = (node for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    for node in imports:
        for name in (alias.name for alias in node.names):
            assert f"{node.module}:{name}" not in MOVES
            assert (
                node.module not in MOVES or (CHECKOUT / node.module.replace(".", "/") / f"{name}.py").exists()
            )


def test_a_released_name_is_todays_object_and_can_be_patched(monkeypatch):
    old, new = map(importlib.import_module, ("evolution.live.station", "evolution.venues.server.worker"))
    assert old.Station is new.ServerWorker
    assert {"Station", "FIRST_WAIT"} <= set(old.__all__)
    before = new.FIRST_WAIT
    with monkeypatch.context() as patch:
        patch.setattr(old, "FIRST_WAIT", 9.0)
        with mock.patch("evolution.live.station.FIRST_WAIT", 8.0):
            assert new.FIRST_WAIT == 8.0
        assert new.FIRST_WAIT == 9.0
    assert before == new.FIRST_WAIT
    with pytest.raises(AttributeError, match="Nothing"):
        _ = old.Nothing


@pytest.mark.parametrize("theirs", ["agent.py", "arena/__init__.py", "evolution.py"])
def test_a_users_file_that_hides_a_package_is_named(tmp_path, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("raise SystemExit('it was run')")
    (tmp_path / "train.py").write_text("import smith")
    named = f"{tmp_path / theirs.removesuffix('/__init__.py')} hides Smith's own package"
    assert f"ImportError: {named}" in python(tmp_path, "train.py").stderr
    command = python(tmp_path, "-m", "smith", "--help")
    assert (command.returncode, command.stderr.startswith(f"Error: {named}")) == (2, True)


@pytest.mark.parametrize(
    ("theirs", "module"),
    [("bridge.py", "smith"), ("agent.py", "arena.rounds"), ("arena.py", "evolution.planning")],
)
def test_any_package_names_a_file_that_hides_one_below_it(tmp_path, theirs, module):
    (tmp_path / theirs).touch()
    (tmp_path / "train.py").write_text(f"import {module}")
    assert (
        f"ImportError: {tmp_path / theirs} hides Smith's own package" in python(tmp_path, "train.py").stderr
    )


def test_playing_rounds_leaves_the_interpreters_settings_alone(tmp_path):
    program = """
import gc, sys
before = gc.get_threshold(), sys.getswitchinterval()
from bridge.maps.load import load_map
from evolution.venues.arena import ArenaVenue
import smith.cli
ArenaVenue(load_map("duel"), 2).close()
print(before == (gc.get_threshold(), sys.getswitchinterval()))
"""
    assert python(tmp_path, "-c", program).stdout == "True\n"
