"""`NAME.update`: `jevc compile` in the workspace itself, so that both write the same bytes.

It alone sees the files that `srcs` leaves out, so it also names them.
"""

import posixpath
from collections.abc import Iterator, Sequence

import click

from jevc.bazel.declarations import left_out, other_out
from jevc.bazel.gate import for_bazel
from jevc.bazel.manifest import Listed, Manifest
from jevc.compiler.pipeline import check_spec
from jevc.compiler.project import compile_project
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.files.source import child_names, under
from jevc.findings.model import Finding, Location, has_errors
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.limits import FILE_BYTES
from jevc.reports.text import findings_text, tally
from jevc.sources.disk import Disk


def run(manifests: Sequence[Manifest], root: str) -> int:
    for manifest in manifests:
        if not manifest.label.startswith("//"):
            raise JevcError(f"{manifest.label} is in another repository; update it there")
    workspace = _Workspace(root, manifests)
    by_spec = {manifest.spec: manifest for manifest in manifests}
    for spec in by_spec:
        if workspace.read(spec) is None:
            raise JevcError(f"{spec} does not exist")
    outcome = compile_project(workspace, list(by_spec))
    found: list[Finding] = []
    for report in outcome.reports:
        found += for_bazel(by_spec[report.path], report.findings)
    own = {each for report in outcome.reports for each in report.findings}
    found += [each for each in outcome.findings if each not in own]
    for manifest in manifests:
        found += _undeclared(manifest, workspace)
    click.echo(findings_text(found, workspace, None), nl=False)
    for change in outcome.written:
        click.echo(printable(f"{'removed' if change.new is None else 'wrote'} {change.path}"))
    if has_errors(found):
        click.echo(f"Failed: {tally(list(dict.fromkeys(found)))}.")
        return FOUND_A_FAULT
    if not outcome.written:
        click.echo(f"Up to date: {counted(len(by_spec), 'spec')}.")
    return 0


class _Workspace(Disk):
    """The working tree, with the inputs that Bazel generates. It remembers what it found."""

    def __init__(self, root: str, manifests: Sequence[Manifest]) -> None:
        super().__init__(root)
        self._generated = {path: Listed(it) for it in manifests for path in it.generated}
        self._declared = {path for it in manifests for path in it.files}
        self._paths: list[str] | None = None
        self.found: set[str] = set()

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        listed = self._generated.get(path)
        data = listed.read(path, limit) if listed else super().read(path, limit)
        if data is not None:
            self.found.add(path)
        return data

    def files(self, folder: str = "") -> Sequence[str]:
        if self._paths is None:
            # The gate's globs see a declared file even if git ignores it.
            self._paths = sorted(self._declared.union(super().files()))
        return under(self._paths, folder)

    def names(self, folder: str) -> Sequence[str]:
        return sorted({*super().names(folder), *child_names(sorted(self._generated), folder)})


def _undeclared(manifest: Manifest, workspace: _Workspace) -> Iterator[Finding]:
    workspace.found.clear()
    out = check_spec(workspace, manifest.spec).out
    if out is not None and out != manifest.out:
        yield other_out(manifest, out, Location(manifest.spec))
    is_globbed = f"{out}/".startswith(f"{manifest.package}/") or not manifest.package
    for path in sorted(workspace.found - manifest.files.keys()):
        if not (is_globbed and posixpath.dirname(path) == out):
            yield left_out(manifest, path, Location(path))
