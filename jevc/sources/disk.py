"""The working tree as a Source, and as a full checkout of it would be.

So a file that a sparse checkout leaves out is read from git, and so is a link that
`core.symlinks=false` has made a text file.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property

from jevc.errors import JevcError
from jevc.files.paths import child_names, follow, under
from jevc.limits import FILE_BYTES
from jevc.sources import git, listing
from jevc.sources.listing import Entry, Listing
from jevc.sources.read_log import observed
from jevc.sources.tree import Tree, outside, within

_NEVER_SOURCES = frozenset((".git", ".hg", "node_modules", "__pycache__"))
_LONGEST_LINK = 4096


class Disk(Tree):
    missing_help = (
        "restore the file or check out its submodule, "
        "or correct the path: it is relative to the file that names it"
    )
    view = "disk"

    def real_path(self, path: str) -> str:
        """Where `path` leads once symlinks are followed, which must be inside the root."""
        real = os.path.realpath(os.path.join(self.root, path))
        if os.path.commonpath((self.root, real)) != self.root:
            raise outside(path)
        if self._unmade_links:
            return os.path.normpath(os.path.join(self.root, self.followed(self._relative(real))))
        return real

    @observed
    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        try:
            real = self.real_path(path)
            status = os.stat(real)
        except FileNotFoundError:
            return self._read_skipped(path, limit)
        except JevcError:
            if os.path.isfile(os.path.join(self.root, path)):
                raise
            return None
        except PermissionError:
            raise
        except (OSError, ValueError):  # ValueError: a name that no file can have
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        within(limit, status.st_size, path)
        with open(real, "rb") as file:
            return file.read()

    @observed
    def names(self, folder: str) -> Sequence[str]:
        real = follow(folder, self._link_target)
        if real is None:
            real = folder
        try:
            names = os.listdir(os.path.join(self.root, real))
        except (FileNotFoundError, NotADirectoryError):
            names = []
        if self._listing.skips_any(real):
            skipped = [path for path in self._listing.paths(real) if self._is_skipped(path)]
            names += child_names(skipped, real)
        return sorted(set(names))

    @observed
    def is_ignored(self, path: str) -> bool:
        for needed in self.needed_for(path):
            tree, inner = self._owner(needed)
            if isinstance(tree, Disk) and tree._ignores(inner):
                return True
        return False

    @observed
    def untracked(self, paths: tuple[str, ...]) -> Sequence[str]:
        """What git must still add for a commit to hold these files: links, and their targets."""
        lacking = set()
        for path in paths:
            for needed in self.needed_for(path):
                tree, inner = self._owner(needed)
                if tree is None or tree._listing.entry(inner) is None:
                    lacking.add(needed)
        return sorted(lacking)

    def needed_for(self, path: str) -> list[str]:
        """Each link on the way to a file, and then the file."""
        needed = []

        def noting(step: str) -> str | None:
            target = self._link_target(step)
            if target is not None:
                needed.append(step)
            return target

        real = follow(path, noting)
        return [*needed, real] if real else needed

    @property
    def is_sparse(self) -> bool:
        return self._listing.skips_any()

    @cached_property
    def _index(self) -> Listing | None:
        try:
            return listing.of_index(self.root) if git.top_level(self.root) else None
        except JevcError:  # git is absent, or distrusts this folder: the walk finds a superset
            return None

    @cached_property
    def _listing(self) -> Listing:
        return self._index or Listing()

    @cached_property
    def _others(self) -> Sequence[str]:
        """The files that git neither tracks nor ignores."""
        if self._index is None:
            return sorted(self._walk())
        output = git.run_lightly(self.root, "ls-files", "-z", "--others", "--exclude-standard")
        return sorted(git.paths_in(output))

    @cached_property
    def _other_set(self) -> frozenset[str]:
        return frozenset(self._others)

    @cached_property
    def _unmade_links(self) -> dict[str, str]:
        """The target of each link that git has, and that is no link on the disk."""
        targets = {}
        for path, entry in self._listing.links_and_submodules.items():
            target = self._unmade_target(path, entry) if entry.is_link else None
            if target is not None:
                targets[path] = os.fsdecode(target)
        return targets

    def _unmade_target(self, path: str, entry: Entry) -> bytes | None:
        try:
            if not stat.S_ISREG(os.lstat(os.path.join(self.root, path)).st_mode):
                return None
            with open(os.path.join(self.root, path), "rb") as file:
                text = file.read(_LONGEST_LINK)
        except OSError:
            return git.blob(self.root, entry.id) if entry.is_skipped else None
        return text if git.is_blob(text, entry.id) else None  # else a real file has replaced it

    def _paths(self, folder: str, containing: Sequence[str]) -> Sequence[str]:
        tracked = [path for path in self._listing.paths(folder, containing) if self._exists(path)]
        return sorted([*tracked, *under(self._others, folder, containing)])

    def _links(self, folder: str) -> Sequence[str]:
        links = [path for path in super()._links(folder) if self._exists(path)]
        links += [path for path in under(self._others, folder) if self._link_target(path)]
        return sorted(links)

    def _link_target(self, path: str) -> str | None:
        full = os.path.join(self.root, path)
        try:
            target = os.readlink(full)
        except (OSError, ValueError):
            return self._unmade_links.get(path)
        folder = os.path.dirname(full)
        if os.path.isabs(target):  # it may still lead into the root
            target = os.path.relpath(os.path.realpath(target), folder)
        return target.replace(os.sep, "/")

    def _open_submodule(self, path: str, commit: str) -> Tree | None:
        return type(self)(os.path.join(self.root, path))

    def _ignores(self, path: str) -> bool:
        if self._index is None or self._index.entry(path) or path in self._other_set:
            return False
        # git has the last word, since the disk may take two spellings for one name.
        full = os.path.join(self.root, path)
        is_file = os.path.isfile(full) or os.path.islink(full)
        return is_file and bool(git.ignored(self.root, [path]))

    def _exists(self, path: str) -> bool:
        return os.path.lexists(f"{self.root}/{path}") or self._is_skipped(path)

    def _is_skipped(self, path: str) -> bool:
        entry = self._listing.entry(path)
        return entry is not None and entry.is_skipped

    def _read_skipped(self, path: str, limit: int) -> bytes | None:
        real = self._relative(self.real_path(path))
        entry = self._listing.entry(real)
        if entry is None or not entry.is_skipped or entry.is_submodule:
            return None
        data = git.blob(self.root, entry.id, real)
        within(limit, len(data), path)
        return data

    def _walk(self) -> Iterator[str]:
        for folder, children, names in os.walk(self.root):
            if "pyvenv.cfg" in names and folder != self.root:
                children.clear()
            children[:] = [child for child in children if child not in _NEVER_SOURCES]
            links = [child for child in children if os.path.islink(os.path.join(folder, child))]
            for name in names + links:
                yield self._relative(os.path.join(folder, name))

    def _relative(self, real: str) -> str:
        return os.path.relpath(real, self.root).replace(os.sep, "/")


class Tracked(Disk):
    """The working tree, in which discovery and globs see no file that git does not track."""

    view = "tracked"

    @cached_property
    def _others(self) -> Sequence[str]:
        return []
