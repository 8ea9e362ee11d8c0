"""A change, whether it comes from git, from a tool call or from a case."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple


class Unreadable(Exception):
    """A file's text cannot be had. The message says why."""


class Texts(NamedTuple):
    """Both are empty for a file with no text, such as a binary one."""

    before: str
    after: str

    def themselves(self) -> "Texts":
        """A `FileChange.texts` for texts that are at hand."""
        return self


class FileChange(NamedTuple):
    """A rename deletes one path, with no text, and creates another, whose `before` is the old's."""

    path: str
    status: Literal["created", "modified", "deleted"] | None  # None: a call may not show which
    texts: Callable[[], Texts]  # may raise Unreadable


class Commit(NamedTuple):
    id: str
    message: str | None  # None if git wrote it, or if it is not known
    author: str | None
    files: Mapping[str, FileChange]  # by path: what this commit did


class PullRequest(NamedTuple):
    title: str | None
    body: str | None
    labels: Sequence[str] | None


class Change(NamedTuple):
    """None is what is not known."""

    files: Sequence[FileChange]
    commits: Sequence[Commit] | None = None
    branch: str | None = None
    pull_request: PullRequest | None = None


def by_path(files: Iterable[FileChange]) -> dict[str, FileChange]:
    return {file.path: file for file in files}


def no_text() -> Texts:
    return Texts("", "")


def readable_texts(file: FileChange) -> Texts:
    """With no text in place of one that cannot be had."""
    try:
        return file.texts()
    except Unreadable:
        return no_text()


def keeps_its_text(file: FileChange) -> bool:
    """False for a file with no text, which may have changed all the same."""
    before, after = readable_texts(file)
    return bool(after) and before == after
