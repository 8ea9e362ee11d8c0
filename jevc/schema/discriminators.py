"""The tag of a discriminated union: the field whose value tells which arm an object is."""

from dataclasses import dataclass
from typing import Any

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
    stated = first(parts + arms[0], "discriminator")
    if not isinstance(stated, dict):
        stated = {}
    names = list(properties_of(arms[0]))
    if isinstance(stated.get("propertyName"), str):
        names.insert(0, stated["propertyName"])
    for name in dict.fromkeys(names):
        members = _telling_values(schemas, parts, arms, name, stated)
        count = sum(map(len, members))
        if count > MAX_OPTIONS:
            raise NotMapped(f"it has {count:,} tags; a choice takes at most {MAX_OPTIONS}")
        if members:
            return Tag(name, members)
    return None


def _telling_values(
    schemas: Schemas, parts: Parts, arms: list[Parts], name: str, stated: dict[str, Any]
) -> list[list[Member]]:
    """The field's values in each arm, or nothing if they do not tell the arms apart."""
    members = []
    seen = {identity(None)}
    for arm in arms:
        values = _values(schemas, properties_of(arm + parts).get(name, []))
        if name == stated.get("propertyName") and len(values) != 1:
            values = _mapped_values(arm, stated.get("mapping"), values) or values
        keys = {identity(member.value) for member in values}
        if not keys or keys & seen:
            return []
        seen |= keys
        members.append(values)
    return members


def _values(schemas: Schemas, sites: Parts) -> list[Member]:
    if not sites:
        return []
    try:
        return finite(schemas, shape_of(schemas, flatten(schemas, sites))) or []
    except NotMapped:
        return []


def _mapped_values(arm: Parts, mapping: object, allowed: list[Member]) -> list[Member]:
    """In OpenAPI an arm's tag may be given only by `mapping`, or be the name of its component."""
    ref = first(arm, "$ref")
    if not ref:
        return []
    component = ref.rpartition("/")[2]
    targets = mapping.items() if isinstance(mapping, dict) else ()
    values = [value for value, target in targets if target in (ref, component)] or [component]
    if allowed:
        return [member for member in allowed if member.value in values]
    return [Member(value, arm[0]) for value in values]
