"""Repeats the output of a passing run when nothing that it saw has changed.

This comes before click is imported, which alone costs more than all of it.
"""

import os
import sys
from collections.abc import Callable, Sequence

from jevc.cache import store as cache
from jevc.errors import JevcError
from jevc.sources import git
from jevc.sources.discovery import open_disk, scopes_of
from jevc.sources.disk import Disk, Tracked
from jevc.sources.git_hook import may_be_push
from jevc.sources.git_revision import Staged
from jevc.sources.read_log import since, still_hold
from jevc.sources.tree import Tree

_VIEWS: dict[str, Callable[[str], Tree]] = {kind.view: kind for kind in (Disk, Tracked, Staged)}


def replay() -> bool:
    """Whether it printed the result of this command line."""
    try:
        entry = cache.load(_here(), _key())
        if entry is None:
            return False
        root, paths, place, view, log, plain, coloured = entry
        tree = _VIEWS[view](open_disk(root, paths).root)
        if place != (tree.root, scopes_of(tree, paths)) or not still_hold(tree, log):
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


def remember(tree: Tree, root: str | None, paths: Sequence[str], plain: str, coloured: str) -> None:
    """For a run that passed, wrote no file, and printed only this."""
    if sys.argv[1:2] not in (["check"], ["compile"]) or not cache.is_usable(tree.root):
        return  # called from another program, or the cache is in the project
    outputs = [text.encode(errors="backslashreplace") for text in (plain, coloured)]
    place = tree.root, scopes_of(tree, paths)
    cache.store(_here(), _key(), (root, tuple(paths), place, tree.view, since(tree, 0), *outputs))


def _here() -> str:
    return git.top_level(".") or os.getcwd()


def _key() -> tuple[object, ...]:
    hook = os.environ.get("PRE_COMMIT"), "GIT_INDEX_FILE" in os.environ, may_be_push()
    return "run", os.getcwd(), sys.argv[1:], hook
