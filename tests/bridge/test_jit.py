import os
import subprocess
import sys
from pathlib import Path

import pytest

CALLER = """
from bridge.jit import entry_point, on_first_compile
{importing}

@entry_point
def ask():
    return answer()

with on_first_compile(lambda: print("compiling")):
    print(ask())
"""
# How the caller reaches the callee, and the file that the callee is in.
WAYS = {
    "absolute": ("from toy.callee import answer", "toy/callee.py"),
    "relative": ("from .callee import answer", "toy/callee.py"),
    "re-exported": ("from toy.inner import answer", "toy/inner/callee.py"),
    "indented": ("if True:\n    from toy.callee import answer", "toy/callee.py"),
    "beside the package": ("from callee import answer", "callee.py"),
}


def run_toy(folder, answer, cache, way="absolute"):
    importing, callee = WAYS[way]
    if not (folder / "toy").exists():
        (folder / "toy/inner").mkdir(parents=True)
        (folder / "toy/inner/__init__.py").write_text("from .callee import answer\n")
        (folder / "toy/caller.py").write_text(CALLER.format(importing=importing))
    text = f"from bridge.jit import compiled\n@compiled\ndef answer():\n    return {answer}\n"
    (folder / callee).write_text(text)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "SMITH_CACHE": str(cache)}
    command = [sys.executable, "-B", "-c", "import toy.caller"]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).split()


def test_the_cache_is_used_while_nothing_changes(tmp_path):
    assert run_toy(tmp_path, 1, tmp_path / "cache") == ["compiling", "1"]
    assert run_toy(tmp_path, 1, tmp_path / "cache") == ["1"]


@pytest.mark.parametrize("way", WAYS)
def test_a_change_to_a_callee_in_another_file_is_compiled(tmp_path, way):
    assert run_toy(tmp_path, 1, tmp_path / "cache", way) == ["compiling", "1"]
    assert run_toy(tmp_path, 2, tmp_path / "cache", way) == ["compiling", "2"]


def test_it_compiles_where_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "a file").touch()
    assert run_toy(tmp_path, 1, tmp_path / "a file" / "cache") == ["compiling", "1"]
    assert not list(tmp_path.rglob("*.nbi"))
