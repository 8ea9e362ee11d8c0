"""A cell is text. A field of the state takes the type that its schema or a pattern expects."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from jevc.datasets.labels import BOOLEANS, quoted
from jevc.datasets.records import BadCell, cell_text, folded, spellings
from jevc.program.model import Program

_NUMBER = re.compile(r"[-+]?(?:(\d{1,300})|\d*\.\d+|\d+(?:\.\d+)?[eE][-+]?\d+)", re.ASCII)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}


class StateField:
    """With the path "", the whole state."""

    def __init__(self, program: Program, path: str) -> None:
        self.steps = path.split(".") if path else []
        self.is_required = False
        self._types: set[str] = set()
        self._options: list[str] = []
        if isinstance(program.state, Mapping):
            self._read_schema(program.state)
        if not self._types:
            self._read_patterns(program, path)

    @property
    def blank(self) -> str | None:
        """What an empty cell gives. With None, the field is left out."""
        return "" if self.is_required and "string" in self._types else None

    def read(self, cell: Any, has_semicolons: bool = False) -> Any:
        if not isinstance(cell, str):  # JSON has types of its own
            return self._from_json(cell)
        if not self._types or "string" in self._types:
            options = spellings(cell, self._options)
            return options[0] if len(options) == 1 else cell
        if "boolean" in self._types and folded(cell) in BOOLEANS:
            return BOOLEANS[folded(cell)]
        if self._types & {"number", "integer"}:
            return _number(cell, has_semicolons)
        if self._types & {"array", "object"}:
            return _structure(cell)
        raise BadCell(f"{quoted(cell)} is not a boolean", "write `true` or `false`")

    def _from_json(self, value: Any) -> Any:
        if isinstance(value, float):
            value = _whole_if_possible(value)
        if isinstance(value, int | float) and self._types == {"string"}:
            return cell_text(value)
        return value

    def _read_schema(self, root: Mapping[str, Any]) -> None:
        schemas = list(_branches(root, root))
        for step in self.steps:
            self.is_required = any(step in schema.get("required", ()) for schema in schemas)
            inner = [schema.get("properties", {}).get(step) for schema in schemas]
            schemas = list(_branches({"anyOf": inner}, root))
        for schema in schemas:
            types = schema.get("type", [])
            self._types.update([types] if isinstance(types, str) else types)
            for value in schema.get("enum", [schema.get("const")]):
                self._note(value)
                if isinstance(value, str):
                    self._options.append(value)
        self._types.discard("null")

    def _read_patterns(self, program: Program, path: str) -> None:
        for pattern in program.patterns.values():
            if pattern.field != path:
                continue
            for _, operand in pattern.comparisons:
                for value in operand if isinstance(operand, list | tuple) else [operand]:
                    self._note(value)

    def _note(self, value: Any) -> None:
        if type(value) in _TYPES:
            self._types.add(_TYPES[type(value)])


def _branches(schema: Any, root: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """The schema, and those that it combines or refers to within its file."""
    pending = [schema]
    followed = set()
    while pending:
        schema = pending.pop()
        if not isinstance(schema, Mapping):
            continue
        yield schema
        for key in ("allOf", "anyOf", "oneOf"):
            pending += schema.get(key, [])
        ref = schema.get("$ref", "")
        if ref.startswith("#/") and ref not in followed:
            followed.add(ref)
            target: Any = root
            for step in ref.split("/")[1:]:
                target = target.get(step) if isinstance(target, Mapping) else None
            pending.append(target)


def _whole_if_possible(value: float) -> int | float:
    """`2.00` is `2`, and so it has the same recorded answers."""
    return int(value) if value.is_integer() else value


def _number(written: str, has_semicolons: bool) -> int | float:
    grouped = _THOUSANDS.fullmatch(written)
    if grouped and (grouped[1] == "," or has_semicolons):
        help = "write thousands with digits alone, and add a 0 to three decimals"
        raise BadCell(f"{quoted(written)} may have thousands or decimals", help)
    text = written.replace(",", ".")
    number = _NUMBER.fullmatch(text)
    if not number or not math.isfinite(float(text)):
        help = "write digits alone, with no unit and nothing between the thousands"
        raise BadCell(f"{quoted(written)} is not a number", help)
    if number[1]:
        return int(text)
    return _whole_if_possible(float(text))


def _structure(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        help = "the state's schema wants a list or an object here; write it as JSON"
        raise BadCell(f"{quoted(text)} is not JSON", help) from None
