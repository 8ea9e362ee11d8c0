"""What `jevc lift` and `jevc init --with` print of a lift."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from jevc.cli import output
from jevc.errors import FOUND_A_FAULT
from jevc.files.source import Overlay
from jevc.findings.printers import printable
from jevc.findings.wording import counted
from jevc.lift import session
from jevc.lift.request import owed
from jevc.lift.response import Refused
from jevc.reports.text import closing_line, findings_text
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk
from jevc.spec.model import Spec


def say(line: str) -> None:
    """Progress, which stays out of the request and the report."""
    click.echo(printable(line), err=True)


def print_conversation(disk: Disk, spec: Spec, agent_command: str) -> None:
    """Exits unless the agent settles every statement that `check` would fail on."""
    with printing_refusal(disk):
        for review in session.converse(disk, spec.path, agent_command, say):
            print_reviews(disk, [review])
            spec = review.pending.spec
    if owed(spec):
        say("The agent left those unsettled. `jevc lift --accept all` keeps them as prose.")
        raise SystemExit(FOUND_A_FAULT)


@contextlib.contextmanager
def printing_refusal(disk: Disk) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        own = [finding for finding in refusal.findings if finding.location.file == refusal.name]
        output.print_text([finding for finding in refusal.findings if finding not in own], disk)
        response = Overlay({refusal.name: refusal.text.encode()})
        click.echo(findings_text(own, response, None), nl=False)
        click.echo(f"{closing_line(refusal.findings)} Nothing of this response was written.")
        if refusal.kept_in:
            click.echo(f"Correct {refusal.kept_in} and run `jevc lift --apply` on it.")
        raise SystemExit(FOUND_A_FAULT) from None


def print_reviews(disk: Disk, reviews: Sequence[session.Review]) -> None:
    counts = Counter(enforced=0, prose=0, dropped=0)
    notes: list[str] = []
    left = 0
    for pending, written, backtest in reviews:
        for path in written:
            click.echo(printable(f"wrote {shown(disk, path)}"))
        output.print_text(pending.warnings, disk)
        for id in pending.removed:
            click.echo(printable(f"removed {id}"))
        counts.update(status for status, _ in pending.fates.values())
        notes += [f"No longer enforced: {text}" for text in pending.released]
        notes += backtest
        left += len(owed(pending.spec))
    fates = ", ".join(f"{count} {status}" for status, count in counts.items())
    click.echo(f"Reviewed {counted(counts.total(), 'statement')}: {fates}.")
    for note in notes:
        click.echo(printable(note))
    if left:
        click.echo(f"Still unreviewed: {counted(left, 'statement')}. Run `jevc lift` for the rest.")
