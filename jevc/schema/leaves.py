"""A field that is no object, to its decisions or to the reason why it has none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

from jevc.schema.field_fates import Ledger
from jevc.schema.labels import telling
from jevc.schema.refs import Schemas
from jevc.schema.shapes import (
    UNIONS,
    FreeForm,
    Member,
    NotMapped,
    Parts,
    arms_of,
    flatten,
    having,
    identity,
    integers_of,
    is_nullable,
    members_of,
    text_of,
    types_of,
)
from jevc.schema.wording import Field, instructions, literal, member_instructions, shown
from jevc.wire.questions import MAX_LEVELS, MAX_OPTIONS

Plan = dict[str, Any]

_BEYOND = ("if", "not", "$dynamicRef", "$recursiveRef")
_PAIRS = (("yes", "no"), ("y", "n"), ("true", "false"), ("on", "off"))
_YES_NO = {frozenset(pair): pair for pair in _PAIRS}


@dataclass(frozen=True)
class FieldJob:
    schemas: Schemas
    ledger: Ledger
    kinds: Mapping[str, str]


@dataclass(frozen=True)
class FieldShape:
    """A schema as what always holds, and the alternatives of which one must."""

    parts: Parts
    arms: list[Parts]  # those that allow a value

    @cached_property
    def solid_arms(self) -> list[Parts]:
        """The arms that allow more than null."""
        return [arm for arm in self.arms if types_of(self.parts + arm) - {"null"}]

    @cached_property
    def types(self) -> set[str]:
        return set().union(*(types_of(self.parts + arm) for arm in self.arms)) - {"null"}

    @cached_property
    def all_parts(self) -> Parts:
        return list(chain(self.parts, *self.arms))

    @property
    def in_every_arm(self) -> Parts:
        arms = self.solid_arms
        return [part for part in arms[0] if all(part in arm for arm in arms)]

    @property
    def allows_null(self) -> bool:
        in_an_arm = any("null" in types_of(self.parts + arm) for arm in self.arms)
        return in_an_arm or is_nullable(self.parts)

    @property
    def description(self) -> str | None:
        solid = self.solid_arms
        return text_of(self.parts + (solid[0] if len(solid) == 1 else []))


def shape_of(schemas: Schemas, parts: Parts) -> FieldShape:
    arms = arms_of(schemas, parts)
    if arms is None:
        raise NotMapped("its unions combine in too many ways")
    return FieldShape(parts, [arm for arm in arms if types_of(parts + arm)])


def map_leaf(job: FieldJob, field: Field, shape: FieldShape) -> Plan | None:
    _refuse_beyond(shape)
    field = field.with_descriptions(shape.all_parts)
    members = finite(job.schemas, shape)
    if members is None:
        if shape.types == {"array"} and len(shape.solid_arms) == 1:
            return _map_array(job, field, shape)
        raise FreeForm(_why_free(shape))
    job.ledger.check_labels(shape.all_parts)
    if not members:
        job.ledger.leave(field, "dropped", "the schema allows it no value")
        return None
    if len(members) == 1:
        return constant(job, field, members[0].value)
    return (
        _map_noul(job, field, shape, _solid(members))
        or _map_score(job, field, shape)
        or _map_choice(job, field, shape, members)
    )


def _solid(members: list[Member]) -> list[Member]:
    return [member for member in members if member.value is not None]


def _map_choice(job: FieldJob, field: Field, shape: FieldShape, members: list[Member]) -> Plan:
    options = choose(job, field, shape.description, members)
    values = {name: member.value for name, member in options.items() if member.value != name}
    return {"choice": field.id} | ({"values": values} if values else {})


def constant(job: FieldJob, field: Field, value: Any) -> Plan | None:
    reason = f"a constant: it can only be {literal(value)}, so there is nothing to ask"
    job.schemas.spend(len(reason) // 200)
    job.ledger.leave(field, "dropped", reason)
    return {"const": value} if field.is_required else None


def choose(
    job: FieldJob, field: Field, description: str | None, members: list[Member]
) -> dict[str, Member]:
    if len(members) > MAX_OPTIONS:
        raise NotMapped(
            f"it has {len(members):,} options, and a choice takes at most {MAX_OPTIONS}"
        )
    options = job.ledger.options(field, members)
    criteria = {name: job.ledger.meaning(member) for name, member in options.items()}
    job.ledger.decide(field, "choice", instructions(field, "choice", description), criteria)
    return options


def finite(schemas: Schemas, shape: FieldShape) -> list[Member] | None:
    """The values of all the arms, or None if one of them has too many to list."""
    found: dict[str, Member] = {}
    twice = []
    for arm in shape.arms:
        members = members_of(schemas, shape.parts + arm)
        if members is None:
            return None
        for key, member in _described(members, arm).items():
            if key in found:
                twice.append(member)
            found.setdefault(key, member)
    if any(is_nullable(shape.parts + arm) for arm in shape.arms):
        found.setdefault(identity(None), Member(None, shape.parts[0]))
    return [*found.values(), *_colliding(shape, twice)]


def _described(members: list[Member], arm: Parts) -> dict[str, Member]:
    """By identity. What an arm with one value says is about that value."""
    text = text_of(arm) or text_of(arm, "title")
    if text and len(members) == 1:
        (member,) = members
        label = telling([text_of(arm, "title") or "", member.label or ""], member.value)
        members = [replace(member, description=text, label=label)]
    return {identity(member.value): member for member in members}


def _colliding(shape: FieldShape, twice: list[Member]) -> list[Member]:
    """Of the members that two arms have, those to report where both claim one id."""
    unions = [keyword for _, keyword in having(shape.all_parts, *UNIONS)]
    if not twice or "oneOf" not in unions:
        return []
    if unions == ["oneOf"] and twice == _solid(twice):
        return twice
    raise NotMapped(f"{literal(twice[0].value)} is in two arms, which `oneOf` does not allow")


def _refuse_beyond(shape: FieldShape) -> None:
    for _, keyword in having(shape.all_parts, *_BEYOND):
        raise NotMapped(f"it uses {shown(keyword)}, which no question can express")


def _map_noul(job: FieldJob, field: Field, shape: FieldShape, members: list[Member]) -> Plan | None:
    by_word = {str(member.value).lower(): member for member in members}
    pair = _YES_NO.get(frozenset(by_word))
    is_boolean = all(isinstance(member.value, bool) for member in members)
    if len(members) != 2 or not pair or not (is_boolean or job.kinds.get(field.id) == "noul"):
        return None
    yes, no = by_word[pair[0]], by_word[pair[1]]
    text = instructions(field, "noul", shape.description)
    job.ledger.decide(field, "noul", text, _sides(job, yes, no))
    if is_boolean:
        return {"noul": field.id}
    return {"noul": field.id, "values": {"true": yes.value, "false": no.value}}


def _sides(job: FieldJob, yes: Member, no: Member) -> dict[str, str] | None:
    if_true, if_false = job.ledger.meaning(yes), job.ledger.meaning(no)
    if not if_true and not if_false:
        return None
    return {"true": if_true or "Otherwise.", "false": if_false or "Otherwise."}


def _map_score(job: FieldJob, field: Field, shape: FieldShape) -> Plan | None:
    if shape.types != {"integer"} or len(shape.solid_arms) != 1:
        return None
    parts = shape.parts + shape.solid_arms[0]
    levels = None if having(parts, "enum", "const") else integers_of(parts)
    if not levels or len(levels) < 2 or levels.step != 1:  # an offset cannot express a step
        return None
    text = instructions(field, "score", shape.description)
    job.ledger.decide(field, "score", text, [str(level) for level in levels], levels.start)
    return {"score": field.id}


def _map_array(job: FieldJob, field: Field, shape: FieldShape) -> Plan:
    parts = shape.parts + shape.solid_arms[0]
    items = _items(job, parts)
    members = _array_members(job, items)
    job.ledger.check_labels(items.all_parts)
    plan = {}
    description = shape.description or items.description
    field = field.with_descriptions(items.parts)
    for member in members:
        text = member_instructions(field, description, member.value, job.ledger.meaning(member))
        plan[job.ledger.decide(field, "noul", text, member=member)] = member.value
    for part, keyword in having(parts, "minItems", "maxItems", "contains"):
        bound = part.value[keyword]
        if (keyword == "minItems" and bound == 0) or (
            keyword == "maxItems" and bound >= len(members)
        ):
            continue
        why = f"each member is asked apart, so from 0 to {len(members)} may be chosen"
        job.ledger.cannot_keep(field, part, keyword, "dropped", why)
    return {"members": plan}


def _items(job: FieldJob, parts: Parts) -> FieldShape:
    listing = having(parts, "items", "prefixItems")
    if any(isinstance(part.value[keyword], list) for part, keyword in listing):
        raise FreeForm("a tuple: only an array of one enum becomes decisions")
    if not listing:
        raise FreeForm("an array of any values: only an array of one enum becomes decisions")
    sites = [part.child("items") for part, _ in listing]
    return shape_of(job.schemas, flatten(job.schemas, sites))


def _array_members(job: FieldJob, items: FieldShape) -> list[Member]:
    _refuse_beyond(items)
    members = []
    if having(items.all_parts, "enum", "const"):
        members = _solid(finite(job.schemas, items) or [])
    if not members:
        kind = {"object": "objects", "string": "free strings"}.get("".join(items.types), "values")
        raise FreeForm(f"an array of {kind}: only an array of one enum becomes decisions")
    if len(members) > MAX_OPTIONS:
        raise NotMapped(
            f"it has {len(members):,} members, and an array takes at most {MAX_OPTIONS}"
        )
    return members


def _why_free(shape: FieldShape) -> str:
    types = shape.types
    if types == {"string"} and not having(shape.all_parts, "enum", "const"):
        return "a free string: the model chooses among options, and writes no text"
    if types == {"integer"}:
        return _why_wide(shape)
    if types <= {"integer", "number"}:
        return f"a free number: only an integer with 2 to {MAX_LEVELS} values becomes a score"
    if not having(shape.all_parts, "type", "enum", "const", "properties", "items"):
        return "any value is allowed: there are no options to choose from"
    return "a union with an open-ended type: only a union of constants becomes a choice"


def _why_wide(shape: FieldShape) -> str:
    # Anthropic's `transform_schema` leaves the bounds so.
    if re.search(r"\{.*[mM]aximum: .*\}$", shape.description or ""):
        return "an integer whose bounds are only in its description: compile the original schema"
    integers = integers_of(shape.parts + shape.solid_arms[0])
    kind = "a wide integer"
    if integers and not integers[MAX_OPTIONS:]:
        kind = f"an integer with {len(integers)} values"
    return f"{kind}: a score has 2 to {MAX_LEVELS} levels"
