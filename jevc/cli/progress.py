"""What a terminal shows while the model is asked."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import partial

import click

from jevc.eval.calls import Progress
from jevc.findings.printers import printable


def say(text: str) -> None:
    click.echo(printable(text), err=True)


@contextlib.contextmanager
def _bar(calls: int) -> Iterator[Callable[[], None]]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=calls, file=sys.stderr, show_pos=True, hidden=hidden) as bar:
        yield partial(bar.update, 1)


TERMINAL = Progress(say, _bar)
