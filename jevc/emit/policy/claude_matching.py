"""Our model of how Claude Code matches a permission for a shell. Tested on the real one."""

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


def is_covered(entries: Iterable[str], line: str, tool: str = "Bash") -> bool:
    globs = []
    for entry in entries:
        if entry.startswith(f"{tool}("):
            globs += _globs(entry[len(tool) + 1 : -1])
    if tool == "PowerShell":
        return _any_matches(map(str.lower, globs), _powershell_texts(line.lower()))
    return _any_matches(globs, _bash_texts(line))


def _any_matches(globs: Iterable[str], texts: Iterable[str]) -> bool:
    return any(fnmatchcase(text, glob) for glob, text in product(globs, texts))


def _globs(text: str) -> list[str]:
    glob = re.sub(r"[\[?]", r"[\g<0>]", text)
    return [glob, glob.removesuffix(" *")] if glob.count("*") == 1 else [glob]


def _bash_texts(line: str) -> set[str]:
    try:
        commands = written_commands(line[:SHELL_LINE_CHARACTERS])
    except (Unparsed, RecursionError):
        return set()
    texts = set()
    for words in chain(*map(_unwrapped, commands)):
        texts |= {" ".join(words), " ".join((program_name(words), *words[1:]))}
    return texts


def _powershell_texts(line: str) -> Iterator[str]:
    """It takes each command without its quotes, an assignment before it, or `.exe`."""
    for part in re.findall(r"""(?:"[^"]*"|'[^']*'|[^;|&(){}\n])+""", line):
        command = re.sub(r"""^\s*\$\w+\s*=|["']""", "", part)
        name, *rest = command.split() or [""]
        yield " ".join((name.removesuffix(".exe"), *rest))


def _unwrapped(words: Words) -> Iterator[Words]:
    """It looks behind `sudo` and its like, but into neither shell text nor a script's name."""
    if words:
        yield words
    if program_name(words) in _SEEN_THROUGH:
        for inner in unwrap(words, None):
            if isinstance(inner, Wrapped):
                yield from _unwrapped(inner.words)
