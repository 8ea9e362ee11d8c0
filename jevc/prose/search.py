"""Finding a quote, or a statement's new wording, without reading every statement each time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Generic, Protocol, TypeVar

_WORD = re.compile(r"[a-z0-9]+|[^\W_]")  # outside ASCII, each letter counts as a word
_MOST_COMPARED = 200


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


T = TypeVar("T", bound=_HasText)


class Index(Generic[T]):
    def __init__(self, items: Iterable[T]) -> None:
        self._items = list(items)

    def holding(self, text: str) -> list[T]:
        """The items in which `text` occurs, in order."""
        # The first and last word may be parts of longer ones.
        postings = [self._by_word.get(word, ()) for word in _words(text)[1:-1]]
        candidates: Sequence[T] = min(postings, key=len, default=self._items)
        return [item for item in candidates if text in item.text]

    def most_like(self, text: str, at_least: float = 0.5) -> T | None:
        """The item that shares the most words with `text`, if it shares enough."""
        words = set(_words(text))
        postings = sorted((self._by_word.get(word, ()) for word in sorted(words)), key=len)
        # Rare words come first, so the limit cuts only items that share common ones.
        candidates = list(islice(chain(*postings), _MOST_COMPARED))
        candidates += self._by_text.get(text, ())
        core = text.rstrip(".!")

        def likeness(item: T) -> float:
            if item.text == text:
                return 2
            others = set(_words(item.text))
            shared = 2 * len(words & others) / (len(words) + len(others))
            is_extended = len(words) > 1 and core in item.text
            return (1 + shared) / 2 if is_extended else shared

        best = max({id(item): item for item in candidates}.values(), key=likeness, default=None)
        return best if best is not None and likeness(best) >= at_least else None

    @cached_property
    def _by_word(self) -> dict[str, list[T]]:
        by_word = defaultdict(list)
        for item in self._items:
            for word in set(_words(item.text)):
                by_word[word].append(item)
        return by_word

    @cached_property
    def _by_text(self) -> dict[str, tuple[T]]:
        return {item.text: (item,) for item in reversed(self._items)}


def _words(text: str) -> list[str]:
    # Greek has two lower-case sigmas, chosen by position; `casefold` has one.
    return _WORD.findall(text.casefold())
