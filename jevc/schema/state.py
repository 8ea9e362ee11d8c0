"""The schema that a spec gives for its state, and what it says about a path."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from jevc.files.source import Source
from jevc.findings.model import Location
from jevc.limits import NESTING
from jevc.schema.drafts import modern

if TYPE_CHECKING:
    from jevc.schema.refs import Site

Presence = Literal["required", "optional", "absent", "open"]
Steps = Sequence[str | int]

_DEFS = "#/$defs/"
_ADDRESSING = ("$schema", "$id", "id", "$anchor", "$defs", "definitions")


def load_state_schema(
    source: Source, path: str, fragment: str | None, named_at: Location
) -> dict[str, Any]:
    """The schema in draft 2020-12 spelling, where each `$ref` is `#` or `#/$defs/NAME`."""
    from jevc.schema.refs import Schemas, Site
    from jevc.schema.validity import subschemas

    schemas = Schemas(source, path, fragment, named_at)
    refs = {id(schemas.root.value): "#"}
    targets: dict[str, Site] = {}
    queue: list[str] = []

    def ref_to(target: "Site") -> str:
        if id(target.value) not in refs:
            name = re.sub(r"[^\w.-]", "_", str(target.keys[-1]) if target.keys else "schema")
            while name in targets:
                name += f"_{len(targets)}"
            targets[name] = Site(target.value, target.file, target.keys)
            refs[id(target.value)] = _DEFS + name
            queue.append(name)
        return refs[id(target.value)]

    def bundled(site: "Site") -> Any:
        if not isinstance(site.value, dict):
            return site.value
        schema = {key: value for key, value in site.value.items() if key not in _ADDRESSING}
        for keys, _ in subschemas(dict(schema)):
            if len(keys) == 1:
                schema[keys[0]] = bundled(site.child(*keys))
                continue
            if schema[keys[0]] is site.value[keys[0]]:
                schema[keys[0]] = schema[keys[0]].copy()
            schema[keys[0]][keys[1]] = bundled(site.child(*keys))
        if "$ref" in schema:
            schema["$ref"] = ref_to(schemas.target(site))
        return modern(schema)

    root = bundled(schemas.root)
    root = root if isinstance(root, dict) else {"allOf": [root]}
    definitions = {name: bundled(targets[name]) for name in queue}  # the queue grows meanwhile
    return root | {"$defs": definitions} if definitions else root


def declared(schema: Mapping[str, Any], steps: Steps) -> Presence:
    """Whether a valid state has a value other than null at a path.

    An object that lists `properties` is taken to list them all, unless it says otherwise: a
    misspelt name would else never be found. "open" is a path below what the schema describes.
    """
    known: dict[tuple[int, int], Presence] = {}

    def presence(node: Any, depth: int, hops: int = 0) -> Presence:
        if hops > NESTING:
            return "open"
        if not isinstance(node, Mapping):
            return "open" if node else "absent"
        if (key := (id(node), depth)) not in known:
            known[key] = "open"  # what a cycle adds
            parts = _conjuncts(schema, node)
            here = _own_presence(
                parts, steps[depth:], lambda inner: presence(inner, depth + 1, hops + 1)
            )
            found = [here]
            for part in parts:
                for arms in filter(None, (part.get("anyOf"), part.get("oneOf"))):
                    found.append(_either([presence(arm, depth, hops + 1) for arm in arms]))
                branches = [
                    presence(part[k], depth, hops + 1) for k in ("then", "else") if k in part
                ]
                found += ["optional"] if {"required", "optional"} & {*branches} else []
            known[key] = _both(found)
        return known[key]

    found = presence(schema, 0)
    return "required" if not steps else found


def top_fields(schema: Mapping[str, Any]) -> list[str]:
    """The names of the fields that the state may have at its top level."""
    parts = _conjuncts(schema, schema, ("allOf", "anyOf", "oneOf", "then", "else"))
    names = (name for p in parts for name in (*p.get("properties", ()), *p.get("required", ())))
    return list(dict.fromkeys(names))


def _conjuncts(
    root: Mapping[str, Any], node: Any, through: Sequence[str] = ("allOf",)
) -> list[Mapping[str, Any]]:
    parts: dict[int, Mapping[str, Any]] = {}
    pending = [node]
    while pending:
        part = pending.pop()
        if isinstance(part, Mapping) and id(part) not in parts:
            parts[id(part)] = part
            for inner in (part[keyword] for keyword in through if keyword in part):
                pending += reversed(inner) if isinstance(inner, list) else [inner]
            if ref := part.get("$ref"):
                pending.append(root.get("$defs", {}).get(ref.removeprefix(_DEFS), root))
    return list(parts.values())


def _own_presence(
    parts: list[Mapping[str, Any]], steps: Steps, below: Callable[[Any], Presence]
) -> Presence:
    types = _types(parts)
    if not steps:
        if types is None:
            return "open"
        return "optional" if "null" in types else "required"
    step = steps[0]
    inner: list[Any]
    if isinstance(step, int):
        container, is_required = "array", any(p.get("minItems", 0) > step for p in parts)
        inner = [
            p["prefixItems"][step] if step < len(p.get("prefixItems", ())) else p.get("items", True)
            for p in parts
        ]
    else:
        container, is_required = "object", any(step in p.get("required", ()) for p in parts)
        inner = [p["properties"][step] for p in parts if step in p.get("properties", ())]
    if step == "length" and not inner and types and types & {"array", "string"}:
        if len(steps) > 1:
            return "absent"
        return "required" if types <= {"array", "string"} else "optional"
    if types is not None and container not in types:
        return "absent"
    if not inner and not is_required and _lists_every_field(parts):
        return "absent"
    extras = [p["additionalProperties"] for p in parts if p.get("additionalProperties")]
    found = _both([below(each) for each in inner or extras])
    if found == "open" and len(steps) == 1 and (inner or is_required):
        found = "absent" if False in inner else "required"
    is_certain = is_required and (types is None or types == {container})
    return "optional" if found == "required" and not is_certain else found


def _lists_every_field(parts: list[Mapping[str, Any]]) -> bool:
    if any(
        "patternProperties" in p or p.get("additionalProperties", False) is not False for p in parts
    ):
        return False
    return any(p.get("properties") or p.get("additionalProperties") is False for p in parts)


def _types(parts: list[Mapping[str, Any]]) -> set[str] | None:
    stated = [part["type"] for part in parts if "type" in part]
    sets = [{each} if isinstance(each, str) else set(each) for each in stated]
    for values in (p.get("enum", [p.get("const")]) for p in parts if "enum" in p or "const" in p):
        names = {str: "string", dict: "object", list: "array", type(None): "null", bool: "boolean"}
        sets.append({names.get(type(value), "number") for value in values})
    sets = [{"number" if name == "integer" else name for name in each} for each in sets]
    return set.intersection(*sets) if sets else None


def _both(found: list[Presence]) -> Presence:
    order: tuple[Presence, ...] = ("required", "optional", "absent")
    return next((presence for presence in order if presence in found), "open")


def _either(found: list[Presence]) -> Presence:
    if len(set(found)) == 1:
        return found[0]
    return "optional" if {"required", "optional"} & {*found} else "open"
