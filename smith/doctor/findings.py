"""What a check comes to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    PASS = "pass"
    WARN = "warn"  # a run can go ahead, but may suffer
    FAIL = "fail"
    SKIP = "skip"


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Verdict
    detail: str
    measured: Mapping[str, object] = field(default_factory=dict)


def judged(
    check: str, good: bool, detail: str, cure: str, otherwise: Verdict = Verdict.FAIL, **measured: object
) -> Finding:
    """`cure` is added to the detail unless all is good."""
    return Finding(
        check, Verdict.PASS if good else otherwise, detail if good else f"{detail} {cure}", measured
    )
