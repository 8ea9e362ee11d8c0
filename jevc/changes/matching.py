"""A pattern with new keys against one file, one commit and one pull request."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from jevc.changes.files import ChangedFile, plain_text
from jevc.files import globs
from jevc.program.change import Commit, PullRequest
from jevc.program.checkpoints import FILE_KEYS, change_field
from jevc.program.logic import all_of
from jevc.program.model import Pattern, Step, Truth


class Place(NamedTuple):
    """What a rule is judged on at one time. A pattern about a part that is None is unknown."""

    file: ChangedFile | None = None
    commit: Commit | None = None
    pull_request: PullRequest | None = None
    branch: str | None = None

    def fields(self) -> dict[str, Any]:
        """As a state, for `field` and for questions."""
        fields: dict[str, Any] = {"branch": self.branch}
        if self.commit:
            fields["commit"] = {"message": _tidy(self.commit.message), "author": self.commit.author}
        if self.pull_request:
            title, body, labels = self.pull_request
            listed = None if labels is None else list(labels)
            fields["pull_request"] = {"title": title, "body": _tidy(body), "labels": listed}
        return fields


def _tidy(text: str | None) -> str | None:
    return None if text is None else plain_text(text).rstrip()


class WholeChange:
    """The keys that concern more than one file. Each is worked out once."""

    def __init__(
        self, paths: Sequence[str], is_missing: Callable[[Step], Truth] | None = None
    ) -> None:
        self._paths = paths
        self._is_missing = is_missing
        self._known: dict[str, Truth] = {}

    def matches(self, pattern: Pattern) -> Truth:
        if pattern.id not in self._known:
            self._known[pattern.id] = all_of(self._truths(pattern))
        return self._known[pattern.id]

    def _truths(self, pattern: Pattern) -> Iterator[Truth]:
        if pattern.without_changes:
            yield not any(globs.matches(pattern.without_changes, path) for path in self._paths)
        if pattern.missing_step:
            yield self._is_missing(pattern.missing_step) if self._is_missing else None


def names_a_file(pattern: Pattern) -> bool:
    return any(getattr(pattern, key) for key in FILE_KEYS)


def shown_truths(pattern: Pattern, place: Place) -> Iterator[Truth]:
    """The pattern's tests on the file, the commit and the pull request."""
    if pattern.field and change_field(pattern.field):
        yield field_truth(pattern, place)
    if names_a_file(pattern):
        yield place.file.matches(pattern) if place.file else None


def field_truth(pattern: Pattern, place: Place) -> Truth:
    from jevc.matching.fields import field_holds

    return field_holds(pattern, pattern.field or "", place.fields())


class LazyMatches(Mapping[str, Truth]):
    """Matches a pattern when a rule first needs it, so a file that no rule concerns is not read."""

    def __init__(self, patterns: Mapping[str, Pattern], place: Place, whole: WholeChange) -> None:
        self._patterns = patterns
        self._place = place
        self._whole = whole
        self._known: dict[str, Truth] = {}

    def __getitem__(self, id: str) -> Truth:
        if id not in self._known:
            self._known[id] = all_of(self._truths(self._patterns[id]))
        return self._known[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._patterns)

    def __len__(self) -> int:
        return len(self._patterns)

    def _truths(self, pattern: Pattern) -> Iterator[Truth]:
        if pattern.field and not change_field(pattern.field):  # the branch
            yield field_truth(pattern, self._place)
        yield from shown_truths(pattern, self._place)
        yield self._whole.matches(pattern)
