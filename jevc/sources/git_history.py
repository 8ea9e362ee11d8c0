"""A repository's objects and commits, read with plumbing so that no setting changes a result."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import IO, NamedTuple

from jevc.errors import JevcError
from jevc.sources import git

# What every diff takes: ids and paths alone, whatever drivers and submodule settings there are.
RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--ignore-submodules=none")

_WRITTEN_BY_GIT = re.compile(
    r"(fixup|squash|amend)! |(Revert|Reapply) \""
    r"|Merge (branch|branches|remote-tracking branch|tag|commit) '"
)
_AS_STORED = {"GIT_NO_REPLACE_OBJECTS": "1"}  # `git replace` must not change what is judged
_CHUNK_BYTES = 2**20
_TREES_KEPT = 4096


class StoredCommit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]  # as it was made, even where a shallow clone lacks them
    author: str  # `Name <address>`
    message: str


class Repository:
    """One git process serves every object. Paths given to git start at its top level."""

    def __init__(self, root: str, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.root = root
        self.top = git.top_level(root) or root
        folder = git.from_top_level(root, "")
        self.prefix = "" if folder == "." else f"{folder}/"  # of the root, from the top level
        self._requests = requests
        self._replies = replies
        self.tree = lru_cache(_TREES_KEPT)(self._tree)

    def run(self, *args: str, stdin: str = "") -> bytes:
        return git.run(self.top, *args, stdin=stdin.encode(), env=_AS_STORED)

    def ask(self, *args: str) -> str | None:
        """What a command prints; None if it fails, which is how git says that there is none."""
        try:
            return os.fsdecode(self.run(*args)).removesuffix("\n")
        except JevcError:
            return None

    def read(self, name: str, limit: int) -> bytes:
        """An object's bytes. Of one that is larger than `limit`, the first `limit` + 1."""
        found = self._object(name, limit)
        if found is None:
            raise JevcError(f"git could not read the object {name}", help="run `git fsck`")
        return found[1]

    def commit(self, name: str) -> StoredCommit | None:
        found = self._object(f"{name}^{{commit}}")
        if found is None:
            return None
        id, data = found
        head, _, message = data.partition(b"\n\n")
        headers: dict[bytes, list[bytes]] = {}
        for line in head.split(b"\n"):
            key, _, value = line.partition(b" ")
            headers.setdefault(key, []).append(value)
        encoding = headers.get(b"encoding", [b"utf-8"])[0].decode(errors="replace")
        author = decoded(headers.get(b"author", [b""])[0], encoding)
        parents = tuple(parent.decode() for parent in headers.get(b"parent", ()))
        tree = headers[b"tree"][0].decode()
        return StoredCommit(id, tree, parents, without_date(author), decoded(message, encoding))

    def commits(self, *options: str) -> list[StoredCommit]:
        """Those that `git rev-list` selects, newest first."""
        ids = self.run("rev-list", *options, "--").decode().split()
        return list(filter(None, map(self.commit, ids)))

    @cached_property
    def head(self) -> StoredCommit | None:
        """None before the first commit."""
        return self.commit("HEAD")

    @cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").decode().strip()

    @cached_property
    def cut_at(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks."""
        path = os.path.join(self.top, self.ask("rev-parse", "--git-path", "shallow") or "")
        if not os.path.isfile(path):
            return frozenset()
        with open(path, encoding="ascii") as file:
            return frozenset(file.read().split())

    def branch(self) -> str | None:
        name = self.ask("symbolic-ref", "--quiet", "HEAD")
        return name and name.removeprefix("refs/heads/")

    def _tree(self, id: str) -> dict[str, tuple[bytes, str]]:
        """The mode and the id of each name in one folder."""
        found = self._object(f"{id}^{{tree}}")
        if found is None:
            raise JevcError(f"git could not read the tree {id}", help="run `git fsck`")
        entry = rb"(\d+) ([^\0]+)\0(.{%d})" % (len(found[0]) // 2)
        entries = re.findall(entry, found[1], re.DOTALL)
        return {os.fsdecode(name): (mode, raw_id.hex()) for mode, name, raw_id in entries}

    def _object(self, name: str, limit: int | None = None) -> tuple[str, bytes] | None:
        try:
            self._requests.write(f"{name}\n".encode())
            self._requests.flush()
            header = self._replies.readline().split()
        except BrokenPipeError:
            header = []
        if not header:
            self.run("rev-parse", "--git-dir")  # a git that cannot run says why itself
            raise JevcError(f"git stopped while reading {name}", help="run `git fsck`")
        if len(header) != 3:
            return None
        size = int(header[2])
        kept = size if limit is None else min(size, limit + 1)
        data = self._replies.read(kept)
        for left in range(size + 1 - kept, 0, -_CHUNK_BYTES):  # the rest, and a line end
            if not self._replies.read(min(left, _CHUNK_BYTES)):
                raise JevcError(f"git stopped while reading {name}", help="run `git fsck`")
        return header[0].decode(), data


@contextmanager
def open_repository(root: str) -> Iterator[Repository]:
    top = git.top_level(root)
    if top is None:
        raise JevcError("this is not a git repository, so it has no change to judge")
    with git.start(top, "cat-file", "--batch", env=_AS_STORED) as process:
        assert process.stdin and process.stdout
        yield Repository(root, process.stdin, process.stdout)


def touched_paths(repository: Repository, commits: Sequence[StoredCommit]) -> dict[str, list[str]]:
    """By commit id, the paths under the root in which it differs from each of its parents."""
    options = ("--stdin", "--root", "--always", "-c", "--no-renames")
    ids = "".join(f"{commit.id}\n" for commit in commits)
    fields = iter(repository.run("diff-tree", *RAW, *options, stdin=ids).split(b"\0")[:-1])
    touched: dict[str, list[str]] = {}
    for field in fields:
        if not field.startswith(b":"):
            paths = touched.setdefault(field.decode(), [])
            continue
        path = os.fsdecode(next(fields))
        if path.startswith(repository.prefix):
            paths.append(path.removeprefix(repository.prefix))
    return touched


def is_written_by_git(message: str, is_merge: bool = False) -> bool:
    return bool(_WRITTEN_BY_GIT.match(message)) or (is_merge and message.startswith("Merge "))


def without_date(identity: str) -> str:
    return identity[: identity.rfind(">") + 1]


def decoded(data: bytes, encoding: str = "utf-8") -> str:
    try:
        text = data.decode(encoding, "replace")
    except LookupError:
        text = data.decode("utf-8", "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n")
