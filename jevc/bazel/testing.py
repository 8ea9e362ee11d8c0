"""`NAME.test`."""

import click

from jevc.bazel.gate import check
from jevc.bazel.manifest import Manifest
from jevc.errors import FOUND_A_FAULT
from jevc.findings.printers import printable
from jevc.reports.junit import as_junit
from jevc.sources.writing import write_report


def run(manifest: Manifest, junit_path: str | None) -> int:
    checked = check(manifest)
    report = checked.report
    for line in report.summary:
        click.echo(printable(line))
    click.echo(checked.text, nl=False)
    if junit_path:
        write_report(junit_path, as_junit([report], report.findings, manifest.strict))
    return FOUND_A_FAULT if checked.failed else 0
