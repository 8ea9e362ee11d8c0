"""The files that differ between two git trees, or between a tree and the index."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from jevc.errors import JevcError
from jevc.limits import FILE_BYTES
from jevc.program.change import FileChange, Texts, Unreadable, no_text
from jevc.sources.git_history import RAW, Repository, StoredCommit, decoded

INDEX = None  # in place of the newer tree
TOO_LARGE = f"the file is larger than {FILE_BYTES // 2**20} MiB"

_RENAMES = ("--find-renames", "-l1000")  # git's own default, which a setting could lower
_NO_CONTENT = ("000000", "160000")  # the modes of an absent file and of a submodule
_SNIFFED_BYTES = 8000  # a NUL among these makes a file binary, as it does for git
_FOLDER_MODE = b"40000"
_TEXTLESS = ("linguist-generated", "linguist-vendored")
_ATTRIBUTE_LINE = re.compile(r'^[ \t]*(?:"([^"\n]+)"|([^\s#]\S*))[ \t]+(.*linguist-.*)', re.M)


class Entry(NamedTuple):
    """One line of a raw diff. Paths are from the root."""

    status: str  # git's letter
    old_path: str
    path: str
    old_blob: str | None
    blob: str | None


def differences(
    repository: Repository, old: str, new: str | None, pathspecs: Sequence[str] = ()
) -> list[Entry]:
    options = [*RAW, *_RENAMES, f"--relative={repository.prefix}"]
    if new is INDEX:
        command = ["diff-index", "--cached", "--ita-invisible-in-index", *options, old]
    else:
        command = ["diff-tree", *options, old, str(new)]
    fields = iter(repository.run(*command, "--", *pathspecs).split(b"\0")[:-1])
    return [_entry(field, fields) for field in fields]


def first_parent_differences(
    repository: Repository, commits: Sequence[StoredCommit]
) -> dict[str, list[Entry]]:
    """By commit id, all from one git process."""
    options = ("--stdin", "--root", "--always", *_RENAMES, f"--relative={repository.prefix}")
    pairs = "".join(" ".join((commit.id, *commit.parents[:1])) + "\n" for commit in commits)
    fields = iter(repository.run("diff-tree", *RAW, *options, stdin=pairs).split(b"\0")[:-1])
    by_commit: dict[str, list[Entry]] = {}
    for field in fields:
        if field.startswith(b":"):
            by_commit[next(reversed(by_commit))].append(_entry(field, fields))
        else:
            by_commit[field.decode()] = []
    return by_commit


def file_changes(repository: Repository, base: str, entries: Sequence[Entry]) -> list[FileChange]:
    """`base` is the older tree. It alone says what is generated, so no change exempts itself."""
    attributes = Attributes(repository, base)
    files = []
    for entry in entries:
        texts = partial(_texts, repository, attributes, entry)
        if entry.status == "R":  # its text is compared under the new path
            files.append(FileChange(entry.old_path, "deleted", no_text))
        if entry.status in "AR":
            files.append(FileChange(entry.path, "created", texts))
        elif entry.status == "D":
            files.append(FileChange(entry.path, "deleted", texts))
        else:
            files.append(FileChange(entry.path, "modified", texts))
    return files


def _entry(about: bytes, fields: Iterator[bytes]) -> Entry:
    old_mode, mode, old_blob, blob, status = about[1:].decode().split()
    old_path = path = os.fsdecode(next(fields))
    if status == "U":
        raise JevcError(f"{path} has an unresolved conflict", help="resolve it, and `git add` it")
    if status.startswith("R"):
        path = os.fsdecode(next(fields))
    before = None if old_mode in _NO_CONTENT else old_blob
    after = None if mode in _NO_CONTENT else blob
    return Entry(status[0], old_path, path, before, after)


def text_of(data: bytes) -> str:
    """Empty for a binary file. Raises Unreadable for a text that is too large."""
    if b"\0" in data[:_SNIFFED_BYTES]:
        return ""
    if len(data) > FILE_BYTES:
        raise Unreadable(TOO_LARGE)
    return decoded(data)


def _texts(repository: Repository, attributes: "Attributes", entry: Entry) -> Texts:
    if attributes.is_textless(entry.path):
        return no_text()
    before = after = b""
    was_textless = entry.old_path != entry.path and attributes.is_textless(entry.old_path)
    if entry.old_blob and not was_textless:
        before = repository.read(entry.old_blob, FILE_BYTES)
    if entry.blob:
        after = repository.read(entry.blob, FILE_BYTES)
    return Texts(text_of(before), text_of(after))


class Attributes:
    """The .gitattributes of one tree. `git check-attr` would add the user's own attribute files."""

    def __init__(self, repository: Repository, base: str) -> None:
        self._repository = repository
        self._base = base
        self._attribute_lines: dict[str, list[tuple[str, str, str]]] = {}

    def is_textless(self, path: str) -> bool:
        names = (self._repository.prefix + path).split("/")
        marks: dict[str, bool] = {}
        tree = self._base
        for depth, name in enumerate(names):
            folder = self._repository.tree(tree)
            if ".gitattributes" in folder:
                marks |= self._marks(folder[".gitattributes"][1], names[depth:])
            mode, tree = folder.get(name, (b"", ""))
            if mode != _FOLDER_MODE:
                break
        return any(marks.get(attribute) for attribute in _TEXTLESS)

    def _marks(self, blob: str, names: list[str]) -> dict[str, bool]:
        """Whether one .gitattributes sets or clears each attribute. The last line wins."""
        if blob not in self._attribute_lines:
            text = decoded(self._repository.read(blob, FILE_BYTES))
            self._attribute_lines[blob] = _ATTRIBUTE_LINE.findall(text)
        marks = {}
        for quoted, bare, settings in self._attribute_lines[blob]:
            if not _matches(quoted or bare, names):
                continue
            for setting in settings.split():
                attribute, _, value = setting.partition("=")
                marks[attribute.lstrip("-!")] = attribute in _TEXTLESS and value != "false"
        return marks


def _matches(pattern: str, names: list[str]) -> bool:
    """As in .gitattributes, where a folder's name does not take in its contents."""
    if "/" not in pattern:
        return fnmatchcase(names[-1], pattern)
    left = {0}  # how many names the parts so far may have used up
    *parts, last = pattern.removeprefix("/").split("/")
    for part in parts:
        if part == "**":
            left = set(range(min(left, default=len(names)), len(names)))
        else:
            left = {at + 1 for at in left if at < len(names) - 1 and fnmatchcase(names[at], part)}
    if last == "**":
        return bool(left)
    return len(names) - 1 in left and fnmatchcase(names[-1], last)
