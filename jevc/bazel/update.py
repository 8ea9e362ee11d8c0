"""`NAME.update`: `jevc compile` in the workspace itself, so that both write the same bytes.

It alone sees the files that `srcs` leaves out, so it also names them.
"""

import posixpath
from collections.abc import Iterator, Mapping, Sequence

import click

from jevc.bazel.declarations import left_out, other_out
from jevc.bazel.gate import for_bazel
from jevc.bazel.manifest import Listed, Manifest
from jevc.compiler.pipeline import check_spec
from jevc.compiler.project import ProjectReport, compile_project
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.files.naming import REDUCER
from jevc.files.paths import child_names, under
from jevc.findings.model import Finding, Location, has_errors
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.limits import FILE_BYTES
from jevc.reports.text import closing_line, findings_text
from jevc.sources.disk import Disk


def run(manifests: Sequence[Manifest], root: str) -> int:
    workspace = _Workspace(root, manifests)
    for manifest in manifests:
        if not manifest.label.startswith("//"):
            raise JevcError(f"{manifest.label} is in another repository; update it there")
        if workspace.read(manifest.spec) is None:
            raise JevcError(f"{manifest.spec} does not exist")
    by_spec = {manifest.spec: manifest for manifest in manifests}
    outcome = compile_project(workspace, list(by_spec))
    findings = _findings(outcome, by_spec)
    for manifest in manifests:
        findings += _undeclared(manifest, workspace)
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


class _Workspace(Disk):
    """The working tree, with the inputs that Bazel generates."""

    def __init__(self, root: str, manifests: Sequence[Manifest]) -> None:
        super().__init__(root)
        self._generated: dict[str, Listed] = {}
        for manifest in manifests:
            self._generated |= dict.fromkeys(manifest.generated, Listed(manifest))

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        listed = self._generated.get(path)
        return listed.read(path, limit) if listed else super().read(path, limit)

    def files(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        generated = under(sorted(self._generated), folder, containing)
        return sorted({*generated, *super().files(folder, containing)})

    def is_ignored(self, path: str) -> bool:
        return path not in self._generated and super().is_ignored(path)

    def names(self, folder: str) -> Sequence[str]:
        return sorted({*super().names(folder), *child_names(sorted(self._generated), folder)})


def _undeclared(manifest: Manifest, workspace: _Workspace) -> Iterator[Finding]:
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
