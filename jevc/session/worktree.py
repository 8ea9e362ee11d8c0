"""The files on disk, as a change would hold them."""

import os
import posixpath
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from jevc.errors import JevcError
from jevc.files import globs
from jevc.files.naming import CASES_SUFFIX, OWN_SUFFIXES, REDUCER
from jevc.limits import FILE_BYTES
from jevc.program.change import Unreadable
from jevc.program.model import Pattern
from jevc.program.stored import FILE_NAME
from jevc.sources import git
from jevc.sources.git_changes import Attributes, text_of
from jevc.sources.git_history import open_repository


class Worktree:
    """Paths are from the root. What git ignores is passed over, unless a glob names it."""

    def __init__(self, root: str, patterns: Collection[Pattern] = ()) -> None:
        self._root = root
        self._patterns = patterns

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self._root, path))

    def stored_text(self, path: str) -> str | None:
        """What git would store: of a link, its target. Raises Unreadable."""
        real = os.path.join(self._root, path)
        if os.path.islink(real):
            return os.readlink(real)
        if not os.path.isfile(real):
            return None
        try:
            with open(real, "rb") as file:
                return text_of(file.read(FILE_BYTES + 1))
        except OSError as error:
            raise Unreadable(f"the file cannot be read: {error.strerror}") from None

    def files_under(self, path: str) -> Iterator[str]:
        """The file itself, or those in the folder."""
        real = os.path.join(self._root, path)
        if os.path.islink(real) or os.path.isfile(real):
            yield path
            return
        for folder, children, names in os.walk(real):
            inner = os.path.relpath(folder, self._root).replace(os.sep, "/")
            if self._is_passed_over(inner):
                children.clear()
                continue
            children[:] = sorted(set(children) - {".git"})
            for name in sorted(names):
                yield posixpath.normpath(f"{inner}/{name}")

    def paths_like(self, glob: str, with_folders: bool) -> Iterator[str]:
        """What a shell makes of it, where only `*` is special."""
        from glob import escape, iglob

        for found in sorted(iglob("*".join(map(escape, glob.split("*"))), root_dir=self._root)):
            path, real = found.replace(os.sep, "/"), os.path.join(self._root, found)
            is_folder = os.path.isdir(real) and not os.path.islink(real)
            if (with_folders or not is_folder) and not self._is_passed_over(path):
                yield path

    def is_textless(self, path: str) -> bool:
        """Whether it is jevc's own, or HEAD marks it as generated or vendored."""
        if self.is_jevcs_own(path):
            return True
        if not self._may_be_marked(path):  # this spares most calls a run of git
            return False
        with open_repository(self._root) as repository:
            head = repository.head
            return head is not None and Attributes(repository, head.tree).is_textless(path)

    def is_ignored(self, path: str) -> bool:
        """Whether no commit would hold this file, and no glob asks for it all the same."""
        names = path.split("/")
        folders = ["/".join(names[:end]) + "/" for end in range(1, len(names))]
        ignored = git.ignored(self._root, [*folders, path])
        if path not in ignored:
            return False
        outermost = min(ignored, key=len).removesuffix("/")
        name = posixpath.basename(outermost)
        return not any(fnmatchcase(name, glob) for glob in self._names_in_globs - {"*", "**"})

    def is_jevcs_own(self, path: str) -> bool:
        """A spec, its cases and its artifacts quote the very things that the rules ban."""
        if path.endswith((*OWN_SUFFIXES, CASES_SUFFIX)):
            return True
        folder = posixpath.dirname(path)
        return all(self.exists(posixpath.join(folder, name)) for name in (REDUCER, FILE_NAME))

    def _is_passed_over(self, path: str) -> bool:
        """Such as `node_modules` and `__pycache__`, whose files are in no commit."""
        while path and path not in self._ignored_folders:
            path = posixpath.dirname(path)
        return bool(path) and posixpath.basename(path) not in self._names_in_globs

    @cached_property
    def _names_in_globs(self) -> set[str]:
        names: set[str] = set()
        for pattern in self._patterns:
            for glob in globs.parse((*pattern.changes, *pattern.creates, *pattern.deletes)):
                names.update(() if glob.negated else glob.route.names)
        return names

    @cached_property
    def _ignored_folders(self) -> set[str]:
        options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        try:
            listed = git.paths_in(git.run(self._root, "ls-files", *options))
        except JevcError:  # this is no repository
            return set()
        # That also lists a folder which is not ignored itself, if all of its files are.
        return git.ignored(self._root, [path[:-1] for path in listed if path.endswith("/")])

    def _may_be_marked(self, path: str) -> bool:
        top = git.top_level(self._root)
        folder = git.from_top_level(self._root, path)
        while top and folder:
            folder = posixpath.dirname(folder)
            attributes = os.path.join(top, folder, ".gitattributes")
            if os.path.isfile(attributes):
                with open(attributes, "rb") as file:
                    if b"linguist-" in file.read():
                        return True
        return False


def reflog_length(root: str) -> int:
    try:
        return int(git.run(root, "rev-list", "--walk-reflogs", "--count", "HEAD", "--"))
    except JevcError:  # before the first commit
        return 0
