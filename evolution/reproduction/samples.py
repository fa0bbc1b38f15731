"""What is kept of a trial: all that the claims are tested on, so that testing them plays nothing."""

from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from bridge.support.files import Model, check_format, read_json, validate, write_atomically
from evolution.store.run_store import GenerationFitness

EVIDENCE_FORMAT = 1


class Conduct(Model):
    """How a bot moved in one round. `conduct.py` defines each."""

    standing: float  # the share of the round
    cornered: float  # likewise
    in_cover: float  # likewise
    speed_away: float  # units a second


class Outcome(Model):
    """One unseen round."""

    fitness: float
    margin: int  # the bot's score less the opponent's
    own_health_lost: int
    opponent_health_lost: int
    conduct: Conduct | None  # of grid bots


Sample: TypeAlias = Annotated[tuple[Outcome, ...], Field(min_length=1)]


class Evidence(Model):
    format: Literal[1] = 1
    history: tuple[GenerationFitness, ...]  # of the search's own rounds
    lengths: dict[int, float]  # by generation, as the next two are: the mean number of rules
    populations: dict[int, Sample]
    champions: dict[int, Sample]
    rules_used_in_an_hour: int | None  # by a last champion of 400 rules

    @property
    def last(self) -> int:
        return len(self.history)


def save_evidence(evidence: Evidence, path: Path) -> None:
    write_atomically(path, evidence.model_dump_json() + "\n")


def load_evidence(path: Path) -> Evidence:
    content = read_json(path)
    check_format(content, EVIDENCE_FORMAT, path)
    return validate(Evidence, content, path)
