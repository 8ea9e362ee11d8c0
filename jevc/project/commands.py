"""`compile` and `check` over a working tree."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jevc.diagnostics.model import Diagnostic, has_errors
from jevc.lint.registry import unlisted_instruction_files
from jevc.project import survey
from jevc.project.disk import Disk
from jevc.project.freshness import Change
from jevc.project.observations import files_found
from jevc.project.pipeline import Report, check_spec, compile_spec
from jevc.project.reports import cached_reports
from jevc.project.workspace import find_specs, no_spec
from jevc.project.writing import exclusive, write_files

Progress = Callable[[Sequence[str]], Iterable[str]]


class Outcome(NamedTuple):
    reports: list[Report]
    diagnostics: list[Diagnostic]  # the reports' and the project's own
    written: list[Change]


def check_project(
    disk: Disk,
    scopes: Sequence[str],
    *,
    in_hook: bool = False,
    cached: bool = False,
    progress: Progress = iter,
) -> Outcome:
    disk.files()  # .jevcignore is an input too
    reports = _reports(disk, progress(find_specs(disk, scopes)), check_spec, cached)
    needed = files_found(disk.log)
    orphans = survey.orphans(disk, scopes, reports)
    if not reports and not orphans:
        raise no_spec(scopes)
    diagnostics = [diagnostic for report in reports for diagnostic in report.diagnostics]
    diagnostics += survey.shared_outputs(disk, reports)
    diagnostics += [survey.orphan_finding(folder, spec) for folder, spec in orphans.items()]
    if "" in scopes and reports and all(report.out is not None for report in reports):
        listed = {path for report in reports for path in report.prompts}
        excluded = [selector for report in reports for selector in report.excluded]
        diagnostics += unlisted_instruction_files(disk, listed, excluded)
    if "" in scopes:
        diagnostics += [finding for _, finding in survey.dead_hooks(disk, reports)]
    if in_hook:
        diagnostics += survey.untracked(disk, needed)
    return Outcome(reports, diagnostics, [])


def compile_project(
    disk: Disk, scopes: Sequence[str], *, cached: bool = False, progress: Progress = iter
) -> Outcome:
    with exclusive(disk):
        reports = _reports(disk, progress(find_specs(disk, scopes)), compile_spec, cached)
        orphans = survey.orphans(disk, scopes, reports)
        if not reports and not orphans:
            raise no_spec(scopes)
        clashes = list(survey.shared_outputs(disk, reports))
        blocked = {clash.location.file for clash in clashes}
        blocked |= {report.path for report in reports if has_errors(report.diagnostics)}
        written: list[Change] = []

        def write(changes: Sequence[Change]) -> None:
            write_files(disk, {change.path: change.data for change in changes})
            written.extend(changes)

        # What goes comes first, since another spec or folder may be taking its place.
        for folder in (folder for folder, spec in orphans.items() if spec not in blocked):
            write(survey.removal(disk, folder))
        reports.sort(key=lambda report: all(it.new is not None for it in report.changes))
        for index, report in enumerate(reports):
            if report.path not in blocked:
                if report.copies and any(it.path in report.copies for it in written):
                    reports[index] = report = compile_spec(disk, report.path)
                write(report.changes)
        if "" in scopes:
            write([change for change, _ in survey.dead_hooks(disk, reports)])
    diagnostics = [diagnostic for report in reports for diagnostic in report.diagnostics]
    return Outcome(reports, diagnostics + clashes, list({it.path: it for it in written}.values()))


def _reports(
    disk: Disk, paths: Iterable[str], run: Callable[[Disk, str], Report], cached: bool
) -> list[Report]:
    return cached_reports(disk, paths, run) if cached else [run(disk, path) for path in paths]
