"""A commit, or the index from which git makes the next one, as a Source."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property

from jevc.errors import JevcError
from jevc.files.paths import child_names, follow
from jevc.limits import FILE_BYTES
from jevc.sources import git, listing
from jevc.sources.listing import Entry, Listing
from jevc.sources.read_log import observed
from jevc.sources.tree import Tree, within


class _Objects(Tree):
    """Files whose content is in git's objects."""

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        id = self.blob_id(path)
        if id is None:
            return None
        tree, inner = self._owner(self.followed(path))
        data = _content((tree or self).root, inner, id, limit)
        within(limit, len(data), path)
        return data

    @observed
    def blob_id(self, path: str) -> str | None:
        """It stands for the content, so a cached run need not fetch that."""
        entry = self._entry(self.followed(path))
        return None if entry is None or entry.is_link or entry.is_submodule else entry.id

    @observed
    def names(self, folder: str) -> Sequence[str]:
        real = follow(folder, self._link_target)
        if real is None:
            return []
        tree, inner = self._owner(real)
        return child_names(tree._paths(inner, ()), inner) if tree else []

    def is_ignored(self, path: str) -> bool:
        return False

    def _entry(self, real: str) -> Entry | None:
        tree, inner = self._owner(real)
        return tree._listing.entry(inner) if tree else None

    def _paths(self, folder: str, containing: Sequence[str]) -> Sequence[str]:
        return self._listing.paths(folder, containing)

    def _link_target(self, path: str) -> str | None:
        tree, inner = self._owner(os.path.dirname(path))
        if tree is None:
            return None
        inner = f"{inner}/{os.path.basename(path)}".lstrip("/")
        entry = tree._listing.links_and_submodules.get(inner)
        return _target(tree.root, inner, entry.id) if entry and entry.is_link else None

    def _open_submodule(self, path: str, commit: str) -> Tree | None:
        try:
            return Revision(os.path.join(self.root, path), commit)
        except JevcError:  # it has not fetched that commit
            return None


class Revision(_Objects):
    missing_help = "that revision lacks the file: it was not committed, or its submodule is absent"
    view = "commit"

    def __init__(self, root: str, ref: str) -> None:
        super().__init__(root)
        if git.top_level(root) is None:
            raise JevcError("this is not a git repository, so there is no revision to compare with")
        self.commit = _commit(root, ref)

    @cached_property
    def _listing(self) -> Listing:
        return listing.of_commit(self.root, self.commit)


class Staged(_Objects):
    missing_help = "`git add` the file, or correct the path"
    view = "staged"

    @cached_property
    def _listing(self) -> Listing:
        return listing.of_index(self.root)

    @cached_property
    def _announced(self) -> list[str]:
        options = ("-z", "--name-only", "--relative", "--diff-filter=A")
        return git.paths_in(git.run_lightly(self.root, "diff-files", *options))

    def _entry(self, real: str) -> Entry | None:
        """`git add --intent-to-add` lists a file as empty, and no commit takes it."""
        entry = super()._entry(real)
        if entry and git.is_blob(b"", entry.id) and real in self._announced:
            return None
        return entry

    def _paths(self, folder: str, containing: Sequence[str]) -> Sequence[str]:
        return [path for path in super()._paths(folder, containing) if self._holds(path)]

    def _holds(self, path: str) -> bool:
        return path in self._listing.links_and_submodules or self._entry(path) is not None


def _content(root: str, path: str, id: str, limit: int) -> bytes:
    """From the disk if that has the same content, as it mostly does: that spares a process."""
    full = os.path.join(root, path)
    if os.path.isfile(full) and os.path.getsize(full) <= limit:
        with open(full, "rb") as file:
            data = file.read()
        if git.is_blob(data, id):
            return data
    return git.blob(root, id, path)


def _target(root: str, path: str, id: str) -> str:
    full = os.path.join(root, path)
    if os.path.islink(full) and git.is_blob(os.fsencode(os.readlink(full)), id):
        return os.readlink(full)
    return os.fsdecode(git.blob(root, id))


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
