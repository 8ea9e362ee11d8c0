"""Runs each spec through the pipeline, unless nothing that it rests on has changed."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, replace
from typing import Any

from jevc.cache import store as cache
from jevc.compiler.pipeline import Report
from jevc.files.naming import SUFFIX
from jevc.findings.model import Finding, Location, has_errors
from jevc.sources.read_log import Log, since, still_hold
from jevc.sources.tree import Tree
from jevc.spec.selection import Selector

_Entries = dict[str, tuple[Log, tuple[Any, ...]]]


def cached_reports(
    tree: Tree, paths: Iterable[str], run: Callable[[Tree, str], Report]
) -> list[Report]:
    """These reports have no `cases`: the outcome of every case is too much to keep."""
    key = ("reports", run.__name__, tree.view)
    stored: _Entries = cache.load(tree.root, key) or {}
    fresh: _Entries = {}
    reports = []
    for path in paths:
        if path in stored and still_hold(tree, stored[path][0]):
            reports.append(_restored(*stored[path][1]))
            continue
        start = len(tree.log)
        report = replace(run(tree, path), cases=None)
        # An error may be a passing one, such as a time-out on a busy machine.
        if not report.changes and not has_errors(report.findings):
            fresh[path] = since(tree, start), astuple(report)
        reports.append(report)
    if fresh:
        present = set(tree.files("", [SUFFIX]))
        kept = {path: entry for path, entry in stored.items() if path in present}
        cache.store(tree.root, key, kept | fresh)
    return reports


def _restored(*values: Any) -> Report:
    """The inverse of `astuple`."""
    report: Any = Report(*values)
    findings = []
    for fields in report.findings:
        finding: Any = Finding(*fields)
        findings.append(replace(finding, location=Location(*finding.location)))
    excluded = [Selector(*fields) for fields in report.excluded]
    return replace(Report(*values), findings=tuple(findings), excluded=tuple(excluded))
