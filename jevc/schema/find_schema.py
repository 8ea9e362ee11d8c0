"""Finds the schema in a file: bare, inside a tool or a response format, or an OpenAPI component."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from jevc.files.document import Document, Key
from jevc.findings.catalog.schema import AMBIGUOUS_SCHEMA, INVALID_SCHEMA, UNKNOWN_SCHEMA
from jevc.findings.model import InvalidInput, Location
from jevc.findings.wording import listed, nearest

Keys = tuple[Key, ...]

TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_HOLDS_SCHEMA = ("input_schema", "inputSchema", "parameters", "schema")
_HOLDS_WRAPPERS = (
    *("result", "tools", "function", "functions", "json_schema"),
    *("response_format", "text", "format", "output_format", "output_config"),
)
_SHAPING = ("properties", "$ref", "allOf", "anyOf", "oneOf", "enum", "const", "items", "if")
_DEFINITIONS = (("components", "schemas"), ("$defs",), ("definitions",))


def pointer(keys: Sequence[Key]) -> str:
    return "#" + "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


def value_at(data: Any, keys: Keys) -> Any:
    for key in keys:
        data = data[key]
    return data


def select(document: Document, fragment: str | None, named_at: Location) -> Keys:
    """Where the schema that `fragment` names is. With no fragment, the file must hold just one."""
    keys: Keys = ()
    if fragment and fragment.startswith("/"):
        keys, fragment = _follow(document, fragment, named_at), None
    value = value_at(document.data, keys)
    choices = list(_wrapped(value, keys))
    if not choices and not fragment and _is_bare(value, keys):
        return keys
    choices = choices or list(_defined(value, keys))
    if fragment:
        return _named(document, fragment, choices, keys, named_at)
    return _only(document, choices, keys, named_at)


def _named(
    document: Document,
    fragment: str,
    choices: list[tuple[str, Keys]],
    keys: Keys,
    named_at: Location,
) -> Keys:
    value = value_at(document.data, keys)
    matches = [(name, at) for name, at in choices if name == fragment]
    if matches:
        return _only(document, matches, keys, named_at)
    if isinstance(value, dict) and value.get("title") == fragment:
        return keys
    raise _unknown(document, fragment, [name for name, _ in choices], named_at)


def _only(document: Document, found: list[tuple[str, Keys]], keys: Keys, at: Location) -> Keys:
    if len(found) == 1:
        return found[0][1]
    if not found:
        help = (
            "name a JSON Schema, a tool or an OpenAPI file; `FILE#/json/pointer` reaches inside one"
        )
        raise InvalidInput(
            INVALID_SCHEMA.at(document.locate(*keys), "no schema is found here", help)
        )
    names = [name for name, _ in found]
    if len(set(names)) < len(names):
        names = [pointer(place)[1:] for _, place in found]
    message = f"`{document.path}` holds {len(found)} schemas: {_choices(names)}"
    help = f"choose one by adding it to the file's name, as in `{document.path}#{names[0]}`"
    raise InvalidInput(AMBIGUOUS_SCHEMA.at(at, message, help))


def scope(data: Any, keys: Keys) -> Keys:
    """What `#` means to a `$ref` in the schema at `keys`: the outermost schema around it."""
    for depth, key in enumerate(keys):
        if _is_schema(data) or any(_defined(data, ())):
            return keys[:depth]
        data = data[key]
    return keys


def _is_schema(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return value.get("type") in TYPES or any(key in value for key in _SHAPING)


def _is_bare(value: Any, keys: Keys) -> bool:
    """A mistyped `type` counts, so that the finding is about that."""
    if not isinstance(value, dict):
        return False
    if _is_schema(value) or "type" in value:
        return True
    return not any(_defined(value, keys)) and (not value or "$schema" in value)


def _wrapped(value: Any, keys: Keys) -> Iterator[tuple[str, Keys]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _wrapped(item, (*keys, index))
    elif isinstance(value, dict) and not _is_schema(value):
        for key in _HOLDS_SCHEMA:
            if isinstance(value.get(key), dict) and "swagger" not in value:
                yield str(value.get("name") or pointer((*keys, key))[1:]), (*keys, key)
                return
        for key in _HOLDS_WRAPPERS:
            yield from _wrapped(value.get(key), (*keys, key))


def _defined(value: Any, keys: Keys) -> Iterator[tuple[str, Keys]]:
    for path in _DEFINITIONS:
        found = value
        for key in path:
            found = found.get(key) if isinstance(found, dict) else None
        if isinstance(found, dict):
            yield from ((name, (*keys, *path, name)) for name in found)


def _follow(document: Document, fragment: str, named_at: Location) -> Keys:
    keys: Keys = ()
    value = document.data
    for written in fragment.split("/")[1:]:
        children: dict[str, Key] = {}
        if isinstance(value, dict):
            children = {str(name): name for name in value}
        elif isinstance(value, list):
            children = {str(index): index for index in range(len(value))}
        spellings = [s.replace("~1", "/").replace("~0", "~") for s in (written, unquote(written))]
        key = next((children[step] for step in spellings if step in children), None)
        if key is None:
            known = [pointer((*keys, child))[1:] for child in children]
            raise _unknown(document, fragment, known, named_at)
        keys, value = (*keys, key), value[key]
    return keys


def _unknown(document: Document, fragment: str, known: list[str], at: Location) -> InvalidInput:
    help = f"use one of {_choices(known)}" if known else f"remove `#{fragment}`"
    if match := nearest(fragment, known, 0.8):
        help = f"did you mean `#{match}`?"
    return InvalidInput(UNKNOWN_SCHEMA.at(at, f"`{document.path}` has no `#{fragment}`", help))


def _choices(names: list[str]) -> str:
    return listed((f"#{name}" for name in names), most=100)
