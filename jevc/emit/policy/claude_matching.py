"""Our model of how Claude Code matches a `Bash(...)` permission. Tested on the real one."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import chain, product

from jevc.limits import SHELL_LINE_CHARACTERS
from jevc.shell.model import Simple, Statement, Unparsed, program_name
from jevc.shell.parsing import parse
from jevc.shell.tree import Budget
from jevc.shell.wrappers import Wrapped, unwrap

Words = tuple[str, ...]


def is_covered(entries: Iterable[str], line: str) -> bool:
    try:
        commands = list(_commands(parse(line[:SHELL_LINE_CHARACTERS], Budget())))
    except (Unparsed, RecursionError):
        return False
    texts = set()
    for words in commands:
        texts |= {" ".join(words), " ".join((program_name(words), *words[1:]))}
    globs = chain(*map(_globs, entries))
    return any(fnmatchcase(text, glob) for glob, text in product(globs, texts))


def _globs(entry: str) -> list[str]:
    glob = re.sub(r"[\[?]", r"[\g<0>]", entry.removeprefix("Bash(").removesuffix(")"))
    return [glob, glob.removesuffix(" *")] if glob.count("*") == 1 else [glob]


def _commands(statement: Statement) -> Iterator[Words]:
    if isinstance(statement, Simple):
        yield from _unwrapped(statement.words)
    for part in statement.substitutions if isinstance(statement, Simple) else statement.parts:
        yield from _commands(part)


def _unwrapped(words: Words) -> Iterator[Words]:
    """It looks behind `sudo` and its like, but into neither shell text nor a script's name."""
    if words:
        yield words
    if program_name(words) not in ("", "find", "bash", "sh", "source", "."):
        for inner in unwrap(words, None):
            if isinstance(inner, Wrapped):
                yield from _unwrapped(inner.words)
