"""A shell line as it is written, before any value is filled in."""

from typing import Literal, NamedTuple

HOLE = "\x1a"  # stands on both sides of a hole's number in a template


class Parameter(NamedTuple):
    """`$name`, or `${name%argument}` and its like."""

    name: str
    operator: str = ""
    argument: "Word | None" = None


class Substitution(NamedTuple):
    statement: "Statement"
    value: str | None = None  # None for what the statement prints


class Array(NamedTuple):
    items: "tuple[Word, ...]"


Filling = Parameter | Substitution | Array


class Hole(NamedTuple):
    filling: Filling
    is_quoted: bool


class Word(NamedTuple):
    text: str
    template: str  # what was quoted is now behind backslashes
    holes: tuple[Hole, ...] = ()


class Assignment(NamedTuple):
    name: str
    operator: str  # `=`, `+=`, or either after a subscript
    value: Word


class Redirection(NamedTuple):
    operator: str  # `<<` for every heredoc and here-string
    target: Word
    descriptor: str = ""


class Simple(NamedTuple):
    words: tuple[Word, ...]
    redirections: tuple[Redirection, ...] = ()
    assignments: tuple[Assignment, ...] = ()  # before its name
    declared: tuple[Assignment, ...] = ()  # among the words of `export` and its like
    texts: tuple[str, ...] = ()  # with its heredocs: whole, and from its name on


Kind = Literal[
    "sequence",
    "chain",  # joined by `&&`, or by `||` before each part that is a fallback
    "fallback",
    "negated",
    "pipeline",
    "subshell",
    "background",
    "redirected",  # a command of redirects alone, then the statement that they apply to
    "if",  # a condition and its body, any number of times, then perhaps an `else`
    "branch",  # it may not run
    "while",  # a condition and its body
    "for",
    "function",
    "expression",  # `[[ ]]` and `(( ))`, which run only their substitutions
]


class Group(NamedTuple):
    kind: Kind
    parts: "tuple[Statement, ...]"
    name: str = ""  # of a function, or of a loop's variable
    items: tuple[Word, ...] = ()  # what a loop goes over


Statement = Simple | Group


def substitutions(words: tuple[Word, ...]) -> list[Statement]:
    """The statements that run while the words are expanded."""
    found = []
    for word in words:
        for filling, _ in word.holes:
            if isinstance(filling, Substitution):
                found.append(filling.statement)
            elif isinstance(filling, Array):
                found += substitutions(filling.items)
    return found


def all_words(simple: Simple) -> tuple[Word, ...]:
    values = (assignment.value for assignment in simple.assignments)
    targets = (redirection.target for redirection in simple.redirections)
    return (*values, *simple.words, *targets)
