"""`jevc check` on the files of one `jevc_program`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from jevc.bazel.declarations import undeclared
from jevc.bazel.manifest import Listed, Manifest
from jevc.compiler.freshness import COMPILE
from jevc.compiler.pipeline import Report, check_loaded
from jevc.findings.model import Finding, InvalidInput
from jevc.reports.text import closing_line, fails, findings_text
from jevc.spec.loader import load_spec


@dataclass(frozen=True)
class Checked:
    report: Report
    failed: bool
    text: str  # the findings, at paths from the workspace's root


def check(manifest: Manifest) -> Checked:
    source = Listed(manifest)
    try:
        spec = load_spec(source, manifest.spec)
        # With an input left out, the pipeline's findings would point at the wrong repair.
        found = tuple(undeclared(manifest, source, spec))
        report = Report(manifest.spec, found) if found else check_loaded(source, spec)
    except InvalidInput as error:
        report = Report(manifest.spec, error.findings)
    findings = for_bazel(manifest, report.findings)
    failed = fails(findings, manifest.strict)
    text = findings_text(findings, source, None)
    if failed:
        text += f"{closing_line(findings, manifest.strict)}\n"
    return Checked(replace(report, findings=findings), failed, text)


def for_bazel(manifest: Manifest, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, and with this target's own commands as the repairs."""
    commands = {COMPILE: manifest.runner("update"), "jevc eval": manifest.runner("eval")}
    swapped = []
    for finding in dict.fromkeys(findings):
        if finding.repair in commands:
            finding = replace(finding, repair=commands[finding.repair])
        swapped.append(finding)
    return tuple(swapped)
