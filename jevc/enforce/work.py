"""What is to be judged: the staged change, or a branch since its merge base."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from jevc.enforce.merge_commit import merged_commits, own_changes
from jevc.enforce.messages import Approval, approvals_in, read_message, tidied
from jevc.enforce.pull_request import Review
from jevc.errors import JevcError
from jevc.files.naming import CASES_SUFFIX, OWN_SUFFIXES
from jevc.program.change import Change, Commit, FileChange, by_path, no_text
from jevc.sources.git_changes import INDEX, differences, file_changes, first_parent_differences
from jevc.sources.git_history import (
    Repository,
    StoredCommit,
    is_written_by_git,
    touched_paths,
    without_date,
)

_UNSHALLOW = "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`"
# What GitHub checks out for a pull request. It never lands, and nobody can amend its author.
_TRIAL_MERGE = re.compile(r"Merge [0-9a-f]{40,} into [0-9a-f]{40,}")


class Work(NamedTuple):
    checkpoint: str
    change: Change
    base: str | None  # the commit that it starts from; None before the first
    approvals: Sequence[Approval] | None  # None while there is no message yet
    against_parents: Sequence[Change] = ()  # of a merge in progress
    commit_count: int = 1


def staged_work(repository: Repository, message_file: str | None, named: Collection[str]) -> Work:
    """`named` has the fields that some rule tests."""
    head = repository.head
    files = _against(repository, head.tree if head else repository.empty_tree, INDEX)
    merged = merged_commits(repository)
    by_parent = []
    if merged:
        by_parent = [files, *(_against(repository, parent.tree, INDEX) for parent in merged)]
        files = own_changes(by_parent)
    message = approvals = None
    if message_file is not None:
        message = read_message(repository, message_file)
        approvals = list(approvals_in(message))
        if is_written_by_git(message, bool(merged)):
            message = None
    # Each of these costs a process.
    author = branch = None
    if "commit.author" in named:
        author = without_date(repository.run("var", "GIT_AUTHOR_IDENT").decode(errors="replace"))
    if "branch" in named:
        branch = repository.branch()

    def as_change(files: Sequence[FileChange]) -> Change:
        commit = Commit("", message, author, by_path(files))
        return Change(files, [commit], branch, None)

    base = head.id if head else None
    return Work("commit", as_change(files), base, approvals, list(map(as_change, by_parent)))


def branch_work(repository: Repository, ref: str, review: Review, named: Collection[str]) -> Work:
    head = _named_commit(repository, "HEAD")
    target = _named_commit(repository, ref)
    base = _merge_base(repository, ref, target.id)
    stored = repository.commits("--reverse", head.id, f"^{target.id}")
    _refuse_cut_history(repository, stored)
    touched = touched_paths(repository, stored)
    commits = []
    if any(name.startswith("commit.") for name in named):
        commits = _commits(repository, stored, base, touched)
    approvals: list[Approval] = []
    for commit in stored:
        approvals += approvals_in(commit.message, commit.id, frozenset(touched[commit.id]))
    if review.pull_request and review.pull_request.body:
        # What a template holds in a comment, the reviewer does not see.
        approvals += approvals_in(re.sub(r"(?s)<!--.*?(-->|\Z)", "", review.pull_request.body))
    files = _against(repository, base.tree, head.tree)
    change = Change(files, commits, review.branch or repository.branch(), review.pull_request)
    return Work("merge", change, base.id, approvals, commit_count=len(stored))


def _commits(
    repository: Repository,
    stored: Sequence[StoredCommit],
    base: StoredCommit,
    touched: Mapping[str, Sequence[str]],
) -> list[Commit]:
    """Each with its own change. The merge base says what is generated, as it does for the whole."""
    entries = first_parent_differences(repository, [one for one in stored if touched[one.id]])
    commits = []
    for commit in stored:
        files = file_changes(repository, base.tree, entries.get(commit.id, ()))
        if files and len(commit.parents) > 1:
            by_parent = [files]
            for parent in commit.parents[1:]:
                found = differences(repository, parent, commit.id)
                by_parent.append(file_changes(repository, base.tree, found))
            files = own_changes(by_parent)
        if files or len(commit.parents) != 2 or not _TRIAL_MERGE.fullmatch(commit.message.strip()):
            commits.append(as_commit(commit, files))
    return commits


def as_commit(stored: StoredCommit, files: Sequence[FileChange]) -> Commit:
    message = tidied(stored.message)
    is_gits = is_written_by_git(message, len(stored.parents) > 1)
    return Commit(stored.id, None if is_gits else message, stored.author, by_path(files))


def without_our_text(change: Change, outs: Collection[str]) -> Change:
    """jevc's own files quote the very things that the rules ban. `outs` hold its artifacts."""

    def blanked(file: FileChange) -> FileChange:
        return file._replace(texts=no_text) if _is_ours(file.path, outs) else file

    commits = []
    for commit in change.commits or ():
        commits.append(commit._replace(files=by_path(map(blanked, commit.files.values()))))
    return change._replace(files=list(map(blanked, change.files)), commits=commits)


def _is_ours(path: str, outs: Collection[str]) -> bool:
    folder, _, name = path.rpartition("/")
    if folder not in outs:
        return name.endswith((*OWN_SUFFIXES, CASES_SUFFIX))
    from jevc.emit.registry import OWNED_NAMES

    return name in OWNED_NAMES


def _against(repository: Repository, old: str, new: str | None) -> list[FileChange]:
    return file_changes(repository, old, differences(repository, old, new))


def _named_commit(repository: Repository, ref: str) -> StoredCommit:
    # In two steps: a suffix would become part of a search such as `:/fix`.
    id = repository.ask("rev-parse", "--verify", "--quiet", "--end-of-options", ref)
    commit = repository.commit(id) if id and id.isalnum() else None
    if commit is None:
        help = _UNSHALLOW if repository.cut_at else "correct the name, or run `git fetch`"
        raise JevcError(f"`{ref}` names no commit in this repository", help=help)
    return commit


def _merge_base(repository: Repository, ref: str, target: str) -> StoredCommit:
    id = repository.ask("merge-base", target, "HEAD")
    base = repository.commit(id) if id else None
    if base:
        return base
    if repository.cut_at:
        raise JevcError(f"this shallow clone lacks the merge base with `{ref}`", help=_UNSHALLOW)
    help = "name the branch that this one is to be merged into, after a `git fetch`"
    raise JevcError(f"`{ref}` and HEAD have no merge base", help=help)


def _refuse_cut_history(repository: Repository, commits: Sequence[StoredCommit]) -> None:
    """A shallow clone may hold the merge base, and still lack some of the branch's commits."""
    for commit in commits:
        if commit.parents and commit.id in repository.cut_at:
            cause = f"this shallow clone lacks the commits before {commit.id[:7]}"
            raise JevcError(cause, help=_UNSHALLOW)
