"""Programs on a repository's history: each first-parent commit against its first parent."""

from collections.abc import Callable, Collection, Iterable, Sequence

from jevc.backtest.counts import Backtest, Example, RuleCount
from jevc.changes.judging import Firing, judge
from jevc.enforce.work import as_commit, without_our_text
from jevc.program.change import Change
from jevc.program.checkpoints import rules_at, with_rules
from jevc.program.model import Program
from jevc.sources.git_changes import Entry, file_changes, first_parent_differences
from jevc.sources.git_history import Repository, StoredCommit, open_repository

COMMITS = 200

Progress = Callable[[Sequence[StoredCommit]], Iterable[StoredCommit]]


def backtest_commits(
    root: str,
    programs: Sequence[Program],
    count: int = COMMITS,
    progress: Progress = iter,
    outs: Collection[str] = (),
) -> list[Backtest]:
    """One result for each program, on the last `count` commits. Raises JevcError without git.

    `outs` are the folders of the programs' artifacts.
    """
    parts = [_by_checkpoint(program) for program in programs]
    backtests = list(map(_started, programs, parts))
    with open_repository(root) as repository:
        commits = _history(repository, count) if any(parts) else []
        entries = first_parent_differences(repository, commits)
        for commit in progress(commits):
            if repository.prefix and not entries[commit.id]:
                continue  # it belongs to another project of this repository
            change = without_our_text(_change(repository, commit, entries[commit.id]), outs)
            for by_checkpoint, backtest in zip(parts, backtests, strict=True):
                _count(by_checkpoint, commit, change, backtest)
    return backtests


def _by_checkpoint(program: Program) -> dict[str, Program]:
    """A past commit stands for a merged change, and for a commit too. No rule is judged twice."""
    at_merge = rules_at(program, "merge")
    at_commit = [rule for rule in rules_at(program, "commit") if rule not in at_merge]
    parts = {}
    for checkpoint, rules in (("merge", at_merge), ("commit", at_commit)):
        if rules:
            parts[checkpoint] = with_rules(program, rules)
    return parts


def _started(program: Program, by_checkpoint: dict[str, Program]) -> Backtest:
    backtest = Backtest()
    for id in program.rules:
        if any(id in part.rules for part in by_checkpoint.values()):
            backtest.rules[id] = RuleCount()
        else:
            backtest.leave_out(id, "a commit does not show what it tests")
    return backtest


def _history(repository: Repository, count: int) -> list[StoredCommit]:
    if repository.head is None:
        return []
    commits = repository.commits("--first-parent", f"--max-count={count}", repository.head.id)
    if commits[-1].parents and commits[-1].id in repository.cut_at:
        commits.pop()  # a shallow clone lacks what it changed
    return commits


def _change(repository: Repository, commit: StoredCommit, entries: Sequence[Entry]) -> Change:
    base = commit.parents[0] if commit.parents else repository.empty_tree
    files = file_changes(repository, base, entries)
    return Change(files, [as_commit(commit, files)], None, None)


def _count(
    by_checkpoint: dict[str, Program], commit: StoredCommit, change: Change, backtest: Backtest
) -> None:
    firings: list[Firing] = []
    for checkpoint, program in by_checkpoint.items():
        judgement = judge(program, change, checkpoint)
        firings += judgement.firings
        for id, reason in judgement.not_checked.items():
            backtest.leave_out(id, reason)
    firings = [firing for firing in firings if firing.rule.id in backtest.rules]
    examples = {id: _example(commit, firing) for id, firing in _surest(firings).items()}
    backtest.add(examples, any(not firing.rule.advisory for firing in firings))


def _surest(firings: Iterable[Firing]) -> dict[str, Firing]:
    """For each rule, its first firing that is certain, or else its first."""
    by_rule: dict[str, Firing] = {}
    for firing in sorted(firings, key=lambda firing: not firing.is_certain):
        by_rule.setdefault(firing.rule.id, firing)
    return by_rule


def _example(commit: StoredCommit, firing: Firing) -> Example:
    subject = commit.message.strip().partition("\n")[0]
    text = firing.text if firing.is_certain else firing.cause
    return Example(commit.id, subject, firing.is_certain, firing.path, firing.line, text)
