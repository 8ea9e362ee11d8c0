"""One name of a glob against one name of a path that may be known only in part."""

import re
from fnmatch import fnmatchcase

from jevc.files import globs
from jevc.shell.model import DEEP, NUMBER, PART, WILD, is_plain

WILDCARD = re.compile(r"[*?]|\[.*\]|\\.")

_UNKNOWN_PART = re.compile(f"[{WILD}{PART}{NUMBER}{DEEP}]+")
_DIGITS = rf"[\d{NUMBER}]+"
# `find -name '*.go'` is not taken to find `.env.go`.
_SOURCE_FILES = r"\.(c|cc|cpp|cs|s?css|go|h|html|java|[jt]sx?|kt|mdx?|php|pyc?|rb|rs|swift|vue)$"


def always_matches(glob: str, name: str) -> bool:
    """Whether the glob matches all that the name may be: only `*` may take an unknown part."""
    if is_plain(name):
        return globs.name_matches(glob, name)
    return name != DEEP and "?" not in glob and "[" not in glob and globs.name_matches(glob, name)


def may_match(glob: str, name: str) -> bool:
    if is_plain(name):
        return globs.name_matches(glob, name)
    ours = WILDCARD.split(glob)
    if glob.startswith(".") and name.startswith(WILD):  # the shell's `*` passes over dot files
        return False
    if (
        glob.startswith(".")
        and name.startswith(PART)
        and ours[1:]
        and re.search(_SOURCE_FILES, name)
    ):
        return glob.endswith(name.rpartition(".")[2])
    if len(ours) == 1:
        return _can_be(name, glob)
    if not re.search(r"[\d?\[]", glob):
        name = name.replace(NUMBER, "0")
        if is_plain(name):
            return globs.name_matches(glob, name)
    theirs = _UNKNOWN_PART.split(name)
    starts_fit = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return starts_fit and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))


def asks_for(glob: str, name: str) -> bool:
    """Whether a search's filter means the glob's files, and does not merely let them through."""
    return always_matches(glob, name) or _can_be(name, WILDCARD.sub("", glob))


def _can_be(name: str, text: str) -> bool:
    if NUMBER in name and is_plain(name.replace(NUMBER, "")):
        return re.sub(_DIGITS, "0", name) == re.sub(_DIGITS, "0", text)
    escaped = re.sub(r"[*?\[]", r"[\g<0>]", name)
    return fnmatchcase(text, _UNKNOWN_PART.sub("*", escaped))
