"""Compiling the Java shim against the user's jars, once."""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from py4j.java_gateway import find_jar_path

from bridge.errors import UnreachableError
from bridge.pogamut.errors import NotInstalledError
from bridge.pogamut.java import Jdk
from bridge.support.user_folders import cache_folder

COMPILE_SECONDS = 300
COMPILER_LINES_SHOWN = 12
KEY_LENGTH = 16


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
    if not classes.is_dir():
        _compile_into_place(jdk, sources, libraries, classes)
    return (classes, *libraries)


def _cache_key(jdk: Jdk, sources: Sequence[Path], libraries: Sequence[Path]) -> str:
    digest = hashlib.sha256(str(jdk.version).encode())
    for source in sources:
        digest.update(source.read_bytes())
    for library in libraries:
        status = library.stat()
        digest.update(repr((str(library), status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()[:KEY_LENGTH]


def _compile_into_place(jdk: Jdk, sources: Sequence[Path], libraries: Sequence[Path], classes: Path) -> None:
    """The classes appear by one rename, so no process ever sees half of them."""
    classes.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="compiling-", dir=classes.parent) as scratch:
        output = Path(scratch, "classes")
        output.mkdir()
        _run_javac(jdk, sources, libraries, output)
        try:
            output.rename(classes)
        except OSError:
            if not classes.is_dir():  # Otherwise another process was first, with the same classes.
                raise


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
    if result.returncode != 0:
        complaints = "\n".join(result.stderr.splitlines()[:COMPILER_LINES_SHOWN])
        raise UnreachableError(
            "Smith's shim does not compile against these jars. It needs Pogamut 3.8.0 or newer; "
            f"--bridge direct needs none. javac says:\n{complaints}"
        )
