"""What a finding is. Checking returns these; printing is a separate step."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from jevc.errors import ProgramError

Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True)
class Location:
    """A place in a file. The path is relative to the root; lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1
    width: int = 0  # of the span to underline; 0 runs to the end of the line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Finding:
    check: str  # the name of its kind
    severity: Severity
    message: str  # the first line is the headline; further lines are detail, such as a diff
    location: Location
    help: str
    entry: str | None = None  # the pattern, decision or rule whose `ignore` can waive this
    leads: bool = False  # printed before the others, wherever it stands


class Check(NamedTuple):
    """A kind of finding. Each package lists its own in `checks.py`."""

    name: str
    summary: str
    severity: Severity = "error"
    adjustable: bool = False  # whether a spec's `lint` and `ignore` apply to it

    def at(self, location: Location, message: str, help: str, entry: str | None = None) -> Finding:
        return Finding(self.name, self.severity, message, location, help, entry)


class InvalidInput(ProgramError):
    """Reading cannot go on. Carries the findings that say why."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(
            "\n".join(f"{d.location}: {d.check}: {d.message} ({d.help})" for d in findings)
        )
        self.findings = findings


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)
