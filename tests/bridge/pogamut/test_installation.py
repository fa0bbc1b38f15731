import re
import shutil
import subprocess
import zipfile

import pytest

from bridge.errors import InputError
from bridge.pogamut import Installation, NotInstalledError, find_installation, jars
from bridge.pogamut.java import Jdk, find_jdk
from evolution.rounds.server_options import Bridge, ServerOptions
from smith.workflows import connect
from smith.workflows.connect import open_access


@pytest.fixture
def home(monkeypatch, tmp_path):
    """A user who has no Pogamut anywhere."""
    monkeypatch.delenv("POGAMUT_HOME", raising=False)
    monkeypatch.setattr(jars.Path, "home", lambda: tmp_path)
    monkeypatch.setattr(jars, "data_folder", lambda: tmp_path / "data")
    return tmp_path


def copy_jars(installation, folder, but=()):
    folder.mkdir(parents=True)
    for jar in installation.jars:
        if not jar.name.startswith(but):
            shutil.copy(jar, folder)
    return folder


def install_with_maven(installation, repository):
    for library in (jars.POGAMUT, *jars.DEPENDENCIES):
        for jar in installation.jars:
            if named := re.fullmatch(rf"{library.artifact}-(\d.*)", jar.stem):
                folder = repository.joinpath(*library.group.split("."), library.artifact, named[1])
                folder.mkdir(parents=True)
                shutil.copy(jar, folder)


def test_without_jars_the_message_names_every_place_and_the_cure(home):
    with pytest.raises(NotInstalledError) as raised:
        find_installation()
    for part in (home / "data" / "pogamut", home / ".m2" / "repository", "--pogamut DIR", "POGAMUT_HOME"):
        assert str(part) in str(raised.value)


def test_without_java_and_jars_one_message_tells_both(home, monkeypatch):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(NotInstalledError, match=r"Java was not found\. Install a JDK.*Pogamut was not found"):
        find_installation()


def test_a_wrong_java_home_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(NotInstalledError, match=r"JAVA_HOME is .*, which has no bin/java"):
        find_jdk()


def test_a_java_without_a_compiler_is_told(jdk, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name, **how: None if name == "javac" else which(name, **how))
    with pytest.raises(NotInstalledError, match=r"has no javac.*Install a JDK"):
        find_jdk()


@pytest.mark.parametrize(("version", "opens"), [(8, False), (17, True)])
def test_modules_are_opened_only_where_java_has_them(tmp_path, version, opens):
    assert any("--add-opens" in flag for flag in Jdk(tmp_path, tmp_path, version).flags) == opens


def test_a_wrong_option_is_the_users_mistake(home):
    (home / "pogamut-ut2004-3.8.0.jar").write_text("an error page")
    with pytest.raises(InputError, match=r"has no pogamut-ut2004 jar.*correct --pogamut"):
        find_installation(home)


def test_the_option_beats_the_variable_which_beats_the_default_folder(installation, home, monkeypatch):
    default = copy_jars(installation, home / "data" / "pogamut")
    assert find_installation().folder == default
    monkeypatch.setenv("POGAMUT_HOME", str(home / "empty"))
    with pytest.raises(NotInstalledError, match="correct POGAMUT_HOME"):
        find_installation()
    copy_jars(installation, home / "project" / "target" / "lib")
    assert find_installation(home / "project").folder == home / "project"


def test_missing_dependencies_are_named(installation, home):
    copy_jars(installation, home / "data" / "pogamut", but=("guice", "vecmath"))
    with pytest.raises(NotInstalledError, match=r"has Pogamut but lacks guice 2\.0, vecmath"):
        find_installation()


def test_of_two_versions_in_a_folder_the_newer_is_taken(installation, home):
    folder = copy_jars(installation, home / "jars")
    for name in ("extra-3.9.jar", "extra-3.10.jar", "extra-3.11-sources.jar"):
        (folder / name).touch()
    assert [jar.name for jar in find_installation(folder).jars if "extra" in jar.name] == ["extra-3.10.jar"]


@pytest.mark.parametrize("place", [".m2/repository", "moved"])
def test_a_maven_repository_gives_the_versions_that_pogamut_needs(installation, home, place):
    install_with_maven(installation, home / place)
    if place == "moved":
        (home / ".m2").mkdir()
        settings = "<settings xmlns='x'><localRepository>${user.home}/moved</localRepository></settings>"
        (home / ".m2" / "settings.xml").write_text(settings)
    newer = home / place / "com/google/inject/guice/7.0.0/guice-7.0.0.jar"
    newer.parent.mkdir(parents=True)
    newer.touch()
    found = find_installation()
    assert found.folder == home / place
    assert newer not in found.jars


def test_an_old_pogamut_is_named_and_the_direct_client_is_taken(installation, home, capsys):
    folder = copy_jars(installation, jars.default_folder(), but=("amis-path-finding",))
    next(folder.glob("pogamut-ut2004-*")).rename(folder / "pogamut-ut2004-3.3.0.jar")
    with pytest.raises(NotInstalledError, match=r"has Pogamut 3\.3\.0, which is too old"):
        find_installation()
    with open_access("127.0.0.1", ServerOptions()) as access:
        assert access.bridge is Bridge.DIRECT
    assert "cannot use the Pogamut 3.3.0 that it found" in capsys.readouterr().err


def test_a_pogamut_that_the_shim_does_not_compile_against_is_named(jdk, monkeypatch, tmp_path, capsys):
    with zipfile.ZipFile(jar := tmp_path / "my-bot.jar", "w") as archive:
        archive.writestr("META-INF/maven/cz.cuni.amis.pogamut/pogamut-ut2004/pom.properties", "version=3.3.0")
    failure = subprocess.CompletedProcess([], 1, stderr="error: cannot find symbol")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: failure)
    monkeypatch.setattr(connect, "find_installation", lambda _: Installation(jdk, tmp_path, (jar,)))
    with open_access("127.0.0.1", ServerOptions()) as access:
        assert access.bridge is Bridge.DIRECT
    said = capsys.readouterr().err
    assert ("Pogamut 3.3.0" in said, "javac" in said) == (True, False)
