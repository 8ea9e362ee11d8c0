"""`jevc check`."""

from collections.abc import Iterator, Sequence
from functools import partial

import click

from jevc.cli import options, output
from jevc.compiler.pipeline import Report
from jevc.compiler.project import ProjectReport, check_project
from jevc.errors import FOUND_A_FAULT
from jevc.findings import printers
from jevc.reports.text import closing_line, fails, findings_text
from jevc.sources.discovery import scopes_of, shown
from jevc.sources.disk import Disk
from jevc.sources.writing import write_report

_MOST_SUMMARIES = 20


@click.command("check", short_help="The gate: inputs, lint, freshness, cases, calibration.")
@options.paths
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "sarif", "junit"]),
    default="text",
    help="How to print the findings.",
)
@click.option("--live", is_flag=True, help="Ask the model again, and report drift.")
@click.option("--model", metavar="MODEL", help="With --live: ask this model instead.")
@click.option(
    "--fixtures",
    type=click.Path(exists=True, file_okay=False),
    help="Replay this folder of the original jevc's fixture files.",
)
@click.option(
    "--coverage-xml",
    type=click.Path(dir_okay=False),
    help="Write Cobertura XML for the rules that cases exercise.",
)
@click.option(
    "--hook",
    is_flag=True,
    envvar="PRE_COMMIT",
    help="Fail on inputs and artifacts that git does not track. On by itself under pre-commit.",
)
@options.no_cache
@options.root
def command(
    paths: tuple[str, ...],
    strict: bool,
    form: str,
    live: bool,
    model: str | None,
    fixtures: str | None,
    coverage_xml: str | None,
    hook: bool,
    no_cache: bool,
    root: str | None,
) -> None:
    """Check each spec under PATH against its prompts, artifacts, cases and recording.

    It works offline, except with --live, and changes nothing in the project.

    \b
    Examples:
      jevc check
      jevc check --strict --format github
    """
    if model and not live:
        raise click.UsageError("--model goes with --live")
    if fixtures and (paths or coverage_xml):
        raise click.UsageError("--fixtures takes no PATH and no --coverage-xml")
    disk = options.open_project(root, [fixtures] if fixtures else paths)
    # The cache holds neither answers nor the outcome of each case.
    cached = not any((no_cache, fixtures, live, coverage_xml, form == "junit"))
    if fixtures:
        from jevc.cli.progress import TERMINAL
        from jevc.eval.fixtures import check_fixtures

        outcome = check_fixtures(disk, fixtures, TERMINAL, live=live, model=model)
    else:
        scopes = scopes_of(disk, paths)
        outcome = check_project(disk, scopes, in_hook=hook, cached=cached, progress=output.progress)
        if live:
            from jevc.cli.progress import TERMINAL
            from jevc.eval.live import with_drift

            outcome = with_drift(disk, outcome, TERMINAL, model=model)
    if coverage_xml:
        from jevc.reports.cobertura import as_cobertura

        write_report(coverage_xml, as_cobertura(outcome.reports, disk.root))
    failed = fails(outcome.findings, strict)
    output.finish(disk, _printed(form, disk, outcome, strict), is_repeatable=cached and not failed)
    if failed:
        raise SystemExit(FOUND_A_FAULT)


def _printed(form: str, disk: Disk, outcome: ProjectReport, strict: bool) -> str:
    findings = printers.ordered(outcome.findings)
    if form == "sarif":
        from jevc.reports.sarif import as_sarif

        return as_sarif(findings) + "\n"
    if form == "junit":
        from jevc.reports.junit import as_junit

        return as_junit(outcome.reports, findings, strict)
    if form == "json":
        return printers.as_json(findings, partial(shown, disk)) + "\n"
    if form == "github":
        text = "".join(f"{printers.as_annotation(finding)}\n" for finding in findings)
    else:
        text = findings_text(findings, disk, disk)
    for line in _summaries(disk, outcome.reports):
        text += f"{printers.printable(line)}\n"
    return f"{text}{closing_line(findings, strict)}\n"


def _summaries(disk: Disk, reports: Sequence[Report]) -> Iterator[str]:
    for report in reports[:_MOST_SUMMARIES]:
        if report.summary:
            yield shown(disk, report.path)
            yield from (f"  {line}" for line in report.summary)
    if len(reports) > _MOST_SUMMARIES:
        yield f"... and {len(reports) - _MOST_SUMMARIES} more specs"
