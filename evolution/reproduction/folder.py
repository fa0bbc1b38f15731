"""A reproduction's folder. A trial is done once its evidence is there, and that appears in one step."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bridge.errors import InputError
from bridge.support.files import Model, check_format, read_json, validate, write_atomically
from evolution.reproduction.design import Trial
from evolution.reproduction.samples import Evidence, load_evidence
from evolution.store.folder import FolderTakenError, as_input_error, write_lock

TERMS_FILE = "reproduction.json"
TERMS_FORMAT = 1


class ReproductionSettings(Model):
    """What all the trials of a folder must share to be compared."""

    format: Literal[1] = 1
    generations: int
    rules_version: int  # the arena's


@dataclass(frozen=True)
class ReproductionFolder:
    path: Path
    terms: ReproductionSettings

    def run(self, trial: Trial) -> Path:
        return self.path / "runs" / trial.name

    def champion_file(self, trial: Trial) -> Path:
        return self.path / "champions" / f"{trial.name}.json"

    def evidence_file(self, trial: Trial) -> Path:
        return self.path / "evidence" / f"{trial.name}.json"

    def is_done(self, trial: Trial) -> bool:
        return self.evidence_file(trial).exists()

    def evidence(self, trial: Trial) -> Evidence:
        path = self.evidence_file(trial)
        try:
            evidence = load_evidence(path)
            kept = (evidence.last, list(evidence.populations), list(evidence.champions))
            if kept != (trial.generations, trial.sampled_generations, trial.crowned_generations):
                raise InputError(f"{path}: not from a run of {trial.generations} generations.")
        except InputError as error:
            raise InputError(f"{error} If you delete this file, its run is played again.") from error
        return evidence


@contextlib.contextmanager
def open_folder(path: Path, wanted: ReproductionSettings) -> Iterator[ReproductionFolder]:
    """A new folder on these terms, or an old one on its own, for this process alone to write."""
    with as_input_error(path):
        _check_usable(path)
        path.mkdir(parents=True, exist_ok=True)
        (path / ".lock").touch()  # SQLite would not say why it cannot
    with contextlib.ExitStack() as held:
        try:
            held.enter_context(write_lock(path))
        except FolderTakenError as error:
            raise InputError(
                f"{path}: another process is reproducing here. Wait for it, or choose another --out."
            ) from error
        yield ReproductionFolder(path, _settle_terms(path, wanted))


def _check_usable(path: Path) -> None:
    if not path.exists() or (path / TERMS_FILE).exists():
        return
    # A process that was killed before it wrote the terms leaves only hidden files.
    if not path.is_dir() or any(not entry.name.startswith(".") for entry in path.iterdir()):
        raise InputError(f"{path}: already exists and is not a reproduction's folder. Choose another --out.")


def _settle_terms(path: Path, wanted: ReproductionSettings) -> ReproductionSettings:
    file = path / TERMS_FILE
    if not file.exists():
        write_atomically(file, wanted.model_dump_json() + "\n")
    content = read_json(file)
    check_format(content, TERMS_FORMAT, file)
    terms = validate(ReproductionSettings, content, file)
    if terms.generations != wanted.generations:
        raise InputError(
            f"{path}: its runs have {terms.generations} generations, not {wanted.generations}. "
            f"Give --generations {terms.generations}, or choose another --out."
        )
    return terms
