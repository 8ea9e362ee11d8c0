"""A JSON Schema to decisions, a residual and a decoder. No model is involved."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from jevc.files.source import Source
from jevc.findings.model import Location
from jevc.schema.discriminators import Tag, find_tag
from jevc.schema.field_fates import Ledger, Mapped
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
    properties_of,
    schemas_under,
    text_of,
    types_of,
)
from jevc.schema.wording import Field, shown

Value = TypeVar("Value")

# Keywords that tie an object's fields to each other, and where each keeps its schemas.
_TIES = {
    "if": ("then", "else"),
    **{key: (key,) for key in ("not", "dependencies", "dependentSchemas", *UNIONS)},
    **dict.fromkeys(("dependentRequired", "minProperties", "maxProperties"), ()),
    **dict.fromkeys(("patternProperties", "propertyNames", "$dynamicRef", "$recursiveRef"), ()),
}
_IN_PLACE = ("then", "else", "not", "dependencies", "dependentSchemas", *UNIONS)


def map_schema(
    source: Source,
    path: str,
    fragment: str | None,
    named_at: Location,
    kinds: Mapping[str, str] | None = None,
    *,
    descriptions: str | None = None,
    is_recorded: bool = False,
) -> Mapped:
    """Raises InvalidInput. In `kinds`, by id, "noul" asks for a yes/no enum as a noul.

    `descriptions` is the spec's `schema_descriptions`. The default is "all", unless that would
    change questions whose answers may be recorded: then it is "fields", with a warning.
    """
    schemas = Schemas(source, path, fragment, named_at)
    schemas.refuse_multiplying_refs()
    if descriptions is None and not is_recorded:
        descriptions = "all"
    job = FieldJob(schemas, Ledger(schemas, named_at, descriptions), kinds or {})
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
        return _map_fieldless(job, field, parts)
    field = field.with_descriptions(parts)
    _report_unlisted_children(job, field, parts)
    tied = _report_ties(job, field, parts, has_open_unions)
    _report_extras(job, field, parts, properties)
    plans = _map_properties(job, field.inside(), properties, _required(parts), tied)
    is_asked = any(map(_asks, plans.values()))
    if is_asked or not field.path or (plans and field.is_required):
        return {"object": plans}
    return None


def _map_fieldless(job: FieldJob, field: Field, parts: Parts) -> Plan | None:
    if not _extra_fields(parts):
        if not field.path:
            return {"object": {}}  # a tool with no parameters
        if any(part.keywords.get("additionalProperties") is False for part in parts):
            return constant(job, field, {})
    raise FreeForm("an object with free keys: only named `properties` become decisions")


def _map_union(job: FieldJob, field: Field, shape: FieldShape, tag: Tag) -> Plan:
    """Every arm's fields are asked in the one request. Only the chosen arm's are decoded."""
    parts, arms = shape.parts, shape.solid_arms
    field = field.with_descriptions(parts + shape.in_every_arm)
    tag_field, options = _map_tag(job, field, shape, tag)
    tied = _report_ties(job, field, parts)
    varying = {tag.name}.union(*map(properties_of, arms))
    shared = properties_of(parts)
    common = _without(shared, varying)
    inherited = _without(shared, common)
    plans = _map_properties(job, field.inside(), common, _required(parts), _without(tied, varying))
    _report_extras(job, field, parts, varying | shared.keys())

    by_option: Plan = {}
    if "null" in options:
        by_option[options["null"]] = {"const": None}
    for arm, members in zip(arms, tag.members, strict=True):
        place = field.inside().arm(tag_field, [member.value for member in members])
        properties = dict(inherited)
        for name, sites in properties_of(arm).items():
            properties[name] = sites + inherited.get(name, [])
        _report_extras(job, place, arm, properties.keys() | common.keys())
        ties = {name: tie for name, tie in tied.items() if name in properties}
        ties |= _report_ties(job, place, arm)
        properties.pop(tag.name, None)
        ties.pop(tag.name, None)
        fields = _map_properties(job, place, properties, _required(parts + arm), ties)
        for member in members:
            option = options.get(identity(member.value), "")
            by_option[option] = {"object": {tag.name: {"const": member.value}} | fields}
    return {"object": plans, "by": tag_field.id, "arms": by_option}


def _map_tag(
    job: FieldJob, field: Field, shape: FieldShape, tag: Tag
) -> tuple[Field, dict[str, str]]:
    """Asks which arm holds. Returns the tag, and its options by the identity of their values."""
    parts, arms = shape.parts, shape.solid_arms
    shared_sites = properties_of(parts).get(tag.name, [])
    arm_sites: Parts = []
    members = []
    for arm, values in zip(arms, tag.members, strict=True):
        sites = properties_of(arm).get(tag.name, [])
        arm_sites += sites
        said = _arm_description(arm, sites)
        members += [replace(value, description=said or value.description) for value in values]
    if shape.allows_null:
        members.append(Member(None, field.site))
    holder = replace(field, context=(*field.context, field.label) if field.path else ())
    tag_field = holder.child(tag.name, shared_sites or arm_sites or field.sites)
    options = choose(job, tag_field, text_of(shared_sites + parts + shape.in_every_arm), members)
    return tag_field, {identity(member.value): name for name, member in options.items()}


def _without(by_name: Mapping[str, Value], names: Collection[str]) -> dict[str, Value]:
    return {name: value for name, value in by_name.items() if name not in names}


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
        for name, site in _restricted(job, part, keyword, parts):
            tied.setdefault(name, (keyword, site))
    return tied


def _restricted(
    job: FieldJob, part: Site, keyword: str, parts: Parts
) -> Iterator[tuple[str, Site]]:
    """The properties that are named at any depth of a keyword that spans fields."""
    seen = {id(known.value) for known in parts}
    sites = schemas_under(part, _TIES[keyword])
    while sites:
        reached = flatten(job.schemas, sites, cut_cycles=False)
        fresh = [site for site in reached if id(site.value) not in seen]
        for name, found in properties_of(fresh).items():
            yield name, found[0]
        sites = []
        for site in fresh:
            seen.add(id(site.value))
            sites += schemas_under(site, _IN_PLACE)


def _report_unlisted_children(job: FieldJob, field: Field, parts: Parts) -> None:
    if having(parts, "allOf", *UNIONS):
        return
    for part, keyword in having(parts, "discriminator"):
        why = "no `oneOf` lists the children, so their own fields are not asked"
        job.ledger.cannot_keep(field, part, keyword, "dropped", why)


def _report_extras(job: FieldJob, field: Field, parts: Parts, names: Collection[str]) -> None:
    """`additionalProperties` sees only the `properties` beside it, not those that `allOf` adds."""
    for part, keyword in having(parts, "additionalProperties"):
        if part.value[keyword] in (True, {}):
            continue
        own = part.value.get("properties", {})
        if stranger := min((name for name in names if name not in own), default=None):
            why = f"it also covers `{stranger}`, which another part of the schema adds"
            job.ledger.cannot_keep(field, part, keyword, "dropped", why)
    extras = [part.child(key) for part, key in _extra_fields(parts) if key != "patternProperties"]
    if extras:
        reason = "free keys: only named `properties` become decisions"
        job.ledger.leave(field.child("*", extras), "residual", reason)


def _extra_fields(parts: Parts) -> list[tuple[Site, str]]:
    found = having(parts, "additionalProperties", "unevaluatedProperties", "patternProperties")
    return [(part, key) for part, key in found if part.value[key] not in (True, False, {})]


def _required(parts: Parts) -> set[str]:
    return set().union(*(part.keywords.get("required", ()) for part in parts))


def _asks(plan: Plan) -> bool:
    if plan.keys() == {"object"}:
        return any(map(_asks, plan["object"].values()))
    return "const" not in plan
