"""What the git hook that runs jevc is about: the next commit, or the commits of a push."""

import os
import stat

from jevc.errors import JevcError
from jevc.sources.disk import Tracked
from jevc.sources.git_revision import Revision, Staged
from jevc.sources.tree import Tree

_WAIT_SECONDS = 0.2


def may_be_push() -> bool:
    """git gives every hook GIT_EXEC_PATH, and those of a commit GIT_INDEX_FILE too."""
    if "PRE_COMMIT_LOCAL_BRANCH" in os.environ:
        return True
    return "GIT_EXEC_PATH" in os.environ and "GIT_INDEX_FILE" not in os.environ


def pushed(root: str) -> list[Revision] | None:
    """The new tip of each branch that is being pushed. None if nothing says what is pushed."""
    if not may_be_push():
        return None
    if "PRE_COMMIT_LOCAL_BRANCH" in os.environ:  # pre-commit has read git's lines itself
        tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ["PRE_COMMIT_LOCAL_BRANCH"]
        return [Revision(root, tip)]
    updates = [line.split() for line in _waiting_input().splitlines()]
    if not updates or any(len(update) != 4 for update in updates):
        return None
    tips = {}
    for _, tip, remote_ref, _ in updates:
        is_deletion = not tip.strip("0")
        if not is_deletion and not remote_ref.startswith("refs/tags/"):
            tips[tip] = Revision(root, tip)
    return list(tips.values())


def presumably_pushed(root: str) -> list[Revision]:
    """`HEAD`, if this may be a push whose list went astray: lefthook drops it by default."""
    is_run_by_git = "GIT_PREFIX" in os.environ  # a user's shell may well set GIT_EXEC_PATH
    if not (is_run_by_git and may_be_push()):
        return []
    try:
        return [Revision(root, "HEAD")]
    except JevcError:  # there is no commit yet
        return []


def next_commit(root: str) -> Tree:
    """Outside a commit, pre-commit has stashed what is not staged, or was told `--all-files`."""
    if os.environ.get("PRE_COMMIT") and "GIT_INDEX_FILE" not in os.environ:
        return Tracked(root)
    return Staged(root)


def _waiting_input() -> str:
    """What git wrote to a pre-push hook. A pipe that nobody writes to must not hang the run."""
    import select

    data = b""
    try:
        is_pipe = stat.S_ISFIFO(os.fstat(0).st_mode)
        while is_pipe and select.select([0], [], [], _WAIT_SECONDS)[0]:
            more = os.read(0, 2**16)
            if not more:
                break
            data += more
    except OSError:
        return ""
    return data.decode(errors="replace")
