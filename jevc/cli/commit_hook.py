"""`jevc enforce` as git's hooks run it. Most commits pass, and saying so needs no click."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from jevc.changes.judging import NEEDS_THE_MODEL
from jevc.enforce.gate import Outcome, Request, enforce
from jevc.enforce.report import summary
from jevc.errors import INTERRUPTED
from jevc.sources.discovery import open_disk, scopes_of


def serve(arguments: Sequence[str]) -> None:
    """`arguments` follow `enforce`."""
    outcome = _judged_offline(arguments)
    if outcome and not outcome.breaches:
        text = "\n".join([*summary(outcome), "Passed."])
        if text.isascii() and text.replace("\n", "").isprintable():
            print(text)
            return
    from jevc.cli.main import run

    run(outcome)


def _judged_offline(arguments: Sequence[str]) -> Outcome | None:
    """None leaves the work to the command line proper, which also reports any failure."""
    paths, message_file = list(arguments), None
    if paths[-2:-1] == ["--message-file"]:
        *paths, _, message_file = paths
    if any(path.startswith("-") for path in paths):
        return None
    try:
        disk = open_disk(None, paths)
        request = Request(scopes_of(disk, paths), message_file=message_file, offline=True)
        outcome = enforce(disk, request, _progress)
    except KeyboardInterrupt:
        print("jevc: interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
    except Exception:
        return None
    return None if NEEDS_THE_MODEL in outcome.not_checked.values() else outcome


def _progress(items: Sequence[Any]) -> Iterable[Any]:
    from jevc.cli.output import progress

    return progress(items)
