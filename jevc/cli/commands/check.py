"""`jevc check`."""

from collections.abc import Sequence
from functools import partial

import click

from jevc.cli import options, output
from jevc.compiler.project import ProjectReport, check_project
from jevc.errors import FOUND_A_FAULT
from jevc.findings import printers
from jevc.findings.model import Finding, has_errors
from jevc.reports.text import findings_text, tally
from jevc.sources.discovery import scopes_of, shown
from jevc.sources.disk import Disk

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
    cached = not (no_cache or fixtures or live or coverage_xml or form == "junit")
    if fixtures or live:
        from jevc.eval.live import run as run_live

        outcome = run_live(disk, paths, fixtures=fixtures, live=live, model=model)
    else:
        scopes = scopes_of(disk, paths)
        outcome = check_project(disk, scopes, in_hook=hook, cached=cached, progress=output.progress)
    findings = printers.ordered(outcome.findings)
    failed = has_errors(findings) or (strict and bool(findings))
    if coverage_xml:
        from jevc.reports.case_xml import write_coverage

        write_coverage(disk, outcome, coverage_xml)
    if form == "text":
        text = findings_text(findings, disk, disk) + _summary(disk, outcome, failed)
    elif form == "github":
        text = "".join(f"{printers.as_annotation(it)}\n" for it in findings)
        text += _summary(disk, outcome, failed)
    else:
        text = _for_machines(form, disk, outcome, findings, strict) + "\n"
    output.finish(disk, text, is_repeatable=cached and not failed)
    if failed:
        raise SystemExit(FOUND_A_FAULT)


def _for_machines(
    form: str, disk: Disk, outcome: ProjectReport, findings: Sequence[Finding], strict: bool
) -> str:
    if form == "sarif":
        from jevc.reports.sarif import as_sarif

        return as_sarif(findings)
    if form == "junit":
        from jevc.reports.case_xml import as_junit

        return as_junit(outcome.reports, findings, strict)
    return printers.as_json(findings, partial(shown, disk))


def _summary(disk: Disk, outcome: ProjectReport, failed: bool) -> str:
    lines = []
    for report in outcome.reports[:_MOST_SUMMARIES]:
        if report.summary:
            lines += [shown(disk, report.path), *(f"  {line}" for line in report.summary)]
    if (more := len(outcome.reports) - _MOST_SUMMARIES) > 0:
        lines.append(f"... and {more} more specs")
    word = click.style("Failed" if failed else "Passed", fg="red" if failed else "green", bold=True)
    counts = f": {tally(outcome.findings)}" if outcome.findings else ""
    return "".join(f"{printers.printable(line)}\n" for line in lines) + f"{word}{counts}.\n"
