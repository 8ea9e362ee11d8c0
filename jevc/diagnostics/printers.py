"""Findings as text for people, as JSON, and as GitHub Actions annotations."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

import click

from jevc.diagnostics.model import Diagnostic

_COLOURS = {"error": "red", "warning": "yellow"}
_SNIPPET_WIDTH = 160
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def ordered(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """By position, each once: two specs may report the same line of a shared prompt."""
    unique = dict.fromkeys(diagnostics)
    return sorted(unique, key=lambda d: (not d.leads, d.location, d.rule, d.message))


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def as_text(diagnostic: Diagnostic, path: str, line: str | None) -> str:
    """`path` is the file as the user would type it; `line` is its source line, if readable."""
    where, colour = diagnostic.location, _COLOURS[diagnostic.severity]
    headline, *detail = printable(diagnostic.message).split("\n")
    label = click.style(f"{diagnostic.severity}[{diagnostic.rule}]", fg=colour, bold=True)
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
    lines.append(f"{margin}= {click.style('help', bold=True)}: {printable(diagnostic.help)}")
    return "\n".join(lines)


def as_records(
    diagnostics: Sequence[Diagnostic], shown: Callable[[str], str]
) -> list[dict[str, str | int]]:
    return [
        {
            "rule": diagnostic.rule,
            "severity": diagnostic.severity,
            "message": diagnostic.message,
            "file": shown(diagnostic.location.file),
            "line": diagnostic.location.line,
            "column": diagnostic.location.column,
            "help": diagnostic.help,
        }
        for diagnostic in diagnostics
    ]


def as_json(diagnostics: Sequence[Diagnostic], shown: Callable[[str], str], **more: object) -> str:
    return json.dumps({"diagnostics": as_records(diagnostics, shown), **more}, indent=2)


def as_annotation(diagnostic: Diagnostic) -> str:
    where = diagnostic.location
    file = _escaped(where.file).replace(":", "%3A").replace(",", "%2C")
    properties = f"file={file},line={where.line},col={where.column},title=jevc {diagnostic.rule}"
    message = _escaped(printable(f"{diagnostic.message}\nhelp: {diagnostic.help}"))
    return f"::{diagnostic.severity} {properties}::{message}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _columns(text: str) -> int:
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)
