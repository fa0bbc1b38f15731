"""The command line and what it shows."""

import importlib.util
import sys
from pathlib import Path


def _refuse_hidden_packages() -> None:
    """A script's own folder comes first on the path, so a user's `agent.py` would stand in for ours."""
    for name in ("bridge", "agent", "arena", "evolution"):
        spec = importlib.util.find_spec(name)
        found = Path(spec.origin) if spec and spec.origin else None
        if found and found.resolve().parents[1:2] != Path(__file__).resolve().parents[1:2]:
            theirs = found.parent if found.stem == "__init__" else found
            message = (
                f"{theirs} hides Smith's own package {name!r}. Rename it, for example to my_{theirs.name}."
            )
            if sys.argv[:1] == ["-m"]:  # `python -m smith`
                print(f"Error: {message}", file=sys.stderr)
                sys.exit(2)
            raise ImportError(message, name=name)


_refuse_hidden_packages()
importlib.import_module("bridge")  # it serves the module paths of earlier releases
