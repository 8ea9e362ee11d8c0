"""The paths that a search goes through: `find`, `grep -r`, `rg` and git's pathspecs."""

import re
from collections.abc import Iterator
from itertools import product, takewhile

from jevc.files.globs import expand_braces
from jevc.shell.model import COMPUTED, DEEP, PART, ROOT, WILD, Words, is_plain, names_a_file
from jevc.shell.options import Arguments, takes_value

FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")

_FIND_ACTIONS = (*FIND_RUNS, "-delete", "-print", "-print0", "-fprint")
_GLOB = re.compile(rf"\\(.)|[*?{WILD}]+|\[[^\]]+\]")
_MOST_PATHS = 32

Names = frozenset[str]  # a name passes if it fits one of them
_ANY_NAME = frozenset({PART})


def split_find(words: Words) -> tuple[Words, list[Words]]:
    """The words that are find's own, and each action that runs a command, with that command."""
    own, actions = [], []
    rest = iter(words)
    for word in rest:
        own.append(word)
        if word in FIND_RUNS:
            action = [word]
            for argument in rest:
                if argument == ";" or (argument == "+" and "{}" in action[-1]):
                    break
                action.append(argument)
            actions.append(tuple(action))
    return tuple(own), actions


def found_by_find(words: Words) -> list[str]:
    """The paths that find may print, delete, or hand to a command."""
    rest = [word for word in split_find(words)[0][1:] if word not in ("-H", "-L", "-P", "-E")]
    starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), rest))
    expression = rest[len(starts) :]
    acted_on: set[str] = set()
    passing = _alternatives(iter(expression), _ANY_NAME, acted_on)
    names = sorted(acted_on or passing)
    if PART in names:
        return _below(starts or ["."], [DEEP])
    if " -maxdepth 1 " in f" {' '.join(expression)} ":
        return _below(starts or ["."], names)
    return _below(starts or ["."], [f"{DEEP}/{name}" for name in names])


def searched(arguments: Arguments) -> list[str]:
    """The files and folders that a grep is given."""
    has_no_pattern = arguments.has("-e", "-f", "--regexp", "--file", "--files")
    return arguments.positional if has_no_pattern else arguments.positional[1:]


def filtered(starts: list[str], globs: list[str]) -> list[str]:
    """What a search's file filters name below the folders where it starts."""
    paths = []
    for glob in _each_alternative(globs):
        names = glob.removeprefix("./").strip("/").split("/")
        is_anchored = len(names) > 1
        while names and names[-1] in ("*", "**"):
            names.pop()
        if names and not glob.startswith("!"):
            path = "/".join(DEEP if name == "**" else _as_name(name) for name in names)
            paths += _below(starts or ["."], [path if is_anchored else f"{DEEP}/{path}"])
            if is_anchored:  # rg starts such a glob at its own folder
                paths.append(path)
    return paths


def filters_of(arguments: Arguments) -> list[str]:
    any_case = arguments.values("--iglob")
    return arguments.values("--include", "-g", "--glob") + any_case + [*map(str.lower, any_case)]


def listed_by_grep(name: str, arguments: Arguments) -> list[str]:
    starts = searched(arguments)
    if name != "rg" and not arguments.has("-r", "-R", "--recursive"):
        return starts
    globs = [glob for glob in filters_of(arguments) if not glob.startswith("!")]
    if globs and all(map(names_a_file, _each_alternative(globs))):
        return filtered(starts, globs)
    return _below(starts or ["."], [DEEP])


def from_pathspecs(pathspecs: list[str]) -> list[str]:
    """git expands a quoted glob itself, and its `*` crosses folders."""
    paths = []
    for pathspec in pathspecs:
        if pathspec.startswith((":!", ":^", ":(exclude")):
            continue
        path = re.sub(r"^:(?:/|\(top\))", f"{ROOT}/", pathspec)
        path = re.sub(r"^:\(.*?\)", "", path)
        if "*" in path or "?" in path:
            start = re.split(r"[*?]", path)[0].rpartition("/")[0]
            path = f"{start or '.'}/{DEEP}/{PART}{re.split(r'[*?/]', path)[-1]}"
        paths.append(path)
    return paths


def named_by_git(pathspecs: list[str]) -> list[str]:
    return _below(from_pathspecs(pathspecs) or ["."], [DEEP])


def _below(starts: list[str], paths: list[str]) -> list[str]:
    if len(starts) * len(paths) > _MOST_PATHS:
        return [COMPUTED]
    found = []
    for start, path in product(starts, paths):
        if names_a_file(start) and path == DEEP:
            found.append(start)
        else:
            found.append(f"{start.rstrip('/')}/{path}")
    return found


def _alternatives(words: Iterator[str], before: Names, acted_on: set[str]) -> Names:
    """The names that pass a find expression, which is read up to its closing bracket."""
    passed: Names = frozenset()
    current = before
    is_negated = False
    for word in words:
        if word == ")":
            break
        if word in ("-o", "-or", ","):
            passed, current = passed | current, before
        elif word in _FIND_ACTIONS:
            acted_on |= current
        else:
            narrowed = _test(word, words, current, acted_on)
            current = current if is_negated else narrowed
        is_negated = word in ("!", "-not")
    return passed | current


def _test(word: str, words: Iterator[str], current: Names, acted_on: set[str]) -> Names:
    if word == "(":
        return _alternatives(words, current, acted_on)
    if not is_plain(word):  # it may be an `-o`
        acted_on.add(PART)
    value = next(words, "") if takes_value("find", word) else ""
    if word == "-iname" and names_a_file(value.lower()):
        value = "*." + value.lower().rpartition(".")[2]
    elif word != "-name":
        return current
    if PART not in current and all(map(names_a_file, current)):
        return current
    return frozenset({_as_name(value)})


def _as_name(glob: str) -> str:
    return _GLOB.sub(lambda found: found[1] or PART, glob).replace(COMPUTED, PART)


def _each_alternative(globs: list[str]) -> list[str]:
    alternatives = []
    for glob in globs:
        try:
            alternatives += expand_braces(glob)
        except ValueError:
            alternatives.append(COMPUTED)
    return alternatives
