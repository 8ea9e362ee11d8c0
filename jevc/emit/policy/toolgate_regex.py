"""A command pattern as a regex over a tool's input, in the syntax that JavaScript and Python share.

toolgate joins the input's keys and values with line ends, and drops quotes and backslashes.
"""

import re

from jevc.emit.policy import command_forms, pattern_rules
from jevc.emit.policy.backend import Inexact
from jevc.program.model import Pattern
from jevc.shell.model import program_name

_IN_COMMAND = r"[^\n;&|]"
_WORD = r"[^\s;&|()`]"
_END = f"(?!{_WORD})"
_GAP = r"[ \t]+"
_START = (
    r"(?:^|[\n;&|(`])[ \t]*"
    rf"(?:(?:\w+={_WORD}*|sudo|env|time|nohup|exec|command|xargs|do|then|else){_GAP})*"
)
_OPTIONS = rf"(?:{_GAP}-{_WORD}+(?:{_GAP}[^-\s;&|()`]{_WORD}*)?)*"
# Text, classes, groups and plain repeats. No anchor, flag, quote or backslash means the same there.
_SHARED_SYNTAX = re.compile(
    r"""(?:(?:[^\\^$'"()\[\]{}*+?]|\\[bBdDsSwW.*+?()\[\]{}|^$/-]|\((?:\?[:=!]|(?!\?))|\)"""
    r"""|\[\^?(?:[^\\\[\]'"]|\\[dsw.\]\[-])+\])(?:(?:[*+?]|\{\d+(?:,\d*)?\})\??)?)+"""
)


def input_regex(pattern: Pattern) -> str:
    keys = ("command", "flags", "all_flags", "without_flags", "args", "regex")
    pattern_rules.allow_only(pattern, *keys)
    commands = [tuple(command.split()) for command in pattern.command] or [()]
    return _START + _one_of([_for_command(pattern, command) for command in commands])


def _for_command(pattern: Pattern, command: tuple[str, ...]) -> str:
    def has(flag: str) -> str:
        singles = command_forms.single_flags(command, (flag,))
        return "".join(_has(_flag(single, command)) for single in singles)

    # With the quotes gone, nothing shows where the command's own text ends.
    regex = rf"(?=[\s\S]*?(?:{_user_regex(pattern)}))" if pattern.regex else ""
    name = f"(?:{_WORD}*/)?{_literal(program_name(command))}" if command else f"{_WORD}+"
    regex += name + "".join(f"{_OPTIONS}{_GAP}{_literal(word)}" for word in command[1:]) + _END
    regex += _one_of(list(map(has, pattern.flags))) + "".join(map(has, pattern.all_flags))
    regex += "".join(f"(?!{has(flag)})" for flag in pattern.without_flags)
    operands = list(map(_operand, command_forms.operands_of(pattern.args, pattern.id)))
    if operands:
        regex += _has(_one_of(operands))
    return regex


def _operand(operand: command_forms.Operand) -> str:
    return _literal(operand.text) + ("" if operand.is_prefix else _END)


def _has(word: str) -> str:
    return rf"(?={_IN_COMMAND}*[ \t]{word})"


def _flag(flag: str, command: tuple[str, ...]) -> str:
    if command_forms.is_letter(flag, command):
        return f"-[a-z0-9]*{flag[1]}"
    name, equals, value = flag.partition("=")
    if equals:
        return f"{_literal(name)}[= ]{_literal(value)}{_END}"
    return f"{_literal(name)}(?:=|{_END})"


def _user_regex(pattern: Pattern) -> str:
    regex = (pattern.regex or "").removeprefix("(?i)")
    if not _SHARED_SYNTAX.fullmatch(regex):
        raise Inexact(
            f"has a `regex` in `{pattern.id}` with an anchor, a quote or Python's own syntax, "
            "which would mean something else there"
        )
    return regex


def _literal(text: str) -> str:
    return re.sub(r"[$()*+.?\[\]^{|}]", r"\\\g<0>", re.sub(r"""['"\\]""", "", text))


def _one_of(regexes: list[str]) -> str:
    return f"(?:{'|'.join(regexes)})" if len(regexes) > 1 else "".join(regexes)
