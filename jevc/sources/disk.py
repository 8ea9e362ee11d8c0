"""The working tree as a Source. A cached run loads this, so what is slow to import waits."""

import os
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property

from jevc.errors import JevcError
from jevc.limits import FILE_BYTES
from jevc.sources import git
from jevc.sources.read_log import Log, observed

IGNORE_FILE = ".jevcignore"
_NEVER_SOURCES = frozenset((".git", ".hg", "node_modules", "__pycache__"))


class Disk:
    """Each look at the tree is `observed`: that is how the cache knows what a result rests on."""

    missing_help = "restore the file, or correct the path: it is relative to the file that names it"

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self.log: Log = []

    def real_path(self, path: str) -> str:
        """Where `path` leads once symlinks are followed, which must be inside the root."""
        real = os.path.realpath(os.path.join(self.root, path))
        if os.path.commonpath((self.root, real)) != self.root:
            from jevc.files.source import linked_outside

            raise linked_outside(path)
        return real

    @observed
    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        try:
            status = os.stat(os.path.join(self.root, path))
        except PermissionError:
            raise
        except (OSError, ValueError):  # ValueError: a name that no file can have
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        real = self.real_path(path)
        if status.st_size > limit:
            from jevc.files.source import too_large

            raise too_large(path, limit)
        with open(real, "rb") as file:
            return file.read()

    @observed
    def files(self, folder: str = "") -> Sequence[str]:
        from jevc.files.source import under

        return under(self._unignored, folder)

    @observed
    def names(self, folder: str) -> Sequence[str]:
        try:
            return sorted(os.listdir(os.path.join(self.root, folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []

    @observed
    def untracked(self, paths: tuple[str, ...]) -> Sequence[str]:
        """What git must still add for a commit to hold these files: links, and their targets."""
        needed = set()
        for path in paths:
            needed.add(self._relative(self.real_path(path)))
            if os.path.islink(os.path.join(self.root, path)):
                needed.add(path)
        return sorted(needed - git.list_files(self.root, "--cached", "--recurse-submodules"))

    @observed
    def candidates(self) -> Sequence[str]:
        """Every file, before .jevcignore. With that file's content, it decides all of `files`."""
        return self._candidates

    @cached_property
    def _candidates(self) -> list[str]:
        if git.top_level(self.root):
            try:
                return sorted(git.working_files(self.root))
            except JevcError:
                pass  # git is absent, or distrusts this folder: the walk finds a superset
        return sorted(self._walk())

    def _walk(self) -> Iterator[str]:
        for folder, children, names in os.walk(self.root):
            if "pyvenv.cfg" in names and folder != self.root:
                children.clear()
            children[:] = [child for child in children if child not in _NEVER_SOURCES]
            for name in names:
                yield self._relative(os.path.join(folder, name))

    def _relative(self, real: str) -> str:
        return os.path.relpath(real, self.root).replace(os.sep, "/")

    @cached_property
    def _unignored(self) -> Sequence[str]:
        return unignored(self.candidates(), self.read(IGNORE_FILE))


def unignored(paths: Sequence[str], ignore_file: bytes | None) -> Sequence[str]:
    if ignore_file is None:
        return paths
    from pathspec import GitIgnoreSpec

    from jevc.files.text import decode

    try:
        ignored = GitIgnoreSpec.from_lines(decode(ignore_file, IGNORE_FILE).split("\n"))
    except ValueError as error:
        raise JevcError(f"{IGNORE_FILE}: {error}") from None
    return sorted(set(paths).difference(ignored.match_files(paths)))
