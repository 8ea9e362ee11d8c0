"""`check --hook`: the gate on what git is about to share, whatever else the disk holds."""

import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from jevc.compiler.output_folders import orphan_folders
from jevc.compiler.pipeline import Report, check_spec, ignored_file
from jevc.compiler.project import Progress, ProjectReport, check_project
from jevc.findings.catalog.artifacts import (
    IGNORED_FILE,
    MISSING_ARTIFACT,
    ORPHAN_ARTIFACT,
    UNTRACKED_FILE,
)
from jevc.findings.catalog.files import MISSING_INPUT
from jevc.findings.model import Finding, Location, has_errors
from jevc.limits import DATA_FILE_BYTES
from jevc.sources import git, git_hook
from jevc.sources.discovery import NoSpec, find_specs, shown
from jevc.sources.disk import Disk, Tracked
from jevc.sources.tree import IGNORE_FILE, Tree

# What the commit shows when a file that is on the disk was never added.
_ABSENCES = (MISSING_ARTIFACT.name, MISSING_INPUT.name, ORPHAN_ARTIFACT.name)


def check_shared(
    disk: Disk, scopes: Sequence[str], *, cached: bool, progress: Progress
) -> tuple[Tree, ProjectReport]:
    """The files that were judged, and the outcome. Of a push, those of the worst commit."""
    judged: list[tuple[Tree, ProjectReport]] = []
    commits = git_hook.pushed(disk.root)
    if commits is None:
        tree = git_hook.next_commit(disk.root)
        judged.append((tree, _check_next_commit(disk, tree, scopes, cached, progress)))
        commits = git_hook.presumably_pushed(disk.root)
    for commit in commits:
        with suppress(NoSpec):  # a branch of web pages, or one from before jevc
            judged.append((commit, check_project(commit, scopes, cached=cached, progress=progress)))
    return max(judged, key=_gravity, default=(disk, ProjectReport([], [], [])))


def _gravity(judged: tuple[Tree, ProjectReport]) -> tuple[bool, bool]:
    findings = judged[1].findings
    return has_errors(findings), bool(findings)


def without_drafts(disk: Disk, scopes: Sequence[str]) -> Disk:
    """For `compile --hook`, which must write what `check --hook` wants."""
    tracked = Tracked(disk.root)
    return tracked if find_specs(tracked, scopes) else disk


def ignored_outputs(disk: Disk, outcome: ProjectReport) -> list[Finding]:
    """For `compile` to say at once what `check` will fail on."""
    written = [change.path for change in outcome.written if change.new is not None]
    specs = [report.path for report in outcome.reports]
    ignored = git.ignored(disk.root, written + specs) if written else set()
    if ignored.issuperset(specs):
        return []
    return [replace(ignored_file(path), severity="warning") for path in written if path in ignored]


def git_add(disk: Disk, paths: Sequence[str]) -> str:
    """A command that works, though git ignores a file or keeps it out of a sparse checkout."""
    needed: dict[str, None] = {}  # git takes no path through a link, or in a submodule
    for path in paths:
        for step in disk.needed_for(path):
            needed[disk.submodule_of(step) or step] = None
    words = ["git", "add"]
    if git.ignored(disk.root, needed):
        words.append("--force")
    if disk.is_sparse:
        words.append("--sparse")
    return shlex.join(words + [shown(disk, path) for path in needed])


def _check_next_commit(
    disk: Disk, tree: Tree, scopes: Sequence[str], cached: bool, progress: Progress
) -> ProjectReport:
    try:
        outcome = check_project(tree, scopes, cached=cached, progress=progress)
    except NoSpec:
        outcome = check_project(disk, scopes, progress=progress)
        untracked = _untracked(disk, _inputs(disk, outcome.reports))
        if not untracked:
            raise
        return outcome._replace(findings=outcome.findings + untracked)
    if isinstance(tree, Disk):
        untracked = _untracked(tree, _inputs(tree, outcome.reports))
        return outcome._replace(findings=outcome.findings + untracked)
    return _explained(disk, tree, scopes, outcome) if has_errors(outcome.findings) else outcome


def _explained(
    disk: Disk, staged: Tree, scopes: Sequence[str], outcome: ProjectReport
) -> ProjectReport:
    """The outcome of a commit that fails, with `git add` as the repair where that is all."""
    failing = [report for report in outcome.reports if has_errors(report.findings)]
    outs = {report.path: report.out for report in outcome.reports}
    orphaning = orphan_folders(staged, scopes, outs).values()
    specs = dict.fromkeys([*(report.path for report in failing), *orphaning])
    on_disk = [check_spec(disk, spec) for spec in specs if disk.read(spec) is not None]
    untracked = _untracked(disk, _inputs(disk, on_disk))
    left_on_disk = {finding.check for finding in _errors(on_disk)} - {IGNORED_FILE.name}
    findings = outcome.findings
    if untracked:
        explained = set(_ABSENCES) - left_on_disk
        findings = [finding for finding in findings if finding.check not in explained]
    unstaged = [path for path in _inputs(disk, failing + on_disk) if _differs(disk, staged, path)]
    if unstaged and not left_on_disk:
        mended = {*_errors(failing)}
        repair = git_add(disk, unstaged)
        advice = ": this passes in your working tree, and not as it is staged"
        if any(map(disk.submodule_of, unstaged)):
            advice += "; first commit the edit in its submodule"
        findings = [
            replace(finding, repair=repair, advice=advice) if finding in mended else finding
            for finding in findings
        ]
    findings += untracked
    reports = [_keeping(report, findings) for report in outcome.reports]
    return ProjectReport(reports, findings, [])


def _keeping(report: Report, findings: Sequence[Finding]) -> Report:
    kept = [finding for finding in report.findings if finding in findings]
    return replace(report, findings=tuple(kept))


def _errors(reports: Iterable[Report]) -> list[Finding]:
    errors = []
    for report in reports:
        errors += [finding for finding in report.findings if finding.severity == "error"]
    return errors


def _inputs(disk: Disk, reports: Iterable[Report]) -> tuple[str, ...]:
    paths = set() if disk.read(IGNORE_FILE) is None else {IGNORE_FILE}
    for report in reports:
        paths.update(report.inputs)
    return tuple(sorted(paths))


def _differs(disk: Disk, staged: Tree, path: str) -> bool:
    return disk.read(path, DATA_FILE_BYTES) != staged.read(path, DATA_FILE_BYTES)


def _untracked(disk: Disk, paths: tuple[str, ...]) -> list[Finding]:
    findings = []
    for path in disk.untracked(paths):
        verb = "ignores" if disk.is_ignored(path) else "does not track"
        message = f"git {verb} `{path}`, so the commit would lack it"
        findings.append(UNTRACKED_FILE.repaired_by(git_add(disk, [path]), Location(path), message))
    return findings
