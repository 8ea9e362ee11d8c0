"""The content of a worktree at one moment, as git's digests. It costs one `git status`."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jevc.errors import JevcError
from jevc.sources import git

Blob = str | None  # None: there is no such file
Differences = dict[str, tuple[Blob, Blob]]  # by path from the root: before and after

_STATUS = (
    "--no-optional-locks",  # the agent's own git may be running
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=dirty",
)
# For each kind of line: the number of fields before the path, and which holds HEAD's blob.
_LAYOUTS = {"1": (8, 6), "u": (10, 8), "?": (1, None)}
_HEAD_LINE = "# branch.oid "


class Snapshot(NamedTuple):
    head: str | None  # None before the first commit
    unsaved: Differences  # from HEAD to the disk


def snapshot(root: str, is_wanted: Callable[[str], bool] = bool) -> Snapshot:
    """Ignored files are no part of it."""
    folder = git.from_top_level(root, "")
    prefix = "" if folder == "." else f"{folder}/"
    head = None
    in_head: dict[str, Blob] = {}
    for line in git.paths_in(git.run(root, *_STATUS, "--", ".")):
        if line.startswith(_HEAD_LINE) and "(" not in line:
            head = line.removeprefix(_HEAD_LINE)
        if line[0] not in _LAYOUTS:
            continue
        count, blob_at = _LAYOUTS[line[0]]
        fields = line.split(" ", count)
        path = fields[-1].removeprefix(prefix).rstrip("/")
        if is_wanted(path):
            in_head.setdefault(path, _blob(fields[blob_at]) if blob_at else None)
    on_disk = _blobs_on_disk(root, list(in_head))
    return Snapshot(head, {path: (blob, on_disk.get(path)) for path, blob in in_head.items()})


def differences(root: str, old: Snapshot, new: Snapshot) -> Differences:
    committed = committed_differences(root, old.head, new.head)
    found = {}
    for path in sorted({*committed, *old.unsaved, *new.unsaved}):
        if path in committed:
            before, after = committed[path]
        else:  # both heads have the same
            before = after = (old.unsaved.get(path) or new.unsaved[path])[0]
        if path in old.unsaved:
            before = old.unsaved[path][1]
        if path in new.unsaved:
            after = new.unsaved[path][1]
        if before != after:
            found[path] = before, after
    return found


def committed_differences(root: str, old: str | None, new: str | None) -> Differences:
    if old == new:
        return {}
    if old is None or new is None:
        empty = git.run(root, "hash-object", "-t", "tree", "--stdin", stdin=b"").decode().strip()
        old, new = old or empty, new or empty
    options = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--relative")
    fields = iter(git.paths_in(git.run(root, "diff-tree", *options, old, new)))
    found = {}
    for about, path in zip(fields, fields, strict=True):
        before, after = about.split()[2:4]
        found[path] = _blob(before), _blob(after)
    return found


def _blob(id: str) -> Blob:
    return id if id.strip("0") else None


def _blobs_on_disk(root: str, paths: Sequence[str]) -> dict[str, str]:
    """As `git add` would store them, so that they compare with a commit's."""
    blobs = {}
    files = []
    for path in paths:
        real = os.path.join(root, path)
        if os.path.islink(real):
            target = os.fsencode(os.readlink(real))
            blobs[path] = git.run(root, "hash-object", "--stdin", stdin=target).decode().strip()
        elif os.path.isfile(real):
            files.append(path)
        elif os.path.exists(os.path.join(real, ".git")):
            blobs[path] = _checked_out_commit(real)
    if files:
        lines = b"".join(_quoted_lines(root, files))
        ids = git.run(root, "hash-object", "--stdin-paths", stdin=lines).decode().split()
        blobs.update(zip(files, ids, strict=True))
    return blobs


def _checked_out_commit(submodule: str) -> str:
    try:
        return git.run(submodule, "rev-parse", "HEAD").decode().strip()
    except JevcError:
        return "unborn"


def _quoted_lines(root: str, paths: Sequence[str]) -> Iterator[bytes]:
    for path in paths:
        name = os.fsencode(os.path.join(root, path))
        for special, escaped in ((b"\\", b"\\\\"), (b'"', b'\\"'), (b"\n", b"\\n")):
            name = name.replace(special, escaped)
        yield b'"%b"\n' % name
