"""Runs each spec through the pipeline, unless nothing that it rests on has changed."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, replace
from typing import Any

from jevc.cache import store as cache
from jevc.compiler.pipeline import Report
from jevc.findings.model import Finding, Location, has_errors
from jevc.sources.disk import Disk
from jevc.sources.read_log import Log, since, still_hold
from jevc.spec.selection import Selector

_Entries = dict[str, tuple[Log, tuple[Any, ...]]]


def cached_reports(
    disk: Disk, paths: Iterable[str], run: Callable[[Disk, str], Report]
) -> list[Report]:
    """These reports have no `cases`: the outcome of every case is too much to keep."""
    key = ("reports", run.__name__)
    stored: _Entries = cache.load(disk.root, key) or {}
    fresh: _Entries = {}
    reports = []
    for path in paths:
        if path in stored and still_hold(disk, stored[path][0]):
            reports.append(_restored(*stored[path][1]))
            continue
        start = len(disk.log)
        report = replace(run(disk, path), cases=None)
        # An error may be a passing one, such as a time-out on a busy machine.
        if not report.changes and not has_errors(report.findings):
            fresh[path] = since(disk, start), astuple(report)
        reports.append(report)
    if fresh:
        present = set(disk.files())
        kept = {path: entry for path, entry in stored.items() if path in present}
        cache.store(disk.root, key, kept | fresh)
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
