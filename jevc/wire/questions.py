"""Questions as the API takes them, and the bounds that it puts on them."""

import functools
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, TypeVar

Kind = Literal["noul", "choice", "score"]
Question = Mapping[str, Any]  # {"type", "instructions", "criteria"?}
Fact = TypeVar("Fact")

DEFAULT_MODEL = "jev-1.14.0"
MIN_OPTIONS = 2  # the API accepts one, and answers it at confidence 1.0
MAX_OPTIONS = 255
MAX_LEVELS = 10
QUESTION_TOKENS = 32_000  # the state and any one question
REQUEST_TOKENS = 64_000  # the state and all questions
OVERHEAD_TOKENS = 270
_BYTES_PER_TOKEN = 5.1
_REMEMBERED = 4096
BACKGROUND = "\n\nBackground: "  # ends a mapped question, and starts what its schema says around it

_SEGMENT = r"[^\W\d][\w-]*"
_PATH = re.compile(rf"{_SEGMENT}(\.{_SEGMENT}|\[\d+\])*")


def remembered(function: Callable[[Question], Fact]) -> Callable[[Question], Fact]:
    """For a fact about a question, which a program asks with the very same parts on each call."""
    known: dict[tuple[object, ...], tuple[Fact, object]] = {}

    @functools.wraps(function)
    def recall(question: Question) -> Fact:
        key = (*question, *map(id, question.values()))
        entry = known.get(key)
        if entry is None:
            if len(known) >= _REMEMBERED:
                known.clear()
            # The parts are kept, so that no other object comes to have their ids.
            entry = known[key] = (function(question), list(question.values()))
        return entry[0]

    return recall


def estimate_tokens(value: object) -> int:
    """A rough count: the API's tokenizer is not published."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return round(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)


def texts(value: object) -> Iterator[str]:
    """Every string in instructions or criteria, which may be structured. Keys are left out."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        for item in value.values():
            yield from texts(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from texts(item)


def backtick_paths(question: Question) -> list[str]:
    """The code spans shaped like a path into the state. Code such as `setup.py` looks the same."""
    return list(_backtick_paths(question))


@remembered
def _backtick_paths(question: Question) -> tuple[str, ...]:
    spans = []
    for text in texts([question.get("instructions"), question.get("criteria")]):
        spans += re.findall(r"`([^`]*)`", text)
    return tuple(dict.fromkeys(filter(_PATH.fullmatch, spans)))


def path_steps(path: str) -> list[str | int]:
    """`a.b[0]` as ["a", "b", 0]."""
    return list(_steps(path))


@functools.lru_cache(maxsize=_REMEMBERED)
def _steps(path: str) -> tuple[str | int, ...]:
    found = re.findall(r"([^.\[\]]+)|\[(\d+)\]", path)
    return tuple(int(index) if index else key for key, index in found)
