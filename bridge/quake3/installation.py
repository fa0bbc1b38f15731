"""Finding the engine and OpenArena, and compiling the module that goes between them."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from bridge.errors import UnreachableError
from bridge.support.user_folders import cache_folder

ENGINE = Path("/usr/lib/ioquake3/ioq3ded")
GAME_FOLDERS = (Path("/usr/lib/openarena"), Path("/usr/lib/openarena-server"))
BASE_GAME = "baseoa"
MODULE_NAME = f"qagame{platform.machine()}.so"
INSTALL_COMMAND = "sudo apt install --no-install-recommends ioquake3-server openarena gcc libc6-dev"

_SOURCE = Path(__file__).with_name("wrapper.c")
_COMPILER_OPTIONS = ("-O2", "-shared", "-fPIC", "-fvisibility=hidden")


class Quake3MissingError(UnreachableError):
    """Something that Quake III needs is not on this machine."""


class Quake3Installation(NamedTuple):
    engine: Path
    game_folder: Path
    wrapper: Path  # our module, compiled

    @property
    def game_module(self) -> Path:
        return self.game_folder / BASE_GAME / MODULE_NAME


def find_installation() -> Quake3Installation:
    """It compiles the module, if that has not been done."""
    if not sys.platform.startswith("linux"):
        raise Quake3MissingError("Smith plays Quake III on Linux only.")
    engine = Path(os.environ.get("SMITH_QUAKE3_ENGINE") or ENGINE).absolute()
    chosen = os.environ.get("SMITH_OPENARENA")
    folders = [Path(chosen).absolute()] if chosen else GAME_FOLDERS
    folder = next((one for one in folders if os.path.isfile(one / BASE_GAME / MODULE_NAME)), None)  # noqa: PTH113
    wrapper, compiler = _wrapper_path(), shutil.which("cc") or shutil.which("gcc")
    needs = {
        f"the engine ({engine})": shutil.which(engine),
        f"OpenArena ({folders[0]})": folder,
        "a C compiler": compiler or wrapper.is_file(),
    }
    if missing := [name for name, found in needs.items() if not found]:
        raise Quake3MissingError(
            f"Quake III needs {' and '.join(missing)}. On Debian or Ubuntu: `{INSTALL_COMMAND}`. "
            "Leave out the package openarena-server, which starts a public server."
        )
    assert folder
    if compiler and not _is_intact(wrapper):
        try:
            _compile(compiler, wrapper)
        except OSError as error:
            raise Quake3MissingError(
                f"{wrapper} cannot be written ({error.strerror}). Make room, or set SMITH_CACHE."
            ) from error
    return Quake3Installation(engine, folder, wrapper)


def _wrapper_path() -> Path:
    sources = [_SOURCE, *sorted(_SOURCE.parent.glob("*.h"))]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return cache_folder() / "quake3" / f"{digest[:16]}-{MODULE_NAME}"


def _compile(compiler: str, wrapper: Path) -> None:
    wrapper.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=wrapper.parent) as folder:
        draft = Path(folder, wrapper.name)
        command = [compiler, *_COMPILER_OPTIONS, "-o", str(draft), str(_SOURCE), "-ldl", "-lm"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            raise Quake3MissingError(
                f"{compiler} could not compile Smith's Quake III module. On Debian or Ubuntu "
                f"`{INSTALL_COMMAND}` brings all that it needs. It said:\n{done.stderr.strip()[-1000:]}"
            )
        draft.replace(wrapper)
    wrapper.with_suffix(".sha256").write_bytes(hashlib.sha256(wrapper.read_bytes()).digest())


def _is_intact(wrapper: Path) -> bool:
    try:
        return wrapper.with_suffix(".sha256").read_bytes() == hashlib.sha256(wrapper.read_bytes()).digest()
    except OSError:
        return False
