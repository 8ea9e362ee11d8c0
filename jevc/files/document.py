"""Parsed YAML or JSON that remembers where each value was written."""

import json
import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jevc.findings.model import Location

Key = str | int

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,400}")
_BASED_INTEGER = re.compile(r"0o[0-7]{1,400}|0x[0-9a-fA-F]{1,300}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]++|[0-9]++(\.[0-9]*+)?)([eE][-+]?[0-9]+)?")


class Plain(str):
    """An unquoted YAML scalar, as typed. Whoever reads it decides its type."""

    __slots__ = ()


def typed(value: Any) -> Any:
    """`value` with each unquoted scalar read by the YAML 1.2 core schema. Keys stay text."""
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    return _scalar(value) if isinstance(value, Plain) else value


def _scalar(value: Plain) -> Any:
    if value in _WORDS:
        return _WORDS[value]
    if _INTEGER.fullmatch(value):
        return int(value)
    if _BASED_INTEGER.fullmatch(value):
        return int(value, 0)
    # JSON has no infinity, so `1e999` is text, as `.inf` is.
    is_number = _FLOAT.fullmatch(value) and math.isfinite(float(value))
    return float(value) if is_number else str(value)


def untyped(value: Any) -> Any:
    """The reverse of `typed`: JSON's values, as if they had been written in YAML."""
    if isinstance(value, dict):
        return {key: untyped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [untyped(item) for item in value]
    return value if isinstance(value, str) else Plain(json.dumps(value))


@dataclass(slots=True)
class Node:
    """The span of one value. Lines and columns count from 0, as the parser's do."""

    line: int
    column: int
    end_line: int
    end_column: int
    flow: bool = False
    key: "Node | None" = None
    children: "dict[Key, Node]" = field(default_factory=dict)

    @property
    def start(self) -> tuple[int, int]:
        """Where it begins, its key included."""
        first = self.key or self
        return first.line, first.column


@dataclass(frozen=True)
class Document:
    path: str
    text: str
    data: Any
    root: Node

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def node(self, *keys: Key) -> Node:
        """The node at `keys`, or the deepest one on the way there."""
        node = self.root
        for key in keys:
            if key in node.children:
                node = node.children[key]
            elif key != 0:  # one value may stand for a list of one
                break
        return node

    def locate(self, *keys: Key) -> Location:
        """Where the value at `keys` is. A collection is shown by its key."""
        node = self.node(*keys)
        is_empty = (node.line, node.column) == (node.end_line, node.end_column)
        return self._location(node.key if node.key and (node.children or is_empty) else node)

    def locate_key(self, *keys: Key) -> Location:
        node = self.node(*keys)
        return self._location(node.key or node)

    def keys_at(self, where: Location) -> tuple[tuple[Key, ...], bool]:
        """The reverse of `locate`: the keys that lead there, and whether it is the key itself."""
        keys: list[Key] = []
        node, place = self.root, (where.line - 1, where.column - 1)
        while before := [key for key, child in node.children.items() if child.start <= place]:
            keys.append(before[-1])
            node = node.children[before[-1]]
            if node.key and node.start == place:
                return tuple(keys), True
        return tuple(keys), False

    def _location(self, node: Node) -> Location:
        width = node.end_column - node.column if node.line == node.end_line else 0
        return Location(self.path, node.line + 1, node.column + 1, width)
