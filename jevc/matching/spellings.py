"""The ways to write a path, which may be known only in part, for globs to be tried on."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from jevc.files import globs
from jevc.files.globs import Route
from jevc.matching.names import may_match
from jevc.shell.model import COMPUTED, DEEP, PART, is_plain

ANYWHERE = "?"  # the anchor of a path whose start is computed
ROOT_FOLDER = Route("", ())

_HOME = Route("~", ())
_LONGEST_PATH = 4096
_CLIMBS_OUT = re.compile(rf"[{COMPUTED}{DEEP}].*/\.\.(?=/|$)", re.DOTALL)


class Spelling(NamedTuple):
    route: Route
    is_sure: bool = True  # False if the path is this only for some values of its unknown parts


Spellings = tuple[Spelling, ...]


def possibilities(path: str, root: str | None) -> tuple[Spellings, ...]:
    """The spellings of each path that this one may be."""
    return _possibilities(path, root, os.path.expanduser("~"))


def folders_under(spellings: Spellings, root: str | None) -> list[Spelling]:
    """The root and the home folder, if the path is a folder above them."""
    spelled = dict.fromkeys(_roots(root), ROOT_FOLDER)
    spelled.setdefault(globs.route(os.path.expanduser("~")), _HOME)
    found = []
    for route, is_sure in spellings:
        if route.anchor not in ("", "~") and not route.names:
            found.append(Spelling(ROOT_FOLDER, is_sure))
        for folder, spelling in spelled.items():
            if _may_hold(route, folder):
                found.append(Spelling(spelling, is_sure and all(map(is_plain, route.names))))
    return found


def inside_root(path: str, root: str | None) -> str | None:
    """A plain path from the root, or None if it lies outside."""
    route = possibilities(path, root)[0][0].route
    return None if route.anchor else "/".join(route.names) or "."


@lru_cache(maxsize=1024)
def _possibilities(path: str, root: str | None, home: str) -> tuple[Spellings, ...]:
    if len(path) > _LONGEST_PATH:
        path = COMPUTED
    if climbed := _CLIMBS_OUT.search(path):
        path = COMPUTED + path[climbed.end() :]
    if COMPUTED not in path:
        return (_spellings(path, root, home),)
    start, end = path.partition(COMPUTED)[0], path.rpartition(COMPUTED)[2]
    tail = end if end[:1] in ("", "/") else f"/{PART}{end}"
    if not start:
        return (_from_anywhere(globs.route(f"./{tail}").names),)
    if start.endswith("/"):
        return (_spellings(f"{start}{DEEP}{tail}", root, home),)
    deep = _spellings(f"{start}{PART}/{DEEP}{tail}", root, home)
    return (deep,) if tail == end else (deep, _spellings(f"{start}{PART}{end}", root, home))


def _from_anywhere(names: tuple[str, ...]) -> Spellings:
    """Any of the known names may be the root's own, so each end of them is tried."""
    ends = [names[index:] for index in range(len(names))] or [()]
    return tuple(Spelling(Route(ANYWHERE, (DEEP, *end)), is_sure=False) for end in ends)


def _spellings(path: str, root: str | None, home: str) -> Spellings:
    """One inside the root; outside it, from `/`, `~` and `..`."""
    written = globs.route(home + path[1:] if path.startswith("~/") and ".." in path else path)
    if not written.anchor:
        return (Spelling(written),)
    routes = [written]
    if written.anchor.startswith("../"):  # `../**` holds `../../x`
        routes.append(Route("..", ("..", *written.names)))
    start = {"/": "/", "~": home}.get(written.anchor) or (root and f"{root}/{written.anchor}")
    if not start:
        return tuple(map(Spelling, routes))
    absolute = globs.route("/".join((start, *written.names)))
    inside: list[Spelling] = []
    for top in _roots(root):
        inside += _within(absolute, top, "")
        if inside and inside[-1].is_sure:
            return (inside[-1],)
    routes.append(absolute)
    if root and written.anchor in ("/", "~"):
        routes.append(globs.route(os.path.relpath("/" + "/".join(absolute.names), root)))
    return (*map(Spelling, routes), *inside, *_within(absolute, globs.route(home), "~"))


@lru_cache(maxsize=16)
def _roots(root: str | None) -> tuple[Route, ...]:
    return (globs.route(root), globs.route(os.path.realpath(root))) if root else ()


def _within(path: Route, folder: Route, anchor: str) -> list[Spelling]:
    """What is left of the path below the folder."""
    if path.anchor != folder.anchor:
        return []
    for index, wanted in enumerate(folder.names):
        name = path.names[index] if index < len(path.names) else None
        if name == DEEP:
            ends = _from_anywhere(path.names[index + 1 :])
            return [Spelling(Route(anchor, end.route.names), is_sure=False) for end in ends]
        if name is None or not _may_be(name, wanted):
            return []
    size = len(folder.names)
    return [Spelling(Route(anchor, path.names[size:]), path.names[:size] == folder.names)]


def _may_hold(path: Route, folder: Route) -> bool:
    if path.anchor != folder.anchor or len(path.names) > len(folder.names):
        return False
    return all(map(_may_be, path.names, folder.names))


def _may_be(name: str, wanted: str) -> bool:
    return name == wanted or (not is_plain(name) and may_match(wanted, name))
