"""Cuts a change into what each rule is judged on: each file, each commit, or the whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from jevc.changes.files import ChangedFile, Spot, as_edit
from jevc.changes.matching import LazyMatches, Place, WholeChange
from jevc.program.change import Change, Commit, Unreadable
from jevc.program.checkpoints import (
    CHANGE_FIELDS,
    FILE_FIELDS,
    FILE_KEYS,
    about_the_file,
    at_checkpoint,
    named_by,
    new_keys,
    rules_at,
    subjects_of,
    with_rules,
)
from jevc.program.logic import Matches, rule_truths
from jevc.program.model import Program, Rule, Step, Truth
from jevc.program.plan import Plan
from jevc.program.possible_verdicts import assuming

_LACKING = {
    "branch": "there is no branch",
    "commit": "it needs the commit's message",
    "pull_request": "it needs the pull request",
}


class ChangeSubject(NamedTuple):
    plan: Plan  # its program holds only the rules that are judged here
    place: Place
    spot: Spot | None = None  # the start of the text that the model is asked about
    passed_over: Mapping[str, str] = {}  # by rule id: the commit whose message it lacks


class _Reach(NamedTuple):
    """Rules of one reach are judged on the same things."""

    is_per_file: bool
    commit_fields: tuple[str, ...]  # with any, it is judged for each commit


def unseen_rules(program: Program, change: Change, checkpoint: str) -> dict[str, str]:
    """The rules of this checkpoint that need something which the change lacks, and why."""
    known = {"branch": change.branch, "commit": change.commits, "pull_request": change.pull_request}
    unseen = {}
    for rule in rules_at(program, checkpoint):
        parts = {subject.partition(".")[0] for subject in subjects_of(program, rule)}
        for part, why in _LACKING.items():
            if part in parts and known[part] is None:
                unseen[rule.id] = why
    return unseen


def subjects(
    program: Program,
    change: Change,
    checkpoint: str,
    is_missing: Callable[[Step], Truth] | None = None,
) -> Iterator[ChangeSubject]:
    """One file at a time, so that no more than one is held in memory."""
    scopes = _scopes(program, change, checkpoint)
    whole = WholeChange([file.path for file in change.files], is_missing)
    everywhere = Place(pull_request=change.pull_request, branch=change.branch)
    per_file = {reach: scope for reach, scope in scopes.items() if reach.is_per_file}
    for reach, scope in scopes.items():
        if not reach.is_per_file:
            for place in _places(reach, everywhere, change.commits or ()):
                if not _lacking(reach, place):
                    yield from _planned(scope, place, whole)
    commits_by_path = _commits_by_path(change.commits or ())
    for file in change.files if per_file else ():
        here = everywhere._replace(file=ChangedFile(file))
        for reach, scope in per_file.items():
            for place in _places(reach, here, commits_by_path.get(file.path, ())):
                yield from _planned_without(_lacking(reach, place), scope, place, whole)


def _scopes(program: Program, change: Change, checkpoint: str) -> dict[_Reach, Program]:
    unseen = unseen_rules(program, change, checkpoint)
    by_reach: dict[_Reach, list[Rule]] = {}
    for rule in rules_at(program, checkpoint):
        if rule.id in unseen:
            continue
        named = subjects_of(program, rule)
        is_per_file = not named.isdisjoint((*FILE_KEYS, *FILE_FIELDS))
        fields = [name.partition(".") for name in sorted(named)]
        of_commit = tuple(field for part, _, field in fields if part == "commit")
        by_reach.setdefault(_Reach(is_per_file, of_commit), []).append(rule)
    here = at_checkpoint(program, checkpoint)
    return {reach: with_rules(here, rules) for reach, rules in by_reach.items()}


def _commits_by_path(commits: Sequence[Commit]) -> dict[str, list[Commit]]:
    by_path: dict[str, list[Commit]] = {}
    for commit in commits:
        for path in commit.files:
            by_path.setdefault(path, []).append(commit)
    return by_path


def _places(reach: _Reach, place: Place, commits: Sequence[Commit]) -> Iterator[Place]:
    if not reach.commit_fields:
        yield place
        return
    for commit in commits:
        file = place.file
        if file and commit.files[file.path] is not file.change:
            file = ChangedFile(commit.files[file.path])
        yield place._replace(file=file, commit=commit)


def _lacking(reach: _Reach, place: Place) -> set[str]:
    """The fields that these rules name and the commit lacks, such as a message that git wrote."""
    fields = reach.commit_fields
    return {f"commit.{field}" for field in fields if getattr(place.commit, field) is None}


def _planned_without(
    fields: set[str], scope: Program, place: Place, whole: WholeChange
) -> Iterator[ChangeSubject]:
    """A rule still holds if the file alone settles it. One that needs `fields` is passed over."""
    if not fields or place.commit is None:
        yield from _planned(scope, place, whole)
        return
    blind = [id for id, pattern in scope.patterns.items() if fields.intersection(new_keys(pattern))]
    blind += [id for id, decision in scope.decisions.items() if fields & named_by(decision)]
    truths = rule_truths(scope, LazyMatches(scope.patterns, place, whole), {})
    passed_over = {id: place.commit.id for id, truth in truths.items() if truth is None}
    rules = dict(scope.rules)
    for id in passed_over:
        rules[id] = assuming(rules[id], blind, holds=False)
    for subject in _planned(scope._replace(rules=rules), place, whole):
        yield subject._replace(passed_over=passed_over)


def _planned(scope: Program, place: Place, whole: WholeChange) -> Iterator[ChangeSubject]:
    matches = LazyMatches(scope.patterns, place, whole)
    waiting = _waiting(scope, matches)
    on_file = about_the_file(scope, waiting)
    if not on_file or place.file is None:
        yield _subject(scope, place, matches, waiting)
        return
    try:
        parts = place.file.added_parts
    except Unreadable:  # those decisions stay unknown
        yield _subject(scope, place, matches, [id for id in waiting if id not in on_file])
        return
    if not parts:
        rules = {id: assuming(rule, on_file, holds=False) for id, rule in scope.rules.items()}
        scope = scope._replace(rules=rules)
        yield _subject(scope, place, matches, _waiting(scope, matches))
    for spot, text in parts:
        edit = as_edit(place.file.path, text)
        yield _subject(scope, place, matches, waiting, edit)._replace(spot=spot)


def _waiting(scope: Program, matches: Matches) -> list[str]:
    """Every rule is reported by itself, so one that another outranks is still asked about."""
    if not scope.decisions:
        return []
    named = set()
    for id, truth in rule_truths(scope, matches, {}).items():
        if truth is None:
            named.update(scope.rules[id].evidence)
    return [id for id in scope.decisions if id in named]


def _subject(
    scope: Program,
    place: Place,
    matches: Matches,
    asked: Sequence[str],
    edit: dict[str, str] | None = None,
) -> ChangeSubject:
    """The state holds what the questions name and no more, so one answer serves everywhere."""
    state: dict[str, Any] = dict(edit or {})
    named = set().union(*(named_by(scope.decisions[id]) for id in asked))
    if "branch" in named:
        state["branch"] = place.branch
    for name in CHANGE_FIELDS:
        if name in named:
            part, _, field = name.partition(".")
            state.setdefault(part, {})[field] = place.fields()[part][field]
    skipped = scope.decisions.keys() - set(asked)
    return ChangeSubject(Plan(scope, state, matches, skipped, tuple(asked)), place)
