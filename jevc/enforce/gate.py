"""Judges a piece of work by every program of the project."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from jevc.changes.judging import Firing, Judgement, ask_model, judge
from jevc.enforce.findings import Breach, breach_of
from jevc.enforce.programs import Compiled, programs_in_force
from jevc.enforce.pull_request import read_review
from jevc.enforce.work import Work, branch_work, staged_work, without_our_text
from jevc.errors import ApiError, JevcError
from jevc.files.naming import SUFFIX
from jevc.files.source import Source
from jevc.program.change import Texts
from jevc.program.checkpoints import rules_at, subjects_of
from jevc.program.model import Program
from jevc.program.stored import FILE_NAME
from jevc.sources.discovery import no_spec
from jevc.sources.disk import Disk
from jevc.sources.git_history import Repository, open_repository
from jevc.sources.git_revision import Revision, Staged
from jevc.sources.tree import IGNORE_FILE

Progress = Callable[[Sequence[Any]], Iterable[Any]]

_LONG_RUN_FILES = 500


class Outcome(NamedTuple):
    work: Work
    breaches: list[Breach]
    checked: set[tuple[str, str]]  # each a spec and a rule
    not_checked: dict[tuple[str, str], str]  # with the reason


class Request(NamedTuple):
    scopes: Sequence[str]
    since: str | None = None  # None for the staged change
    message_file: str | None = None
    pull_request_file: str | None = None
    offline: bool = False


def enforce(disk: Disk, request: Request, progress: Progress = iter) -> Outcome:
    with open_repository(disk.root) as repository:
        if request.since is not None and repository.head is None:
            raise JevcError("there is no commit yet, so there is no branch to judge")
        tracked = Staged(disk.root) if request.since is None else Revision(disk.root, "HEAD")
        programs = programs_in_force(tracked, disk, request.scopes)
        work = _work(repository, request, programs)
        loosenings = list(_looser_rules(disk.root, tracked, request.scopes, work))
        outcome = Outcome(work, loosenings, set(), {})
        if not programs and not loosenings:  # else the change removes the last spec
            raise no_spec(request.scopes)
        for compiled in programs:
            if rules_at(compiled.program, work.checkpoint):
                with _showing_progress(work, progress) as shown:
                    judgement = _judgement(compiled.program, shown, request.offline)
                for firing in _own(judgement.firings, compiled.program, work):
                    outcome.breaches.append(breach_of(firing, compiled, work, disk))
                _note_rules(compiled, judgement, outcome)
    return outcome


def _work(repository: Repository, request: Request, programs: Sequence[Compiled]) -> Work:
    named: set[str] = set()
    for compiled in programs:
        for rule in compiled.program.rules.values():
            named |= subjects_of(compiled.program, rule)
    if request.since is None:
        work = staged_work(repository, request.message_file, named)
    else:
        review = read_review(request.pull_request_file)
        work = branch_work(repository, request.since, review, named)
    outs = {posixpath.dirname(compiled.path) for compiled in programs}
    return work._replace(change=without_our_text(work.change, outs))


def _note_rules(compiled: Compiled, judgement: Judgement, outcome: Outcome) -> None:
    work = outcome.work
    for rule in rules_at(compiled.program, work.checkpoint):
        key = compiled.spec, rule.id
        if work.approvals is None and "commit.message" in subjects_of(compiled.program, rule):
            outcome.not_checked[key] = "it needs the commit's message"
        elif rule.id in judgement.not_checked:
            outcome.not_checked[key] = judgement.not_checked[rule.id]
        elif rule.id in judgement.passed_over:
            commit = judgement.passed_over[rule.id][:7] or "this commit"
            outcome.not_checked[key] = f"on the files of {commit}, whose message git wrote"
        else:
            outcome.checked.add(key)


@contextmanager
def _showing_progress(work: Work, progress: Progress) -> Iterator[Work]:
    """Reading a file is what takes time, so each read moves the bar up to that file."""
    files = work.change.files
    if len(files) < _LONG_RUN_FILES:
        yield work
        return
    reached = iter(progress(range(len(files))))

    def texts(index: int) -> Texts:
        next(filter(index.__le__, reached), None)
        return files[index].texts()

    shown = [file._replace(texts=partial(texts, index)) for index, file in enumerate(files)]
    yield work._replace(change=work.change._replace(files=shown))
    list(reached)


def _judgement(program: Program, work: Work, offline: bool) -> Judgement:
    """A developer may well have no key. CI has the last word, so there a failure to ask stops."""
    judged = partial(judge, program, work.change, work.checkpoint)
    is_optional = work.checkpoint == "commit" and not os.environ.get("TYPESAFE_API_KEY")
    if offline or (is_optional and not os.environ.get("TYPESAFE_BASE_URL")):
        return judged()
    try:
        return judged(partial(ask_model, program.model), is_ask_optional=is_optional)
    except ApiError as error:
        raise ApiError(f"{error}; --offline leaves out the rules that need the model") from None


def _own(firings: Sequence[Firing], program: Program, work: Work) -> Sequence[Firing]:
    """In a merge, those that hold against each parent: a resolved line may just repeat one."""
    for change in work.against_parents:
        if not firings:
            break
        judgement = judge(program, change, work.checkpoint)
        held = {(firing.rule.id, firing.path) for firing in judgement.firings}
        firings = [
            firing
            for firing in firings
            if (firing.rule.id, firing.path) in held or firing.rule.id in judgement.not_checked
        ]
    return firings


def _looser_rules(
    root: str, tracked: Source, scopes: Sequence[str], work: Work
) -> Iterator[Breach]:
    if work.base is None or not any(_sets_rules(file.path) for file in work.change.files):
        return
    from jevc.enforce import looser_rules

    for loosening in looser_rules.loosenings(Revision(root, work.base), tracked, scopes):
        yield looser_rules.breach_of(loosening, work)


def _sets_rules(path: str) -> bool:
    return path.endswith(SUFFIX) or posixpath.basename(path) in (FILE_NAME, IGNORE_FILE)
