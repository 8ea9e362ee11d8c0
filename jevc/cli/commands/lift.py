"""`jevc lift`."""

from collections import Counter
from collections.abc import Sequence

import click

from jevc.cli import options, output
from jevc.errors import FOUND_A_FAULT
from jevc.files.source import Overlay
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.lift import session
from jevc.lift.request import has_work, owed
from jevc.lift.response import Refused, response_text
from jevc.limits import FILE_BYTES
from jevc.reports.text import closing_line, findings_text
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk
from jevc.spec.model import Spec


@click.command("lift", short_help="Turn unreviewed prose into entries, through your own agent.")
@click.argument("path", required=False, type=click.Path())
@click.option(
    "--apply",
    "response",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    metavar="FILE|-",
    help="Check an agent's response, and write the spec, the cases and the lock.",
)
@click.option(
    "--with",
    "agent_command",
    metavar="COMMAND",
    help="Send the request to this command's standard input, and apply what it prints.",
)
@click.option(
    "--accept",
    "ids",
    multiple=True,
    metavar="ID|all",
    help="Lock a statement as it stands: enforced if an entry cites it, else prose.",
)
@options.root
def command(
    path: str | None,
    response: str | None,
    agent_command: str | None,
    ids: tuple[str, ...],
    root: str | None,
) -> None:
    """Print a request that asks an agent to lift the unreviewed statements of a spec's prompts.

    \b
    Examples:
      jevc lift --with 'claude -p'
      jevc lift > request.md
      jevc lift --apply response.json
      jevc lift --accept all
    """
    if len([mode for mode in (response, agent_command, ids) if mode]) > 1:
        raise click.UsageError("choose one of --apply, --with and --accept")
    paths = [path] if path else []
    disk = options.open_project(root, paths)
    spec_paths = options.spec_paths(disk, paths)
    if ids:
        _report(disk, session.accept(disk, spec_paths, ids))
        return
    spec = session.spec_to_lift(disk, spec_paths)
    try:
        if response:
            _apply(disk, spec, response)
        elif not has_work(spec):
            click.echo("Nothing to review: the lock holds every statement.", err=True)
        elif agent_command:
            _converse(disk, spec, agent_command)
        else:
            click.echo(session.printed_request(disk, spec), nl=False)
    except Refused as refusal:
        _print_refusal(disk, refusal)
        raise SystemExit(FOUND_A_FAULT) from None


def _apply(disk: Disk, spec: Spec, response: str) -> None:
    name = "<stdin>" if response == "-" else response
    with click.open_file(response, "rb") as file:
        text = response_text(file.read(FILE_BYTES + 1), name)
    _report(disk, [session.apply_response(disk, spec, text, name)])


def _converse(disk: Disk, spec: Spec, agent_command: str) -> None:
    def say(line: str) -> None:
        click.echo(line, err=True)

    for review in session.converse(disk, spec.path, agent_command, say):
        _report(disk, [review])
        spec = review.pending.spec
    if owed(spec):
        raise SystemExit(FOUND_A_FAULT)


def _print_refusal(disk: Disk, refusal: Refused) -> None:
    own = [finding for finding in refusal.findings if finding.location.file == refusal.name]
    output.print_text([finding for finding in refusal.findings if finding not in own], disk)
    click.echo(findings_text(own, Overlay({refusal.name: refusal.text.encode()}), None), nl=False)
    click.echo(f"{closing_line(refusal.findings)} Nothing of this response was written.")
    if refusal.kept_in:
        click.echo(f"Correct {refusal.kept_in} and run `jevc lift --apply` on it.")


def _report(disk: Disk, reviews: Sequence[session.Review]) -> None:
    counts = Counter[str]()
    released: list[str] = []
    left = 0
    for pending, written in reviews:
        for path in written:
            click.echo(printable(f"wrote {shown(disk, path)}"))
        output.print_text(pending.warnings, disk)
        for id in pending.removed:
            click.echo(printable(f"removed {id}"))
        counts.update(status for status, _ in pending.fates.values())
        released += pending.released
        left += len(owed(pending.spec))
    fates = ", ".join(f"{counts[status]} {status}" for status in ("enforced", "prose", "dropped"))
    click.echo(f"Reviewed {counted(counts.total(), 'statement')}: {fates}.")
    for text in released:
        click.echo(printable(f"No longer enforced: {text}"))
    if left:
        click.echo(f"Still unreviewed: {counted(left, 'statement')}. Run `jevc lift` for the rest.")
    else:
        click.echo("Next: run `jevc compile`, and read the diff before you commit.")
