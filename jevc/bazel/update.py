"""`NAME.update`: `jevc compile` in the workspace itself, so that both write the same bytes.

It alone sees the files that `srcs` leaves out, so it also names them.
"""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import click

from jevc.bazel.declarations import left_out, other_out
from jevc.bazel.gate import for_bazel
from jevc.bazel.manifest import Manifest
from jevc.bazel.workspace import Workspace
from jevc.compiler.pipeline import check_spec
from jevc.compiler.project import ProjectReport, compile_project
from jevc.errors import FOUND_A_FAULT
from jevc.files.naming import REDUCER
from jevc.findings.catalog.artifacts import IGNORED_FILE
from jevc.findings.model import Finding, Location, has_errors
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.reports.text import closing_line, findings_text


def run(manifests: Sequence[Manifest], root: str) -> int:
    workspace = Workspace(root, manifests)
    by_spec = {manifest.spec: manifest for manifest in manifests}
    outcome = compile_project(workspace, list(by_spec))
    findings = _findings(outcome, by_spec)
    for manifest in manifests:
        findings += _undeclared(manifest, workspace)
        findings += _ignored(manifest, workspace)
    click.echo(findings_text(findings, workspace, None), nl=False)
    for change in outcome.written:
        click.echo(printable(f"{change.verb} {change.path}"))
    if has_errors(findings):
        click.echo(closing_line(findings))
        return FOUND_A_FAULT
    if not outcome.written:
        click.echo(f"Up to date: {counted(len(by_spec), 'spec')}.")
    return 0


def _findings(outcome: ProjectReport, by_spec: Mapping[str, Manifest]) -> list[Finding]:
    findings: list[Finding] = []
    of_one_spec: set[Finding] = set()
    for report in outcome.reports:
        of_one_spec.update(report.findings)
        findings += for_bazel(by_spec[report.path], report.findings)
    return findings + [finding for finding in outcome.findings if finding not in of_one_spec]


def _undeclared(manifest: Manifest, workspace: Workspace) -> Iterator[Finding]:
    report = check_spec(workspace, manifest.spec)
    out = report.out
    if out is not None and out != manifest.out:
        yield other_out(manifest, out, Location(manifest.spec))
    is_globbed = f"{out}/".startswith(f"{manifest.package}/") or not manifest.package
    for path in report.inputs:
        folder, name = posixpath.split(path)
        # Another folder's reducer is read only to keep that folder out of a glob.
        is_covered = is_globbed if folder == out else name == REDUCER
        if path not in manifest.files and not is_covered:
            yield left_out(manifest, path, Location(path))


def _ignored(manifest: Manifest, workspace: Workspace) -> Iterator[Finding]:
    """The gate knows nothing of git, so it would read a file that this update has left alone."""
    for path in sorted(manifest.files):
        if posixpath.dirname(path) != manifest.out and workspace.is_ignored(path):
            message = f"git ignores `{path}`, and the `srcs` of {manifest.label} take it in"
            finding = IGNORED_FILE.at(Location(path), message, "exclude it there")
            yield replace(finding, severity="warning")
