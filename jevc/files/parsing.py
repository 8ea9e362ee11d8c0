"""YAML and JSON text to a Document. Nothing is constructed from tags, so nothing can run."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import yaml

from jevc import limits
from jevc.files.document import Document, Node, Plain, typed
from jevc.files.text import refuse_conflict
from jevc.findings.catalog.files import BAD_SYNTAX, DUPLICATE_ID, OVER_LIMIT
from jevc.findings.model import Check, Finding, InvalidInput, Location

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_QUOTE_HELP = "quote text that holds `: ` or ` #`, or starts with one of * ! & ` @ % [ {"
_ONE_KEY_HELP = "remove or rename one of the two"
# What JSON allows in a string and libyaml does not, or reads as a line break.
_NOT_YAML = re.compile(r"\\\\|\\u[dD][89a-fA-F]..|[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_OTHER_BREAK = re.compile(r"[\x85\u2028\u2029]")
_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")


def parse_yaml(text: str, path: str, allow_tags: bool = False) -> Document:
    """Unquoted scalars stay `Plain`: pass free values through `typed`. A tagged value is None."""
    # The parser would start a line here, where no editor does, and fold it away inside quotes.
    if found := _OTHER_BREAK.search(text):
        code = f"{ord(found[0]):04X}"
        message = f"invalid YAML: it holds the invisible line break U+{code}"
        help = f"remove that character, or write `\\u{code}` between double quotes"
        raise InvalidInput(BAD_SYNTAX.at(_place(text, found.start(), path), message, help))
    try:
        return _Builder(text, path, allow_tags=allow_tags).document()
    except yaml.MarkedYAMLError as error:
        refuse_conflict(text, path)
        raise _invalid_yaml(error, text, path) from None
    except yaml.reader.ReaderError as error:
        where = _place(text, max(0, text.find(chr(error.character))), path)
        message = f"invalid YAML: it holds the control character U+{error.character:04X}"
        raise InvalidInput(BAD_SYNTAX.at(where, message, "remove that character")) from None


def _invalid_yaml(error: yaml.MarkedYAMLError, text: str, path: str) -> InvalidInput:
    mark = error.problem_mark
    where = Location(path, mark.line + 1, mark.column + 1) if mark else Location(path)
    cause = " ".join(filter(None, (error.problem, error.context)))
    if "nesting depth" in cause:  # libyaml looks ahead, and may meet its own limit first
        return _too_deep(where)
    help = f"check the indentation; {_QUOTE_HELP}"
    if re.match(r" *\t", "".join(text.split("\n")[where.line - 1 : where.line])):
        help = "indent with spaces, not tabs"
    return InvalidInput(BAD_SYNTAX.at(where, f"invalid YAML: {cause}", help))


def parse_json(text: str, path: str) -> Document:
    data = load_json(text, path)
    # JSON is YAML, so the same builder finds the positions, duplicate keys and deep nesting.
    masked = _NOT_YAML.sub(lambda match: "_" * len(match[0]), text).replace("\t", " ")
    try:
        root = _Builder(masked, path, json_lines=text.split("\n")).document().root
    except yaml.YAMLError:  # a key of over 1,024 characters, or on another line than its colon
        root = Node(0, 0, 0, 0)
        _check_keys_and_depth(text, Location(path))
    return Document(path, text, data, root)


def parse_data(text: str, path: str) -> Document:
    """JSON or YAML by the file's name, with every scalar typed."""
    if path.endswith(".json"):
        return parse_json(text, path)
    document = parse_yaml(text, path)
    return replace(document, data=typed(document.data))


def load_json(text: str, path: str, first_line: int = 1) -> Any:
    """Strict JSON with no positions, for one line of JSON Lines or a whole file."""
    where = Location(path, first_line)
    try:
        data = json.loads(text, parse_constant=_finite, parse_float=_finite)
        if "\\u" in text and _LONE_SURROGATE.search(json.dumps(data, ensure_ascii=False)):
            raise ValueError("a \\u escape is half of a surrogate pair")
    except json.JSONDecodeError as error:
        refuse_conflict(text, path)
        where, cause = Location(path, first_line + error.lineno - 1, error.colno), error.msg
    except ValueError as error:
        cause = str(error)
    except RecursionError:
        raise _too_deep(where) from None
    else:
        return data
    help = "correct the JSON; it allows no comments and no trailing commas"
    raise InvalidInput(BAD_SYNTAX.at(where, f"invalid JSON: {cause}", help))


def _check_keys_and_depth(text: str, where: Location) -> None:
    """For JSON that the builder cannot read."""

    def values(pairs: list[tuple[str, Any]]) -> list[Any]:
        for key, count in Counter(key for key, _ in pairs).most_common(1):
            if count > 1:
                message = f"an object has the key `{key}` twice"
                raise InvalidInput(DUPLICATE_ID.at(where, message, _ONE_KEY_HELP))
        return [value for _, value in pairs]

    level = [json.loads(text, object_pairs_hook=values)]
    for _ in range(limits.NESTING + 1):
        level = list(chain(*(value for value in level if isinstance(value, list))))
    if level:
        raise _too_deep(where)


def _place(text: str, offset: int, path: str) -> Location:
    return Location(path, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset), 1)


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a finite number")
    return number


def _too_deep(where: Location) -> InvalidInput:
    message = f"values are nested more than {limits.NESTING} deep"
    return InvalidInput(OVER_LIMIT.at(where, message, "flatten the structure"))


class _Anchor(NamedTuple):
    value: Any
    node: Node
    nodes: int
    characters: int
    height: int


class _Builder:
    """Builds from parser events, because the C composer overflows its stack on deep nesting."""

    def __init__(
        self, text: str, path: str, json_lines: list[str] | None = None, allow_tags: bool = False
    ) -> None:
        self._allow_tags = allow_tags
        self._text = text
        self._path = path
        self._json_lines = json_lines  # before masking, which can make two keys look alike
        self._events: Iterator[Any] = yaml.parse(text, _Loader)
        self._anchors: dict[str, _Anchor] = {}
        self._nodes = self._characters = 0  # so far, with aliases expanded
        self._aliased_nodes = self._aliased_characters = 0
        self._deepest = 0
        self._findings: list[Finding] = []

    def document(self) -> Document:
        data, root = None, Node(0, 0, 0, 0)
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        if next(starts, None):
            data, root = self._value(next(self._events), 0)
        if second := next(starts, None):
            self._report(BAD_SYNTAX, second, "a second YAML document starts here", "keep one")
        if self._findings:
            raise InvalidInput(*self._findings)
        return Document(self._path, self._text, data, root)

    def _value(self, event: Any, depth: int) -> tuple[Any, Node]:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if depth > limits.NESTING:
            raise _too_deep(self._where(event))
        is_tagged = event.tag not in (None, "tag:yaml.org,2002:str")
        if is_tagged and not self._allow_tags:
            self._report(BAD_SYNTAX, event, f"`{event.tag}` is read as a YAML tag", _QUOTE_HELP)
        start, end = event.start_mark, event.end_mark
        node = Node(start.line, start.column, end.line, end.column)
        nodes, characters, deepest = self._nodes, self._characters, self._deepest
        self._nodes += 1
        if self._nodes > limits.DOCUMENT_NODES:
            message = f"the file holds more than {limits.DOCUMENT_NODES:,} keys and values"
            raise InvalidInput(OVER_LIMIT.at(self._where(event), message, "split it"))
        self._deepest = depth
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else Plain(event.value)
            self._characters += len(value)
        else:
            node.flow = bool(event.flow_style)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            value = self._list(node, depth) if is_list else self._mapping(node, depth)
        if is_tagged and self._allow_tags:  # only the application knows what it stands for
            value = None
        if event.anchor:
            size = self._nodes - nodes, self._characters - characters, self._deepest - depth
            self._anchors[event.anchor] = _Anchor(value, node, *size)
        self._deepest = max(self._deepest, deepest)
        return value, node

    def _alias(self, event: Any, depth: int) -> tuple[Any, Node]:
        where = self._where(event)
        if event.anchor not in self._anchors:
            message = f"`*{event.anchor}` is read as a YAML alias, and no anchor has that name"
            raise InvalidInput(BAD_SYNTAX.at(where, message, _QUOTE_HELP))
        value, node, nodes, characters, height = self._anchors[event.anchor]
        self._nodes += nodes
        self._aliased_nodes += nodes
        self._characters += characters
        self._aliased_characters += characters
        self._deepest = max(self._deepest, depth + height)
        if self._deepest > limits.NESTING:
            raise _too_deep(where)
        for size, most, unit in (
            (self._aliased_nodes, limits.ALIAS_NODES, "values"),
            (self._aliased_characters, limits.ALIAS_CHARACTERS, "characters"),
        ):
            if size > most:
                message = f"YAML aliases expand to more than {most:,} {unit}"
                raise InvalidInput(OVER_LIMIT.at(where, message, "use fewer aliases"))
        start, end = event.start_mark, event.end_mark
        return value, Node(
            start.line, start.column, end.line, end.column, True, None, node.children
        )

    def _members(self, node: Node) -> Iterator[Any]:
        for event in self._events:
            end = event.end_mark
            if isinstance(event, yaml.CollectionEndEvent):
                if node.flow:
                    node.end_line, node.end_column = end.line, end.column
                return
            yield event

    def _list(self, node: Node, depth: int) -> list[Any]:
        items: list[Any] = []
        for event in self._members(node):
            item, child = self._value(event, depth + 1)
            node.children[len(items)] = child
            node.end_line, node.end_column = child.end_line, child.end_column
            items.append(item)
        return items

    def _mapping(self, node: Node, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self._members(node):
            key, key_node = self._value(event, depth + 1)
            value, child = self._value(next(self._events), depth + 1)
            child.key = key_node
            if self._json_lines:
                line = self._json_lines[key_node.line]
                key = json.loads(line[key_node.column : key_node.end_column])
            node.end_line, node.end_column = child.end_line, child.end_column
            if not isinstance(key, str):
                self._report(BAD_SYNTAX, event, "a key must be text", _QUOTE_HELP)
            elif isinstance(key, Plain) and key == "<<":
                self._merge(merged, value, event)
            elif key in mapping:
                first = node.children[key].key or node
                message = f"`{key}` is already a key here, on line {first.line + 1}"
                self._report(DUPLICATE_ID, event, message, _ONE_KEY_HELP)
            elif node.flow and isinstance(value, Plain) and not value:
                help = "give it a value; if it is the rest of a text with a comma, quote that text"
                self._report(BAD_SYNTAX, event, f"`{key}` is read as a key with no value", help)
            else:
                mapping[str(key)] = value
                node.children[str(key)] = child
        return merged | mapping if merged else mapping

    def _merge(self, merged: dict[str, Any], value: Any, event: Any) -> None:
        for base in reversed(value) if isinstance(value, list) else [value]:
            if isinstance(base, dict):
                merged.update(base)
            else:
                self._report(BAD_SYNTAX, event, "`<<` merges mappings only", "give it a mapping")

    def _where(self, event: Any) -> Location:
        start, end = event.start_mark, event.end_mark
        width = end.column - start.column if start.line == end.line else 0
        return Location(self._path, start.line + 1, start.column + 1, width)

    def _report(self, check: Check, event: Any, message: str, help: str) -> None:
        self._findings.append(check.at(self._where(event), message, help))
        if len(self._findings) >= limits.DOCUMENT_FAULTS:
            raise InvalidInput(*self._findings)
