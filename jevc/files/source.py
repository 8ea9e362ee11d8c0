"""The one way in for files. Every path is relative to the root and uses `/`."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from jevc.files.naming import GENERATED, REDUCER
from jevc.files.paths import child_names, under
from jevc.findings.catalog.files import BAD_SYNTAX, OUTSIDE_ROOT, OVER_LIMIT
from jevc.findings.model import InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES, FILE_BYTES


class Source(Protocol):
    """The disk, Bazel's list, a git revision, or any of them with pending edits."""

    missing_help: str  # what to do about a file that `read` does not find

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        """The file's bytes, or None. Raises InvalidInput past `limit` or outside the root."""

    def files(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        """The sorted paths at any depth under `folder` that discovery and globs may see.

        Give `containing` where you can: only paths that hold one of those strings are listed, so
        a cached result outlives a new file of any other name. A linked folder is not entered.
        """

    def names(self, folder: str) -> Sequence[str]:
        """The sorted names directly in `folder`, ignored ones included."""

    def linked_folders(self, folder: str) -> Sequence[str]:
        """The submodules and the links to folders, at any depth. `files` lists each on request."""
        return ()

    def followed(self, path: str) -> str:
        """Where `path` leads once links are followed. Raises InvalidInput outside the root."""
        return path

    def is_ignored(self, path: str) -> bool:
        """Whether the file is here, and git keeps it, or a link on the way, from every clone."""
        return False


class Overlay:
    """A source with some files replaced, added or (as None) removed. With no base, only those."""

    def __init__(self, edits: Mapping[str, bytes | None], base: Source | None = None) -> None:
        self._edits = edits
        self._base = base or _Empty()
        self.missing_help = self._base.missing_help

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        if path not in self._edits:
            return self._base.read(path, limit)
        data = self._edits[path]
        if data is not None and len(data) > limit:
            raise too_large(path, limit)
        return data

    def files(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        paths = set(self._base.files(folder, containing))
        paths.update(under(sorted(self._edits), folder, containing))
        return sorted(filter(self._is_kept, paths))

    def names(self, folder: str) -> Sequence[str]:
        names = {*self._base.names(folder), *child_names(sorted(self._edits), folder)}
        return sorted(name for name in names if self._is_kept(posixpath.join(folder, name)))

    def linked_folders(self, folder: str) -> Sequence[str]:
        return self._base.linked_folders(folder)

    def followed(self, path: str) -> str:
        return path if path in self._edits else self._base.followed(path)

    def is_ignored(self, path: str) -> bool:
        return self._base.is_ignored(path)

    def _is_kept(self, path: str) -> bool:
        return self._edits.get(path, b"") is not None


class _Empty(Source):
    missing_help = "correct the path"

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        return None

    def files(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        return ()

    def names(self, folder: str) -> Sequence[str]:
        return ()


class Watched(Overlay):
    """A source that notes which files were found in it."""

    def __init__(self, base: Source) -> None:
        super().__init__({}, base)
        self.found: set[str] = set()

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        data = super().read(path, limit)
        if data is not None:
            self.found.add(path)
        return data


def resolve(written: str, at: Location) -> str:
    """The root-relative form of a path written at `at`, relative to that file."""
    if re.search(r"[\x00-\x1f]", written):
        help = "separate folders with `/`: between double quotes, YAML reads `\\` as an escape"
        raise InvalidInput(BAD_SYNTAX.at(at, "this path holds a control character", help))
    path = posixpath.normpath(posixpath.join(posixpath.dirname(at.file), written))
    if path.startswith("/") or path.partition("/")[0] == ".." or written.startswith("~/"):
        message = f"`{written}` is outside the project's root"
        help = "write a path inside the root, relative to this file"
        raise InvalidInput(OUTSIDE_ROOT.at(at, message, help))
    return "" if path == "." else path


def relative(path: str, folder: str) -> str:
    """`path` as seen from `folder`, both relative to the root."""
    return posixpath.relpath(f"/{path}", f"/{folder}")


def linked_outside(path: str) -> InvalidInput:
    message = f"`{path}` is a link to a place outside the project's root"
    help = "keep the file inside the root, or widen the root with `--root`"
    return InvalidInput(OUTSIDE_ROOT.at(Location(path), message, help))


def too_large(path: str, limit: int) -> InvalidInput:
    message = f"the file is larger than {limit // 2**20} MiB"
    return InvalidInput(OVER_LIMIT.at(Location(path), message, "split it"))


def holds_artifacts(source: Source, folder: str) -> bool:
    """Told by the reducer, since decisions.json may be damaged, in conflict or a mere copy."""
    reducer = source.read(posixpath.join(folder, REDUCER), DATA_FILE_BYTES) or b""
    return GENERATED.encode() in reducer
