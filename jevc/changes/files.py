"""The keys of a pattern that concern one changed file."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from jevc.changes import code
from jevc.changes.code import Span
from jevc.changes.lines import in_parts, new_lines
from jevc.files import globs
from jevc.limits import ASKED_CHARACTERS, FILE_REGEX_SECONDS
from jevc.program.change import FileChange, Texts, Unreadable
from jevc.program.logic import all_of
from jevc.program.model import Pattern, Truth

Finder = Callable[[str], list[Span]]

_STATUS_BY_KEY = {"creates": "created", "deletes": "deleted"}


class Spot(NamedTuple):
    """Lines and columns count from 1."""

    line: int
    column: int
    width: int
    text: str  # the whole line
    is_removed: bool = False  # then it is a line of the old file
    others: int = 0  # the file's further new matches


class ChangedFile:
    """It reads the file's texts once, and only if a pattern gets as far as them."""

    def __init__(self, change: FileChange) -> None:
        self.change = change
        self.path = change.path
        self.doubt: str | None = None  # why some pattern is unknown here

    def matches(self, pattern: Pattern) -> Truth:
        return all_of(self._truths(pattern))

    def spot(self, pattern: Pattern) -> Spot | None:
        """For a pattern that holds: its first match on a changed line, if it counts matches."""
        for find, is_removal in self._counters(pattern):
            before, after = self._texts()
            if is_removal:
                before, after = after, before
            spans = find(after)
            gained = len(spans) - (len(find(before)) if before else 0)
            spot = _first_new(spans, before, after)
            return spot._replace(is_removed=is_removal, others=max(gained - 1, 0))
        return None

    @cached_property
    def added_parts(self) -> list[tuple[Spot, str]]:
        """The added text, in parts that fit a request. Raises Unreadable."""
        before, after = self._texts()
        lines = after.split("\n")
        indexes = new_lines(before.split("\n"), lines) if before else range(len(lines))
        text = "\n".join(lines[index] for index in indexes)
        parts = []
        first = 0
        for part in in_parts(text, ASKED_CHARACTERS):
            if part.strip():
                blank = part[: len(part) - len(part.lstrip())].count("\n")
                index = indexes[first + blank]
                parts.append((Spot(index + 1, 1, 0, lines[index]), part))
            first += part.count("\n")
        return parts

    def _truths(self, pattern: Pattern) -> Iterator[Truth]:
        if pattern.changes:
            yield globs.matches(pattern.changes, self.path)
        for key, status in _STATUS_BY_KEY.items():
            if getattr(pattern, key):
                yield globs.matches(getattr(pattern, key), self.path)
                yield None if self.change.status is None else self.change.status == status
        if pattern.language:
            yield code.is_in(pattern.language, self.path)
        for find, is_removal in self._counters(pattern):
            yield self._has_more(find, is_removal)

    def _counters(self, pattern: Pattern) -> Iterator[tuple[Finder, bool]]:
        """How to find each thing that the pattern counts, and whether it must become rarer."""
        query, language = pattern.adds_code, pattern.language or ""
        if pattern.adds:
            yield _regex_finder(pattern.adds), False
        if query:
            yield (lambda text: code.find_code(query, language, self.path, text)), False
        if pattern.removes:
            yield _regex_finder(pattern.removes), True

    def _has_more(self, find: Finder, is_removal: bool) -> Truth:
        try:
            fewer, more = self._texts()
            if is_removal:
                fewer, more = more, fewer
            count = len(find(more)) if more and more != fewer else 0
            return count > 0 and (not fewer or count > len(find(fewer)))
        except Unreadable as error:
            self.doubt = str(error)
        except (TimeoutError, MemoryError):
            self.doubt = f"a regex takes over {FILE_REGEX_SECONDS} seconds on this file"
        return None

    def _texts(self) -> Texts:
        if isinstance(self._read, Unreadable):
            self.doubt = str(self._read)
            raise self._read
        return self._read

    @cached_property
    def _read(self) -> Texts | Unreadable:
        try:
            return Texts(*map(plain_text, self.change.texts()))
        except Unreadable as error:
            return error


def as_edit(path: str, added: str) -> dict[str, str]:
    """What a question is told of a changed file."""
    return {"tool": "Edit", "path": path, "content": added}


def plain_text(text: str) -> str:
    """`^` and `$` must hold however the file is saved."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _regex_finder(expression: str) -> Finder:
    def find(text: str) -> list[Span]:
        import regex

        found = regex.finditer(expression, text, regex.MULTILINE, timeout=FILE_REGEX_SECONDS)
        return [match.span() for match in found]

    return find


def _first_new(spans: Sequence[Span], old: str, text: str) -> Spot:
    """Of the `spans` in `text`, the first that touches a line which `old` lacks."""
    lines = text.split("\n")
    changed = set(new_lines(old.split("\n"), lines))
    spots = []
    line = position = 0
    for start, end in sorted(spans):
        matched = text[start:end]
        if matched.strip():  # `^\s*x` starts at the blank lines above
            start += len(matched) - len(matched.lstrip())
        line += text.count("\n", position, start)
        position = start
        column = start - text.rfind("\n", 0, start)
        width = len(text[start:end].partition("\n")[0])
        spots.append(Spot(line + 1, column, width, lines[line]))
        last_line = line + text.count("\n", start, max(start, end - 1))
        if not changed.isdisjoint(range(line, last_line + 1)):
            return spots[-1]
    # No matching line is new: code around it has changed, or only its indent.
    kept = set(old.split("\n"))
    return next((spot for spot in spots if spot.text not in kept), spots[0])
