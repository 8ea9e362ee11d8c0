"""The new keys at `call`: the matches for each file, commit or pull request that it shows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple, TypeVar

from jevc.changes.files import ChangedFile
from jevc.changes.matching import Place, shown_truths
from jevc.changes.shown import supplied_commits, supplied_files, supplied_pull_requests
from jevc.matching.patterns import match_all
from jevc.program.change import FileChange
from jevc.program.checkpoints import call_part, new_keys
from jevc.program.logic import Matches, all_of
from jevc.program.model import Pattern, Program, Step, Truth

Item = TypeVar("Item")


class Sight(NamedTuple):
    """What the caller knows beyond the state. `jevc.evaluate` knows none of it."""

    files: Sequence[FileChange] | None = None  # what a file tool does, in place of the state's word
    is_missing: Callable[[Step], Truth] | None = None  # as things stand before this call


def matches_at_call(program: Program, state: Mapping[str, Any], sight: Sight) -> list[Matches]:
    parts = {id: call_part(pattern) for id, pattern in program.patterns.items()}
    tested = {id: part for id, part in parts.items() if part.tests()}
    of_call = match_all(replace(program, patterns=tested), state)
    files = supplied_files(state) if sight.files is None else sight.files
    found = []
    for file, commit, pull_request in product(
        _or_none(list(map(ChangedFile, files))),
        _or_none(supplied_commits(state)),
        _or_none(supplied_pull_requests(state)),
    ):
        place = Place(file, commit, pull_request)
        matches = {}
        for id, pattern in program.patterns.items():
            matches[id] = all_of(_truths(pattern, of_call.get(id, True), place, sight))
        found.append(matches)
    return list(found)


def _truths(pattern: Pattern, of_call: Truth, place: Place, sight: Sight) -> Iterator[Truth]:
    yield of_call
    if not new_keys(pattern):
        return
    is_shown = all_of(shown_truths(pattern, place))
    if not pattern.missing_step:
        yield is_shown
        return
    yield bool(is_shown)  # here unknown is kept for the step itself
    yield sight.is_missing(pattern.missing_step) if sight.is_missing else None


def _or_none(items: Sequence[Item]) -> Sequence[Item | None]:
    return items or [None]
