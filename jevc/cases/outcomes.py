"""What became of each case. These records are small and hold no document."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from jevc.findings.model import Finding, Location
from jevc.findings.wording import counted

Status = Literal["passed", "failed", "known failure", "not run"]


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
    counts = Counter(
        "labelled" if each.status == "passed" and each.only_labels else each.status
        for each in outcomes
    )
    phrases = {
        "passed": ("passes", "pass"),
        "labelled": ("with labels only", "with labels only"),
        "failed": ("fails", "fail"),
        "not run": ("not run", "not run"),
    }
    parts: list[str] = []
    for status, (one, many) in phrases.items():
        if count := counts[status]:
            parts.append(
                f"{count if parts else counted(count, 'case')} {many if count > 1 else one}"
            )
    if counts["known failure"]:
        parts.append(counted(counts["known failure"], "known failure"))
    return ", ".join(parts)
