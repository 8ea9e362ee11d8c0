"""The keywords of older drafts and of OpenAPI 3.0, in the spelling of draft 2020-12."""

from collections.abc import Mapping
from typing import Any

_BOUNDS = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}


def bounds_of(schema: Mapping[str, Any]) -> dict[str, Any]:
    """The bounds on a number. In draft-04, `exclusiveMinimum` is a flag on `minimum`."""
    bounds = {key: schema[key] for pair in _BOUNDS.items() for key in pair if key in schema}
    for exclusive, bound in _BOUNDS.items():
        if isinstance(bounds.get(exclusive), bool) and bounds.pop(exclusive) and bound in bounds:
            bounds[exclusive] = bounds.pop(bound)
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
