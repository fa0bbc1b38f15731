import errno
import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest
import structlog

from bridge.jit import compiled, entry_point
from bridge.support.checked_cache import warn_of_no_cache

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


def define(folder, monkeypatch):
    """A fresh dispatcher of one function, as a new process would have."""
    monkeypatch.setattr("bridge.jit.cache_folder", lambda: folder)
    monkeypatch.setattr("bridge.jit._sources_of", lambda _: frozenset())
    return entry_point(twice)


def twice(number):
    return 2 * number


def zero_a_stretch(content):
    start = content.index(b"ELF" if b"ELF" in content else b"twice") + 64
    return content[:start] + bytes(200) + content[start + 200 :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [("*.nbi", lambda _: b""), ("*.nbc", lambda content: content[:100]), ("*.nbc", zero_a_stretch)],
)
def test_a_damaged_entry_is_compiled_again_and_replaced(tmp_path, monkeypatch, pattern, damage):
    define(tmp_path, monkeypatch)(1)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        function = define(tmp_path, monkeypatch)
        assert (function(2), function.stats.cache_hits.total()) == (4, hits)


@pytest.mark.parametrize("call", ["replace", "makedirs"])
def test_it_compiles_on_a_full_disk_and_says_so(tmp_path, monkeypatch, call):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    warn_of_no_cache.cache_clear()
    monkeypatch.setattr(os, call, no_room)
    with structlog.testing.capture_logs() as logs:
        assert define(tmp_path, monkeypatch)(2) == 4
    assert "Compiled code cannot be kept" in logs[0]["event"]


@compiled
def nearest(a, b):
    return min(abs(a), abs(b))


@compiled
def one_way(a):
    return nearest(a, 2 * a) + a


@compiled
def two_ways(a):
    return nearest(a, 1.0) + one_way(a)


def test_a_callee_that_is_reached_by_two_ways_is_linked_into_any_numba_function():
    assert numba.njit(lambda a: two_ways(a) + one_way(a))(3.0) == 13.0


def test_no_machine_code_is_made_of_a_callee_alone():
    @compiled
    def callee(a):
        return a + 1

    caller = numba.njit(lambda a: callee(a))
    with numba.core.event.install_recorder("numba:compile") as compiles:
        assert caller(1) == 2
    made = {each.data["dispatcher"] for _, each in compiles.buffer}
    (result,) = next(each for each in made if each.__name__ == "callee").overloads.values()
    assert result.library.get_pointer_to_function(result.fndesc.llvm_func_name) == 0
