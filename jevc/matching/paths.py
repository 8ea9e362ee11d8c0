"""Paths from a tool call against globs, in three-valued logic."""

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from jevc.files import globs
from jevc.files.globs import Glob, Route
from jevc.program.logic import all_of, any_of, negate
from jevc.program.model import Truth
from jevc.shell.model import COMPUTED, WILD

Globs = tuple[str, ...]

_LONGEST_PATH = 4096
_ROOT = Route("", ())
_EXTENSION = re.compile(r".\.(?!d$)[A-Za-z]\w*$")
_WILDCARD = re.compile(rf"[*?{WILD}]|\[.*\]|\\.")


def path_matches(wanted: Globs, path: str, root: str | None, contents: bool = True) -> Truth:
    """Without `contents`, the globs `.`, `..`, `/` and `~` match only themselves."""
    if _is_unknown(path):
        return None
    spellings = _spellings(path, root)

    def covered(glob: Route) -> Truth:
        if glob.names or contents:
            return any_of(_covers(glob, spelling) for spelling in spellings)
        return any_of(_is_folder_itself(glob, spelling) for spelling in spellings)

    return _last_match(globs.parse(wanted), covered)


def operand_matches(wanted: Globs, operand: str, root: str | None) -> Truth:
    if not operand:
        return False
    if COMPUTED not in operand and len(operand) > _LONGEST_PATH:  # text, and no file
        operand = operand[:_LONGEST_PATH]
    if globs.route(operand) == _ROOT:  # `.` is an operand like any other to `*`
        wanted = tuple(re.sub(r"^(!?)\*$", r"\1**", glob) for glob in wanted)
    return path_matches(wanted, operand, root, contents=False)


def matches_under(wanted: Globs, folder: str, root: str | None) -> Truth:
    """Whether the globs select something below `folder`. Unknown if only the disk can tell."""
    if _is_unknown(folder):
        return None
    parsed = globs.parse(wanted)
    spellings = _spellings(folder, root)
    return any_of(
        all_of((certain, negate(_is_excluded(parsed[index + 1 :], example))))
        for spelling in (*spellings, *_anchors_under(spellings, root))
        for index, glob in enumerate(parsed)
        if not glob.negated
        for example, certain in _examples_under(glob.route, spelling)
    )


def _is_unknown(path: str) -> bool:
    return COMPUTED in path or len(path) > _LONGEST_PATH


def _last_match(parsed: tuple[Glob, ...], covered: Callable[[Route], Truth]) -> Truth:
    result: Truth = False
    for glob in parsed:
        hit = covered(glob.route)
        result = all_of((result, negate(hit))) if glob.negated else any_of((result, hit))
    return result


def _covers(glob: Route, path: Route) -> Truth:
    if not any(WILD in name for name in path.names):
        return globs.covers(glob, path)
    if globs.covers(glob, path, _always_matches):
        return True
    return None if globs.covers(glob, path, _may_match) else False


def _is_folder_itself(glob: Route, path: Route) -> Truth:
    if path == Route(glob.anchor, (WILD,)):  # `rm -r /*` is as good as `rm -r /`
        return None
    return path == glob


def _always_matches(glob: str, name: str) -> bool:
    """Whether the glob matches all that a shell glob can expand to: only `*` may take its WILD."""
    return not (WILD in name and ("?" in glob or "[" in glob)) and globs.name_matches(glob, name)


def _may_match(glob: str, name: str) -> bool:
    if WILD not in name:
        return globs.name_matches(glob, name)
    if name.startswith(WILD) and glob.startswith("."):  # the shell's `*` passes over dot files
        return False
    ours, theirs = _WILDCARD.split(glob), name.split(WILD)
    if len(ours) == 1:
        ends_fit = glob.startswith(theirs[0]) and glob.endswith(theirs[-1])
        return ends_fit and all(part in glob for part in theirs)
    starts_fit = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return starts_fit and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))


def _examples_under(glob: Route, folder: Route) -> Iterator[tuple[Route, Truth]]:
    """Paths below the folder that the glob selects, and whether the glob surely means them."""
    is_wild = any(WILD in name for name in folder.names)
    for position in globs.positions(glob, folder, _may_match):
        used, rest = glob.names[:position], glob.names[position:]
        if not rest and folder.names:
            continue  # the folder itself matches, or is excluded with all that is in it
        by_name = position == len(folder.names) and "**" not in used and not is_wild
        if by_name and all(map(globs.is_literal, used[-1:])):
            certain: Truth = True
        elif folder.names and _EXTENSION.search(folder.names[-1]):
            continue
        else:
            certain = True if by_name and globs.is_literal(used[0]) else None
        below = tuple(_WILDCARD.sub(WILD, name) for name in rest or ("*",))
        yield Route(folder.anchor, folder.names + below), certain


def _is_excluded(later: tuple[Glob, ...], example: Route) -> bool:
    return any(g.negated and globs.covers(g.route, example, _always_matches) for g in later)


@lru_cache(maxsize=1024)
def _spellings_from(path: str, root: str | None, home: str) -> tuple[Route, ...]:
    written = globs.route(home + path[1:] if path.startswith("~/") and ".." in path else path)
    if not written.anchor:
        return (written,)
    spellings = [written]
    if written.anchor.startswith("../"):  # `../**` holds `../../x`
        spellings.append(Route("..", ("..", *written.names)))
    start = {"/": "/", "~": home}.get(written.anchor) or (root and f"{root}/{written.anchor}")
    if not start:
        return tuple(spellings)
    absolute = globs.route("/".join((start, *written.names)))
    for folder in _roots(root):
        if (inside := _within(absolute, folder)) is not None:
            return (Route("", inside),)
    spellings.append(absolute)
    if (at_home := _within(absolute, globs.route(home))) is not None:
        spellings.append(Route("~", at_home))
    if root and written.anchor in ("/", "~"):
        spellings.append(globs.route(os.path.relpath("/".join(("", *absolute.names)) or "/", root)))
    return tuple(spellings)


def _spellings(path: str, root: str | None) -> tuple[Route, ...]:
    """The ways to write a path: one inside the root; outside it, from `/`, `~` and `..`."""
    return _spellings_from(path, root, os.path.expanduser("~"))


def _anchors_under(spellings: tuple[Route, ...], root: str | None) -> Iterator[Route]:
    """The root and the home folder, if the path is a folder above them."""
    home = globs.route(os.path.expanduser("~"))
    for spelling in spellings:
        if spelling.anchor not in ("", "~") and not spelling.names:
            yield _ROOT
        if any(_within(folder, spelling) is not None for folder in _roots(root)):
            yield _ROOT
        if _within(home, spelling) is not None:
            yield Route("~", ())


@lru_cache(maxsize=16)
def _roots(root: str | None) -> tuple[Route, ...]:
    return (globs.route(root), globs.route(os.path.realpath(root))) if root else ()


def _within(path: Route, folder: Route) -> tuple[str, ...] | None:
    size = len(folder.names)
    inside = path.anchor == folder.anchor and path.names[:size] == folder.names
    return path.names[size:] if inside else None
