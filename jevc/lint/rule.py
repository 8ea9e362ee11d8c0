"""What a lint rule is, and what several of them ask of a program."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from jevc.findings.model import Check, Finding
from jevc.program.model import Condition, Pattern, Program
from jevc.spec.model import Spec


class Page(NamedTuple):
    """What `jevc explain` and the manual say, after the check's own summary.

    The tests lint both examples. Each is a spec without its `version`.
    """

    why: str  # with the evidence, and the model that it is for
    misfires: str
    bad: str
    good: str
    files: Mapping[str, str] = {}  # what else the examples' project holds


class LintRule(NamedTuple):
    check: Check
    find: Callable[[Spec], Iterable[Finding]] | None  # None if it is about no one spec
    page: Page


def warning(name: str, summary: str) -> Check:
    return Check(name, summary, "warning", adjustable=True)


def required_patterns(program: Program, conditions: Iterable[Condition]) -> list[Pattern]:
    """Those that the conditions need to match."""
    ids = (condition.id for condition in conditions if condition.value is True)
    return [program.patterns[id] for id in ids if id in program.patterns]
