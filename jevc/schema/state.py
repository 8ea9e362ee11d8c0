"""The schema that a spec gives for its state, and what it says about a path."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from jevc.files.source import Source
from jevc.findings.model import Location
from jevc.limits import NESTING
from jevc.schema.dialects import DEFS, type_of

Presence = Literal["required", "optional", "absent", "open"]
Steps = Sequence[str | int]
Parts = list[Mapping[str, Any]]  # schemas that all hold for one value

_SIZED = {"array", "string"}


def load_state_schema(
    source: Source, path: str, fragment: str | None, named_at: Location
) -> dict[str, Any]:
    """The schema in draft 2020-12 spelling, where each `$ref` is `#` or `#/$defs/NAME`."""
    from jevc.schema.bundling import bundled  # a spec with no schema must not load jsonschema
    from jevc.schema.refs import Schemas

    return bundled(Schemas(source, path, fragment, named_at))


def declared(schema: Mapping[str, Any], steps: Steps) -> Presence:
    """Whether a valid state has a value other than null at a path.

    An object that lists `properties` is taken to list them all, unless it says otherwise: a
    misspelt name would else never be found. "open" is a path below what the schema describes.
    """
    known: dict[tuple[int, int], Presence] = {}

    def presence(node: Any, depth: int, hops: int) -> Presence:
        if hops > NESTING:
            return "open"
        if not isinstance(node, Mapping):
            return "open" if node else "absent"
        key = (id(node), depth)
        if key not in known:
            known[key] = "open"  # what a cycle adds
            parts = _conjuncts(schema, node)
            own = _own_presence(
                parts, steps[depth:], lambda inner: presence(inner, depth + 1, hops + 1)
            )
            in_arms = _presence_in_arms(parts, lambda arm: presence(arm, depth, hops + 1))
            known[key] = _both([own, *in_arms])
        return known[key]

    return presence(schema, 0, 0) if steps else "required"


def top_fields(schema: Mapping[str, Any]) -> list[str]:
    """The names of the fields that the state may have at its top level."""
    parts = _conjuncts(schema, schema, ("allOf", "anyOf", "oneOf", "then", "else"))
    names: list[str] = []
    for part in parts:
        names += [*part.get("properties", ()), *part.get("required", ())]
    return list(dict.fromkeys(names))


def _conjuncts(root: Mapping[str, Any], node: Any, through: Sequence[str] = ("allOf",)) -> Parts:
    parts: dict[int, Mapping[str, Any]] = {}
    pending = [node]
    while pending:
        part = pending.pop()
        if not isinstance(part, Mapping) or id(part) in parts:
            continue
        parts[id(part)] = part
        for keyword in through:
            inner = part.get(keyword, [])
            pending += reversed(inner) if isinstance(inner, list) else [inner]
        if part.get("$ref"):
            pending.append(root.get("$defs", {}).get(part["$ref"].removeprefix(DEFS), root))
    return list(parts.values())


def _presence_in_arms(parts: Parts, presence: Callable[[Any], Presence]) -> list[Presence]:
    found: list[Presence] = []
    for part in parts:
        for keyword in ("anyOf", "oneOf"):
            if part.get(keyword):
                found.append(_either([presence(arm) for arm in part[keyword]]))
        for keyword in ("then", "else"):
            if keyword in part and presence(part[keyword]) in ("required", "optional"):
                found.append("optional")
    return found


def _own_presence(parts: Parts, steps: Steps, below: Callable[[Any], Presence]) -> Presence:
    types = _types(parts)
    if not steps:
        if types is None:
            return "open"
        return "optional" if "null" in types else "required"
    step = steps[0]
    if step == "length" and not _schemas_at(parts, step) and types and types & _SIZED:
        if len(steps) > 1:
            return "absent"
        return "required" if types <= _SIZED else "optional"
    return _child_presence(parts, steps, below)


def _child_presence(parts: Parts, steps: Steps, below: Callable[[Any], Presence]) -> Presence:
    container = "array" if isinstance(steps[0], int) else "object"
    types = _types(parts)
    if types is not None and container not in types:
        return "absent"
    found = _presence_in_container(parts, steps, below)
    is_certain = _is_required(parts, steps[0]) and types in (None, {container})
    return "optional" if found == "required" and not is_certain else found


def _presence_in_container(
    parts: Parts, steps: Steps, below: Callable[[Any], Presence]
) -> Presence:
    inner = _schemas_at(parts, steps[0])
    is_named = bool(inner) or _is_required(parts, steps[0])
    if not is_named and _lists_every_field(parts):
        return "absent"
    found = _both(list(map(below, inner or _extra_schemas(parts))))
    if found == "open" and len(steps) == 1 and is_named:
        return "absent" if False in inner else "required"
    return found


def _schemas_at(parts: Parts, step: str | int) -> list[Any]:
    if isinstance(step, str):
        return [part["properties"][step] for part in parts if step in part.get("properties", ())]
    schemas = []
    for part in parts:
        leading = part.get("prefixItems", ())
        schemas.append(leading[step] if step < len(leading) else part.get("items", True))
    return schemas


def _extra_schemas(parts: Parts) -> list[Any]:
    return [part["additionalProperties"] for part in parts if part.get("additionalProperties")]


def _is_required(parts: Parts, step: str | int) -> bool:
    if isinstance(step, str):
        return any(step in part.get("required", ()) for part in parts)
    return any(part.get("minItems", 0) > step for part in parts)


def _lists_every_field(parts: Parts) -> bool:
    for part in parts:
        if "patternProperties" in part or part.get("additionalProperties", False) is not False:
            return False
    return any(part.get("properties") or "additionalProperties" in part for part in parts)


def _types(parts: Parts) -> set[str] | None:
    limits: list[set[str]] = []
    for part in parts:
        if "type" in part:
            limits.append({part["type"]} if isinstance(part["type"], str) else set(part["type"]))
        if "enum" in part or "const" in part:
            limits.append(set(map(type_of, part.get("enum", [part.get("const")]))))
    for names in limits:
        if "integer" in names:
            names.add("number")
    return set.intersection(*limits) if limits else None


def _both(found: list[Presence]) -> Presence:
    order: tuple[Presence, ...] = ("required", "optional", "absent")
    return next((presence for presence in order if presence in found), "open")


def _either(found: list[Presence]) -> Presence:
    if len(set(found)) == 1:
        return found[0]
    return "optional" if {"required", "optional"} & {*found} else "open"
