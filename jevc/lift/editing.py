"""Edits a user's YAML file line by line, so that all else in it stays as they wrote it.

A round-trip library would lay the whole file out anew, and read `no` or `089` its own way.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from jevc.files.document import Document, Key, Node, typed
from jevc.files.parsing import parse_yaml
from jevc.files.source import Source
from jevc.findings.catalog.lift import UNEDITABLE_FILE
from jevc.findings.model import InvalidInput
from jevc.lift.yaml_text import item_lines, key_lines
from jevc.limits import DATA_FILE_BYTES


class _Splice(NamedTuple):
    start: int
    stop: int
    lines: list[str]


def edited_file(
    source: Source, document: Document, wanted: Mapping[str, Any], open_levels: Mapping[str, int]
) -> bytes:
    """The file with `wanted` as its data. `open_levels` lays out the top-level keys that change."""
    original = source.read(document.path, DATA_FILE_BYTES) or b""
    if original and repr(wanted) == repr(document.data):
        return original
    if document.path.endswith(".json"):
        text = json.dumps(typed(wanted), indent=2, ensure_ascii=False) + "\n"
    else:
        text = _edited(document, wanted, lambda key: open_levels.get(key, 0))
    return encoded_like(original, text)


def _edited(document: Document, wanted: Mapping[str, Any], levels: Callable[[str], int]) -> str:
    editor = _Editor(document)
    if document.root.flow or not document.root.children:
        lines = editor.comments(document.root, 0, len(document.lines), 0)
        for key, value in wanted.items():
            lines += key_lines(key, value, 0, levels(key))
    else:
        lines = document.text.removesuffix("\n").split("\n")
        splices = editor.mapping(document.root, document.data, wanted, levels)
        in_order = sorted(splices, key=lambda splice: (splice.start, splice.stop))
        # From the bottom up; of two insertions at one line, the earlier ends up on top.
        for splice in reversed(in_order):
            lines[splice.start : splice.stop] = splice.lines
    text = "\n".join(lines) + "\n"
    try:
        if _same(parse_yaml(text, document.path).data, wanted):
            return text
    except InvalidInput:
        pass
    message = "jevc cannot edit this file without changing something else in it"
    help = "write the entries concerned without anchors, or edit by hand and use `--accept`"
    raise InvalidInput(UNEDITABLE_FILE.at(document.locate(), message, help))


def encoded_like(original: bytes, text: str) -> bytes:
    """With the original's BOM and line ends."""
    data = text.encode().replace(b"\n", b"\r\n") if b"\r\n" in original else text.encode()
    return codecs.BOM_UTF8 + data if original.startswith(codecs.BOM_UTF8) else data


def _same(old: Any, new: Any) -> bool:
    """Unlike `==`, this tells `true` from 1 and one order of options from another."""
    return bool(_comparable(typed(old)) == _comparable(typed(new)))


def _comparable(value: Any, is_ordered: bool = False) -> Any:
    if isinstance(value, dict):
        items = {key: _comparable(item, key == "criteria") for key, item in value.items()}
        return list(items.items()) if is_ordered else items
    return [_comparable(item) for item in value] if isinstance(value, list) else repr(value)


class _Editor:
    def __init__(self, document: Document) -> None:
        self._lines = document.lines

    def mapping(
        self,
        node: Node,
        old: Mapping[str, Any],
        new: Mapping[str, Any],
        levels: Callable[[str], int],
    ) -> Iterator[_Splice]:
        """Turns the block mapping `old` into `new`."""
        indent = node.column
        for name, child in node.children.items():
            key, start, stop = str(name), child.start[0], _stop(child)
            if key not in new:
                yield _Splice(start, stop, self.comments(child, start, stop, indent))
            elif not _same({key: old[key]}, {key: new[key]}):
                yield from self._value(child, key, old[key], new[key], indent, levels(key))
        for key, place in self._places(node, list(new)):
            if key not in old or not _same(old[key], new[key]):  # `<<` may have merged it in
                gap = [""] if levels(key) and not indent else []
                yield _Splice(place, place, [*gap, *key_lines(key, new[key], indent, levels(key))])

    def _places(self, node: Node, keys: list[str]) -> list[tuple[str, int]]:
        """A line for each key that the mapping lacks: above the key that follows it."""
        places = []
        place = _stop(node)
        for key in reversed(keys):
            if key in node.children:
                place = self._above_comments(node.children[key].start[0])
            else:
                places.append((key, place))
        return places[::-1]

    def comments(self, node: Node, start: int, stop: int, indent: int) -> list[str]:
        """The comments in the lines of `node`, each on a line of its own."""
        lines = self._lines[start:stop]
        for scalar in _scalars(node):
            for number in range(max(start, scalar.line), min(stop, scalar.end_line + 1)):
                line = lines[number - start]
                left = scalar.column if number == scalar.line else 0
                right = scalar.end_column if number == scalar.end_line else len(line)
                lines[number - start] = line[:left] + "_" * (right - left) + line[right:]
        found = (re.search(r"(?<!\S)#.*", line) for line in lines)
        return [" " * indent + comment[0] for comment in found if comment]

    def _value(
        self, node: Node, key: str, old: Any, new: Any, indent: int, levels: int
    ) -> Iterator[_Splice]:
        is_block = bool(node.children and not node.flow and new)
        kind = type(old) if is_block and type(old) is type(new) else None
        if kind is dict and levels > 0:
            yield from self.mapping(node, old, new, lambda name: levels - 1)
        elif kind is list and levels > 0 and key == "cases":
            yield from self._cases(node, old, new)
        elif kind is list and _same(old, new[: len(old)]):
            yield from self._appended(node, new[len(old) :])
        else:
            start, stop = node.start[0], _stop(node)
            comments = self.comments(node, start, stop, indent)
            yield _Splice(start, stop, [*comments, *key_lines(key, new, indent, levels)])

    def _cases(self, node: Node, old: list[Any], new: list[Any]) -> Iterator[_Splice]:
        """Cases are told apart by id."""
        indent = self._indent(node)
        wanted = {case["id"]: case for case in new}
        nodes: dict[Key, Node] = {}
        for case, child in zip(old, node.children.values(), strict=True):
            nodes[case["id"]] = child
            replacement = wanted.get(case["id"])
            if not _same(case, replacement):
                lines = self.comments(child, child.line, _stop(child), indent)
                lines += item_lines(replacement, indent, 1) if replacement else ()
                yield _Splice(child.line, _stop(child), lines)
        for id, place in self._places(replace(node, children=nodes), list(wanted)):
            yield _Splice(place, place, list(item_lines(wanted[id], indent, 1)))

    def _appended(self, node: Node, items: list[Any]) -> Iterator[_Splice]:
        for item in items:
            yield _Splice(_stop(node), _stop(node), list(item_lines(item, self._indent(node))))

    def _indent(self, node: Node) -> int:
        line = self._lines[node.line]
        return len(line) - len(line.lstrip())

    def _above_comments(self, line: int) -> int:
        while line > 0 and self._lines[line - 1].lstrip().startswith("#"):
            line -= 1
        return line


def _stop(node: Node) -> int:
    """The line after the node's last. A block scalar ends at the start of that line."""
    return node.end_line + 1 if node.end_column else node.end_line


def _scalars(node: Node) -> Iterator[Node]:
    if node.key:
        yield node.key
    if not node.children and not node.flow:
        yield node
    for child in node.children.values():
        yield from _scalars(child)
