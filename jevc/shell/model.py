"""What the parser makes of a shell line."""

from typing import Literal, NamedTuple

# Stand-ins in a word's text. A line that holds one of them is not parsed.
COMPUTED = "\0"  # any text: `$x`, `$(date)`
WILD = "\1"  # any part of one file name: an unquoted `*`, `?` or `[ab]`


class Unparsed(Exception):
    """The text is not valid shell, or is too long or too deep to read."""


class Redirect(NamedTuple):
    operator: str  # `<<` for every heredoc and here-string
    target: str  # a word; for `<<` the text that is fed
    descriptor: str = ""


class Simple(NamedTuple):
    """A simple command as written. With no words it is a bare redirect or assignment."""

    words: tuple[str, ...]  # unquoted, with braces expanded and leading assignments left out
    redirects: tuple[Redirect, ...]
    substitutions: "tuple[Statement, ...]"
    text: str  # with its heredocs
    own_text: str  # the same, from its name on


class Group(NamedTuple):
    # A `branch` may not run; `repeated` may run any number of times; `fallback` follows `||`.
    kind: Literal["sequence", "chain", "fallback", "pipeline", "subshell", "branch", "repeated"]
    parts: "tuple[Statement, ...]"


Statement = Simple | Group


class Command(NamedTuple):
    """A simple command that the line may run."""

    words: tuple[str, ...]
    redirects: tuple[Redirect, ...]
    texts: tuple[str, ...]  # as written: whole, and from its name on
    folders: frozenset[str]  # where it may run, relative to where the line starts

    @property
    def name(self) -> str:
        return program_name(self.words)


def program_name(words: tuple[str, ...]) -> str:
    return words[0].rpartition("/")[2] if words else ""


def is_plain(word: str) -> bool:
    return COMPUTED not in word and WILD not in word


def joined(folder: str, path: str) -> str:
    return path if path[:2] in ("~", "~/") or path[:1] == "/" or not folder else f"{folder}/{path}"
