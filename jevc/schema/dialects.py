"""The dialects of JSON Schema: its drafts, OpenAPI 3.0, and the regexes that they hold."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import Any

# The keywords whose value is a schema or a list of them, and those that map names to schemas.
SCHEMA_KEYWORDS = (
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
)
SCHEMA_MAP_KEYWORDS = (
    *("properties", "patternProperties", "dependentSchemas", "dependencies"),
    *("$defs", "definitions"),
)

DEFS = "#/$defs/"
_TYPE_NAMES = {type(None): "null", bool: "boolean", int: "integer", str: "string", list: "array"}
_BOUNDS = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}

# What the `regex` module spells otherwise. Any other escape is matched so that it is skipped.
_FOREIGN = re.compile(
    r"\\u\{(?P<code>[0-9a-fA-F]+)\}"
    r"|\\u(?P<high>[dD][89abAB]\w\w)\\u(?P<low>[dD][c-fC-F]\w\w)"
    r"|\\c(?P<control>[A-Za-z])|\\k<(?P<group>\w+)>|\\.|\[\^\]"
)


def subschemas(schema: Any) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """The schemas directly inside a valid one, each with the keys that lead to it."""
    for keyword, value in schema.items() if isinstance(schema, dict) else ():
        if keyword in SCHEMA_MAP_KEYWORDS and isinstance(value, dict):
            yield from (((keyword, k), v) for k, v in value.items() if not isinstance(v, list))
        elif keyword in SCHEMA_KEYWORDS and isinstance(value, list):
            yield from (((keyword, index), item) for index, item in enumerate(value))
        elif keyword in SCHEMA_KEYWORDS:
            yield (keyword,), value


def type_of(value: Any) -> str:
    if isinstance(value, float):
        return "integer" if value.is_integer() else "number"
    return _TYPE_NAMES.get(type(value), "object")


def bounds_of(schema: Mapping[str, Any]) -> dict[str, Any]:
    """The bounds on a number. In draft-04, `exclusiveMinimum` is a flag on `minimum`."""
    bounds: dict[str, Any] = {}
    for exclusive, inclusive in _BOUNDS.items():
        bounds |= {key: schema[key] for key in (exclusive, inclusive) if key in schema}
    for exclusive, inclusive in _BOUNDS.items():
        if isinstance(bounds.get(exclusive), bool):
            is_exclusive = bounds.pop(exclusive)
            if is_exclusive and inclusive in bounds:
                bounds[exclusive] = bounds.pop(inclusive)
    return bounds


def modern(old: Mapping[str, Any]) -> dict[str, Any]:
    """One schema respelt. Those inside it are left as they are."""
    schema = {k: v for k, v in old.items() if k not in (*_BOUNDS, *_BOUNDS.values())}
    schema |= bounds_of(old)
    if isinstance(schema.get("items"), list):
        schema["prefixItems"] = schema.pop("items")
        schema["items"] = schema.pop("additionalItems", True)
    if not isinstance(schema.get("examples", []), list):
        schema["examples"] = [schema["examples"]]
    for name, needs in schema.pop("dependencies", {}).items():
        keyword = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
        schema[keyword] = schema.get(keyword, {}) | {name: needs}
    return {"anyOf": [schema, {"type": "null"}]} if schema.pop("nullable", False) else schema


class InvalidRegex(ValueError):
    pass


@functools.lru_cache(maxsize=512)
def compiled_regex(text: str) -> Any:
    """In ECMAScript's dialect. Pydantic writes Python's, so what `re` reads keeps that meaning."""
    import regex

    try:
        return regex.compile(text if suits_re(text) else _FOREIGN.sub(_respelt, text))
    except (regex.error, ValueError, OverflowError) as error:
        raise InvalidRegex(str(error)) from None


def suits_re(text: str) -> bool:
    try:
        re.compile(text)
    except (re.error, OverflowError):
        return False
    return True


def _respelt(found: re.Match[str]) -> str:
    if found["code"]:
        return f"\\U{int(found['code'], 16):08x}"
    if found["high"]:
        return bytes.fromhex(found["high"] + found["low"]).decode("utf-16-be")
    if found["control"]:
        return f"\\x{ord(found['control']) % 32:02x}"
    if found["group"]:
        return f"(?P={found['group']})"
    return r"[\s\S]" if found[0] == "[^]" else found[0]
