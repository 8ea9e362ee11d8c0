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
    advice: str  # what to do; with a `repair`, the words that follow that command
    entry: str | None = None  # the pattern, decision or rule whose `ignore` can waive this
    leads: bool = False  # printed before the others, wherever it stands
    repair: str | None = None  # the command that mends it, which Bazel swaps for its own

    @property
    def help(self) -> str:
        return f"run `{self.repair}`{self.advice}" if self.repair else self.advice


class Check(NamedTuple):
    """A kind of finding."""

    name: str
    summary: str
    severity: Severity = "error"
    adjustable: bool = False  # whether a spec's `lint` and `ignore` apply to it

    def at(self, location: Location, message: str, help: str, entry: str | None = None) -> Finding:
        return Finding(self.name, self.severity, message, location, help, entry)

    def repaired_by(
        self, repair: str, location: Location, message: str, advice: str = ""
    ) -> Finding:
        return Finding(self.name, self.severity, message, location, advice, repair=repair)


class Topic:
    """One section of the catalog."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.checks: list[Check] = []

    def add(
        self, name: str, summary: str, severity: Severity = "error", adjustable: bool = False
    ) -> Check:
        check = Check(name, summary, severity, adjustable)
        self.checks.append(check)
        return check


class InvalidInput(ProgramError):
    """Reading cannot go on. Carries the findings that say why."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(
            "\n".join(f"{d.location}: {d.check}: {d.message} ({d.help})" for d in findings)
        )
        self.findings = findings


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)
