"""What a check comes to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class CheckStatus(StrEnum):
    PASS = "pass"
    WARN = "warn"  # a run can go ahead, but may suffer
    FAIL = "fail"
    SKIP = "skip"


@dataclass(frozen=True)
class CheckResult:
    check: str
    verdict: CheckStatus
    detail: str
    measured: Mapping[str, object] = field(default_factory=dict)


def failed(check: str, detail: str) -> CheckResult:
    return CheckResult(check, CheckStatus.FAIL, detail)


def judged(
    check: str,
    good: bool,
    detail: str,
    cure: str,
    otherwise: CheckStatus = CheckStatus.FAIL,
    **measured: object,
) -> CheckResult:
    """`cure` is added to the detail unless all is good."""
    return CheckResult(
        check, CheckStatus.PASS if good else otherwise, detail if good else f"{detail} {cure}", measured
    )
