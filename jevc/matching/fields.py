"""Tests on one value of a state, and users' regular expressions."""

import math
import time
from collections.abc import Iterable
from typing import Any

from jevc.limits import REGEX_SECONDS
from jevc.program.logic import COMPARE, all_of, negate
from jevc.program.model import Pattern, Truth
from jevc.program.state import value_at


def value_holds(pattern: Pattern, value: object) -> Truth:
    """Whether the value passes the tests of a pattern with `field`."""
    if value is None:
        return None
    truths = [_compare(op, value, wanted) for op, wanted in pattern.comparisons]
    if pattern.regex is not None:
        truths.append(_is_found(pattern.regex, value))
    if pattern.not_regex is not None:
        truths.append(negate(_is_found(pattern.not_regex, value)))
    return all_of(truths)


def field_holds(pattern: Pattern, path: str, state: object) -> Truth:
    return value_holds(pattern, value_at(state, path))


class Search:
    """One regex, with one time limit for all the texts of a state."""

    def __init__(self, expression: str) -> None:
        self._expression = expression
        self._seconds = REGEX_SECONDS

    def in_any(self, texts: Iterable[str]) -> Truth:
        import regex

        compiled = regex.compile(self._expression)
        started = time.monotonic()
        try:
            if self._seconds <= 0:
                return None
            return any(compiled.search(text, timeout=self._seconds) for text in set(texts))
        except (TimeoutError, MemoryError):
            return None
        finally:
            self._seconds -= time.monotonic() - started


def kind_of(value: object) -> str | None:
    """The JSON type of a value that can be compared."""
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int) or (isinstance(value, float) and not math.isnan(value)):
        return "number"
    return "string" if isinstance(value, str) else None


def _is_found(expression: str, value: object) -> Truth:
    """In a text, or in any member of a list."""
    members = value if isinstance(value, list | tuple) else [value]
    texts = [member for member in members if isinstance(member, str)]
    found = Search(expression).in_any(texts)
    return None if found is False and len(texts) < len(members) else found


def _compare(op: str, value: Any, wanted: Any) -> Truth:
    kind = kind_of(value)
    if op in COMPARE:
        return COMPARE[op](value, wanted) if kind == kind_of(wanted) == "number" else None
    options = [wanted] if op == "is" else wanted
    alike = [option for option in options if kind_of(option) == kind]
    found = value in alike if kind and alike else None
    return negate(found) if op == "not_in" else found
