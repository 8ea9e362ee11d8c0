"""Reading a simple command from the text, and joining commands into lists."""

import re
from collections.abc import Iterable
from functools import partial

from jevc.shell.model import Unparsed
from jevc.shell.syntax import (
    Assignment,
    Filling,
    Group,
    Redirection,
    Simple,
    Statement,
    Word,
)
from jevc.shell.words import read_word

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+")
_REDIRECT = re.compile(r"(\d+|\{\w+\})?(<<<|<<-?|&>>?|>>|>\||[<>]&|<>|[<>](?!\())")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)((?:\[[^\]]*\])?\+?=)", re.ASCII)
_RESERVED = frozenset({"then", "elif", "else", "fi", "do", "done", "esac", "{", "}"})
_DECLARATIONS = frozenset({"export", "declare", "typeset", "local", "readonly"})

Chain = list[tuple[str, list[Statement]]]  # each pipeline, after the `&&` or `||` before it


class SimpleReader:
    """By itself it reads no substitution and no heredoc."""

    def __init__(self, text: str) -> None:
        self.text = text

    def simple(self, start: int, end: int, depth: int) -> Simple:
        text = self.text
        words: list[Word] = []
        redirections: list[Redirection] = []
        assignments: list[Assignment] = []
        bodies = ""
        named_at = word_end = start
        position = past(_BLANKS, text, start)
        while position < end:
            if operator := _REDIRECT.match(text, position):
                word, word_end = self.word(past(_BLANKS, text, operator.end()), depth)
                redirection, body = self.redirection(operator, word, depth)
                redirections.append(redirection)
                bodies += body
            else:
                word, word_end = self.word(position, depth)
                if words:
                    words.append(word)
                elif word.text in _RESERVED:
                    raise Unparsed
                elif _ASSIGNMENT.match(word.text):
                    assignments.append(_assignment(word))
                else:
                    named_at = position
                    words.append(word)
            position = past(_BLANKS, text, word_end)
        texts = (text[start:word_end] + bodies, text[named_at:word_end] + bodies)
        return Simple(
            tuple(words), tuple(redirections), tuple(assignments), _declared(words), texts
        )

    def redirection(
        self, operator: re.Match[str], word: Word, depth: int
    ) -> tuple[Redirection, str]:
        """With its heredoc as written, if it has one."""
        descriptor = operator[1] or ""
        if operator[2] == "<<<":
            return Redirection("<<", word._replace(template=f"{word.template}\n"), descriptor), ""
        return Redirection(operator[2], word, descriptor), ""

    def word(self, start: int, depth: int) -> tuple[Word, int]:
        return read_word(self.text, start, partial(self.nested, depth))

    def nested(self, depth: int, start: int) -> tuple[Filling, int]:
        raise Unparsed


def listed(items: Iterable[Statement | str]) -> Statement:
    """Statements, with the operators between them, as one statement."""
    parts: list[Statement] = []
    chain: Chain = []
    joiner = ""
    for item in items:
        if item == "&" and chain:
            parts.append(Group("background", (_chain(chain),)))
            chain = []
        if isinstance(item, str):
            joiner = item
            continue
        if chain and joiner in ("|", "|&"):
            chain[-1][1].append(item)
        elif joiner in ("&&", "||") or not chain:
            chain.append((joiner, [item]))
        else:
            parts.append(_chain(chain))
            chain = [("", [item])]
        joiner = ""
    if chain:
        parts.append(_chain(chain))
    return parts[0] if len(parts) == 1 else Group("sequence", tuple(parts))


def _assignment(word: Word) -> Assignment:
    name, operator = _ASSIGNMENT.findall(word.text)[0]
    return Assignment(name, operator, word._replace(template=word.template.partition("=")[2]))


def _declared(words: list[Word]) -> tuple[Assignment, ...]:
    if not words or words[0].text not in _DECLARATIONS:
        return ()
    return tuple(_assignment(word) for word in words if _ASSIGNMENT.match(word.text))


def _chain(chain: Chain) -> Statement:
    parts = []
    for joiner, stages in chain:
        part = _pipeline(stages)
        parts.append(Group("fallback", (part,)) if joiner == "||" else part)
    return parts[0] if len(parts) == 1 else Group("chain", tuple(parts))


def _pipeline(stages: list[Statement]) -> Statement:
    first, *rest = stages
    if not rest:
        return first
    if isinstance(first, Group) and first.kind == "negated":  # `!` applies to all the stages
        return Group("negated", (Group("pipeline", (*first.parts, *rest)),))
    return Group("pipeline", tuple(stages))


def past(skipped: re.Pattern[str], text: str, position: int) -> int:
    found = skipped.match(text, position)
    return found.end() if found else position
