"""Which runs a sweep has, and the file in its folder that lists them."""

import hashlib
import itertools
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from bridge.errors import InputError
from bridge.support.files import Model, check_format, read_json, validate, write_atomically
from evolution.settings.toml import parse_changes
from evolution.store.folder import SWEEP_FILE, as_input_error, check_free

SWEEP_FORMAT = 1
MAX_ARMS = 200
MAX_SEEDS = 1000
LONGEST_SLUG = 60

Measure = Literal["lead", "wins"]


class SweepRun(NamedTuple):
    settings: dict[str, Any]
    seed: int
    folder: Path


class Sweep(Model):
    """An arm is one value for each setting that varies. All arms have the same seeds."""

    format: Literal[1] = 1
    experiment: str
    arms: Annotated[tuple[dict[str, Any], ...], Field(min_length=1, max_length=MAX_ARMS)]
    first_seed: int
    seeds: Annotated[int, Field(ge=1, le=MAX_SEEDS)]
    measure: Measure

    def runs(self, folder: Path) -> Iterator[SweepRun]:
        """Seed by seed, so that a sweep that is stopped has compared all its arms."""
        for seed in range(self.first_seed, self.first_seed + self.seeds):
            for settings in self.arms:
                yield SweepRun(settings, seed, folder / _folder_name(settings) / f"seed-{seed}")


def arms_of(variations: Sequence[str]) -> tuple[dict[str, Any], ...]:
    """Every combination of the values in `KEY=A,B` texts. A value that is a list stands in brackets."""
    values: dict[str, list[Any]] = {}
    for variation in variations:
        key, equals, listed = (part.strip() for part in variation.partition("="))
        texts = [text.strip() for text in re.findall(r"(?:\[[^\]]*\]|[^,])+", listed) if text.strip()]
        if not (equals and texts):
            raise InputError(f"--vary {variation}: expected KEY=A,B, such as population=10,20.")
        if (key := key.lower()) in values or key == "seed":
            cure = "Use --seeds" if key == "seed" else "Give all its values in one --vary"
            raise InputError(f"--vary {variation}: {key} varies already. {cure}.")
        try:
            values[key] = [parse_changes([f"{key}={text}"])[key] for text in texts]
        except InputError as error:
            raise InputError(str(error).replace("--set", "--vary", 1)) from error
        if any(values[key].count(value) > 1 for value in values[key]):
            raise InputError(f"--vary {variation}: a value stands twice. Give each once.")
    if (count := math.prod(map(len, values.values()))) > MAX_ARMS:
        raise InputError(
            f"--vary: that makes {count:,} settings, and a sweep holds {MAX_ARMS}. Give fewer values."
        )
    return tuple(dict(zip(values, each, strict=True)) for each in itertools.product(*values.values()))


def label_of(settings: Mapping[str, Any]) -> str:
    texts = (value if isinstance(value, str) else json.dumps(value) for value in settings.values())
    return ", ".join(f"{key}={text}" for key, text in zip(settings, texts, strict=True)) or "as it is"


def is_sweep(folder: Path) -> bool:
    return (folder / SWEEP_FILE).is_file()


def read_sweep(folder: Path) -> Sweep:
    content = read_json(folder / SWEEP_FILE)
    check_format(content, SWEEP_FORMAT, folder / SWEEP_FILE)
    return validate(Sweep, content, folder / SWEEP_FILE)


def write_sweep(sweep: Sweep, folder: Path) -> None:
    """One that is there may only grow, so that none of its runs drops out of sight."""
    if not is_sweep(folder):
        check_free(folder)
    else:
        kept = {run.folder for run in sweep.runs(folder)}
        for run in read_sweep(folder).runs(folder):
            if run.folder.exists() and run.folder not in kept:
                raise InputError(
                    f"{folder}: the sweep here has a run of {label_of(run.settings)} with seed {run.seed}, "
                    "which this one leaves out. Keep all its values and seeds, or give another --out."
                )
    with as_input_error(folder):
        folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / SWEEP_FILE, sweep.model_dump_json(indent=2) + "\n")


def _folder_name(settings: Mapping[str, Any]) -> str:
    """It follows from the values alone, so a sweep can be given more of them later."""
    label = label_of(dict(sorted(settings.items())))
    slug = re.sub(r"[^a-z0-9._=]+", "-", label.lower())[:LONGEST_SLUG]
    return f"{slug}-{hashlib.sha256(label.encode(errors='replace')).hexdigest()[:6]}"
