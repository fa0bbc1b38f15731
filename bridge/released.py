"""Serving the module paths and names of earlier releases, from the table in `released.toml`."""

import importlib
import sys
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_MOVES: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_MODULES = frozenset(old.partition(":")[0] for old in _MOVES)
_replaced: defaultdict[tuple[ModuleType, str], list[object]] = defaultdict(list)


class ReleasedModule(ModuleType):
    """What it does not hold itself, it reads and sets where the table says."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [each for each in dir(self) if not each.startswith("_")]
        if home := _home_of(self, name):
            return getattr(*home)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing a module sets it on its package, and that must stay here.
        if isinstance(value, ModuleType) or not (home := _home_of(self, name)):
            super().__setattr__(name, value)
        else:
            _replaced[home].append(getattr(*home, None))
            setattr(*home, value)

    def __delattr__(self, name: str) -> None:
        """A patch of what a module does not hold itself is undone by deleting it."""
        if (home := _home_of(self, name)) and _replaced[home]:
            setattr(*home, _replaced[home].pop())
        else:
            super().__delattr__(name)

    def __dir__(self) -> list[str]:
        renamed = [old.partition(":")[2] for old in _MOVES if old.startswith(f"{self.__name__}:")]
        moved = dir(importlib.import_module(_MOVES[self.__name__])) if self.__name__ in _MOVES else []
        return sorted({*vars(self), *renamed, *(name for name in moved if not name.startswith("__"))})


class _Loader(SourceFileLoader):
    """`path` is empty for a module that has no file any more."""

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return ReleasedModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)


class ReleasedModuleFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:  # an upgrade can leave a folder with only its __pycache__
            spec = ModuleSpec(name, None, is_package=True)
        spec.loader = _Loader(name, spec.origin or "")
        return spec


def install() -> None:
    sys.meta_path.insert(0, ReleasedModuleFinder())


def _home_of(module: ModuleType, name: str) -> tuple[ModuleType, str] | None:
    new = _MOVES.get(f"{module.__name__}:{name}") or _MOVES.get(module.__name__)
    if new is None or name.startswith("__") or name in vars(module):
        return None
    path, _, new_name = new.partition(":")
    return importlib.import_module(path), new_name or name
