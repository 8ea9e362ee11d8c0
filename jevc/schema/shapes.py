"""What values a schema allows, once `$ref`, `allOf` and unions are seen through."""

import json
import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from jsonschema import Draft202012Validator

from jevc.limits import REGEX_SECONDS
from jevc.schema.dialects import InvalidRegex, bounds_of, compiled_regex, subschemas, type_of
from jevc.schema.find_schema import TYPES
from jevc.schema.labels import member_descriptions, member_labels
from jevc.schema.refs import Schemas, Site
from jevc.wire.questions import MAX_LEVELS

Parts = list[Site]  # schemas that all hold for one value, the outermost first

UNIONS = ("oneOf", "anyOf")
PYDANTIC_BOUNDS = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
}
_MOST_COMBINATIONS = 1024
_VALUE_TESTS = ("multipleOf", "minLength", "maxLength")
_STRUCTURAL = (
    *("properties", "required", "additionalProperties", "patternProperties", "dependentSchemas"),
    *("items", "prefixItems", "contains", "minItems", "maxItems"),
)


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
    label: str | None = None  # what else the schema calls it; see `Ledger.meaning`


def flatten(
    schemas: Schemas, sites: Iterable[Site], cut_cycles: bool = True, parent: Site | None = None
) -> Parts:
    """The schemas with all that they include, but for the `parent` that they extend."""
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
            if parent and target.value is parent.value:
                continue
            if target.is_cycle and cut_cycles:
                ref = site.value["$ref"]
                raise NotMapped(f"a cycle, cut here: `{ref}` refers back to a schema that holds it")
            pending.append(target)
    return list(parts.values())


def listed_under(site: Site, keyword: str) -> Parts:
    return [site.child(keyword, index) for index in range(len(site.keywords.get(keyword, ())))]


def schemas_under(site: Site, keywords: Collection[str]) -> Parts:
    return [site.child(*keys) for keys, _ in subschemas(site.value) if keys[0] in keywords]


def arms_of(schemas: Schemas, parts: Parts) -> list[Parts] | None:
    """The alternatives that unions add to `parts`: [[]] with no union, None with too many."""
    combined: list[Parts] = [[]]
    for part, keyword in having(parts, *UNIONS):
        # In OpenAPI a parent lists its children, and each child includes the parent.
        parent = part if "discriminator" in part.keywords else None
        sites = listed_under(part, keyword)
        if parent and _has_one_of(schemas, parts, sites):
            continue
        arms = []
        for site in sites:
            arm = flatten(schemas, [site], parent=parent)
            inner_arms = arms_of(schemas, arm)
            if inner_arms is None:
                return None
            arms += [inner + arm for inner in inner_arms]
        if len(combined) > 1 and len(combined) * len(arms) > _MOST_COMBINATIONS:
            return None
        combined = [earlier + arm for earlier, arm in product(combined, arms)]
        schemas.spend(len(combined))
    return combined


def _has_one_of(schemas: Schemas, parts: Parts, children: Parts) -> bool:
    """Whether the value is known to be one of the children already."""
    known = {id(part.value) for part in parts}
    return any(id(schemas.target(child).value) in known for child, _ in having(children, "$ref"))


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
        allowed &= _own_types(part)
    if having(parts, "type", "enum", "const"):
        return allowed
    if having(parts, "properties"):  # people leave the obvious type out
        return {"object"}
    return {"array"} if having(parts, "items", "prefixItems") else allowed


def _own_types(part: Site) -> set[str]:
    stated = part.keywords.get("type") or TYPES
    names = {stated} if isinstance(stated, str) else set(stated)
    if "number" in names:
        names.add("integer")
    values = _listed_values(part)
    return names if values is None else names.intersection(map(type_of, values))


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
    values: list[Any] = [True, False] if "boolean" in types else []
    values += integers
    if "null" in types:
        values.append(None)
    return [Member(value, parts[0]) for value in values]


def integers_of(parts: Parts) -> range | None:
    """The integers within the bounds, if there are bounds on both sides."""
    lows, highs, step = [], [], 1
    for part in parts:
        for keyword, bound in _bounds(part):
            if keyword == "minimum":
                lows.append(math.ceil(bound))
            elif keyword == "exclusiveMinimum":
                lows.append(math.floor(bound) + 1)
            elif keyword == "maximum":
                highs.append(math.floor(bound))
            else:
                highs.append(math.ceil(bound) - 1)
        step = math.lcm(step, Fraction(str(_step(part))).numerator)
    if not lows or not highs:
        return None
    return range(max(lows) + -max(lows) % step, min(highs) + 1, step)


def _bounds(part: Site) -> list[tuple[str, Any]]:
    """With those that Pydantic leaves under its own names, for a field behind a validator."""
    bounds = list(bounds_of(part.keywords).items())
    for name, keyword in PYDANTIC_BOUNDS.items():
        if type(part.keywords.get(name)) in (int, float):
            bounds.append((keyword, part.value[name]))
    return bounds


def _step(part: Site) -> Any:
    step: Any = part.keywords.get("multipleOf", part.keywords.get("multiple_of"))
    return step if type(step) in (int, float) and step > 0 else 1


def identity(value: Any) -> str:
    """Equal for values that JSON Schema holds equal: 1 and 1.0, but not 1 and true."""
    return json.dumps(int(value) if type_of(value) == "integer" else value, sort_keys=True)


def _listed_members(
    schemas: Schemas, parts: Parts, listing: Parts, types: set[str]
) -> list[Member]:
    lists = [_listed_values(part) or [] for part in listing]
    schemas.spend(sum(map(len, lists)) // 10)
    structural = having(parts, *_STRUCTURAL)
    if structural and types & {"object", "array"}:
        raise NotMapped(f"it has `{structural[0][1]}` beside members that are objects or arrays")
    descriptions = member_descriptions(listing[0], lists[0])
    labels = member_labels(parts, lists[0])
    members = []
    for value, description, label in zip(lists[0], descriptions, labels, strict=True):
        if type_of(value) in types:
            members.append(Member(value, listing[0], description, label))
    for values in lists[1:]:
        allowed = set(map(identity, values))
        members = [member for member in members if identity(member.value) in allowed]
    return _passing(parts, members)


def _passing(parts: Parts, members: list[Member]) -> list[Member]:
    for part in parts:
        tests = bounds_of(part.keywords)
        tests |= {keyword: part.value[keyword] for _, keyword in having([part], *_VALUE_TESTS)}
        if tests:
            validator = Draft202012Validator(tests)
            members = [member for member in members if validator.is_valid(member.value)]
    for part, _ in having(parts, "pattern"):
        members = [member for member in members if _matches(part.value["pattern"], member.value)]
    return members


def _matches(pattern: str, value: Any) -> bool:
    if not isinstance(value, str):
        return True
    try:
        return bool(compiled_regex(pattern).search(value, timeout=REGEX_SECONDS))
    except (InvalidRegex, TimeoutError):
        raise NotMapped("its `pattern` cannot be tried on its members") from None


def _listed_values(site: Site) -> list[Any] | None:
    keywords = site.keywords
    if "const" not in keywords:
        return keywords.get("enum")
    allowed = map(identity, keywords.get("enum", [keywords["const"]]))
    return [keywords["const"]] if identity(keywords["const"]) in allowed else []
