"""What a lint rule is."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from jevc.findings.model import Check, Finding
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
