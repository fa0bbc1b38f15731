import os
import subprocess
import sys
from pathlib import Path

CALLER = """
from bridge.jit import entry_point, on_first_compile
{importing}

@entry_point
def ask():
    return answer()

with on_first_compile(lambda: print("compiling", end=" ")):
    print(ask())
"""
# By package: how its caller reaches the callee, and the file that the callee is in.
WAYS = {
    "absolute": ("from absolute.callee import answer", "absolute/callee.py"),
    "relative": ("from .callee import answer", "relative/callee.py"),
    "exported": ("from exported.inner import answer", "exported/inner/callee.py"),
    "indented": ("if True:\n    from indented.callee import answer", "indented/callee.py"),
    "outside": ("from callee import answer", "callee.py"),
}


def run_callers(folder, answer, cache):
    """What each printed. Each has a root of its own, so that only its own callee can renew its cache."""
    for way, (importing, callee) in WAYS.items():
        package = folder / way / way
        if not package.exists():
            (package / "inner").mkdir(parents=True)
            (package / "__init__.py").touch()
            (package / "inner/__init__.py").write_text("from .callee import answer\n")
            (package / "caller.py").write_text(CALLER.format(importing=importing))
        text = f"from bridge.jit import compiled\n@compiled\ndef answer():\n    return {answer}\n"
        (folder / way / callee).write_text(text)
    roots = [Path(__file__).parents[2], *(folder / way for way in WAYS)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, roots)), "SMITH_CACHE": str(cache)}
    command = [sys.executable, "-B", "-c", "; ".join(f"import {way}.caller" for way in WAYS)]
    printed = subprocess.check_output(command, cwd=roots[0], env=environment, text=True)
    return dict(zip(WAYS, printed.splitlines(), strict=True))


def test_the_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    assert run_callers(tmp_path, 1, tmp_path / "cache") == dict.fromkeys(WAYS, "compiling 1")
    assert run_callers(tmp_path, 1, tmp_path / "cache") == dict.fromkeys(WAYS, "1")
    assert run_callers(tmp_path, 2, tmp_path / "cache") == dict.fromkeys(WAYS, "compiling 2")


def test_it_compiles_where_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "a file").touch()
    assert run_callers(tmp_path, 1, tmp_path / "a file" / "cache") == dict.fromkeys(WAYS, "compiling 1")
    assert not list(tmp_path.rglob("*.nbi"))
