"""What a hook remembers: the worktree when a session began, and when each step was taken."""

import time
from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple

from jevc.errors import JevcError
from jevc.files import globs
from jevc.program.change import Unreadable
from jevc.program.model import Step, Truth
from jevc.program.stored import pattern_json
from jevc.session.snapshots import Snapshot, differences, snapshot
from jevc.session.store import Key, Store, digest
from jevc.session.worktree import Worktree, reflog_length


class Moment(NamedTuple):
    time: int
    content: Snapshot


class Beginning(NamedTuple):
    moment: Moment
    reflog_length: int
    line_digests: dict[str, list[str]]  # of each file that was not committed then


class Memory:
    def __init__(self, root: str, session_id: str) -> None:
        self.root = root
        self._id = session_id
        self._store = Store(root)

    def begin(self, keeps_lines: bool) -> None:
        """The first call of a session marks its beginning. `keeps_lines` is for `stop`."""
        if self._store.has(("began", self._id, keeps_lines)):
            return
        now = time.time_ns()
        content = snapshot(self.root)
        record: list[object] = [[now, content], 0, {}]
        if keeps_lines:
            record[1:] = reflog_length(self.root), self._line_digests(content)
        self._store.write_first(("began", self._id, keeps_lines), record)
        self._store.forget_old()

    def beginning(self) -> Beginning:
        """For `stop`, which needs the record that keeps lines if there is one."""
        return self._beginnings()[0]

    def take(self, step: Step) -> None:
        if step.after_changes_to:
            now = time.time_ns()
            self._store.write(self._key(step), [now, self._snapshot_for(step)])
        else:
            Store(self.root, is_shared=True).write(self._key(step), True)

    def is_missing(self, step: Step, not_own: Collection[str] = ()) -> Truth:
        """A change to a file in `not_own` does not make the step due."""
        if not step.after_changes_to:
            return not Store(self.root, is_shared=True).has(self._key(step))
        try:
            changed = differences(self.root, self.since(step).content, self._snapshot_for(step))
        except (JevcError, OSError):
            return None
        own = changed.keys() - set(not_own)
        return any(globs.matches(step.after_changes_to, path) for path in own)

    def since(self, step: Step) -> Moment:
        """When the step was last taken in this worktree, by any agent, or else the beginning."""
        began = min((each.moment for each in self._beginnings()), key=lambda each: each.time)
        record = self._store.read(self._key(step)) if step.after_changes_to else None
        return _moment(record) if record and record[0] >= began.time else began

    def is_news(self, *finding: object) -> bool:
        """True once in a session."""
        return self._store.write_first(("told", self._id, *finding), True)

    def _beginnings(self) -> list[Beginning]:
        """There are two if the spec gained a `stop` rule on the way, or another spec has one."""
        records = [self._store.read(("began", self._id, keeps)) for keeps in (True, False)]
        if not any(records):
            raise JevcError("the record of this session's beginning is damaged")
        return [Beginning(_moment(record[0]), *record[1:]) for record in records if record]

    def _key(self, step: Step) -> Key:
        tests = pattern_json(step.step)
        tests.pop("source", None)
        return "step", tests, step.after_changes_to or self._id

    def _snapshot_for(self, step: Step) -> Snapshot:
        return snapshot(self.root, partial(globs.matches, step.after_changes_to))

    def _line_digests(self, content: Snapshot) -> dict[str, list[str]]:
        worktree = Worktree(self.root)
        digests = {}
        for path in content.unsaved:
            try:
                lines = (worktree.stored_text(path) or "").split("\n")
            except Unreadable:
                continue
            digests[path] = list(map(digest, lines))
        return digests


def _moment(record: Any) -> Moment:
    when, (head, unsaved) = record
    return Moment(when, Snapshot(head, {path: tuple(pair) for path, pair in unsaved.items()}))
