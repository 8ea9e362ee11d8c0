"""Printing that several commands share."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import click

from jevc.cache import whole_run
from jevc.findings.model import Finding
from jevc.reports.text import findings_text
from jevc.sources.disk import Disk
from jevc.sources.tree import Tree

DISK = "jevc.disk"
_WORTH_A_BAR = 20

Item = TypeVar("Item")


def print_text(findings: Iterable[Finding], disk: Disk | None, err: bool = False) -> None:
    click.echo(findings_text(findings, disk, disk), nl=False, err=err)


def finish(tree: Tree, text: str, is_repeatable: bool) -> None:
    """Prints all of a run's output at once, and keeps it if the next run may repeat it."""
    click.echo(text, nl=False)
    if is_repeatable:
        given = click.get_current_context().params
        whole_run.remember(tree, given["root"], given["paths"], click.unstyle(text), text)


def progress(items: Sequence[Item]) -> Iterator[Item]:
    hidden = len(items) < _WORTH_A_BAR or not sys.stderr.isatty()
    if hidden:
        yield from items
        return
    with click.progressbar(items, file=sys.stderr, show_pos=True) as bar:
        yield from bar
