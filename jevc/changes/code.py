"""`adds_code`: finding syntax with ast-grep, which is imported only when a rule needs it."""

import posixpath
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jevc.errors import ProgramError

Query = str | Mapping[str, Any]
Span = tuple[int, int]  # in characters

# ast-grep ends the process on a language that it lacks, so only these ever reach it.
LANGUAGES = {
    "bash": (".sh", ".bash"),
    "c": (".c", ".h"),
    "cpp": (".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx"),
    "csharp": (".cs",),
    "css": (".css",),
    "elixir": (".ex", ".exs"),
    "go": (".go",),
    "haskell": (".hs",),
    "html": (".html", ".htm"),
    "java": (".java",),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
    "json": (".json",),
    "kotlin": (".kt", ".kts"),
    "lua": (".lua",),
    "php": (".php",),
    "python": (".py", ".pyi"),
    "ruby": (".rb", ".rake", ".gemspec", ".rbw"),
    "rust": (".rs",),
    "scala": (".scala", ".sc", ".sbt"),
    "swift": (".swift",),
    "tsx": (".tsx",),
    "typescript": (".ts", ".tsx", ".mts", ".cts"),
    "yaml": (".yaml", ".yml"),
}
_OWN_GRAMMAR = {".tsx": "tsx"}


def is_in(language: str, path: str) -> bool:
    if language not in LANGUAGES:
        raise ProgramError(f"jevc knows no language `{language}`", help="run `jevc compile`")
    return _ending(path) in LANGUAGES[language]


def mistake(query: Query, language: str) -> str | None:
    """Why ast-grep refuses the query in each of the language's grammars."""
    grammars = dict.fromkeys(_OWN_GRAMMAR.get(end, language) for end in LANGUAGES[language])
    causes = [_refusal(query, grammar) for grammar in grammars]
    return causes[0] if all(causes) else None


def find_code(query: Query, language: str, path: str, text: str) -> list[Span]:
    grammar = _OWN_GRAMMAR.get(_ending(path), language)
    try:
        nodes = _find(query, grammar, text)
    except Exception:
        cause = mistake(query, language)
        if cause:
            raise ProgramError(
                f"`adds_code` is invalid: {cause}", help="run `jevc check`"
            ) from None
        if _refusal(query, grammar):  # such as JSX in a .ts file, where there can be none
            return []
        raise
    return [(node.range().start.index, node.range().end.index) for node in nodes]


def _find(query: Query, grammar: str, text: str) -> list[Any]:
    rule = {"pattern": query} if isinstance(query, str) else dict(query)
    return list(_parsed(grammar, text).find_all(config={"rule": rule}))


@lru_cache(maxsize=2)  # the two sides of one file, which every pattern looks at in turn
def _parsed(grammar: str, text: str) -> Any:
    from ast_grep_py import SgRoot

    # A lone surrogate stands for a byte that is not UTF-8, and cannot be handed over.
    return SgRoot(text.encode(errors="replace").decode(), grammar).root()


def _refusal(query: Query, grammar: str) -> str | None:
    try:
        _find(query, grammar, "")
    except Exception as error:  # ast-grep raises plain Exceptions too
        causes = str(error).partition("Stack backtrace")[0]
        return " ".join(re.split(r"\n\s*\d+: ", causes)[-1].split())
    return None


def _ending(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
