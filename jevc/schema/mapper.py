"""A JSON Schema to decisions, a residual and a decoder. No model is involved."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from jevc.files.source import Source
from jevc.findings.model import Location
from jevc.schema.discriminators import Tag, find_tag
from jevc.schema.field_fates import Ledger, Left, Mapped
from jevc.schema.leaves import FieldJob, FieldShape, Plan, choose, constant, map_leaf, shape_of
from jevc.schema.refs import Schemas, Site
from jevc.schema.shapes import (
    UNIONS,
    FreeForm,
    Member,
    NotMapped,
    Parts,
    flatten,
    having,
    identity,
    is_nullable,
    properties_of,
    text_of,
    types_of,
)
from jevc.schema.validity import subschemas
from jevc.schema.wording import Field, shown

__all__ = ["Left", "Mapped", "map_schema"]

# Keywords that tie an object's fields to each other, and where each keeps its schemas.
_TIES = {
    "if": ("then", "else"),
    **{key: (key,) for key in ("not", "dependencies", "dependentSchemas", *UNIONS)},
    **dict.fromkeys(("dependentRequired", "minProperties", "maxProperties"), ()),
    **dict.fromkeys(("patternProperties", "propertyNames", "$dynamicRef", "$recursiveRef"), ()),
}
_IN_PLACE = tuple(key for keys in _TIES.values() for key in keys)


def map_schema(
    source: Source,
    path: str,
    fragment: str | None,
    named_at: Location,
    kinds: Mapping[str, str] | None = None,
) -> Mapped:
    """Raises InvalidInput. In `kinds`, by id, "noul" asks for a yes/no enum as a noul."""
    schemas = Schemas(source, path, fragment, named_at)
    schemas.refuse_multiplying_refs()
    job = FieldJob(schemas, Ledger(schemas, named_at), kinds or {})
    return job.ledger.close(_map_field(job, Field([schemas.root])) or {"const": None})


def _map_field(job: FieldJob, field: Field) -> Plan | None:
    """Accounts for the field, and returns how to decode it if the instance has it."""
    try:
        parts = flatten(job.schemas, field.sites)
        if _is_object(parts) and properties_of(parts):
            return _map_extended(job, field, parts)
        shape = shape_of(job.schemas, parts)
        if shape.types != {"object"} or having(shape.all_parts, "enum", "const"):
            return map_leaf(job, field, shape)
        if len(shape.solid_arms) == 1:
            return _map_object(job, field, parts + shape.solid_arms[0])
        if tag := find_tag(job.schemas, parts, shape.solid_arms):
            return _map_union(job, field, shape, tag)
        raise NotMapped("a union of objects with no tag, a `const` field that tells them apart")
    except NotMapped as refusal:
        job.ledger.leave(field, "residual", str(refusal))
        if not isinstance(refusal, FreeForm):
            job.ledger.warn_unmapped(field, str(refusal))
        return None


def _is_object(parts: Parts) -> bool:
    return types_of(parts) - {"null"} == {"object"} and not having(parts, "enum", "const")


def _map_extended(job: FieldJob, field: Field, parts: Parts) -> Plan | None:
    """An object with fields of its own, which a union beside them may extend or only restrict."""
    try:
        shape = shape_of(job.schemas, parts)
        arms = shape.solid_arms
        tag = find_tag(job.schemas, parts, arms) if len(arms) > 1 else None
    except NotMapped:
        arms, tag = [], None
    if tag:
        return _map_union(job, field, shape, tag)
    if len(arms) == 1 and _is_object(parts + arms[0]):
        return _map_object(job, field, parts + arms[0])
    return _map_object(job, field, parts, has_open_unions=True)


def _map_object(
    job: FieldJob, field: Field, parts: Parts, has_open_unions: bool = False
) -> Plan | None:
    properties = properties_of(parts)
    if not properties and not having(parts, "if"):
        is_closed = any(part.keywords.get("additionalProperties") is False for part in parts)
        if not field.path and not _extra_fields(parts):
            return {"object": {}}  # a tool with no parameters
        if is_closed and not _extra_fields(parts):
            return constant(job, field, {})
        raise FreeForm("an object with free keys: only named `properties` become decisions")
    tied = _report_ties(job, field, parts, has_open_unions)
    _report_extras(job, field, parts, properties)
    plans = _map_properties(job, field.inside(), properties, _required(parts), tied)
    is_asked = any(map(_asks, plans.values()))
    return (
        {"object": plans} if is_asked or not field.path or (plans and field.is_required) else None
    )


def _map_union(job: FieldJob, field: Field, shape: FieldShape, tag: Tag) -> Plan:
    """Every arm's fields are asked in the one request. Only the chosen arm's are decoded."""
    parts, arms = shape.parts, shape.solid_arms
    shared, owned = properties_of(parts), [properties_of(arm) for arm in arms]
    tag_sites = [site for each in (shared, *owned) for site in each.get(tag.name, ())]
    inside = field.inside()
    tag_field = replace(field, context=(*field.context, field.label) if field.path else ())
    tag_field = tag_field.child(tag.name, shared.get(tag.name) or tag_sites or field.sites)
    members = [
        replace(
            member, description=_arm_description(arm, own.get(tag.name, [])) or member.description
        )
        for arm, own, values in zip(arms, owned, tag.members, strict=True)
        for member in values
    ]
    if is_nullable(parts) or any("null" in types_of(parts + arm) for arm in shape.arms):
        members.append(Member(None, field.site))
    around = [part for part in arms[0] if all(part in arm for arm in arms)]
    description = text_of(shared.get(tag.name, []) + parts + around)
    options = choose(job, tag_field, description, members)
    names = {identity(member.value): name for name, member in options.items()}

    tied = _report_ties(job, field, parts)
    varying = {tag.name}.union(*owned)
    common = {name: sites for name, sites in shared.items() if name not in varying}
    common_ties = {name: tie for name, tie in tied.items() if name not in varying}
    plans = _map_properties(job, inside, common, _required(parts), common_ties)
    _report_extras(job, field, parts, varying | shared.keys())
    by_option: Plan = {names["null"]: {"const": None}} if "null" in names else {}
    for arm, own, values in zip(arms, owned, tag.members, strict=True):
        place = inside.arm(tag_field, [member.value for member in values])
        inherited = {name: sites for name, sites in shared.items() if name in varying}
        properties = inherited | {name: own[name] + inherited.get(name, []) for name in own}
        _report_extras(job, place, arm, properties.keys() | common.keys())
        ties = {name: tie for name, tie in tied.items() if name in properties}
        ties |= _report_ties(job, place, arm)
        for each in (properties, ties):
            each.pop(tag.name, None)
        fields = _map_properties(job, place, properties, _required(parts + arm), ties)
        for member in values:
            tagged = {tag.name: {"const": member.value}}
            by_option[names.get(identity(member.value), "")] = {"object": tagged | fields}
    return {"object": plans, "by": tag_field.id, "arms": by_option}


def _arm_description(arm: Parts, tag_sites: Parts) -> str | None:
    return text_of([part for part in arm if not having([part], *UNIONS)] + tag_sites)


def _map_properties(
    job: FieldJob,
    parent: Field,
    properties: Mapping[str, Parts],
    required: Collection[str],
    tied: Mapping[str, tuple[str, Site]],
) -> dict[str, Plan]:
    plans = {}
    for name in dict.fromkeys([*properties, *tied]):
        field = parent.child(name, properties.get(name) or [tied[name][1]], name in required)
        if name in tied:
            job.ledger.leave(
                field, "residual", f"{shown(tied[name][0])} ties its value to other fields"
            )
        elif plan := _map_field(job, field):
            plans[name] = plan
    return plans


def _report_ties(
    job: FieldJob, field: Field, parts: Parts, has_open_unions: bool = False
) -> dict[str, tuple[str, Site]]:
    """Reports the keywords that span fields. Returns the fields whose values they restrict."""
    tied: dict[str, tuple[str, Site]] = {}
    for part, keyword in having(parts, *_TIES):
        if keyword in UNIONS and not has_open_unions:
            continue
        job.ledger.cannot_keep(field, part, keyword, "residual", "each field is asked apart")
        sites, seen = _under(part, _TIES[keyword]), {id(each.value) for each in parts}
        while sites:
            inner = flatten(job.schemas, sites, cut_cycles=False)
            inner = [each for each in inner if id(each.value) not in seen]
            seen.update(id(each.value) for each in inner)
            for name, found in properties_of(inner).items():
                tied.setdefault(name, (keyword, found[0]))
            sites = [site for each in inner for site in _under(each, _IN_PLACE)]
    return tied


def _report_extras(job: FieldJob, field: Field, parts: Parts, names: Collection[str]) -> None:
    """`additionalProperties` sees only the `properties` beside it, not those that `allOf` adds."""
    for part, keyword in having(parts, "additionalProperties"):
        if part.value[keyword] in (True, {}):
            continue
        own = part.value.get("properties", {})
        if stranger := min((name for name in names if name not in own), default=None):
            why = f"it also covers `{stranger}`, which another part of the schema adds"
            job.ledger.cannot_keep(field, part, keyword, "dropped", why)
    if extras := [
        part.child(key) for part, key in _extra_fields(parts) if key != "patternProperties"
    ]:
        reason = "free keys: only named `properties` become decisions"
        job.ledger.leave(field.child("*", extras), "residual", reason)


def _extra_fields(parts: Parts) -> list[tuple[Site, str]]:
    found = having(parts, "additionalProperties", "unevaluatedProperties", "patternProperties")
    return [(part, key) for part, key in found if part.value[key] not in (True, False, {})]


def _under(site: Site, keywords: Collection[str]) -> Parts:
    return [site.child(*keys) for keys, _ in subschemas(site.value) if keys[0] in keywords]


def _required(parts: Parts) -> set[str]:
    return {name for part in parts for name in part.keywords.get("required", ())}


def _asks(plan: Plan) -> bool:
    if plan.keys() == {"object"}:
        return any(map(_asks, plan["object"].values()))
    return "const" not in plan
