"""Values as lines of YAML that a person would write, and that read back the same."""

import math
from collections.abc import Iterator
from typing import Any

import yaml

from jevc.files.document import Plain, typed

_WIDTH = 100


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # PyYAML knows YAML 1.1 only, and would leave `1e3` unquoted.
    needs_quotes = not text.isprintable() or not isinstance(typed(Plain(text)), str)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, '"' if needs_quotes else None)


def _as_typed(dumper: _Dumper, text: Plain) -> yaml.Node:
    tag = dumper.resolve(yaml.ScalarNode, str(text), (True, False))  # type: ignore[no-untyped-call]
    return dumper.represent_scalar(tag, str(text))


_Dumper.add_representer(str, _text)
_Dumper.add_representer(Plain, _as_typed)


def key_lines(key: str, value: Any, indent: int, open_levels: int = 0) -> Iterator[str]:
    """`key: value`. The outer `open_levels` levels of the value take a line for each member."""
    head = f"{' ' * indent}{_inline(Plain(key) if key in ('true', 'false') else key)}:"
    line = f"{head} {_inline(value)}".rstrip()
    if not isinstance(value, dict | list) or _stays_inline(value, line, open_levels):
        yield line
        return
    yield head
    if isinstance(value, dict):
        for name, item in value.items():
            levels = open_levels if name == "criteria" else open_levels - 1
            yield from key_lines(name, item, indent + 2, levels)
    else:
        for item in value:
            yield from item_lines(item, indent + 2, open_levels - 1)


def item_lines(value: Any, indent: int, open_levels: int = 0) -> Iterator[str]:
    dash = f"{' ' * indent}- "
    line = dash + _inline(value)
    if not isinstance(value, dict) or _stays_inline(value, line, open_levels):
        yield line
        return
    lines: list[str] = []
    for key, item in value.items():
        lines += key_lines(key, item, indent + 2)
    yield dash + lines[0].lstrip()
    yield from lines[1:]


def _stays_inline(collection: Any, line: str, open_levels: int) -> bool:
    return not collection or (open_levels < 1 and len(line) <= _WIDTH)


def _inline(value: Any) -> str:
    is_collection = isinstance(value, dict | list)
    dumped = yaml.dump(
        value if is_collection else [value],
        Dumper=_Dumper,
        default_flow_style=is_collection,
        allow_unicode=True,
        sort_keys=False,
        width=math.inf,
    )
    return dumped.rstrip("\n") if is_collection else dumped[2:].rstrip("\n")
