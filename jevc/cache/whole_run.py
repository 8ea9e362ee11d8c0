"""Repeats the output of a passing run when nothing that it saw has changed.

This comes before click is imported, which alone costs more than all of it.
"""

import os
import sys
from collections.abc import Sequence

from jevc.cache import store as cache
from jevc.errors import JevcError
from jevc.sources import git
from jevc.sources.discovery import open_disk, scopes_of
from jevc.sources.disk import Disk
from jevc.sources.read_log import since, still_hold


def replay() -> bool:
    """Whether it printed the result of this command line."""
    try:
        entry = cache.load(_here(), _key())
        if entry is None:
            return False
        root, paths, place, log, plain, coloured = entry
        disk = open_disk(root, paths)
        if place != (disk.root, scopes_of(disk, paths)) or not still_hold(disk, log):
            return False
    except (JevcError, OSError):
        return False
    in_colour = os.isatty(1) and not os.environ.get("NO_COLOR")
    output = coloured if in_colour else plain
    try:
        while output:  # unbuffered, so that a closed pipe cannot fail again at exit
            output = output[os.write(1, output) :]
    except BrokenPipeError:
        raise SystemExit(1) from None  # as click ends
    except OSError:
        return False
    return True


def remember(disk: Disk, root: str | None, paths: Sequence[str], plain: str, coloured: str) -> None:
    """For a run that passed, wrote no file, and printed only this."""
    if sys.argv[1:2] not in (["check"], ["compile"]) or not cache.is_usable(disk.root):
        return  # called from another program, or the cache is in the project
    # `files` follows from other observations, which are cheaper to make again.
    log = [seen for seen in since(disk, 0) if seen[0] != "files"]
    outputs = [text.encode(errors="backslashreplace") for text in (plain, coloured)]
    place = disk.root, scopes_of(disk, paths)
    cache.store(_here(), _key(), (root, tuple(paths), place, log, *outputs))


def _here() -> str:
    return git.top_level(".") or os.getcwd()


def _key() -> tuple[object, ...]:
    return "run", os.getcwd(), sys.argv[1:], os.environ.get("PRE_COMMIT")
