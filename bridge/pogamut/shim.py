"""Compiling the Java shim against the user's jars, once."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from py4j.java_gateway import find_jar_path

from bridge.errors import UnreachableError
from bridge.pogamut.errors import NotInstalledError, UnfitError
from bridge.pogamut.jars import OLDEST_VERSION, is_too_old, version_of
from bridge.pogamut.java import Jdk
from bridge.support.checked_cache import warn_of_no_cache
from bridge.support.renaming import retry_while_in_use
from bridge.support.user_folders import cache_folder, temporary_cache

COMPILE_SECONDS = 300
COMPILER_LINES_SHOWN = 12
KEY_LENGTH = 16
CHECKSUM_FILE = "checksum"


def source_folder() -> Path:
    """The wheel carries the sources inside this package; a checkout has them in its Maven project."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "shim-source"
    return in_wheel if in_wheel.is_dir() else package.parent.parent / "java-shim" / "src" / "main" / "java"


def py4j_jar() -> Path:
    """py4j's own search misses some installation schemes, so the package's record is asked first."""
    recorded = [str(file.locate()) for file in metadata.files("py4j") or () if file.suffix == ".jar"]
    for candidate in map(Path, [*recorded, find_jar_path()]):
        if candidate.is_file():
            return candidate.resolve()
    raise NotInstalledError("The py4j package has no jar. Run: pip install --force-reinstall py4j")


def environment_with(class_path: Sequence[Path]) -> dict[str, str]:
    """The class path goes by the environment, since Windows allows only short command lines."""
    return {**os.environ, "CLASSPATH": os.pathsep.join(map(str, class_path))}


def build_shim(jdk: Jdk, jars: Sequence[Path] = ()) -> tuple[Path, ...]:
    """The class path of the shim, its own classes first. Without jars it is the gateway alone."""
    sources = sorted(source_folder().glob("smith/*/*.java" if jars else "smith/gateway/*.java"))
    libraries = (py4j_jar(), *jars)
    classes = cache_folder() / "shim" / _cache_key(jdk, sources, libraries)
    if not _is_intact(classes):
        classes = _compile(jdk, sources, libraries, classes)
    return (classes, *libraries)


def _cache_key(jdk: Jdk, sources: Sequence[Path], libraries: Sequence[Path]) -> str:
    digest = hashlib.sha256(str(jdk.version).encode())
    for source in sources:
        digest.update(source.read_bytes())
    for library in libraries:
        status = library.stat()
        digest.update(repr((str(library), status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()[:KEY_LENGTH]


def _compile(jdk: Jdk, sources: Sequence[Path], libraries: Sequence[Path], cached: Path) -> Path:
    """Returns where the classes are, which is a temporary folder if the cache has no room."""
    try:
        output = temporary_cache()
        _run_javac(jdk, sources, libraries, output)
        (output / CHECKSUM_FILE).write_bytes(_checksum_of(output))
    except OSError as error:
        raise UnreachableError(
            f"Smith's shim cannot be compiled: {error}. Make room on that disk."
        ) from error
    try:
        _copy_into_place(output, cached)
    except OSError as error:
        if not _is_intact(cached):  # Otherwise another process was first, with the same classes.
            warn_of_no_cache(error.strerror or "the shim could not be copied")
            return output
    return cached


def _copy_into_place(output: Path, cached: Path) -> None:
    """The classes appear by one rename, so no process ever sees half of them."""
    cached.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="copying-", dir=cached.parent) as scratch:
        copy = shutil.copytree(output, Path(scratch, "classes"))
        if cached.exists() and not _is_intact(cached):
            shutil.rmtree(cached)
        if not cached.exists():
            retry_while_in_use(lambda: copy.rename(cached))


def _is_intact(classes: Path) -> bool:
    try:
        return (classes / CHECKSUM_FILE).read_bytes() == _checksum_of(classes)
    except OSError:
        return False


def _checksum_of(classes: Path) -> bytes:
    files = sorted(classes.rglob("*.class"))
    return hashlib.sha256(b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)).digest()


def _run_javac(jdk: Jdk, sources: Sequence[Path], libraries: Sequence[Path], output: Path) -> None:
    options = ["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-proc:none", "-implicit:none", "-nowarn"]
    try:
        result = subprocess.run(
            [jdk.javac, *options, "-d", output, *sources],
            env=environment_with(libraries),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=COMPILE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnreachableError(f"{jdk.javac} could not compile Smith's shim: {error}") from error
    if result.returncode == 0:
        return
    version = version_of(libraries)
    found = f"Pogamut {version}" if version else "these jars"
    problem = f"Smith's shim does not compile against {found}. It needs Pogamut {OLDEST_VERSION} or newer"
    complaints = "\n".join(result.stderr.splitlines()[:COMPILER_LINES_SHOWN])
    details = "" if is_too_old(version) else f" javac says:\n{complaints}"
    raise UnfitError(f"{problem}; --bridge direct needs none.{details}", version)
