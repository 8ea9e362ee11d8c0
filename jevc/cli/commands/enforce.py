"""`jevc enforce`."""

import click

from jevc.cli import options, output
from jevc.enforce.gate import Outcome, Request, enforce
from jevc.enforce.report import not_checked_records, summary
from jevc.errors import FOUND_A_FAULT
from jevc.findings.model import has_errors
from jevc.reports.formats import printed
from jevc.sources.discovery import scopes_of

_FILE = click.Path(exists=True, dir_okay=False)


@click.command("enforce", short_help="Judge the staged change, or a branch, by the rules.")
@options.paths
@click.option("--message-file", type=_FILE, help="The commit's message, from a commit-msg hook.")
@click.option("--since", metavar="REF", help="Judge REF...HEAD, and not the staged change.")
@click.option(
    "--pull-request",
    type=_FILE,
    help="With --since: JSON with title, body and labels. Default: GitHub's event file.",
)
@click.option("--offline", is_flag=True, help="Leave out the rules that need the model.")
@options.findings_format
@options.root
def command(
    paths: tuple[str, ...],
    message_file: str | None,
    since: str | None,
    pull_request: str | None,
    offline: bool,
    form: str,
    root: str | None,
) -> None:
    """Judge the staged change by the compiled rules of each spec under PATH.

    A `deny` fails. An `ask` waits for the commit's message, and then fails unless that has the
    line `Jevc-Approved: RULE: REASON`.

    \b
    Examples:
      jevc enforce
      jevc enforce --message-file .git/COMMIT_EDITMSG
      jevc enforce --since origin/main --format github
    """
    if since is not None and message_file:
        raise click.UsageError("--message-file goes with the staged change, and not with --since")
    if since is None and pull_request:
        raise click.UsageError("--pull-request goes with --since")
    disk = options.open_project(root, paths)
    request = Request(scopes_of(disk, paths), since, message_file, pull_request, offline)
    prepared = click.get_current_context().find_object(Outcome)
    outcome = prepared or enforce(disk, request, output.progress)
    breaches = outcome.breaches
    findings = [breach.finding for breach in breaches]
    text = printed(
        form,
        findings,
        None,
        disk,
        summary=summary(outcome),
        excerpts={breach.finding: breach.excerpt for breach in breaches},
        fields={breach.finding: {"verdict": breach.verdict} for breach in breaches},
        not_checked=not_checked_records(outcome),
    )
    click.echo(text, nl=False)
    if has_errors(findings):
        raise SystemExit(FOUND_A_FAULT)
