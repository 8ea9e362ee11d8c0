"""What values a schema allows, once `$ref`, `allOf` and unions are seen through."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from jsonschema import Draft202012Validator

from jevc.limits import REGEX_SECONDS
from jevc.schema.drafts import bounds_of
from jevc.schema.find_schema import TYPES
from jevc.schema.refs import Schemas, Site
from jevc.wire.questions import MAX_LEVELS

Parts = list[Site]  # schemas that all hold for one value, the outermost first

UNIONS = ("oneOf", "anyOf")
_MOST_COMBINATIONS = 1024
_VALUE_TESTS = ("multipleOf", "minLength", "maxLength")
_STRUCTURAL = (
    *("properties", "required", "additionalProperties", "patternProperties", "dependentSchemas"),
    *("items", "prefixItems", "contains", "minItems", "maxItems"),
)
_MEMBER_DESCRIPTIONS = ("enumDescriptions", "x-enum-descriptions", "x-enumDescriptions")
_TYPE_NAMES = {type(None): "null", bool: "boolean", int: "integer", str: "string", list: "array"}


class NotMapped(Exception):
    """The field goes to the residual, for this reason. The user is warned."""


class FreeForm(NotMapped):
    """The same for a field that is open-ended by design, so with no warning."""


@dataclass(frozen=True)
class Member:
    """One value of a finite set."""

    value: Any
    site: Site
    description: str | None = None


def flatten(schemas: Schemas, sites: Iterable[Site], cut_cycles: bool = True) -> Parts:
    parts: dict[int, Site] = {}
    pending = list(sites)[::-1]
    while pending:
        site = pending.pop()
        schemas.spend(1)
        if id(site.value) in parts:
            continue
        parts[id(site.value)] = site
        pending += listed_under(site, "allOf")[::-1]
        if "$ref" in site.keywords:
            target = schemas.target(site)
            if target.is_cycle and cut_cycles:
                ref = site.value["$ref"]
                raise NotMapped(f"a cycle, cut here: `{ref}` refers back to a schema that holds it")
            pending.append(target)
    return list(parts.values())


def listed_under(site: Site, keyword: str) -> Parts:
    return [site.child(keyword, index) for index in range(len(site.keywords.get(keyword, ())))]


def arms_of(schemas: Schemas, parts: Parts) -> list[Parts] | None:
    """The alternatives that unions add to `parts`: [[]] with no union, None with too many."""
    combined: list[Parts] = [[]]
    for part, keyword in ((p, k) for p in parts for k in UNIONS if k in p.keywords):
        arms = []
        for site in listed_under(part, keyword):
            arm = flatten(schemas, [site])
            if (inner := arms_of(schemas, arm)) is None:
                return None
            arms += [each + arm for each in inner]
        if len(combined) > 1 and len(combined) * len(arms) > _MOST_COMBINATIONS:
            return None
        combined = [earlier + arm for earlier in combined for arm in arms]
        schemas.spend(len(combined))
    return combined


def first(parts: Parts, keyword: str) -> Any:
    return next((p.value[keyword] for p in parts if keyword in p.keywords), None)


def having(parts: Parts, *keywords: str) -> list[tuple[Site, str]]:
    return [(part, key) for part in parts for key in keywords if key in part.keywords]


def text_of(parts: Parts, keyword: str = "description") -> str | None:
    return next(filter(None, (p.keywords.get(keyword, "").strip() for p in parts)), None)


def properties_of(parts: Parts) -> dict[str, Parts]:
    found: dict[str, Parts] = {}
    for part in parts:
        for name in part.keywords.get("properties", ()):
            found.setdefault(name, []).append(part.child("properties", name))
    return found


def types_of(parts: Parts) -> set[str]:
    """The types allowed. `number` stands for the numbers that are not integers."""
    allowed = set(TYPES)
    for part in parts:
        if part.value is False or part.keywords.get("not") in (True, {}):
            return set()
        if stated := part.keywords.get("type"):
            names = {stated} if isinstance(stated, str) else set(stated)
            allowed &= names | {"integer"} if "number" in names else names
        if (values := _listed_values(part)) is not None:
            allowed &= set(map(_type_of, values))
    if not having(parts, "type", "enum", "const"):  # people leave the obvious type out
        if having(parts, "properties"):
            allowed = {"object"}
        elif having(parts, "items", "prefixItems"):
            allowed = {"array"}
    return allowed


def is_nullable(parts: Parts) -> bool:
    """OpenAPI 3.0 says so with `nullable`, beside the type or beside an `allOf` around it."""
    deciding = having(parts, "nullable", "type")
    return bool(deciding and deciding[0][0].keywords.get("nullable"))


def members_of(schemas: Schemas, parts: Parts) -> list[Member] | None:
    """Every value allowed, in the order written. None unless they are listed or few."""
    types = types_of(parts)
    listing = [part for part in parts if _listed_values(part) is not None]
    if listing:
        return _listed_members(schemas, parts, listing, types)
    integers = integers_of(parts) if "integer" in types else range(0)
    if integers is None or integers[MAX_LEVELS:] or not types <= {"boolean", "integer", "null"}:
        return None
    values = [*([True, False] if "boolean" in types else []), *integers]
    return [Member(value, parts[0]) for value in (*values, *([None] if "null" in types else []))]


def integers_of(parts: Parts) -> range | None:
    """The integers within the bounds, if there are bounds on both sides."""
    lows, highs, step = [], [], 1
    for part in parts:
        bounds = bounds_of(part.keywords)
        lows += [math.ceil(v) for k, v in bounds.items() if k == "minimum"]
        lows += [math.floor(v) + 1 for k, v in bounds.items() if k == "exclusiveMinimum"]
        highs += [math.floor(v) for k, v in bounds.items() if k == "maximum"]
        highs += [math.ceil(v) - 1 for k, v in bounds.items() if k == "exclusiveMaximum"]
        step = math.lcm(step, Fraction(str(part.keywords.get("multipleOf", 1))).numerator)
    if not lows or not highs:
        return None
    return range(max(lows) + -max(lows) % step, min(highs) + 1, step)


def identity(value: Any) -> str:
    """Equal for values that JSON Schema holds equal: 1 and 1.0, but not 1 and true."""
    return json.dumps(int(value) if _type_of(value) == "integer" else value, sort_keys=True)


def _listed_members(
    schemas: Schemas, parts: Parts, listing: Parts, types: set[str]
) -> list[Member]:
    values = _listed_values(listing[0]) or []
    schemas.spend(sum(len(_listed_values(part) or ()) for part in listing) // 10)
    others = [set(map(identity, _listed_values(part) or ())) for part in listing[1:]]
    tests = [
        bounds_of(p.keywords) | {k: p.value[k] for k in _VALUE_TESTS if k in p.keywords}
        for p in parts
    ]
    validators = [Draft202012Validator(test) for test in tests if test]
    if types & {"object", "array"} and (structural := having(parts, *_STRUCTURAL)):
        raise NotMapped(f"it has `{structural[0][1]}` beside members that are objects or arrays")
    patterns = [part.value["pattern"] for part, _ in having(parts, "pattern")]
    descriptions = _member_descriptions(listing[0], values)
    return [
        Member(value, listing[0], description)
        for value, description in zip(values, descriptions, strict=True)
        if _type_of(value) in types
        and all(identity(value) in other for other in others)
        and all(validator.is_valid(value) for validator in validators)
        and all(_matches(pattern, value) for pattern in patterns if isinstance(value, str))
    ]


def _matches(pattern: str, text: str) -> bool:
    import regex

    try:
        return bool(regex.search(pattern, text, timeout=REGEX_SECONDS))
    except (regex.error, TimeoutError):
        raise NotMapped("its `pattern` cannot be tried on its members") from None


def _member_descriptions(site: Site, values: Sequence[Any]) -> list[str | None]:
    given = next(filter(None, map(site.keywords.get, _MEMBER_DESCRIPTIONS)), None)
    if isinstance(given, dict):
        given = [given.get(v if isinstance(v, str) else json.dumps(v)) for v in values]
    if not isinstance(given, list) or len(given) != len(values):
        return [None] * len(values)
    return [(text.strip() or None) if isinstance(text, str) else None for text in given]


def _listed_values(site: Site) -> list[Any] | None:
    keywords = site.keywords
    if "const" not in keywords:
        return keywords.get("enum")
    allowed = map(identity, keywords.get("enum", [keywords["const"]]))
    return [keywords["const"]] if identity(keywords["const"]) in allowed else []


def _type_of(value: Any) -> str:
    if isinstance(value, float):
        return "integer" if value.is_integer() else "number"
    return _TYPE_NAMES.get(type(value), "object")
