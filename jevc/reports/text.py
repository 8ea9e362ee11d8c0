"""Findings as text, each with its source line."""

from collections.abc import Iterable, Sequence
from functools import cache

from jevc.files.source import Source
from jevc.files.text import read_text
from jevc.findings import printers
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import counted
from jevc.limits import DATA_FILE_BYTES
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk


def findings_text(findings: Iterable[Finding], source: Source | None, disk: Disk | None) -> str:
    """Paths are shown from the working folder, or with no disk from the root."""

    @cache
    def lines(path: str) -> list[str]:
        try:
            return read_text(source, path, limit=DATA_FILE_BYTES).split("\n") if source else []
        except (InvalidInput, OSError):
            return []

    blocks = []
    for finding in printers.ordered(findings):
        file, number = finding.location.file, finding.location.line
        line = "".join(lines(file)[number - 1 : number])
        blocks.append(printers.as_text(finding, shown(disk, file) if disk else file, line))
    return "".join(f"{block}\n\n" for block in blocks)


def tally(findings: Sequence[Finding]) -> str:
    """Such as "2 errors, 1 warning"; empty when there is nothing."""
    severities = [finding.severity for finding in findings]
    return ", ".join(counted(severities.count(it), it) for it in sorted(set(severities)))
