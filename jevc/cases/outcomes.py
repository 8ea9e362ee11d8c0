"""What became of each case. These records are small and hold no document."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from jevc.findings.model import Finding, Location
from jevc.findings.wording import counted

Status = Literal["passed", "failed", "known failure", "not run"]

_PHRASES = {
    "passed": ("passes", "pass"),
    "labelled": ("with labels only", "with labels only"),
    "failed": ("fails", "fail"),
    "not run": ("not run", "not run"),
}


class CaseOutcome(NamedTuple):
    id: str
    location: Location
    status: Status
    message: str = ""
    rule: str | None = None  # the check that says why it failed or did not run
    only_labels: bool = False  # then only a bar can fail on its account


class RuleCoverage(NamedTuple):
    id: str
    lines: tuple[int, ...]  # in the spec
    hits: int  # the cases that ran and fired it


class CaseRun(NamedTuple):
    findings: tuple[Finding, ...] = ()
    outcomes: tuple[CaseOutcome, ...] = ()
    coverage: tuple[RuleCoverage, ...] = ()

    @property
    def summary(self) -> str:
        """Such as "12 cases pass, 1 known failure"; empty with no cases."""
        return _summary(self.outcomes)


def _summary(outcomes: Sequence[CaseOutcome]) -> str:
    counts: Counter[str] = Counter()
    for outcome in outcomes:
        is_labelled = outcome.status == "passed" and outcome.only_labels
        counts["labelled" if is_labelled else outcome.status] += 1
    parts: list[str] = []
    for status, (one, many) in _PHRASES.items():
        count = counts[status]
        if count:
            subject = str(count) if parts else counted(count, "case")
            parts.append(f"{subject} {one if count == 1 else many}")
    if counts["known failure"]:
        parts.append(counted(counts["known failure"], "known failure"))
    return ", ".join(parts)
