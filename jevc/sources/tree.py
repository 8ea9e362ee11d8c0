"""What the disk, git's index and a commit share as Sources: links, submodules and .jevcignore.

Each look at a tree is `observed`: that is how the cache knows what a result rests on.
A cached run loads this, so what is slow to import waits.
"""

from __future__ import annotations

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from jevc.errors import JevcError
from jevc.files.paths import follow, under
from jevc.limits import FILE_BYTES
from jevc.sources.listing import Listing
from jevc.sources.read_log import Log, observed

IGNORE_FILE = ".jevcignore"


class Tree(ABC):
    missing_help: str
    view: str  # which files it shows; the cache keeps the results of each view apart

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self.log: Log = []
        self._submodules: dict[str, Tree | None] = {}

    @abstractmethod
    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None: ...

    @abstractmethod
    def names(self, folder: str) -> Sequence[str]: ...

    @abstractmethod
    def is_ignored(self, path: str) -> bool: ...

    def files(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        return self._unignored(self.candidates(folder, tuple(containing)))

    def linked_folders(self, folder: str) -> Sequence[str]:
        folders = self._unignored([f"{path}/" for path in self.linked_candidates(folder)])
        return [path.removesuffix("/") for path in folders]

    def submodule_of(self, path: str) -> str | None:
        """The submodule of this repository that is `path`, or holds it."""
        while path:
            entry = self._listing.links_and_submodules.get(path)
            if entry and entry.is_submodule:
                return path
            path = posixpath.dirname(path)
        return None

    @observed
    def followed(self, path: str) -> str:
        real = follow(path, self._link_target)
        if real is None:
            raise outside(path)
        return real

    @observed
    def candidates(self, folder: str, containing: tuple[str, ...]) -> Sequence[str]:
        """`files`, before .jevcignore."""
        tree, inner = self._owner(self.followed(folder))
        if tree is self and inner == folder:
            return self._paths(folder, containing)
        paths = tree._paths(inner, ()) if tree else []
        return under(_moved(paths, inner, folder), "", containing)

    @observed
    def linked_candidates(self, folder: str) -> Sequence[str]:
        """`linked_folders`, before .jevcignore."""
        tree, inner = self._owner(self.followed(folder))
        paths = _moved(tree._links(inner), inner, folder) if tree else []
        return [path for path in paths if self._leads_to_folder(path)]

    @cached_property
    @abstractmethod
    def _listing(self) -> Listing: ...

    @abstractmethod
    def _paths(self, folder: str, containing: Sequence[str]) -> Sequence[str]:
        """In this repository alone, and through no link."""

    @abstractmethod
    def _link_target(self, path: str) -> str | None: ...

    @abstractmethod
    def _open_submodule(self, path: str, commit: str) -> Tree | None: ...

    def _links(self, folder: str) -> Sequence[str]:
        """With the submodules."""
        return under(sorted(self._listing.links_and_submodules), folder)

    def _owner(self, real: str) -> tuple[Tree | None, str]:
        """The repository that holds a path, and the path in it. None is not checked out."""
        folder = self.submodule_of(real)
        if folder is None:
            return self, real
        submodule = self._submodule(folder, self._listing.links_and_submodules[folder].id)
        inner = real[len(folder) + 1 :]
        return submodule._owner(inner) if submodule else (None, inner)

    def _submodule(self, path: str, commit: str) -> Tree | None:
        if path not in self._submodules:
            is_checked_out = os.path.exists(os.path.join(self.root, path, ".git"))
            self._submodules[path] = self._open_submodule(path, commit) if is_checked_out else None
        return self._submodules[path]

    def _leads_to_folder(self, path: str) -> bool:
        real = follow(path, self._link_target)
        if real is None:
            return os.path.isdir(os.path.join(self.root, path))
        return self._owner(real)[1] == "" or bool(self.names(real))

    def _unignored(self, paths: Sequence[str]) -> Sequence[str]:
        ignore_file = self.read(IGNORE_FILE)
        if ignore_file is None:
            return paths
        matches = _matcher(ignore_file)
        return [path for path in paths if not matches(path)]


def outside(path: str) -> JevcError:
    from jevc.files.source import linked_outside

    return linked_outside(path)


def within(limit: int, size: int, path: str) -> None:
    if size > limit:
        from jevc.files.source import too_large

        raise too_large(path, limit)


def _moved(paths: Sequence[str], old_folder: str, new_folder: str) -> list[str]:
    return [posixpath.join(new_folder, path[len(old_folder) :].lstrip("/")) for path in paths]


@lru_cache(maxsize=4)
def _matcher(ignore_file: bytes) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    from jevc.files.text import decode

    try:
        rules = GitIgnoreSpec.from_lines(decode(ignore_file, IGNORE_FILE).split("\n"))
    except ValueError as error:
        raise JevcError(f"{IGNORE_FILE}: {error}") from None
    # The rules are UTF-8, whatever encoding the locale gives to the names of files.
    return lambda path: rules.match_file(os.fsencode(path).decode(errors="surrogateescape"))
