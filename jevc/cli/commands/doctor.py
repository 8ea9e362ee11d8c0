"""`jevc doctor`."""

from collections.abc import Sequence

import click

from jevc.cli import options
from jevc.errors import FOUND_A_FAULT
from jevc.findings.printers import printable


@click.command("doctor", short_help="Say whether the rules are in force on this machine.")
@options.paths
@options.root
def command(paths: Sequence[str], root: str | None) -> None:
    """Say whether the rules are in force on this machine, and how to mend each gap.

    For each agent that the repository uses: is the hook's entry there, tracked, trusted and not
    switched off, and does it refuse a probe call? Do git's hooks run `jevc enforce`?

    It runs each entry that is as `compile` wrote it. It exits 1 if there is a gap.

    \b
    Examples:
      jevc doctor
      jevc doctor prompts/guard.jevc.yaml
    """
    from jevc.doctor import remarks
    from jevc.doctor.examination import examine

    disk = options.open_project(root, paths)
    report = examine(disk, options.spec_paths(disk, paths))
    for line in remarks.lines(report):
        click.echo(printable(line))
    if remarks.gaps(report):
        raise SystemExit(FOUND_A_FAULT)
