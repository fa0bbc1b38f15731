"""The command line and what it shows."""

from typing import Any

import bridge

if not hasattr(bridge, "refuse_hidden"):
    raise ImportError(f"{bridge.__file__} hides Smith's own package 'bridge'. Rename it to my_bridge.py.")
bridge.refuse_hidden("agent", "arena", "evolution")


def __getattr__(name: str) -> Any:
    """`smith.evolve` is imported when it is asked for, so that `smith --help` stays quick."""
    if name != "evolve":
        raise AttributeError(f"module 'smith' has no attribute {name!r}")
    from smith.api import evolve

    return evolve
