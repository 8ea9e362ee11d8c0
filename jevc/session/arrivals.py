"""What others' commits brought into the worktree during a session, by git's reflog."""

import re

from jevc.session.memory import Beginning
from jevc.session.snapshots import Differences, committed_differences
from jevc.session.worktree import reflog_length
from jevc.sources import git
from jevc.sources.git_history import Repository

# How the reflog names the moves of HEAD that bring in the work of others.
_ARRIVALS = ("pull", "rebase", "checkout", "merge", "reset")
_RESOLVED_MERGE = "commit (merge)"
_REBASE_STAGE = re.compile(r"\((\w+)\)$")


def arrivals(repository: Repository, began: Beginning, head: str | None) -> list[Differences]:
    """One for each run of HEAD's moves that were no commits of the agent's, in order."""
    count = reflog_length(repository.root) - began.reflog_length
    moves = []
    if count > 0:
        options = ("-g", "-z", f"-{count}", "--no-show-signature", "--format=%H %gs")
        moves = git.paths_in(repository.run("log", *options, "HEAD", "--"))
    journey = _Journey(repository, began.moment.content.head)
    for move in reversed(moves):
        commit, _, entry = move.partition(" ")
        how, _, subject = entry.partition(": ")
        journey.move(commit, how, subject)
    journey.end_run(head)  # with no reflog, nothing shows that a commit is the agent's
    journey.add_side("HEAD", "MERGE_HEAD")
    return journey.arrivals


class _Journey:
    def __init__(self, repository: Repository, start: str | None) -> None:
        self.arrivals: list[Differences] = []
        self._repository = repository
        self._first = start  # where HEAD was when this run began
        self._last = start
        self._own: dict[str, str | None] = {}  # each commit of the agent's, and HEAD before it
        self._own_subjects: set[str] = set()
        self._rebase: _Rebase | None = None

    def move(self, commit: str, how: str, subject: str) -> None:
        stage = _REBASE_STAGE.search(how)
        if how == _RESOLVED_MERGE:
            self.end_run(self._last)
            self.add_side(f"{commit}^1", f"{commit}^2")
            self._first = commit
        elif not how.startswith(_ARRIVALS):
            self.end_run(self._last)
            self._own[commit] = self._last
            self._own_subjects.add(subject)
            self._first = commit
        elif stage:
            self._follow_rebase(commit, stage[1], subject)
        self._last = commit

    def end_run(self, at: str | None) -> None:
        self._add(self._first, at)
        self._first = at

    def add_side(self, ours: str, theirs: str) -> None:
        """All that `theirs` brings. What the agent writes to resolve a conflict stays its own."""
        base = self._repository.ask("merge-base", ours, theirs)
        if base:
            self._add(base, theirs)

    def _follow_rebase(self, commit: str, stage: str, subject: str) -> None:
        rebase = self._rebase
        if stage == "start" and self._last:
            self.end_run(self._last)
            self._rebase = _Rebase(tip=self._last, onto=commit)
        elif rebase and stage == "finish":
            if rebase.had_conflict and self._first == rebase.tip:
                self.add_side(rebase.tip, rebase.onto)
                self._first = commit
            self.end_run(commit)
            self._own |= rebase.own
        elif rebase:
            rebase.had_conflict |= stage == "continue"
            if subject in self._own_subjects:
                rebase.own[commit] = self._last

    def _add(self, old: str | None, new: str | None) -> None:
        """Without the files of the agent's own commits, which come back with their branch."""
        root = self._repository.root
        found = committed_differences(root, old, new)
        if found and self._own and old and new:
            for commit in self._repository.run("rev-list", f"{old}..{new}", "--").decode().split():
                if commit in self._own:
                    for path in committed_differences(root, self._own[commit], commit):
                        found.pop(path, None)
        self.arrivals.append(found)


class _Rebase:
    def __init__(self, tip: str, onto: str) -> None:
        self.tip = tip
        self.onto = onto
        self.had_conflict = False
        self.own: dict[str, str | None] = {}  # the copies of the agent's commits
