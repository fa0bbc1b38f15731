import os
import subprocess
import sys
from pathlib import Path

CALLER = """
from bridge.jit import entry_point, on_first_compile
from toy.callee import answer

@entry_point
def ask():
    return answer()

with on_first_compile(lambda: print("compiling")):
    print(ask())
"""


def run_toy(folder, answer, cache):
    (folder / "toy").mkdir(exist_ok=True)
    if not (folder / "toy" / "caller.py").exists():
        (folder / "toy" / "caller.py").write_text(CALLER)
    callee = f"from bridge.jit import compiled\n@compiled\ndef answer():\n    return {answer}\n"
    (folder / "toy" / "callee.py").write_text(callee)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "SMITH_CACHE": str(cache)}
    command = [sys.executable, "-B", "-c", "import toy.caller"]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).split()


def test_the_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    assert run_toy(tmp_path, 1, tmp_path / "cache") == ["compiling", "1"]
    assert run_toy(tmp_path, 1, tmp_path / "cache") == ["1"]
    assert run_toy(tmp_path, 2, tmp_path / "cache") == ["compiling", "2"]


def test_it_compiles_where_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "a file").touch()
    assert run_toy(tmp_path, 1, tmp_path / "a file" / "cache") == ["compiling", "1"]
    assert not list(tmp_path.rglob("*.nbi"))
