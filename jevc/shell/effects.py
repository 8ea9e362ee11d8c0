"""The files that a command reads and writes, as far as its words show them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import takewhile
from posixpath import basename
from typing import Literal, NamedTuple

from jevc.shell.model import COMPUTED, WILD, Command, Redirect, joined
from jevc.shell.options import Arguments

Mode = Literal["reads", "writes"]
# Were a path a folder: nothing under it, all, or some that the line does not name.
Under = Literal["none", "all", "some"]
Words = tuple[str, ...]


class Effect(NamedTuple):
    mode: Mode
    path: str
    under: Under = "none"
    if_folder: str | None = None  # it happens only if this path is a folder


_OUTPUT_OPTIONS = {
    "sort": ("-o", "--output"),
    "curl": ("-o", "--output"),
    "wget": ("-O", "--output-document"),
}
_RECURSIVE = ("-r", "-R", "--recursive")
_FOLDER_NAMES = ("", ".", "..", "~")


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
        name = operands[0]
        # git expands a quoted glob itself, and its `*` crosses folders.
        operands = [COMPUTED if "*" in operand else operand for operand in operands[1:]]
    yield from _each("writes", arguments.values(*_OUTPUT_OPTIONS.get(name, ())))
    for names, effects in _PROGRAMS.items():
        if name in names.split():
            yield from effects(name, arguments._replace(operands=operands), command.words)


def _each(mode: Mode, paths: Iterable[str], under: Under = "none") -> list[Effect]:
    return [Effect(mode, path, under) for path in paths]


def _removed(name: str, arguments: Arguments, words: Words) -> list[Effect]:
    paths = arguments.operands
    if name != "rm":
        paths = paths[1:] or paths  # `chmod -x file` has its mode among the flags
    return _each("writes", paths, "all" if arguments.has(*_RECURSIVE) else "none")


def _dd(name: str, arguments: Arguments, words: Words) -> Iterator[Effect]:
    for operand in arguments.operands:
        if operand.startswith(("if=", "of=")):
            yield Effect("reads" if operand.startswith("if=") else "writes", operand[3:])


def _find(name: str, arguments: Arguments, words: Words) -> Iterator[Effect]:
    if arguments.has("-delete"):
        rest = (word for word in words[1:] if word not in ("-H", "-L", "-P"))
        starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), rest))
        yield from _each("writes", starts or ["."], "some")


def _filtered(name: str, arguments: Arguments, words: Words) -> list[Effect]:
    """The first operand is a program or a pattern, unless an option gives that."""
    program_files = arguments.values("-f", "--file", "--from-file")
    given = program_files or arguments.values("-e", "-E", "--regexp", "--expression")
    in_place = name in ("sed", "perl") and arguments.has("-i", "--in-place")
    operands = [operand for operand in arguments.operands if operand or not in_place]  # `-i ''`
    paths = operands if given else operands[1:]
    return _each("reads", program_files) + _each("writes" if in_place else "reads", paths)


def _transferred(name: str, arguments: Arguments, words: Words) -> Iterator[Effect]:
    operands = arguments.operands
    folders = [] if name == "rsync" else arguments.values("-t", "--target-directory")
    if name == "install" and arguments.has("-d", "--directory"):
        yield from _each("writes", operands)
    elif folders:
        yield from _placed(name, arguments, operands, folders[-1], is_folder=True)
    elif len(operands) > 1:
        *sources, target = operands
        is_folder = len(sources) > 1 or WILD in sources[0] or basename(target) in _FOLDER_NAMES
        yield from _placed(name, arguments, sources, target, is_folder)
    elif operands and (name == "ln" or COMPUTED in operands[0]):
        yield from _placed(name, arguments, operands, ".", is_folder=True)


def _placed(
    name: str, arguments: Arguments, sources: list[str], target: str, is_folder: bool
) -> Iterator[Effect]:
    whole = name == "mv" or (name != "ln" and arguments.has(*_RECURSIVE, "-a", "--archive"))
    taken: Under = "all" if whole else "none"
    put: Under = "some" if whole else "none"
    if not is_folder:
        replaces = arguments.has("-T", "--no-target-directory")
        yield Effect("writes", target, put if replaces else "none")
    for source in sources:
        if name != "ln":
            yield Effect("writes" if name == "mv" else "reads", source, taken)
        base = basename(source.rstrip("/")).replace(COMPUTED, WILD)
        if name == "rsync" and source.endswith("/"):
            base = "."
        yield Effect("writes", f"{target}/{base}", put, None if is_folder else target)


_PROGRAMS: dict[str, Callable[[str, Arguments, Words], Iterable[Effect]]] = {
    "unlink rmdir shred tee touch truncate mkdir": (
        lambda name, arguments, words: _each("writes", arguments.operands)
    ),
    "cat tac nl head tail less more bat wc sort uniq cut paste diff cmp comm base64 xxd od "
    "hexdump strings": lambda name, arguments, words: _each("reads", arguments.operands),
    "source .": lambda name, arguments, words: _each("reads", arguments.operands[:1]),
    "rm chmod chown chgrp": _removed,
    "cp mv ln install rsync": _transferred,
    "sed awk perl jq grep egrep fgrep rg": _filtered,
    "dd": _dd,
    "find": _find,
}
