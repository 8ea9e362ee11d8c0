"""Our model of how Claude Code matches a `Bash(...)` permission. Tested on the real one."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import chain, product

from jevc.limits import SHELL_LINE_CHARACTERS
from jevc.shell.model import Unparsed, program_name
from jevc.shell.parsing import written_commands
from jevc.shell.wrappers import Wrapped, unwrap

Words = tuple[str, ...]

_SEEN_THROUGH = (
    *("builtin", "command", "doas", "env", "exec", "flock", "ionice", "nice", "nohup"),
    *("setsid", "stdbuf", "sudo", "time", "timeout", "xargs"),
)


def is_covered(entries: Iterable[str], line: str) -> bool:
    try:
        commands = written_commands(line[:SHELL_LINE_CHARACTERS])
    except (Unparsed, RecursionError):
        return False
    texts = set()
    for words in chain(*map(_unwrapped, commands)):
        texts |= {" ".join(words), " ".join((program_name(words), *words[1:]))}
    globs = chain(*map(_globs, entries))
    return any(fnmatchcase(text, glob) for glob, text in product(globs, texts))


def _globs(entry: str) -> list[str]:
    glob = re.sub(r"[\[?]", r"[\g<0>]", entry.removeprefix("Bash(").removesuffix(")"))
    return [glob, glob.removesuffix(" *")] if glob.count("*") == 1 else [glob]


def _unwrapped(words: Words) -> Iterator[Words]:
    """It looks behind `sudo` and its like, but into neither shell text nor a script's name."""
    if words:
        yield words
    if program_name(words) in _SEEN_THROUGH:
        for inner in unwrap(words, None):
            if isinstance(inner, Wrapped):
                yield from _unwrapped(inner.words)
