"""`jevc eval`."""

from functools import partial

import click

from jevc.calibration.json_report import as_record
from jevc.calibration.text import as_text
from jevc.cli import options, output
from jevc.cli.progress import TERMINAL, say
from jevc.errors import FOUND_A_FAULT
from jevc.eval.calls import JOBS
from jevc.eval.project import evaluate_specs
from jevc.eval.recorder import RecordingOptions
from jevc.findings import printers
from jevc.findings.model import has_errors
from jevc.reports.text import closing_line
from jevc.sources.discovery import shown
from jevc.sources.writing import write_report


@click.command("eval", short_help="Record missing answers, and print the calibration report.")
@options.paths
@click.option("--refresh", is_flag=True, help="Ask again for the answers that are recorded too.")
@click.option(
    "--model", metavar="MODEL", help="Record this model beside the pinned one, and compare the two."
)
@click.option(
    "--max-error",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="Find the threshold that settles the most with less error than this, at 95% confidence.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How to print the report.",
)
@click.option(
    "--html", type=click.Path(dir_okay=False), help="Also write the report, with plots, as a page."
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 64),
    default=JOBS,
    show_default=True,
    help="How many calls to make at once.",
)
@options.root
def command(
    paths: tuple[str, ...],
    refresh: bool,
    model: str | None,
    max_error: float | None,
    form: str,
    html: str | None,
    jobs: int,
    root: str | None,
) -> None:
    """Ask the model for the answers that the cases under PATH need and the recording lacks.

    The key comes from TYPESAFE_API_KEY, and the host from TYPESAFE_BASE_URL. With nothing missing,
    neither is needed. After an interrupt or a failed call, run it again: it resumes.

    \b
    Examples:
      jevc eval
      jevc eval prompts/guard.jevc.yaml --html calibration.html
      jevc eval --max-error 0.05
      jevc eval --model jev-latest
    """
    disk = options.open_project(root, paths)
    settings = RecordingOptions(refresh, jobs, TERMINAL)
    specs = options.spec_paths(disk, paths)
    reports, findings, failure = evaluate_specs(
        disk, specs, settings, model=model, max_error=max_error
    )
    if failure:
        output.print_text(findings, disk, err=True)
        raise failure
    if form == "json":
        records = [as_record(calibration) for calibration in reports]
        click.echo(printers.as_json(findings, partial(shown, disk), specs=records))
    else:
        output.print_text(findings, disk)
        for calibration in reports:
            click.echo(printers.printable(as_text(calibration)) + "\n")
        if findings:
            click.echo(closing_line(findings))
    if html:
        from jevc.calibration.html import as_html

        write_report(html, as_html(reports, findings))
        say(f"wrote {html}")
    if has_errors(findings):
        raise SystemExit(FOUND_A_FAULT)
