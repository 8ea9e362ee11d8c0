"""Findings as text, each with its source line."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import click

from jevc.files.source import Source
from jevc.files.text import read_text
from jevc.findings import printers
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.wording import counted
from jevc.limits import DATA_FILE_BYTES
from jevc.sources.discovery import shown
from jevc.sources.tree import Tree


def findings_text(
    findings: Iterable[Finding],
    source: Source | None,
    tree: Tree | None,
    excerpts: Mapping[Finding, str] | None = None,
) -> str:
    """Paths are shown from the working folder, or with no tree from the root."""

    @cache
    def lines(path: str) -> list[str]:
        try:
            return read_text(source, path, limit=DATA_FILE_BYTES).split("\n") if source else []
        except (InvalidInput, OSError):
            return []

    blocks = []
    for finding in printers.ordered(findings):
        file, number = finding.location.file, finding.location.line
        if excerpts and finding in excerpts:
            line = excerpts[finding]
        else:
            line = "".join(lines(file)[number - 1 : number])
        blocks.append(printers.as_text(finding, shown(tree, file) if tree else file, line))
    return "".join(f"{block}\n\n" for block in blocks)


def tally(findings: Iterable[Finding]) -> str:
    """Such as "2 errors, 1 warning"; empty when there is nothing."""
    counts = Counter(finding.severity for finding in set(findings))
    return ", ".join(counted(count, severity) for severity, count in sorted(counts.items()))


def fails(findings: Sequence[Finding], strict: bool = False) -> bool:
    return bool(findings) if strict else has_errors(findings)


def closing_line(findings: Sequence[Finding], strict: bool = False) -> str:
    """Such as "Failed: 2 errors, 1 warning." or "Passed."."""
    if fails(findings, strict):
        word = click.style("Failed", fg="red", bold=True)
    else:
        word = click.style("Passed", fg="green", bold=True)
    return f"{word}: {tally(findings)}." if findings else f"{word}."
