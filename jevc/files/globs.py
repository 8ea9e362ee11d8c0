"""Globs: anchored, `*` stops at `/`, a folder includes its contents, the last match wins."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

NameTest = Callable[[str, str], bool]  # one name of a glob, one name of a path

_PLAIN_PATH = re.compile(r"(?:\.?[\w*-][\w.*-]*+(?:/(?!$)|$))++", re.ASCII)
_ANCHOR = re.compile(r"/|~(?=/|$)|\.\.(?:/\.\.)*(?=/|$)|")
_SPECIAL = re.compile(r"[*?]|\[.*\]|\[|\\.?")
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "ascii": "\0-\x7f",
    "blank": " \t",
    "cntrl": "\0-\x1f\x7f",
    "digit": "0-9",
    "graph": '"-~!',
    "lower": "a-z",
    "print": " -~",
    "punct": ":-@!-/[-`{-~",
    "space": " \t-\r",
    "upper": "A-Z",
    "word": "a-zA-Z0-9_",
    "xdigit": "a-fA-F0-9",
}


class Route(NamedTuple):
    """A normalised path or glob."""

    anchor: str  # "" inside the root, else `/`, `~`, `..`, `../..` and so on
    names: tuple[str, ...]


class Glob(NamedTuple):
    route: Route
    negated: bool


def is_glob(text: str) -> bool:
    return text.startswith("!") or any(character in text for character in "*?[{")


def matches(globs: Sequence[str], path: str) -> bool:
    """Whether `globs` select `path`. Raises ValueError for braces that expand too far."""
    target = route(path)
    for glob in reversed(parse(tuple(globs))):
        if covers(glob.route, target):
            return not glob.negated
    return False


def route(path: str) -> Route:
    if _PLAIN_PATH.fullmatch(path):
        return Route("", tuple(path.split("/")))
    if not path.isascii():
        import unicodedata

        path = unicodedata.normalize("NFC", path)
    normal = posixpath.normpath(path)
    found = _ANCHOR.match(normal)
    anchor = found[0] if found else ""
    if anchor == "~" and not path.startswith("~"):  # `./~` is an ordinary name
        anchor = ""
    names = normal.removeprefix(anchor).split("/")
    return Route(anchor, tuple(name for name in names if name not in ("", ".")))


@lru_cache(maxsize=1024)
def parse(globs: tuple[str, ...]) -> tuple[Glob, ...]:
    parsed = []
    for glob in globs:
        for alternative in expand_braces(glob.removeprefix("!")):
            parsed.append(Glob(route(alternative), glob.startswith("!")))
    return tuple(parsed)


def expand_braces(text: str) -> list[str]:
    """`a{b,c}` as ["ab", "ac"], with backslashes kept."""
    if "{" not in text:
        return [text]
    import bracex

    try:
        return bracex.expand(text, keep_escapes=True)
    except (bracex.ExpansionLimitException, RecursionError, OverflowError):
        raise ValueError("its braces expand to too many alternatives") from None


def name_matches(glob: str, name: str) -> bool:
    # Equal text matches, so that `app/[id]` can be written as it is named.
    if glob in ("*", name):
        return True
    start, *rest = _SPECIAL.split(glob)
    # Most names fail at one of their ends, which spares compiling the glob.
    if not rest or not name.startswith(start) or not name.endswith(rest[-1]):
        return False
    return bool(name) and fnmatchcase(name, _for_fnmatch(glob))


@lru_cache(maxsize=1024)
def _for_fnmatch(glob: str) -> str:
    """fnmatch knows neither backslashes, `[^a]` nor `[[:digit:]]`."""

    def respelled(part: re.Match[str]) -> str:
        escaped, negation, members = part.groups()
        if escaped:
            return f"[{escaped}]" if escaped in "*?[" else escaped
        for name, characters in _CLASSES.items():
            members = members.replace(f"[:{name}:]", characters)
        members = re.sub(r"\\(.)", r"\1", members)
        return f"[!{members}]" if negation else f"[{members}]"

    return re.sub(r"\\(.)|\[([!^]?+)(\]?+(?:\[:\w+:\]|\\.|[^\]])*+)\]", respelled, glob)


def is_literal(name: str) -> bool:
    return not _SPECIAL.search(name)


def covers(glob: Route, path: Route, test: NameTest = name_matches) -> bool:
    """Whether the glob matches the path or a folder above it."""
    return len(glob.names) in positions(glob, path, test)


def positions(glob: Route, path: Route, test: NameTest = name_matches) -> set[int]:
    """Each number of the glob's names that `path` can use up."""
    reached = _past_globstars(glob, {0}) if glob.anchor == path.anchor else set()
    for name in path.names:
        if reached:
            reached = advanced(glob, reached, name, test)
    return reached


def advanced(glob: Route, reached: set[int], name: str, test: NameTest) -> set[int]:
    """The positions in the glob after one more name of a path."""
    after = set()
    for index in reached:
        if index == len(glob.names) or glob.names[index] == "**":
            after.add(index)
        elif test(glob.names[index], name):
            after.add(index + 1)
    return _past_globstars(glob, after)


def _past_globstars(glob: Route, reached: set[int]) -> set[int]:
    if "**" in glob.names:
        for index, name in enumerate(glob.names):
            if name == "**" and index in reached:
                reached.add(index + 1)
    return reached
