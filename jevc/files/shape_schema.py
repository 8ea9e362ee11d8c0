"""The JSON Schema of one of our formats, for editors."""

import inspect
from typing import Annotated, Any, Literal, get_args, get_origin

from jevc.files.shapes import REQUIRED, Before, Limits, Published, Shape, alternatives, members

_Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_KEYWORDS = {"ge": "minimum", "le": "maximum", "min_length": "minItems", "max_length": "maxItems"}


def json_schema(shape: type[Shape]) -> _Schema:
    definitions: dict[str, _Schema] = {}
    schema = _of_shape(shape, definitions)
    return {"$schema": _DIALECT, "$defs": dict(sorted(definitions.items())), **schema}


def _of_shape(shape: type[Shape], definitions: dict[str, _Schema]) -> _Schema:
    properties = {}
    for name, member in members(shape).items():
        properties[name] = _of_type(member.kind, definitions)
        if member.default not in (REQUIRED, None, [], {}):
            properties[name]["default"] = member.default
        if member.description:
            properties[name]["description"] = member.description
    schema: _Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    required = [name for name, member in members(shape).items() if member.default is REQUIRED]
    if required:
        schema["required"] = required
    if shape.__doc__:
        schema["description"] = inspect.cleandoc(shape.__doc__)
    return schema


def _of_type(kind: Any, definitions: dict[str, _Schema]) -> _Schema:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _of_annotated(arguments[0], arguments[1:], definitions)
    if alternatives(kind) != [kind]:
        arms = [_of_type(arm, definitions) for arm in alternatives(kind)]
        return arms[0] if len(arms) == 1 else {"anyOf": arms}
    if origin is Literal:
        return {"enum": list(arguments), "type": _TYPES[type(arguments[0])]}
    if origin is list:
        return {"type": "array", "items": _of_type(arguments[0], definitions)}
    if origin is dict:
        return {"type": "object", "additionalProperties": _of_type(arguments[1], definitions)}
    if kind is Any:
        return {}
    if kind in _TYPES:
        return {"type": _TYPES[kind]}
    definitions[kind.__name__] = _of_shape(kind, definitions)
    return {"$ref": f"#/$defs/{kind.__name__}"}


def _of_annotated(
    kind: Any, annotations: tuple[Any, ...], definitions: dict[str, _Schema]
) -> _Schema:
    """The last annotation is the outermost."""
    if not annotations:
        return _of_type(kind, definitions)
    last = annotations[-1]
    if isinstance(last, Published):
        return dict(last.schema)
    if isinstance(last, Before) and last.takes:
        return _of_type(last.takes, definitions)
    schema = _of_annotated(kind, annotations[:-1], definitions)
    if isinstance(last, Limits):
        schema |= {_KEYWORDS[name]: limit for name, limit in last.limits.items()}
    return schema
