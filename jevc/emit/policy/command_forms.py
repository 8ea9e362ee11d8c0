"""A command pattern as the words that a line must have, for hosts that compare words."""

import posixpath
from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from jevc.emit.policy.backend import Inexact
from jevc.files.globs import expand_braces, is_literal, route
from jevc.program.model import Pattern
from jevc.shell.model import program_name
from jevc.shell.options import has_clusters

MOST_FORMS = 200


class Operand(NamedTuple):
    text: str
    is_prefix: bool


class Form(NamedTuple):
    """One way for a command to match."""

    command: tuple[str, ...]
    flags: tuple[str, ...]  # it has all of these
    operand: Operand | None


def forms(pattern: Pattern) -> list[Form]:
    commands = [tuple(command.split()) for command in pattern.command] or [()]
    flags: list[tuple[str, ...]] = [(flag,) for flag in pattern.flags] or [()]
    operands: list[Operand | None] = [*operands_of(pattern.args, pattern.id)] or [None]
    if len(commands) * len(flags) * len(operands) > MOST_FORMS:
        raise Inexact(f"would need over {MOST_FORMS} entries for `{pattern.id}`")
    return [
        Form(command, single_flags(command, (*flag, *pattern.all_flags)), operand)
        for command, flag, operand in product(commands, flags, operands)
    ]


def single_flags(command: tuple[str, ...], flags: tuple[str, ...]) -> tuple[str, ...]:
    """With `-rf` as `-r` and `-f`."""
    singles: list[str] = []
    for flag in flags:
        is_cluster = flag[1:].isalpha() and has_clusters(program_name(command))
        singles += [f"-{letter}" for letter in flag[1:]] if is_cluster else [flag]
    return tuple(dict.fromkeys(singles))


def is_letter(flag: str, command: tuple[str, ...]) -> bool:
    """Whether the flag may stand in a cluster."""
    return len(flag) == 2 and flag[1].isalnum() and has_clusters(program_name(command))


def operands_of(globs: tuple[str, ...], id: str) -> Iterator[Operand]:
    for glob in chain(*map(expand_braces, globs)):
        stem = glob.removesuffix("/**").removesuffix("*")
        if glob.startswith("!") or not stem or not is_literal(stem) or len(stem.split()) != 1:
            raise Inexact(f"has the glob `{glob}` in `{id}`, and the host compares plain words")
        if glob == f"{stem}*":
            yield Operand(stem, True)
        elif route(stem).names:  # a folder includes its contents
            for path in dict.fromkeys((posixpath.normpath(stem), stem.rstrip("/"))):
                yield from (Operand(path, False), Operand(f"{path}/", True))
        else:
            yield Operand(stem, False)
