"""`compile` and `check` over a working tree."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jevc.compiler import cross_spec
from jevc.compiler.cached_reports import cached_reports
from jevc.compiler.freshness import Rewrite
from jevc.compiler.pipeline import Report, check_spec, compile_spec
from jevc.findings.model import Finding, has_errors
from jevc.lint.registry import unlisted_instruction_files
from jevc.sources.discovery import find_specs, no_spec
from jevc.sources.disk import Disk
from jevc.sources.read_log import files_found
from jevc.sources.writing import exclusive, write_files

Progress = Callable[[Sequence[str]], Iterable[str]]


class ProjectReport(NamedTuple):
    reports: list[Report]
    findings: list[Finding]  # the reports' and the project's own
    written: list[Rewrite]


def check_project(
    disk: Disk,
    scopes: Sequence[str],
    *,
    in_hook: bool = False,
    cached: bool = False,
    progress: Progress = iter,
) -> ProjectReport:
    disk.files()  # .jevcignore is an input too
    reports = _reports(disk, progress(find_specs(disk, scopes)), check_spec, cached)
    needed = files_found(disk.log)
    orphans = cross_spec.orphans(disk, scopes, reports)
    if not reports and not orphans:
        raise no_spec(scopes)
    findings = [finding for report in reports for finding in report.findings]
    findings += cross_spec.shared_outputs(disk, reports)
    findings += [cross_spec.orphan_finding(folder, spec) for folder, spec in orphans.items()]
    if "" in scopes and reports and all(report.out is not None for report in reports):
        listed = {path for report in reports for path in report.prompts}
        excluded = [selector for report in reports for selector in report.excluded]
        findings += unlisted_instruction_files(disk, listed, excluded)
    if "" in scopes:
        findings += [finding for _, finding in cross_spec.dead_hooks(disk, reports)]
    if in_hook:
        findings += cross_spec.untracked(disk, needed)
    return ProjectReport(reports, findings, [])


def compile_project(
    disk: Disk, scopes: Sequence[str], *, cached: bool = False, progress: Progress = iter
) -> ProjectReport:
    with exclusive(disk):
        reports = _reports(disk, progress(find_specs(disk, scopes)), compile_spec, cached)
        orphans = cross_spec.orphans(disk, scopes, reports)
        if not reports and not orphans:
            raise no_spec(scopes)
        clashes = list(cross_spec.shared_outputs(disk, reports))
        blocked = {clash.location.file for clash in clashes}
        blocked |= {report.path for report in reports if has_errors(report.findings)}
        written: list[Rewrite] = []

        def write(changes: Sequence[Rewrite]) -> None:
            write_files(disk, {change.path: change.data for change in changes})
            written.extend(changes)

        # What goes comes first, since another spec or folder may be taking its place.
        for folder in (folder for folder, spec in orphans.items() if spec not in blocked):
            write(cross_spec.removal(disk, folder))
        reports.sort(key=lambda report: all(it.new is not None for it in report.changes))
        for index, report in enumerate(reports):
            if report.path not in blocked:
                if report.copies and any(it.path in report.copies for it in written):
                    reports[index] = report = compile_spec(disk, report.path)
                write(report.changes)
        if "" in scopes:
            write([change for change, _ in cross_spec.dead_hooks(disk, reports)])
    findings = [finding for report in reports for finding in report.findings]
    return ProjectReport(
        reports, findings + clashes, list({it.path: it for it in written}.values())
    )


def _reports(
    disk: Disk, paths: Iterable[str], run: Callable[[Disk, str], Report], cached: bool
) -> list[Report]:
    return cached_reports(disk, paths, run) if cached else [run(disk, path) for path in paths]
