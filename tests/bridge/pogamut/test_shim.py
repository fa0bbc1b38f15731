import errno
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.errors import UnreachableError
from bridge.pogamut import shim


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(shim, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache" / "shim"


def test_two_builds_at_once_share_one_result_which_is_then_reused(jdk, cache, monkeypatch):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(shim.build_shim, [jdk, jdk])
    assert first == second
    assert list(cache.iterdir()) == [first[0]]
    assert (first[0] / "smith" / "gateway" / "Gateway.class").is_file()
    monkeypatch.setattr(shim.subprocess, "run", lambda *_, **__: pytest.fail("compiled again"))
    assert shim.build_shim(jdk) == first


def test_changed_source_is_compiled_afresh(jdk, gateway, monkeypatch, tmp_path):
    changed = shutil.copytree(shim.source_folder(), tmp_path / "source")
    with (changed / "smith" / "gateway" / "Gateway.java").open("a") as source:
        source.write("class Added {}")
    monkeypatch.setattr(shim, "source_folder", lambda: changed)
    classes, *_ = shim.build_shim(jdk)
    assert classes.name != gateway[0].name
    assert (classes / "smith" / "gateway" / "Added.class").is_file()


def test_jars_that_do_not_fit_are_told_and_nothing_is_cached(jdk, cache, tmp_path):
    zipfile.ZipFile(tmp_path / "empty.jar", "w").close()
    with pytest.raises(UnreachableError, match=r"(?s)needs Pogamut 3\.7\.0 or newer.*cz\.cuni\.amis"):
        shim.build_shim(jdk, [tmp_path / "empty.jar"])
    assert not cache.exists()


def test_damaged_classes_are_replaced_and_a_full_cache_is_done_without(jdk, gateway, cache, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def copy_classes(_jdk, _sources, _libraries, output, copytree=shutil.copytree):
        copytree(gateway[0], output, dirs_exist_ok=True)

    monkeypatch.setattr(shim, "_run_javac", copy_classes)
    main_class = shim.build_shim(jdk)[0] / "smith/gateway/Gateway.class"
    whole = main_class.read_bytes()
    main_class.write_bytes(b"")
    with monkeypatch.context() as patch:
        patch.setattr(shim.Path, "rename", no_room)
        elsewhere, *_ = shim.build_shim(jdk)
    assert (elsewhere / "smith/gateway/Gateway.class").read_bytes() == whole
    shim.build_shim(jdk)
    main_class.write_bytes(b"")
    shim.build_shim(jdk)
    assert main_class.read_bytes() == whole
