"""Strings in YAML and JSON, by JSON Pointer."""

import re
from collections.abc import Iterator
from itertools import accumulate

from jevc.files.document import Document, Key, typed
from jevc.prose.embedded.located import Located, Unreadable, aligned


class DataStrings:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._line_starts = [0, *accumulate(len(line) + 1 for line in document.lines)]
        self._values = {_pointer(keys): (keys, value) for keys, value in _walk(document.data, ())}

    def names(self) -> list[str]:
        return list(self._values)

    def read(self, name: str) -> Located | None:
        if name not in self._values:
            return None
        keys, value = self._values[name]
        if not isinstance(typed(value), str):
            raise Unreadable("it is not a string")
        node = self._document.node(*keys)
        start = self._line_starts[node.line] + node.column
        end = self._line_starts[node.end_line] + node.end_column
        # The comment after a block's `|` is no part of the text.
        header = r"\A[|>][^\n]*"
        written = re.sub(header, lambda line: " " * len(line[0]), self._document.text[start:end])
        return aligned(str(value), written or " ", start)


def _walk(value: object, keys: tuple[Key, ...]) -> Iterator[tuple[tuple[Key, ...], object]]:
    yield keys, value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _walk(item, (*keys, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _walk(item, (*keys, index))


def _pointer(keys: tuple[Key, ...]) -> str:
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)
