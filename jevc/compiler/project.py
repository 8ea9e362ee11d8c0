"""`compile` and `check` over all the specs of a run."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jevc.compiler import cross_spec
from jevc.compiler.cached_reports import cached_reports
from jevc.compiler.freshness import Rewrite
from jevc.compiler.output_folders import orphan_folders
from jevc.compiler.pipeline import Report, check_spec, compile_spec
from jevc.findings.model import Finding, has_errors
from jevc.lint.unlisted_instruction_file import unlisted_instruction_files
from jevc.sources.discovery import find_specs, no_spec
from jevc.sources.disk import Disk
from jevc.sources.tree import Tree
from jevc.sources.writing import exclusive, write_files
from jevc.spec.selection import Selector

Progress = Callable[[Sequence[str]], Iterable[str]]


class ProjectReport(NamedTuple):
    reports: list[Report]
    findings: list[Finding]  # the reports' and the project's own
    written: list[Rewrite]


def check_project(
    tree: Tree, scopes: Sequence[str], *, cached: bool = False, progress: Progress = iter
) -> ProjectReport:
    reports, orphans = _run(tree, scopes, check_spec, cached, progress)
    findings = _findings_of(reports)
    findings += cross_spec.shared_outputs(tree, reports)
    findings += cross_spec.unfinished_lifts(tree, reports)
    findings += [cross_spec.orphan_finding(folder, spec) for folder, spec in orphans.items()]
    if "" in scopes:
        findings += _unlisted(tree, reports)
        findings += [finding for _, finding in cross_spec.dead_hooks(tree, reports)]
    return ProjectReport(reports, findings, [])


def compile_project(
    disk: Disk, scopes: Sequence[str], *, cached: bool = False, progress: Progress = iter
) -> ProjectReport:
    written: dict[str, Rewrite] = {}
    with exclusive(disk):
        reports, orphans = _run(disk, scopes, compile_spec, cached, progress)
        clashes = list(cross_spec.shared_outputs(disk, reports))
        blocked = {clash.location.file for clash in clashes}
        blocked |= {report.path for report in reports if has_errors(report.findings)}
        # What goes comes first, since another spec or folder may be taking its place.
        for folder, spec in orphans.items():
            if spec not in blocked:
                written |= _write(disk, cross_spec.removal(disk, folder))
        reports.sort(key=_removes_nothing)
        for index, report in enumerate(reports):
            if report.path in blocked:
                continue
            if not written.keys().isdisjoint(report.copies):
                reports[index] = compile_spec(disk, report.path)
            written |= _write(disk, reports[index].changes, reports[index].interim)
        if "" in scopes:
            written |= _write(disk, [change for change, _ in cross_spec.dead_hooks(disk, reports)])
    return ProjectReport(reports, _findings_of(reports) + clashes, list(written.values()))


def _run(
    tree: Tree,
    scopes: Sequence[str],
    run: Callable[[Tree, str], Report],
    cached: bool,
    progress: Progress,
) -> tuple[list[Report], dict[str, str]]:
    """Each spec's report, and each output folder that has lost its spec."""
    paths = progress(find_specs(tree, scopes))
    reports = cached_reports(tree, paths, run) if cached else [run(tree, path) for path in paths]
    orphans = orphan_folders(tree, scopes, {report.path: report.out for report in reports})
    if not reports and not orphans:
        raise no_spec(scopes)
    return reports, orphans


def _findings_of(reports: Sequence[Report]) -> list[Finding]:
    return [finding for report in reports for finding in report.findings]


def _unlisted(tree: Tree, reports: Sequence[Report]) -> Iterable[Finding]:
    if not reports or any(report.out is None for report in reports):
        return []
    listed: set[str] = set()
    excluded: list[Selector] = []
    for report in reports:
        listed.update(report.prompts)
        excluded += report.excluded
    return unlisted_instruction_files(tree, listed, excluded)


def _removes_nothing(report: Report) -> bool:
    return all(change.new is not None for change in report.changes)


def _write(
    disk: Disk, changes: Sequence[Rewrite], interim: Sequence[tuple[str, str]] = ()
) -> dict[str, Rewrite]:
    first = {path: text.encode() for path, text in interim}
    write_files(disk, {change.path: change.data for change in changes}, first)
    return {change.path: change for change in changes}
