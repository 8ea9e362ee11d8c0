"""The working tree as a Source."""

import os
import stat
from collections.abc import Iterator, Sequence

from jevc.diagnostics.model import InvalidInput, Location
from jevc.errors import JevcError
from jevc.files.checks import OUTSIDE_ROOT
from jevc.files.source import too_large, under
from jevc.files.text import decode
from jevc.limits import FILE_BYTES
from jevc.project import git

IGNORE_FILE = ".jevcignore"
_NEVER_SOURCES = frozenset((".git", ".hg", "node_modules", "__pycache__"))


class Disk:
    missing_help = "restore the file, or correct the path: it is relative to the file that names it"

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self._files: list[str] | None = None

    def real_path(self, path: str) -> str:
        """Where `path` leads once symlinks are followed, which must be inside the root."""
        real = os.path.realpath(os.path.join(self.root, path))
        if os.path.commonpath((self.root, real)) != self.root:
            message = f"`{path}` is a link to a place outside the project's root"
            help = "keep the file inside the root, or widen the root with `--root`"
            raise InvalidInput(OUTSIDE_ROOT.at(Location(path), message, help))
        return real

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
            raise too_large(path, limit)
        with open(real, "rb") as file:
            return file.read()

    def files(self, folder: str = "") -> Sequence[str]:
        if self._files is None:
            self._files = sorted(self._unignored(self._candidates()))
        return under(self._files, folder)

    def names(self, folder: str) -> Sequence[str]:
        try:
            return sorted(os.listdir(os.path.join(self.root, folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _candidates(self) -> set[str]:
        if git.top_level(self.root):
            try:
                listed = git.list_files(self.root, "--cached", "--others", "--exclude-standard")
                return listed - git.list_files(self.root, "--deleted")
            except JevcError:
                pass  # git is absent, or distrusts this folder: the walk finds a superset
        return set(self._walk())

    def _walk(self) -> Iterator[str]:
        for folder, children, names in os.walk(self.root):
            is_environment = "pyvenv.cfg" in names and folder != self.root
            children[:] = [] if is_environment else [c for c in children if c not in _NEVER_SOURCES]
            for name in names:
                yield os.path.relpath(os.path.join(folder, name), self.root).replace(os.sep, "/")

    def _unignored(self, paths: set[str]) -> set[str]:
        if (data := self.read(IGNORE_FILE)) is None:
            return paths
        from pathspec import GitIgnoreSpec

        try:
            ignored = GitIgnoreSpec.from_lines(decode(data, IGNORE_FILE).split("\n"))
        except ValueError as error:
            raise JevcError(f"{IGNORE_FILE}: {error}") from None
        return paths.difference(ignored.match_files(paths))
