"""The tag of a discriminated union: the field whose value tells which arm an object is."""

from dataclasses import dataclass

from jevc.schema.leaves import finite, shape_of
from jevc.schema.refs import Schemas
from jevc.schema.shapes import Member, NotMapped, Parts, first, flatten, identity, properties_of
from jevc.wire.questions import MAX_OPTIONS


@dataclass(frozen=True)
class Tag:
    name: str
    members: list[list[Member]]  # for each arm


def find_tag(schemas: Schemas, parts: Parts, arms: list[Parts]) -> Tag | None:
    """The field that `discriminator` names, or else the first that tells every arm apart."""
    shared = properties_of(parts)
    fields = [properties_of(arm) for arm in arms]
    stated = first(parts + arms[0], "discriminator")
    stated = stated if isinstance(stated, dict) else {}
    named = [stated["propertyName"]] if isinstance(stated.get("propertyName"), str) else []
    for name in dict.fromkeys([*named, *fields[0]]):
        members: list[list[Member]] = []
        seen: set[str] = set()
        for arm, own in zip(arms, fields, strict=True):
            values = _values(schemas, own.get(name, []) + shared.get(name, []))
            if name in named and (not values or len(values) > 1):
                values = _mapped_values(arm, stated.get("mapping"), values) or values
            keys = {identity(member.value) for member in values}
            if not keys or keys & seen or identity(None) in keys:
                break
            seen |= keys
            members.append(values)
        else:
            if len(seen) > MAX_OPTIONS:
                raise NotMapped(f"it has {len(seen):,} tags; a choice takes at most {MAX_OPTIONS}")
            return Tag(name, members)
    return None


def _values(schemas: Schemas, sites: Parts) -> list[Member]:
    try:
        return (finite(schemas, shape_of(schemas, flatten(schemas, sites))) or []) if sites else []
    except NotMapped:
        return []


def _mapped_values(arm: Parts, mapping: object, allowed: list[Member]) -> list[Member]:
    """In OpenAPI an arm's tag may be given only by `mapping`, or be the name of its component."""
    if not (ref := first(arm, "$ref")):
        return []
    component = ref.rpartition("/")[2]
    targets = mapping.items() if isinstance(mapping, dict) else ()
    values = [value for value, target in targets if target in (ref, component)] or [component]
    if allowed:
        return [member for member in allowed if member.value in values]
    return [Member(value, arm[0]) for value in values]
