"""A run's findings in each `--format`. The formats that are slow to import wait."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from jevc.files.source import Source
from jevc.findings import printers
from jevc.findings.model import Finding
from jevc.reports.text import closing_line, findings_text
from jevc.sources import git
from jevc.sources.discovery import shown
from jevc.sources.tree import Tree

if TYPE_CHECKING:
    from jevc.compiler.pipeline import Report

FORMATS = ("text", "json", "github", "sarif", "junit")


def printed(
    form: str,
    findings: Iterable[Finding],
    source: Source | None,
    tree: Tree,
    *,
    strict: bool = False,
    summary: Iterable[str] = (),
    reports: Sequence["Report"] = (),
    excerpts: Mapping[Finding, str] | None = None,
    fields: Mapping[Finding, Mapping[str, object]] | None = None,
    **more: object,
) -> str:
    """`excerpts`, or else `source`, has the lines to quote.

    `summary` is for people, and `reports` for JUnit.
    In JSON, `fields` adds keys to a finding, and `more` to the whole.
    """
    findings = printers.ordered(findings)
    if form == "sarif":
        from jevc.reports.sarif import as_sarif

        return as_sarif(_from_top_level(findings, tree.root)) + "\n"
    if form == "junit":
        from jevc.reports.junit import as_junit

        return as_junit(reports, findings, strict, partial(git.from_top_level, tree.root))
    if form == "json":
        return printers.as_json(findings, partial(shown, tree), fields, **more) + "\n"
    if form == "github":
        text = annotations(findings, tree.root)
    else:
        text = findings_text(findings, source, tree, excerpts)
    for line in summary:
        text += f"{printers.printable(line)}\n"
    return f"{text}{closing_line(findings, strict)}\n"


def annotations(findings: Iterable[Finding], root: str) -> str:
    lines = map(printers.as_annotation, _from_top_level(findings, root))
    return "".join(f"{line}\n" for line in lines)


def _from_top_level(findings: Iterable[Finding], root: str) -> list[Finding]:
    """A code host knows the repository, and not our root."""
    moved = []
    for finding in findings:
        file = git.from_top_level(root, finding.location.file)
        moved.append(replace(finding, location=replace(finding.location, file=file)))
    return moved
