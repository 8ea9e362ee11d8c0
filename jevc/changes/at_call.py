"""The new keys at `call`: the matches for each file, commit or pull request that it shows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

from jevc.changes.files import ChangedFile
from jevc.changes.matching import Place, names_a_file, shown_truths
from jevc.changes.shown import Sight, shown_files
from jevc.matching.actions import Action
from jevc.matching.call import Call
from jevc.matching.patterns import match_action, match_all
from jevc.program.checkpoints import CHANGE_FIELDS, FILE_KEYS, call_part, new_keys
from jevc.program.logic import Matches, all_of, any_of
from jevc.program.model import Pattern, Program, Step, Truth

Item = TypeVar("Item")


def matches_at_call(
    program: Program, state: Mapping[str, Any], sight: Sight
) -> Iterator[tuple[Matches, ChangedFile | None]]:
    matcher = _Matcher(program, state, sight)
    about_files = [id for id, pattern in program.patterns.items() if names_a_file(pattern)]
    for place, actions in matcher.places():
        matches = matcher.matches(place, actions)
        is_concerned = any(matches[id] for id in about_files)  # to ask git costs a process
        if is_concerned and place.file and sight.disk and sight.disk.is_ignored(place.file.path):
            place = place._replace(file=None)
            matches = matcher.matches(place, actions)
        yield matches, place.file


class _Matcher:
    def __init__(self, program: Program, state: Mapping[str, Any], sight: Sight) -> None:
        self._program = program
        self._state = state
        self._sight = sight
        self._call = Call.of(program, state)
        self._keys = {id: new_keys(pattern) for id, pattern in program.patterns.items()}
        self._parts: dict[str, Pattern] = {}  # of the patterns that also test the call itself
        for id, pattern in program.patterns.items():
            part = call_part(pattern) if self._keys[id] else pattern
            if part.tests():
                self._parts[id] = part
        self._missing_at_start: dict[tuple[str, str | None], Truth] = {}

    def places(self) -> Iterator[tuple[Place, list[Action]]]:
        """Each with the actions that show it."""
        keys = set().union(*self._keys.values())
        files, commits, pull_requests = [], [], []
        if not keys.isdisjoint(FILE_KEYS):
            shown = shown_files(self._call, self._sight)
            files = [(ChangedFile(file), action) for file, action in shown]
        if not keys.isdisjoint(CHANGE_FIELDS):
            from jevc.changes.messages import shown_commits, shown_pull_requests

            commits = list(shown_commits(self._call))
            pull_requests = list(shown_pull_requests(self._call))
        for file, commit, pull_request in product(
            _or_nothing(files), _or_nothing(commits), _or_nothing(pull_requests)
        ):
            actions = [action for _, action in (file, commit, pull_request) if action]
            yield Place(file[0], commit[0], pull_request[0]), actions

    def matches(self, place: Place, actions: Sequence[Action]) -> Matches:
        patterns = self._program.patterns
        return {id: all_of(self._truths(patterns[id], place, actions)) for id in patterns}

    @cached_property
    def _of_call(self) -> Matches:
        return match_all(self._program._replace(patterns=self._parts), self._state, self._call)

    def _truths(self, pattern: Pattern, place: Place, actions: Sequence[Action]) -> Iterator[Truth]:
        yield self._of_call.get(pattern.id, True)
        if not self._keys[pattern.id]:
            return
        is_shown = all_of(shown_truths(pattern, place))
        if not pattern.missing_step:
            yield is_shown
            return
        yield bool(is_shown)  # here, unknown is kept for the step itself
        step = pattern.missing_step
        due_at = self._due_at(pattern, actions)
        yield any_of(self._is_missing(pattern.id, step, action) for action in due_at)

    def _due_at(self, pattern: Pattern, showing: Sequence[Action]) -> Sequence[Action]:
        """The commands that the step must come before: the pattern's own, or else its rules'."""
        if len(self._keys[pattern.id]) > 1 and showing:
            return showing
        ids = [pattern.id]
        if pattern.id not in self._parts:
            for rule in self._program.rules.values():
                if pattern.id in rule.evidence:
                    ids += rule.evidence
        parts = [self._parts[id] for id in ids if id in self._parts]
        found = []
        for action in self._call.actions:
            if any(match_action(part, self._call, action) is not False for part in parts):
                found.append(action)
        return found or showing or self._call.actions[-1:]

    def _is_missing(self, id: str, step: Step, action: Action) -> Truth:
        from jevc.changes.steps import missing_before, root_of

        root = root_of(self._call, action) or self._call.root
        by_the_line = missing_before(step, self._call, action, root)
        if by_the_line is not None or self._sight.is_missing is None:
            return by_the_line
        if (id, root) not in self._missing_at_start:
            self._missing_at_start[id, root] = self._sight.is_missing(step, root)
        return self._missing_at_start[id, root]


def _or_nothing(
    shown: Sequence[tuple[Item, Action | None]],
) -> Iterable[tuple[Item | None, Action | None]]:
    return shown or [(None, None)]
