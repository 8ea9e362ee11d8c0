"""`compile` and `check` over a working tree."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jevc.diagnostics.model import Diagnostic
from jevc.lint.registry import unlisted_instruction_files
from jevc.project import survey
from jevc.project.disk import Disk
from jevc.project.freshness import Change
from jevc.project.observations import files_found
from jevc.project.ownership import owned_files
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
        batches = [report.changes for report in reports if report.path not in blocked]
        batches += [
            tuple(Change(path, "", None) for path in owned_files(disk, folder))
            for folder in orphans
        ]
        for batch in batches:
            write_files(disk, {change.path: change.data for change in batch})
    diagnostics = [diagnostic for report in reports for diagnostic in report.diagnostics]
    return Outcome(reports, diagnostics + clashes, [change for it in batches for change in it])


def _reports(
    disk: Disk, paths: Iterable[str], run: Callable[[Disk, str], Report], cached: bool
) -> list[Report]:
    return cached_reports(disk, paths, run) if cached else [run(disk, path) for path in paths]
