"""`jevc eval`."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import partial

import click

from jevc.calibration import report
from jevc.cases.gate import check_replay
from jevc.cli import options, output
from jevc.compiler.severity import adjusted
from jevc.errors import FOUND_A_FAULT, JevcError
from jevc.eval.calls import JOBS
from jevc.eval.recorder import RecordingOptions, record
from jevc.findings import printers
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.reports.text import tally
from jevc.sources.discovery import shown
from jevc.spec.loader import load_spec


@click.command("eval", short_help="Record missing answers, and print the calibration report.")
@options.paths
@click.option("--refresh", is_flag=True, help="Ask again for the answers that are recorded too.")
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
    paths: tuple[str, ...], refresh: bool, form: str, html: str | None, jobs: int, root: str | None
) -> None:
    """Ask the model for the answers that the cases under PATH need and the recording lacks.

    The key comes from TYPESAFE_API_KEY, and the host from TYPESAFE_BASE_URL. With nothing missing,
    neither is needed. After an interrupt or a failed call, run it again: it resumes.

    \b
    Examples:
      jevc eval
      jevc eval prompts/guard.jevc.yaml --html calibration.html
    """
    disk = options.open_project(root, paths)
    settings = RecordingOptions(refresh, jobs, say, progress_bar)
    found: list[Finding] = []
    reports = []
    for path in options.spec_paths(disk, paths):
        try:
            spec = load_spec(disk, path)
            run = record(disk, spec, settings)
        except InvalidInput as error:
            found += error.findings
            continue
        except JevcError as error:
            output.print_text(found, disk, err=True)
            raise JevcError(printers.printable(f"{shown(disk, path)}: {error}")) from None
        cases = check_replay(spec, run, disk)
        found += adjusted(spec, cases.findings)
        reports.append(report.calibration(spec, run.cases, cases.summary, shown(disk, path)))
    findings = printers.ordered(found)
    if form == "json":
        records = [report.as_record(each) for each in reports]
        click.echo(printers.as_json(findings, partial(shown, disk), specs=records))
    else:
        output.print_text(findings, disk)
        for each in reports:
            click.echo(printers.printable(report.as_text(each)) + "\n")
        if findings:
            word = "Failed" if has_errors(findings) else "Passed"
            click.echo(f"{word}: {tally(findings)}.")
    if html:
        from jevc.calibration.html import as_html
        from jevc.reports.case_xml import write_report

        write_report(html, as_html(reports, findings))
        say(f"wrote {html}")
    if has_errors(findings):
        raise SystemExit(FOUND_A_FAULT)


def say(text: str) -> None:
    click.echo(printers.printable(text), err=True)


@contextlib.contextmanager
def progress_bar(calls: int) -> Iterator[Callable[[], None]]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=calls, file=sys.stderr, show_pos=True, hidden=hidden) as bar:
        yield partial(bar.update, 1)
