"""A git revision as a Source."""

import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from jevc.errors import JevcError
from jevc.files.source import child_names, linked_outside, too_large, under
from jevc.limits import FILE_BYTES
from jevc.sources import git
from jevc.sources.disk import IGNORE_FILE, unignored

_LINK_MODE = b"120000"
_MOST_LINKS = 40  # as in Linux; past it the links are taken to form a loop


@dataclass(frozen=True, slots=True)
class _Blob:
    id: bytes
    size: int
    is_link: bool


class Revision:
    missing_help = "that revision lacks the file: it was not committed, or lies in a submodule"

    def __init__(self, blobs: dict[str, _Blob], content: Callable[[_Blob], bytes]) -> None:
        self._blobs = blobs
        self._content = content
        self._paths = sorted(blobs)
        self._files: Sequence[str] | None = None

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        blob = self._blobs.get(self._followed(path) or "")
        if blob and blob.size > limit:
            raise too_large(path, limit)
        return self._content(blob) if blob else None

    def files(self, folder: str = "") -> Sequence[str]:
        if self._files is None:
            self._files = unignored(self._paths, self.read(IGNORE_FILE))
        return under(self._files, folder)

    def names(self, folder: str) -> Sequence[str]:
        real = self._followed(folder)
        return [] if real is None else child_names(self._paths, real)

    def _followed(self, path: str) -> str | None:
        """Where `path` leads once symlinks are followed inside the tree; None for a loop."""
        done: list[str] = []
        ahead = path.split("/")[::-1]
        links = 0
        while ahead:
            name = ahead.pop()
            blob = self._blobs.get("/".join((*done, name)))
            if name == "..":
                if not done:
                    raise linked_outside(path)
                done.pop()
            elif blob and blob.is_link:
                links += 1
                if links > _MOST_LINKS:
                    return None
                target = os.fsdecode(self._content(blob))
                if target.startswith("/"):
                    raise linked_outside(path)
                ahead += reversed(target.split("/"))
            elif name not in ("", "."):
                done.append(name)
        return "/".join(done)


@contextmanager
def open_revision(root: str, ref: str) -> Iterator[Revision]:
    """The files under `root` as `ref` has them. One git process serves every read."""
    if git.top_level(root) is None:
        raise JevcError("this is not a git repository, so there is no revision to compare with")
    blobs = dict(_blobs(root, _commit(root, ref)))
    command = ["git", "cat-file", "--batch"]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cat:
        requests, replies = cat.stdin, cat.stdout
        assert requests and replies
        yield Revision(blobs, lambda blob: _fetch(requests, replies, blob))


def _commit(root: str, ref: str) -> str:
    git.run(root, "rev-parse", "--git-dir")  # so that a git that cannot run says why itself
    try:
        # In two steps: a suffix would become part of a search such as `:/fix`.
        named = git.run(root, "rev-parse", "--verify", "--end-of-options", ref).decode().strip()
        commit = git.run(root, "rev-parse", "--verify", f"{named}^{{commit}}").decode().strip()
    except JevcError:
        commit = ""
    if not commit.isalnum():
        raise JevcError(
            f"`{ref}` names no commit in this repository; if the clone is shallow, fetch it first"
        )
    return commit


def _blobs(root: str, commit: str) -> Iterator[tuple[str, _Blob]]:
    for line in git.run(root, "ls-tree", "-r", "-z", "--long", commit).split(b"\0")[:-1]:
        about, _, path = line.partition(b"\t")
        mode, kind, id, size = about.split()
        if kind == b"blob":
            # git gives no size for a blob that it has lost; reading that one fails.
            known_size = int(size) if size.isdigit() else 0
            yield os.fsdecode(path), _Blob(id, known_size, mode == _LINK_MODE)


def _fetch(requests: IO[bytes], replies: IO[bytes], blob: _Blob) -> bytes:
    requests.write(blob.id + b"\n")
    requests.flush()
    match replies.readline().split():
        case [_, b"blob", size]:
            data = replies.read(int(size))
            if replies.read(1) == b"\n":
                return data
    raise JevcError(f"git could not read the object {blob.id.decode()}")
