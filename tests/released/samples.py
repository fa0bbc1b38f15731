"""What the release wrote, what it promised, and how both are compared with the present."""

import json
from pathlib import Path

RELEASE = "044f5c3"
SAMPLES = Path(__file__).with_name(RELEASE)  # opening a run writes beside it, so open only copies
PROMISED = Path(__file__).with_name("promised")


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def losses(old, new, where=""):
    """Each value in `old` that `new` lacks or has changed. New keys are allowed, at any depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{where}.{key} is gone" for key in old if key not in new]
        return gone + [
            loss for key in old if key in new for loss in losses(old[key], new[key], f"{where}.{key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [loss for at, part in enumerate(old) for loss in losses(part, new[at], f"{where}[{at}]")]
    return [] if _same(old, new) else [f"{where} was {old!r:.200}, and is {new!r:.200}"]


def _same(old, new):
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) <= 1e-12 * abs(old)  # a mean's last digit depends on SQLite's version
    return old == new and isinstance(old, bool) == isinstance(new, bool)
