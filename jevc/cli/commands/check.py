"""`jevc check`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from jevc.cli import options, output
from jevc.compiler.pipeline import Report
from jevc.compiler.project import ProjectReport, check_project
from jevc.errors import FOUND_A_FAULT
from jevc.reports.formats import printed
from jevc.reports.text import fails
from jevc.sources.discovery import scopes_of, shown
from jevc.sources.disk import Disk
from jevc.sources.git_hook import may_be_push
from jevc.sources.git_revision import Revision
from jevc.sources.tree import Tree
from jevc.sources.writing import write_report

_MOST_SUMMARIES = 20


@click.command("check", short_help="The gate: inputs, lint, freshness, cases, calibration.")
@options.paths
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.findings_format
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
    help="Check what is being committed or pushed, not the disk. On by itself under pre-commit.",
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
    tree: Tree = disk
    if fixtures or live:
        outcome = _with_model(disk, paths, fixtures, live, model)
    elif hook:
        from jevc.compiler.sharing import check_shared

        scopes = scopes_of(disk, paths)
        tree, outcome = check_shared(disk, scopes, cached=cached, progress=output.progress)
    else:
        scopes = scopes_of(disk, paths)
        outcome = check_project(disk, scopes, cached=cached, progress=output.progress)
    if coverage_xml:
        from jevc.reports.cobertura import as_cobertura

        write_report(coverage_xml, as_cobertura(outcome.reports, disk.root))
    failed = fails(outcome.findings, strict)
    is_push = hook and may_be_push()  # what is pushed is in no argument, so not in the cache's key
    is_repeatable = cached and not failed and not is_push
    output.finish(tree, _printed(form, tree, outcome, strict), is_repeatable)
    if failed:
        raise SystemExit(FOUND_A_FAULT)


def _with_model(
    disk: Disk, paths: Sequence[str], fixtures: str | None, live: bool, model: str | None
) -> ProjectReport:
    from jevc.cli.progress import TERMINAL
    from jevc.eval.fixtures import check_fixtures
    from jevc.eval.live import with_drift

    if fixtures:
        return check_fixtures(disk, fixtures, TERMINAL, live=live, model=model)
    offline = check_project(disk, scopes_of(disk, paths), progress=output.progress)
    return with_drift(disk, offline, TERMINAL, model=model)


def _printed(form: str, tree: Tree, outcome: ProjectReport, strict: bool) -> str:
    reports = outcome.reports
    drift = [report.drift for report in reports if report.drift]
    more: dict[str, Any] = {"specs": drift} if drift else {}
    summary = _summaries(tree, reports)
    return printed(
        form, outcome.findings, tree, tree, strict=strict, summary=summary, reports=reports, **more
    )


def _summaries(tree: Tree, reports: Sequence[Report]) -> Iterator[str]:
    if isinstance(tree, Revision):
        yield f"In the commit {tree.commit[:12]}, which is being pushed:"
    for report in reports[:_MOST_SUMMARIES]:
        if report.summary:
            yield shown(tree, report.path)
            yield from (f"  {line}" for line in report.summary)
    if len(reports) > _MOST_SUMMARIES:
        yield f"... and {len(reports) - _MOST_SUMMARIES} more specs"
