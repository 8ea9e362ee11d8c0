"""`jevc check` on the files of one `jevc_program`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from jevc.bazel.declarations import undeclared
from jevc.bazel.manifest import Listed, Manifest
from jevc.cli import output
from jevc.compiler.pipeline import Report, check_loaded
from jevc.findings.model import Finding, InvalidInput, has_errors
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
        if found := tuple(undeclared(manifest, source, spec)):
            report = Report(manifest.spec, found)
        else:
            report = check_loaded(source, spec, manifest.repair)
    except InvalidInput as error:
        report = Report(manifest.spec, error.findings)
    findings = for_bazel(manifest, report.findings)
    failed = has_errors(findings) or (manifest.strict and bool(findings))
    text = output.as_text(findings, source, None)
    if failed:
        text += f"Failed: {output.tally(findings)}.\n"
    return Checked(replace(report, findings=findings), failed, text)


def for_bazel(manifest: Manifest, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, and none that sends the user to `jevc compile`."""
    return tuple(
        replace(each, help=each.help.replace("`jevc compile`", f"`{manifest.repair}`"))
        for each in dict.fromkeys(findings)
    )
