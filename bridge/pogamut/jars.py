"""Finding the user's Pogamut jars. Smith never downloads or ships them."""

import contextlib
import os
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from bridge.errors import InputError
from bridge.pogamut.errors import NotInstalledError, UnfitError
from bridge.support.user_folders import data_folder


class Library(NamedTuple):
    group: str
    artifact: str
    needed_class: str | None = None
    """Known by content, a library is also found when it is renamed or merged into a bot's jar."""
    wanted_version: str | None = None
    """Which to take from a Maven repository, where other projects leave versions that Pogamut cannot use."""


POGAMUT = Library("cz.cuni.amis.pogamut", "pogamut-ut2004", "cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot")
DEPENDENCIES = (
    Library("cz.cuni.amis.pogamut", "pogamut-base", "cz.cuni.amis.pogamut.base.agent.IAgent"),
    Library("cz.cuni.amis.pogamut", "pogamut-unreal", "cz.cuni.amis.pogamut.unreal.bot.IUnrealBot"),
    Library("cz.cuni.amis", "amis-utils", "cz.cuni.amis.utils.flag.Flag"),
    Library("cz.cuni.amis", "amis-path-finding", "cz.cuni.amis.pathfinding.map.IPFMap"),
    Library("cz.cuni.amis", "afsm", "cz.cuni.amis.fsm.FSM"),
    Library("cz.cuni.amis", "introspection", "cz.cuni.amis.introspection.Folder"),
    Library("cz.cuni.amis", "javageom", "math.geom2d.Point2D"),
    Library("com.google.inject", "guice", "com.google.inject.internal.Lists", "2.0"),
    Library("com.google.inject.extensions", "guice-multibindings", wanted_version="2.0"),
    Library("com.google.inject.extensions", "guice-assisted-inject", wanted_version="2.0"),
    Library("aopalliance", "aopalliance", "org.aopalliance.intercept.MethodInterceptor"),
    Library("javax.vecmath", "vecmath", "javax.vecmath.Vector3d"),
    Library("com.google.guava", "guava", wanted_version="17.0"),
    Library("com.thoughtworks.xstream", "xstream", wanted_version="1.3.1"),
    Library("xpp3", "xpp3_min"),
    Library("commons-beanutils", "commons-beanutils", wanted_version="1.8.3"),
    Library("commons-logging", "commons-logging", wanted_version="1.1.1"),
)
OLDEST_VERSION = "3.7.0"
NOT_CODE = ("-sources.jar", "-javadoc.jar", "-tests.jar")


def default_folder() -> Path:
    return data_folder() / "pogamut"


def find_jars(folder: Path | None = None) -> tuple[Path, tuple[Path, ...]]:
    """Where Pogamut is, and its jars. A place that the user names is the only one tried."""
    if folder is not None:
        try:
            return _first_complete([folder], "--pogamut")
        except NotInstalledError as error:
            raise InputError(str(error)) from error
    if home := os.environ.get("POGAMUT_HOME"):
        return _first_complete([Path(home)], "POGAMUT_HOME")
    return _first_complete([default_folder(), _maven_repository()])


def version_of(jars: Iterable[Path]) -> str:
    """Pogamut's, by its jar's name or else by what Maven left inside. Empty if neither tells."""
    for jar in jars:
        if named := re.fullmatch(rf"{POGAMUT.artifact}-(\d[\w.-]*)", jar.stem):
            return named[1]
        with contextlib.suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(jar) as archive:
            properties = archive.read(f"META-INF/maven/{POGAMUT.group}/{POGAMUT.artifact}/pom.properties")
            if stated := re.search(rb"^version=(\d[\w.-]*)", properties, re.MULTILINE):
                return stated[1].decode()
    return ""


def is_too_old(version: str) -> bool:
    return bool(version) and _numbers_in(version) < _numbers_in(OLDEST_VERSION)


def _first_complete(places: list[Path], named_by: str | None = None) -> tuple[Path, tuple[Path, ...]]:
    findings, too_old = [], ""
    for place in (place.expanduser().absolute() for place in places):
        is_repository = _artifact_folder(place, POGAMUT).is_dir()
        jars = _in_repository(place) if is_repository else _in_folder(place)
        missing = _missing_from(jars)
        if not missing:
            return place, jars
        if POGAMUT in missing:
            findings.append(f"{place} has no {POGAMUT.artifact} jar")
        elif is_too_old(version := version_of(jars)):
            findings.append(f"{place} has Pogamut {version}, which is too old")
            too_old = version
        else:
            names = (" ".join(filter(None, [one.artifact, one.wanted_version])) for one in missing)
            findings.append(f"{place} has Pogamut but lacks {', '.join(names)}")
    cure = (
        f"in that folder, or correct {named_by}"
        if named_by
        else f"in {default_folder()}, or name their folder with --pogamut DIR or POGAMUT_HOME"
    )
    problem = (
        f"Pogamut was not found: {'; '.join(findings)}. Put the jars of Pogamut {OLDEST_VERSION} or newer "
        f"({POGAMUT.group}:{POGAMUT.artifact}) and of its dependencies {cure}."
    )
    raise UnfitError(problem, too_old) if too_old else NotInstalledError(problem)


def _maven_repository() -> Path:
    maven_home = Path.home() / ".m2"
    try:
        moved_to = ElementTree.parse(maven_home / "settings.xml").findtext("{*}localRepository", "").strip()
    except (OSError, ElementTree.ParseError):
        moved_to = ""
    return Path(moved_to.replace("${user.home}", str(Path.home())) or maven_home / "repository")


def _in_folder(folder: Path) -> tuple[Path, ...]:
    """The jars in the folder and its subfolders, such as `lib`; of several versions of one, the newest."""
    jars = [*folder.glob("*.jar"), *folder.glob("*/*.jar"), *folder.glob("*/*/*.jar")]
    newest = {
        re.sub(r"-\d.*", "", jar.stem): jar
        for jar in sorted(jars, key=_version_order)
        if not jar.name.endswith(NOT_CODE)
    }
    return tuple(sorted(newest.values()))


def _in_repository(repository: Path) -> tuple[Path, ...]:
    pogamut = _repository_jar(repository, POGAMUT, None)
    if pogamut is None:
        return ()
    release = pogamut.parent.name
    jars = (_repository_jar(repository, one, one.wanted_version or release) for one in DEPENDENCIES)
    return (pogamut, *filter(None, jars))


def _artifact_folder(repository: Path, library: Library) -> Path:
    return repository.joinpath(*library.group.split("."), library.artifact)


def _repository_jar(repository: Path, library: Library, wanted_version: str | None) -> Path | None:
    versions = _artifact_folder(repository, library).glob("*/*.jar")
    jars = [jar for jar in versions if jar.stem == f"{library.artifact}-{jar.parent.name}"]
    return max(jars, key=lambda jar: (jar.parent.name == wanted_version, _version_order(jar)), default=None)


def _version_order(jar: Path) -> list[int]:
    return _numbers_in(jar.stem)


def _numbers_in(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def _missing_from(jars: Iterable[Path]) -> list[Library]:
    entries: set[str] = set()
    for jar in jars:
        try:
            with zipfile.ZipFile(jar) as archive:
                entries.update(archive.namelist())
        except (OSError, zipfile.BadZipFile):
            continue  # If it held anything that is needed, that is reported as missing.
    return [
        library
        for library in (POGAMUT, *DEPENDENCIES)
        if library.needed_class and library.needed_class.replace(".", "/") + ".class" not in entries
    ]
