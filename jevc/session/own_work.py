"""All that changed since a session began, less what a pull, a rebase or a switch brought in."""

import contextlib
import os
import tempfile
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from jevc.errors import JevcError
from jevc.limits import FILE_BYTES
from jevc.program.change import (
    FileChange,
    Texts,
    Unreadable,
    keeps_its_text,
    no_text,
    readable_texts,
)
from jevc.session.arrivals import arrivals
from jevc.session.memory import Beginning
from jevc.session.snapshots import Blob, differences, snapshot
from jevc.session.store import digest
from jevc.session.worktree import Worktree
from jevc.sources import git
from jevc.sources.git_changes import Attributes, text_of
from jevc.sources.git_history import Repository

_MOST_RENAME_PAIRS = 10_000


class OwnWork(NamedTuple):
    files: list[FileChange]  # their texts can be read while the repository is open
    not_own: set[str]  # the paths that only others changed


def own_work(repository: Repository, began: Beginning) -> OwnWork:
    root, start = repository.root, began.moment.content
    now = snapshot(root)
    arrived = arrivals(repository, began, now.head)
    changed = differences(root, start, now)
    created = [path for path, (before, _) in changed.items() if before is None]
    reader = _Reader(repository, began, created)
    work = OwnWork([], set())
    for path, (before, after) in changed.items():
        brought = [arrival[path] for arrival in arrived if path in arrival]
        while brought and brought[0][0] == before:  # the agent had not touched it yet
            before = brought.pop(0)[1]
        change = reader.change(path, before, after, brought)
        if before == after or (brought and keeps_its_text(change)):
            work.not_own.add(path)
        else:
            work.files.append(change)
    return work._replace(files=_with_renames(work.files))


class _Reader:
    def __init__(self, repository: Repository, began: Beginning, created: Sequence[str]) -> None:
        self._created = created
        self._repository = repository
        self._began = began
        self._worktree = Worktree(repository.root)
        head = began.moment.content.head
        self._attributes = Attributes(repository, head or repository.empty_tree)

    def change(
        self, path: str, before: Blob, after: Blob, brought: Sequence[tuple[Blob, Blob]]
    ) -> FileChange:
        texts = partial(self._texts, path, before, brought)
        if after is None:
            return FileChange(path, "deleted", texts)
        is_new = before is None and not (brought and brought[-1][1])
        return FileChange(path, "created" if is_new else "modified", texts)

    def _texts(self, path: str, before: Blob, brought: Sequence[tuple[Blob, Blob]]) -> Texts:
        is_submodule = os.path.isdir(os.path.join(self._repository.root, path, ""))
        if is_submodule or self._worktree.is_jevcs_own(path) or self._attributes.is_textless(path):
            return no_text()
        now = self._worktree.stored_text(path) or ""
        in_head, on_disk = self._began.moment.content.unsaved.get(path, (None, None))
        if before and before == on_disk != in_head:
            lives_on = now if self._worktree.exists(path) else self._created_text
            text = self._unsaved_text(path, f"{self._text(in_head)}\n{lives_on}")
        else:
            text = self._text(before)
        for base, theirs in brought:
            text = _merged(self._text(base), text, self._text(theirs))
        return Texts(text, now)

    @cached_property
    def _created_text(self) -> str:
        """It has the lines of an unfinished file that was renamed."""
        texts = []
        for path in self._created:
            with contextlib.suppress(Unreadable):
                texts.append(self._worktree.stored_text(path) or "")
        return "\n".join(texts)

    def _unsaved_text(self, path: str, known: str) -> str:
        """The user's unfinished file, from the digests of its lines. One that has gone is blank."""
        if path not in self._began.line_digests:
            raise Unreadable("it could not be read when the session began")
        lines = {digest(line): line for line in known.split("\n")}
        return "\n".join(lines.get(line, "") for line in self._began.line_digests[path])

    def _text(self, blob: Blob) -> str:
        try:
            return text_of(self._repository.read(blob, FILE_BYTES)) if blob else ""
        except JevcError as error:
            raise Unreadable(error.cause) from None


def _merged(base: str, ours: str, theirs: str) -> str:
    """`ours`, with their edits to `base`. In a conflict theirs stands, and is not blamed."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("ours", ours), ("base", base), ("theirs", theirs)):
            with open(os.path.join(folder, name), "wb") as file:
                file.write(text.encode(errors="replace"))
        try:
            return git.run(
                folder, "merge-file", "-p", "--theirs", "ours", "base", "theirs"
            ).decode()
        except JevcError as error:
            raise Unreadable(error.cause) from None


def _with_renames(files: Sequence[FileChange]) -> list[FileChange]:
    """A new file that has most of a deleted one's lines is compared with it, as git would."""
    gone = [file for file in files if file.status == "deleted"]
    new = [file for file in files if file.status == "created"]
    by_path = {file.path: file for file in files}
    if not gone or not new:
        return list(files)
    olds = {file.path: readable_texts(file).before for file in gone}
    by_text = {text: path for path, text in olds.items() if text}
    may_search = len(gone) * len(new) <= _MOST_RENAME_PAIRS
    for file in new:
        text = readable_texts(file).after
        origin = by_text.get(text) or (_most_alike(text, olds) if may_search else None)
        if origin in olds:
            by_path[origin] = FileChange(origin, "deleted", no_text)
            by_path[file.path] = file._replace(texts=Texts(olds.pop(origin), text).themselves)
    return list(by_path.values())


def _most_alike(text: str, others: dict[str, str]) -> str | None:
    lines = set(text.splitlines())
    shares = {}
    for path, other in others.items():
        theirs = set(other.splitlines())
        shares[path] = len(lines & theirs) / max(len(lines), len(theirs), 1)
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= 0.5 else None
