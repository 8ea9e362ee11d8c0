"""Findings as text for people, as JSON, and as GitHub Actions annotations."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

import click

from jevc.findings.model import Finding

_COLOURS = {"error": "red", "warning": "yellow"}
_SNIPPET_WIDTH = 160
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def ordered(findings: Iterable[Finding]) -> list[Finding]:
    """By position, each once: two specs may report the same line of a shared prompt."""
    unique = dict.fromkeys(findings)
    return sorted(unique, key=lambda d: (not d.leads, d.location, d.check, d.message))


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
        line = line.rstrip()
        start = min(where.column - 1, len(line) - 1)
        skip = max(0, start - _SNIPPET_WIDTH // 2) if len(line) > _SNIPPET_WIDTH else 0
        line, start = printable(line[skip : skip + _SNIPPET_WIDTH]).replace("\t", " "), start - skip
        span = line[start : start + where.width if where.width else None]
        carets = click.style("^" * max(1, _columns(span)), fg=colour)
        lines += [f" {where.line} | {line}", f"{margin}| {' ' * _columns(line[:start])}{carets}"]
    lines += [f"{margin}  {text}" for text in detail]
    lines.append(f"{margin}= {click.style('help', bold=True)}: {printable(finding.help)}")
    return "\n".join(lines)


def as_records(
    findings: Sequence[Finding], shown: Callable[[str], str]
) -> list[dict[str, str | int]]:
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


def as_json(findings: Sequence[Finding], shown: Callable[[str], str], **more: object) -> str:
    return json.dumps({"diagnostics": as_records(findings, shown), **more}, indent=2)


def as_annotation(finding: Finding) -> str:
    where = finding.location
    file = _escaped(where.file).replace(":", "%3A").replace(",", "%2C")
    properties = f"file={file},line={where.line},col={where.column},title=jevc {finding.check}"
    message = _escaped(printable(f"{finding.message}\nhelp: {finding.help}"))
    return f"::{finding.severity} {properties}::{message}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _columns(text: str) -> int:
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)
