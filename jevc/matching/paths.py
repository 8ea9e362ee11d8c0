"""Paths from a tool call against globs, in three-valued logic."""

import re
from collections.abc import Callable, Iterable, Iterator

from jevc.files import globs
from jevc.files.globs import Glob, Route
from jevc.matching.names import WILDCARD, always_matches, asks_for, may_match
from jevc.matching.spellings import (
    ANYWHERE,
    ROOT_FOLDER,
    Spelling,
    Spellings,
    folders_under,
    possibilities,
)
from jevc.program.logic import all_of, any_of, negate
from jevc.program.model import Truth
from jevc.shell.model import COMPUTED, DEEP, PART, WILD, is_plain, names_a_file, resolved

Globs = tuple[str, ...]
Test = Callable[[Route, Route], Truth]  # a glob, a path

_LONGEST_OPERAND = 4096


def path_matches(wanted: Globs, path: str, root: str | None) -> Truth:
    return _matches(globs.parse(wanted), path, root, _covers)


def folder_matches(wanted: Globs, path: str, root: str | None) -> Truth:
    """Here the globs `.`, `..`, `/` and `~` match only themselves."""
    return _matches(globs.parse(wanted), path, root, _covers_or_is)


def filter_matches(wanted: Globs, path: str, root: str | None) -> Truth:
    return _matches(globs.parse(wanted), path, root, _is_asked_for)


def operand_matches(wanted: Globs, operand: str, root: str | None) -> Truth:
    if not operand:
        return False
    operand = resolved("", operand)
    if COMPUTED not in operand:  # a longer one is text, and no file
        operand = operand[:_LONGEST_OPERAND]
    if globs.route(operand) == ROOT_FOLDER:  # `.` is an operand like any other to `*`
        wanted = tuple(re.sub(r"^(!?)\*$", r"\1**", glob) for glob in wanted)
    return folder_matches(wanted, operand, root)


def is_mentioned(wanted: Globs, word: str, root: str | None) -> bool:
    """Whether a word that may be no path at all names one that the globs select, in any case."""
    name = word.rstrip("/").rpartition("/")[2]
    if not re.sub(f"[{COMPUTED}{WILD}{PART}{DEEP}]", "", name) and not names_a_file(word):
        word = word.rstrip("/").rpartition("/")[0]
    if not word or word == COMPUTED:
        return False
    folded = tuple(map(str.lower, wanted))
    return _names(wanted, word, root) or _names(folded, word.lower(), root and root.lower())


def matches_under(wanted: Globs, folder: str, root: str | None) -> Truth:
    """Whether the globs select something below `folder`. Unknown if only the disk can tell."""
    parsed = globs.parse(wanted)
    return agreed(
        any_of(_truths_under(parsed, spellings, root)) for spellings in possibilities(folder, root)
    )


def agreed(truths: Iterable[Truth]) -> Truth:
    """The truth that all possibilities share, else unknown."""
    distinct = set(truths)
    return distinct.pop() if len(distinct) == 1 else None


def at_most_unknown(truth: Truth) -> Truth:
    return False if truth is False else None


def _matches(parsed: tuple[Glob, ...], path: str, root: str | None, test: Test) -> Truth:
    truths = []
    for spellings in possibilities(path, root):
        truth: Truth = False
        for glob in parsed:  # the last match wins
            hit = _any_spelling(glob.route, spellings, test)
            if hit is not False:
                truth = all_of((truth, negate(hit))) if glob.negated else any_of((truth, hit))
        truths.append(truth)
    return agreed(truths)


def _names(wanted: Globs, word: str, root: str | None) -> bool:
    parsed = []
    for glob in globs.parse(wanted):  # not every word is a file, though `**` matches it
        if names_a_file(word) or glob.negated or not set(glob.route.names) <= {"*", "**"}:
            parsed.append(glob)
    return _matches(tuple(parsed), word, root, _is_named) is not False


def _any_spelling(glob: Route, spellings: Spellings, test: Test) -> Truth:
    result: Truth = False
    for route, is_sure in spellings:
        if route.anchor == ANYWHERE:
            route = Route(glob.anchor, route.names)
        truth = route.anchor == glob.anchor and test(glob, route)
        if truth and is_sure:
            return True
        if truth is not False:
            result = None
    return result


def _covers(glob: Route, path: Route) -> Truth:
    if is_plain("".join(path.names)):
        return globs.covers(glob, path)
    if globs.covers(glob, path, always_matches):
        return True
    return None if len(glob.names) in _may_reach(glob, path) else False


def _covers_or_is(glob: Route, path: Route) -> Truth:
    if glob.names:
        return _covers(glob, path)
    if path.names and set(path.names) <= {WILD, DEEP}:  # `rm -r /*` is as good as `rm -r /`
        return None
    return path == glob


def _is_asked_for(glob: Route, path: Route) -> Truth:
    if globs.covers(glob, path, always_matches):
        return True
    return None if len(glob.names) in _may_reach(glob, path, by_name=True) else False


def _is_named(glob: Route, path: Route) -> Truth:
    """As `_covers`, but a folder that is wholly computed is not taken for the glob's."""
    return _is_asked_for(glob, path) if DEEP in path.names else _covers(glob, path)


def _may_reach(glob: Route, path: Route, by_name: bool = False) -> set[int]:
    """Each number of the glob's names that the path may use up.

    An unknown folder is not taken for a file that the glob names: `$dir/main.go` is no `.env`.
    With `by_name`, it is not taken for a folder that the glob names either.
    """
    end = len(glob.names)
    last = end - 1
    while by_name and last >= 0 and glob.names[last] in ("*", "**"):
        last -= 1
    is_leaf = last >= 0 and (by_name or names_a_file(glob.names[last]))
    reached = globs.positions(glob, Route(path.anchor, ()))
    for number, name in enumerate(path.names, 1):
        before = reached
        if name == DEEP:
            reached = set(range(min(reached, default=end + 1), end + 1))
        else:
            reached = globs.advanced(glob, reached, name, asks_for if by_name else may_match)
        is_folder = number < len(path.names) and path.names[number:] != (DEEP,)
        if is_leaf and is_folder and not is_plain(name) and max(before, default=0) <= last:
            reached = {position for position in reached if position <= last}
    return reached


def _truths_under(
    parsed: tuple[Glob, ...], spellings: Spellings, root: str | None
) -> Iterator[Truth]:
    for spelling in (*spellings, *folders_under(spellings, root)):
        for index, glob in enumerate(parsed):
            if glob.negated:
                continue
            for example, is_sure in _examples_under(glob.route, spelling):
                if not _is_excluded(parsed[index + 1 :], example):
                    yield True if is_sure else None


def _examples_under(glob: Route, spelling: Spelling) -> Iterator[Spelling]:
    """Paths below the folder that the glob selects, and whether the glob surely means them."""
    folder = spelling.route
    if folder.anchor == ANYWHERE:
        folder = Route(glob.anchor, folder.names)
    is_known = spelling.is_sure and all(map(is_plain, folder.names))
    for position in _may_reach(glob, folder):
        used, rest = glob.names[:position], glob.names[position:]
        if not rest and folder.names:
            continue  # the folder itself matches, or is excluded with all that is in it
        by_name = is_known and position == len(folder.names) and "**" not in used
        is_sure = by_name and all(map(globs.is_literal, used[-1:]))
        if not is_sure and folder.names and names_a_file(folder.names[-1]):
            continue
        is_sure = is_sure or (by_name and globs.is_literal(used[0]))
        below = tuple(WILDCARD.sub(WILD, name) for name in rest or ("*",))
        yield Spelling(Route(folder.anchor, folder.names + below), is_sure)


def _is_excluded(later: tuple[Glob, ...], example: Route) -> bool:
    return any(glob.negated and globs.covers(glob.route, example, always_matches) for glob in later)
