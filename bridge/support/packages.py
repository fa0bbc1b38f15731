"""Telling a user whose own file hides one of Smith's packages, as a script's own folder comes first."""

import importlib.util
import sys
from pathlib import Path


def refuse_hidden(*names: str) -> None:
    for name in names:
        spec = importlib.util.find_spec(name)
        found = Path(spec.origin) if spec and spec.origin else None
        if found and found.resolve().parents[1:2] != Path(__file__).resolve().parents[2:3]:
            theirs = found.parent if found.stem == "__init__" else found
            message = f"{theirs} hides Smith's own package {name!r}. Rename it to my_{theirs.name}."
            if sys.argv[:1] == ["-m"]:  # `python -m smith`
                print(f"Error: {message}", file=sys.stderr)
                sys.exit(2)
            raise ImportError(message, name=name)
