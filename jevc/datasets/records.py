"""What a reader of a format yields, and how names and cells are compared."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")
_JOINER = re.compile(r"(?<=\w)[-_](?=\w)")  # `llm_team` is the header "LLM team"


class Record(NamedTuple):
    row: int  # as a spreadsheet counts
    line: int  # where it begins; a cell may hold several lines
    cells: Mapping[str, Any]  # by column, as the spec spells it; None if empty
    has_semicolons: bool = False  # as where a comma marks decimals, and a dot thousands


class BadCell(Exception):
    def __init__(self, cause: str, help: str) -> None:
        self.cause = cause
        self.help = help


def cell_value(value: Any) -> Any:
    """Without the spaces around it, or no-break ones inside. None if that leaves nothing."""
    if isinstance(value, str):
        return value.replace("\xa0", " ").strip() or None
    return value


def cell_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def folded(text: str) -> str:
    """Without what a spreadsheet or a typist changes: letter case, spacing, and `2.0` for `2`."""
    text = _JOINER.sub(" ", unicodedata.normalize("NFKC", text))
    text = " ".join(text.casefold().split())
    number = _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else text


def spellings(text: str, known: Iterable[str]) -> list[str]:
    """Those of `known` that are exactly `text`; failing that, those that are once folded."""
    names = list(known)
    if text in names:
        return [name for name in names if name == text]
    wanted = folded(text)
    return [name for name in names if folded(name) == wanted]
