"""Findings as text for people, as JSON, and as GitHub Actions annotations."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence

import click

from jevc.findings.model import Finding, Location

_COLOURS = {"error": "red", "warning": "yellow"}
_SNIPPET_WIDTH = 160
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def ordered(findings: Iterable[Finding]) -> list[Finding]:
    """By position, each once: two specs may report the same line of a shared prompt."""
    unique = dict.fromkeys(findings)
    return sorted(unique, key=_position)


def _position(finding: Finding) -> tuple[bool, Location, str, str]:
    return not finding.leads, finding.location, finding.check, finding.message


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def as_text(finding: Finding, path: str, line: str | None) -> str:
    """`path` is the file as the user would type it; `line` is its source line, if readable."""
    where, colour = finding.location, _COLOURS[finding.severity]
    headline, *detail = printable(finding.message).split("\n")
    label = click.style(f"{finding.severity}[{finding.check}]", fg=colour, bold=True)
    lines = [f"{printable(path)}:{where.line}:{where.column}: {label}: {headline}"]
    margin = " " * (len(str(where.line)) + 2)
    if line and line.strip():
        before, span, after = _snippet(line.rstrip(), where)
        carets = click.style("^" * max(1, _columns(span)), fg=colour)
        lines.append(f" {where.line} | {before}{span}{after}")
        lines.append(f"{margin}| {' ' * _columns(before)}{carets}")
    lines += [f"{margin}  {text}" for text in detail]
    lines.append(f"{margin}= {click.style('help', bold=True)}: {printable(finding.help)}")
    return "\n".join(lines)


def _snippet(line: str, where: Location) -> tuple[str, str, str]:
    """The text before the span, in it and after it. A long line is cut around the span."""
    start = min(where.column - 1, len(line) - 1)
    if len(line) > _SNIPPET_WIDTH:
        skipped = max(0, start - _SNIPPET_WIDTH // 2)
        line = line[skipped : skipped + _SNIPPET_WIDTH]
        start -= skipped
    line = printable(line).replace("\t", " ")
    end = start + where.width if where.width else len(line)
    return line[:start], line[start:end], line[end:]


def as_records(findings: Sequence[Finding], shown: Callable[[str], str]) -> list[dict[str, object]]:
    return [
        {
            "rule": finding.check,
            "severity": finding.severity,
            "message": finding.message,
            "file": shown(finding.location.file),
            "line": finding.location.line,
            "column": finding.location.column,
            "help": finding.help,
        }
        for finding in findings
    ]


def as_json(
    findings: Sequence[Finding],
    shown: Callable[[str], str],
    fields: Mapping[Finding, Mapping[str, object]] | None = None,
    **more: object,
) -> str:
    """`fields` adds keys to a finding, and `more` to the whole."""
    records = as_records(findings, shown)
    if fields:
        for finding, record in zip(findings, records, strict=True):
            record.update(fields.get(finding, {}))
    return json.dumps({"diagnostics": records, **more}, indent=2)


def as_annotation(finding: Finding) -> str:
    """The message repeats the place: GitHub shows ten annotations, and its log only messages."""
    where = finding.location
    file = _escaped(where.file).replace(":", "%3A").replace(",", "%2C")
    properties = f"file={file},line={where.line},col={where.column},title=jevc {finding.check}"
    message = f"{where}: {finding.check}: {finding.message}\nhelp: {finding.help}"
    return f"::{finding.severity} {properties}::{_escaped(printable(message))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _columns(text: str) -> int:
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)
