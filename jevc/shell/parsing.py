"""Shell text to statements."""

import re
from contextlib import suppress

from jevc.shell.model import Budget, Unparsed
from jevc.shell.simple import SimpleReader, listed
from jevc.shell.syntax import (
    Simple,
    Statement,
    all_words,
    substitutions,
)

_UNQUOTED = r"""[^ \t\n'"\\`$;&|()<#]|(?<=>)&|<(?!<)|\$(?![(\['])|\\."""
_QUOTED = r"""'[^']*'|"(?:[^"\\`]|\\.)*+["]"""
_PLAIN_COMMAND = re.compile(
    rf"[ \t\n]*+((?:[ \t]*+(?:{_UNQUOTED}|{_QUOTED}))++)[ \t]*+(&&|\|\||[|;\n]|\Z)[ \t\n]*+"
)
_KEYWORDS = "! [[ ]] case coproc for function if in select time until while"
_LONGEST_PLAIN_LINE = 4096


def parse(text: str, budget: Budget, depth: int = 0) -> Statement:
    budget.spend(len(text))
    with suppress(Unparsed):
        return parse_plain(text)
    from jevc.shell.compounds import parse_fully

    return parse_fully(text, budget, depth)


def parse_plain(text: str) -> Statement:
    """Most lines are a list of simple commands, which spares a hook the import of the grammar."""
    if len(text) > _LONGEST_PLAIN_LINE:
        raise Unparsed
    items: list[Statement | str] = []
    position = 0
    while position < len(text) or (items and items[-1] in ("&&", "||", "|")):
        found = _PLAIN_COMMAND.match(text, position)
        if not found:
            raise Unparsed
        simple = SimpleReader(found[1]).simple(0, len(found[1]), depth=0)
        if simple.words and simple.words[0].text in _KEYWORDS.split():
            raise Unparsed
        items += (simple, found[2])
        position = found.end()
    return listed(items)


def written_commands(line: str) -> list[tuple[str, ...]]:
    """The words of each simple command, with no value followed. Raises Unparsed."""
    from jevc.shell.running.expansion import without_values

    budget = Budget()
    commands = []
    stack = [parse(line, budget)]
    while stack:
        statement = stack.pop()
        if isinstance(statement, Simple):
            commands.append(without_values(statement.words, budget))
            stack += substitutions(all_words(statement))
        else:
            stack += (*statement.parts, *substitutions(statement.items))
    return commands
