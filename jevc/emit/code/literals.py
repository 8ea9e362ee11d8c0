"""Users' text and data as source code. Python and TypeScript read these the same way."""

import json
import os
import re
import string
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from jevc.emit.target import Job
from jevc.files.naming import GENERATED

WIDTH = 100

# What ends a line, hides or reorders text, or cannot be saved. It is a fixed list because
# `str.isprintable` changes with Python's version of Unicode, and the bytes must not.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\xa0\xad\u061c\u200b-\u200f\u2028-\u202f\u2060-\u206f\ufeff\ud800-\udfff]"
)


class Language(NamedTuple):
    comment: str
    indent: str
    constants: Mapping[bool | None, str]
    prototype_key: str  # JavaScript takes a plain "__proto__" key for the object's prototype


PYTHON = Language("#", "    ", {True: "True", False: "False", None: "None"}, '"__proto__"')
TYPESCRIPT = Language("//", "  ", {True: "true", False: "false", None: "null"}, '["__proto__"]')


class _Template(string.Template):
    delimiter = "%"  # TypeScript has a use for `$`


def template(name: str) -> str:
    """The text of `templates/NAME.tmpl`. That ending keeps linters and formatters off it."""
    path = os.path.join(os.path.dirname(__file__), "templates", f"{name}.tmpl")
    with open(path, encoding="utf-8") as file:
        return file.read()


def fill(text: str, **parts: str) -> str:
    """Puts each part in place of its `%name`. The parts themselves are never searched."""
    return _Template(text).substitute(parts)


def quoted(text: str) -> str:
    return _escaped(json.dumps(text, ensure_ascii=False))


def literal(value: Any, language: Language, depth: int = 0, taken: int = 40) -> str:
    """JSON data as an expression: on one line if it fits after `taken` columns."""
    if value is None or isinstance(value, bool):
        return language.constants[value]
    if isinstance(value, str):
        return quoted(value)
    margin = len(language.indent) * (depth + 1)
    if isinstance(value, Mapping):
        items = []
        for name, item in value.items():
            start = f"{key(name, language)}: "
            items.append(start + literal(item, language, depth + 1, margin + len(start)))
        return bracketed("{", items, "}", language, depth, taken)
    if isinstance(value, list | tuple):
        items = [literal(item, language, depth + 1, margin) for item in value]
        return bracketed("[", items, "]", language, depth, taken)
    return repr(value)


def lines_literal(text: str, language: Language) -> str:
    """Long text inside a function, with a line of code for each of its lines."""
    lines = re.findall(r".*\n|.+", text)
    if len(lines) < 2:
        return quoted(text)
    joint = "\n" if language is PYTHON else " +\n"
    body = joint.join(language.indent * 2 + quoted(line) for line in lines)
    return f"(\n{body}\n{language.indent})"


def key(name: str, language: Language) -> str:
    return language.prototype_key if name == "__proto__" else quoted(name)


def bracketed(
    start: str, items: Sequence[str], end: str, language: Language, depth: int, taken: int
) -> str:
    line = start + ", ".join(items) + end
    if not items or (taken + len(line) < WIDTH and "\n" not in line):
        return line
    margin = language.indent * depth
    lines = [f"{margin}{language.indent}{item}," for item in items]
    return "\n".join([start, *lines, margin + end])


def comment(text: str, language: Language, depth: int = 0) -> list[str]:
    """Users' text, each line behind `>`, so that no tool takes its start for a directive."""
    start = f"{language.indent * depth}{language.comment} > "
    lines = textwrap.wrap(
        _escaped(" ".join(text.split())),
        WIDTH - len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [start + line for line in lines]


def header(job: Job, language: Language, directives: Iterable[str]) -> str:
    """Says where the file comes from and what it leaves out, and asks formatters to keep off."""
    mark = language.comment
    lines = [f"{mark} {GENERATED} from {quoted(job.origin)}. Edit that file, not this one."]
    if job.left_out:
        lines.append(f"{mark} Rules that `only` leaves out:")
        lines += comment(", ".join(rule.id for rule in job.left_out), language)
    return "\n".join([*lines, *directives])


def python_header(job: Job) -> str:
    directives = ("# fmt: off", "# isort: skip_file", "# flake8: noqa", "# ruff: noqa: PGH004")
    return header(job, PYTHON, directives)


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
