"""The files that a command reads and writes, as far as its words show them."""

# ruff: noqa: SIM905 (a list of words reads best as text)

import posixpath
import re
from collections.abc import Iterator
from functools import reduce
from itertools import takewhile
from typing import Literal, NamedTuple

from jevc.shell.model import COMPUTED, WILD, Command, Redirect, joined
from jevc.shell.options import Arguments

Mode = Literal["reads", "writes"]


class Effect(NamedTuple):
    mode: Mode
    path: str
    # Were `path` a folder: nothing under it, all, or some that the line does not name.
    under: Literal["none", "all", "some"] = "none"
    if_folder: str | None = None  # it happens only if this path is a folder


_WRITERS = frozenset("unlink rmdir shred tee touch truncate mkdir".split())
_READERS = frozenset(
    "cat tac nl head tail less more bat wc sort uniq cut paste diff cmp comm base64 xxd od "
    "hexdump strings".split()
)
# The first operand of these is a program or a pattern, unless an option gives that.
_FILTERS = frozenset("sed awk perl jq grep egrep fgrep rg".split())
_OUTPUT_OPTIONS = {
    "sort": ("-o", "--output"),
    "curl": ("-o", "--output"),
    "wget": ("-O", "--output-document"),
}
_RECURSIVE = ("-r", "-R", "--recursive")


def file_effects(command: Command, arguments: Arguments) -> Iterator[Effect]:
    for redirect in command.redirects:
        yield from _redirected(redirect)
    folder = git_folder(arguments)
    for effect in _of_program(command, arguments):
        if effect.path not in ("", "-"):
            if_folder = effect.if_folder and joined(folder, effect.if_folder)
            yield effect._replace(path=joined(folder, effect.path), if_folder=if_folder)


def git_folder(arguments: Arguments) -> str:
    """Where `git -C` goes before it acts."""
    return reduce(joined, (value or "" for flag, value in arguments.leading if flag == "-C"), "")


def _redirected(redirect: Redirect) -> Iterator[Effect]:
    operator, target, _ = redirect
    if operator in ("<", "<>"):
        yield Effect("reads", target)
    if ">" in operator and not (operator == ">&" and re.fullmatch(r"\d*-?", target)):
        yield Effect("writes", target)


def _of_program(command: Command, arguments: Arguments) -> Iterator[Effect]:
    name, operands = command.name, arguments.operands
    if name == "git" and operands[:1] in (["rm"], ["mv"]):
        if arguments.has("-n", "--dry-run", "--cached"):
            return
        name, *operands = operands
        # git expands a quoted glob itself, and its `*` crosses folders.
        operands = [COMPUTED if "*" in operand else operand for operand in operands]
    for path in arguments.values(*_OUTPUT_OPTIONS.get(name, ())):
        yield Effect("writes", path)
    if name in _WRITERS or (name == "install" and arguments.has("-d", "--directory")):
        yield from (Effect("writes", path) for path in operands)
    elif name in _READERS:
        yield from (Effect("reads", path) for path in operands)
    elif name in ("source", "."):
        yield from (Effect("reads", path) for path in operands[:1])
    elif name in ("rm", "chmod", "chown", "chgrp"):
        recursive = arguments.has(*_RECURSIVE)
        # `chmod -x file` has its mode among the flags.
        paths = operands if name == "rm" else operands[1:] or operands
        yield from (Effect("writes", path, "all" if recursive else "none") for path in paths)
    elif name in ("cp", "mv", "ln", "install", "rsync"):
        yield from _transferred(name, operands, arguments)
    elif name in _FILTERS:
        yield from _filtered(name, arguments)
    elif name == "dd":
        yield from (Effect("reads", word[3:]) for word in operands if word.startswith("if="))
        yield from (Effect("writes", word[3:]) for word in operands if word.startswith("of="))
    elif name == "find" and arguments.has("-delete"):
        words = (word for word in command.words[1:] if word not in ("-H", "-L", "-P"))
        starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words))
        yield from (Effect("writes", path, "some") for path in starts or ["."])


def _filtered(name: str, arguments: Arguments) -> Iterator[Effect]:
    program_files = arguments.values("-f", "--file", "--from-file")
    given = program_files or arguments.values("-e", "-E", "--regexp", "--expression")
    in_place = name in ("sed", "perl") and arguments.has("-i", "--in-place")
    operands = [operand for operand in arguments.operands if operand or not in_place]  # `-i ''`
    paths = operands if given else operands[1:]
    yield from (Effect("reads", path) for path in program_files)
    yield from (Effect("writes" if in_place else "reads", path) for path in paths)


def _transferred(name: str, operands: list[str], arguments: Arguments) -> Iterator[Effect]:
    folders = [] if name == "rsync" else arguments.values("-t", "--target-directory")
    if folders:
        sources, target = operands, folders[-1]
    elif len(operands) == 1 and (name == "ln" or COMPUTED in operands[0]):
        sources, target = operands, "."
    elif len(operands) > 1:
        *sources, target = operands
    else:
        return
    whole = name == "mv" or (name != "ln" and arguments.has(*_RECURSIVE, "-a", "--archive"))
    is_folder = (
        bool(folders)
        or len(sources) > 1
        or WILD in sources[0]
        or posixpath.basename(target) in ("", ".", "..", "~")
    )
    if not is_folder:
        replaced = whole and arguments.has("-T", "--no-target-directory")
        yield Effect("writes", target, "some" if replaced else "none")
    for source in sources:
        if name != "ln":
            yield Effect("writes" if name == "mv" else "reads", source, "all" if whole else "none")
        contents_only = name == "rsync" and source.endswith("/")
        base = "." if contents_only else posixpath.basename(source.rstrip("/"))
        inside = f"{target}/{base.replace(COMPUTED, WILD)}"
        yield Effect("writes", inside, "some" if whole else "none", None if is_folder else target)
