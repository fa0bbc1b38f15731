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
    with pytest.raises(UnreachableError, match=r"(?s)needs Pogamut 3\.8\.0 or newer.*cz\.cuni\.amis"):
        shim.build_shim(jdk, [tmp_path / "empty.jar"])
    assert list(cache.iterdir()) == []
