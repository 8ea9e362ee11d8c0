"""Findings that concern the specs of a run together."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence

from jevc.compiler.freshness import COMPILE, Rewrite
from jevc.compiler.output_folders import owned_files, owner
from jevc.compiler.pipeline import Report
from jevc.emit import install
from jevc.files.naming import undo_path
from jevc.files.source import Source
from jevc.findings.catalog.artifacts import ORPHAN_ARTIFACT, SHARED_OUTPUT
from jevc.findings.catalog.lift import UNFINISHED_LIFT
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.findings.wording import listed
from jevc.limits import DATA_FILE_BYTES
from jevc.program.stored import FILE_NAME
from jevc.spec.loader import load_spec


def shared_outputs(source: Source, reports: Sequence[Report]) -> Iterator[Finding]:
    """One finding for each spec that must not write, because another writes the same file."""
    writers: dict[str, list[str]] = {}
    for report in reports:
        for path in report.outputs:
            writers.setdefault(path, []).append(report.path)
    for report in reports:
        rival = _rival_in_run(report, writers) or _rival_outside(source, report, reports)
        if rival:
            other, path = rival
            message = f"`{other}` also writes `{path}`"
            yield SHARED_OUTPUT.at(
                Location(report.path), message, "give each its own `out` and `to`"
            )


def _rival_in_run(report: Report, writers: Mapping[str, list[str]]) -> tuple[str, str] | None:
    for path in report.outputs:
        for other in writers[path]:
            if other != report.path:
                return other, path
    return None


def _rival_outside(
    source: Source, report: Report, reports: Sequence[Report]
) -> tuple[str, str] | None:
    if report.out is None:
        return None
    other = owner(source, report.out)
    if other is None or other == report.path or any(other == checked.path for checked in reports):
        return None
    try:
        return (other, report.out) if load_spec(source, other).out == report.out else None
    except InvalidInput:
        return None


def orphan_finding(folder: str, spec: str) -> Finding:
    at = Location(posixpath.join(folder, FILE_NAME))
    message = f"`{folder}` was compiled from `{spec}`, which is gone or writes elsewhere"
    advice = " to remove jevc's files there; to keep a copy, list it in .jevcignore"
    return ORPHAN_ARTIFACT.repaired_by(COMPILE, at, message, advice)


def removal(source: Source, folder: str) -> list[Rewrite]:
    """An orphan's files, after the copies that they record."""
    copies = install.Copies(source, folder)
    copies.withdraw()
    texts = copies.texts | dict.fromkeys(owned_files(source, folder))
    return [Rewrite(path, "", text) for path, text in texts.items()]


def dead_hooks(source: Source, reports: Sequence[Report]) -> Iterator[tuple[Rewrite, Finding]]:
    """Hooks whose script has moved or gone. They make their host refuse every call."""
    outs: set[str] = set()
    copies: set[str] = set()
    for report in reports:
        if report.out is None:
            return
        outs.add(report.out)
        copies.update(report.copies)
    for dead in install.dead_hooks(source, copies, outs):
        message = f"a hook here runs {listed(dead.scripts)}, which is gone"
        at = Location(dead.place)
        finding = ORPHAN_ARTIFACT.repaired_by(COMPILE, at, message, " to remove it")
        yield Rewrite(dead.place, "", dead.text), finding


def unfinished_lifts(source: Source, reports: Sequence[Report]) -> Iterator[Finding]:
    for report in reports:
        if source.read(undo_path(report.path), DATA_FILE_BYTES) is not None:
            message = "a `jevc lift` was stopped before it had written all of its files"
            help = "run the same `jevc lift` command again"
            yield UNFINISHED_LIFT.at(Location(report.path), message, help)
