"""Questions as the API takes them, and the bounds that it puts on them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

Kind = Literal["noul", "choice", "score"]
Question = Mapping[str, Any]  # {"type", "instructions", "criteria"?}

DEFAULT_MODEL = "jev-1.14.0"
MIN_OPTIONS = 2  # the API accepts one, and answers it at confidence 1.0
MAX_OPTIONS = 255
MAX_LEVELS = 10
QUESTION_TOKENS = 32_000  # the state and any one question
REQUEST_TOKENS = 64_000  # the state and all questions
OVERHEAD_TOKENS = 270
_BYTES_PER_TOKEN = 5.1
BACKGROUND = "\n\nBackground: "  # ends a mapped question, and starts what its schema says around it

_SEGMENT = r"[^\W\d][\w-]*"
_PATH = re.compile(rf"{_SEGMENT}(\.{_SEGMENT}|\[\d+\])*")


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
    wording = texts([question.get("instructions"), question.get("criteria")])
    spans = (span for text in wording for span in re.findall(r"`([^`]*)`", text))
    return list(dict.fromkeys(span for span in spans if _PATH.fullmatch(span)))


def path_steps(path: str) -> list[str | int]:
    """`a.b[0]` as ["a", "b", 0]."""
    return [
        int(index) if index else key for key, index in re.findall(r"([^.\[\]]+)|\[(\d+)\]", path)
    ]
