"""Printing that several commands share."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import click

from jevc.cache import whole_run
from jevc.files.source import Source
from jevc.files.text import read_text
from jevc.findings import printers
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import counted
from jevc.limits import DATA_FILE_BYTES
from jevc.sources.discovery import shown
from jevc.sources.disk import Disk

DISK = "jevc.disk"
_WORTH_A_BAR = 20

Item = TypeVar("Item")


def as_text(findings: Iterable[Finding], source: Source | None, disk: Disk | None) -> str:
    """Paths are shown from the working folder, or with no disk from the root."""

    @cache
    def lines(path: str) -> list[str]:
        try:
            return read_text(source, path, limit=DATA_FILE_BYTES).split("\n") if source else []
        except (InvalidInput, OSError):
            return []

    blocks = []
    for finding in printers.ordered(findings):
        file, number = finding.location.file, finding.location.line
        line = "".join(lines(file)[number - 1 : number])
        blocks.append(printers.as_text(finding, shown(disk, file) if disk else file, line))
    return "".join(f"{block}\n\n" for block in blocks)


def print_text(findings: Iterable[Finding], disk: Disk | None, err: bool = False) -> None:
    click.echo(as_text(findings, disk, disk), nl=False, err=err)


def finish(disk: Disk, text: str, is_repeatable: bool) -> None:
    """Prints all of a run's output at once, and keeps it if the next run may repeat it."""
    click.echo(text, nl=False)
    if is_repeatable:
        given = click.get_current_context().params
        whole_run.remember(disk, given["root"], given["paths"], click.unstyle(text), text)


def tally(findings: Sequence[Finding]) -> str:
    """Such as "2 errors, 1 warning"; empty when there is nothing."""
    severities = [finding.severity for finding in findings]
    return ", ".join(counted(severities.count(it), it) for it in sorted(set(severities)))


def progress(items: Sequence[Item]) -> Iterator[Item]:
    hidden = len(items) < _WORTH_A_BAR or not sys.stderr.isatty()
    if hidden:
        yield from items
        return
    with click.progressbar(items, file=sys.stderr, show_pos=True) as bar:
        yield from bar
