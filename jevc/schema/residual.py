"""The fields that are left to the LLM, as a Markdown list."""

import re
import textwrap

from jevc.schema.find_schema import TYPES
from jevc.schema.refs import Schemas, Site
from jevc.schema.shapes import (
    PYDANTIC_BOUNDS,
    UNIONS,
    Parts,
    flatten,
    having,
    properties_of,
    schemas_under,
    text_of,
    types_of,
)
from jevc.schema.wording import Field, literal

_HINTS = (
    *("const", "enum", "format", "pattern", "minLength", "maxLength", "multipleOf"),
    *("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "minItems", "maxItems"),
    *(*PYDANTIC_BOUNDS, "multiple_of", "min_length", "max_length"),
    *("not", "if", "then", "else"),
)
_ELEMENTS = ("items", "prefixItems", "additionalProperties", "patternProperties")
_DEEPEST = 6  # in a large API, every component leads to every other
_SAFE_INTEGER = 2**53 - 1  # Zod 4 writes this bound on every integer


class Outline:
    """Each object is spelt out once, so the text grows with the file and not with its `$ref`s."""

    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self._fields: list[str] = []
        self._constraints: list[str] = []
        self._background: dict[str, None] = {}  # what the objects around the fields say
        self._spelt: dict[int, str] = {}

    def add_field(self, field: Field) -> None:
        name = ".".join(field.path) or field.id
        notes = [f"only if {' and '.join(field.condition)}"] if field.condition else []
        for site in field.described:
            self._background[site.value["description"].strip()] = None
        self._fields += self._lines(name, name, field.sites, notes, 0)

    def add_constraint(self, field: Field, site: Site, keywords: list[str]) -> None:
        text = literal({key: site.value[key] for key in keywords if key in site.value})
        subject = _code(".".join(field.path)) if field.path else "The whole value"
        self._constraints.append(f"- {subject}: {_code(text)}")

    def text(self) -> str:
        sections = (
            ("Write a value for each of these fields.", self._fields),
            ("The result must also meet these JSON Schema constraints.", self._constraints),
        )
        paragraphs = list(self._background)
        for lead, lines in sections:
            if lines:
                paragraphs += [lead, "\n".join(lines)]
        text = "\n\n".join(paragraphs)
        return "\n".join(line.rstrip() for line in text.split("\n"))

    def _lines(self, name: str, path: str, sites: Parts, notes: list[str], depth: int) -> list[str]:
        own = self._reachable(sites, UNIONS)
        every = self._reachable(sites, (*UNIONS, *_ELEMENTS))
        hints = _hints(own, every)
        fresh, earlier = self._objects(every)
        if fresh and depth >= _DEEPEST:
            hints.append(f"with the fields at {_code(fresh[0].pointer)} in the schema")
            fresh = []
        hints += [f"with the fields of {_code(other)}" for other in earlier]
        self._spelt.update((id(part.value), path) for part in fresh)
        description = text_of(every)
        head = f"{_code(name)} ({'; '.join(dict.fromkeys(hints + notes))})"
        entry = f"{head}: {description}" if description else head
        self._schemas.spend(len(entry) // 200)
        lines = ["  " * depth + "- " + textwrap.indent(entry, "  " * (depth + 1)).lstrip()]
        for inner, inner_sites in properties_of(fresh).items():
            lines += self._lines(inner, f"{path}.{inner}", inner_sites, [], depth + 1)
        return lines

    def _objects(self, parts: Parts) -> tuple[Parts, list[str]]:
        """Those still to spell out, and the paths at which the others were."""
        fresh, earlier = [], []
        for part in parts:
            if id(part.value) in self._spelt:
                earlier.append(self._spelt[id(part.value)])
            elif part.keywords.get("properties"):
                fresh.append(part)
        return fresh, earlier

    def _reachable(self, sites: Parts, through: tuple[str, ...]) -> Parts:
        found: dict[int, Site] = {}
        while sites:
            parts = flatten(self._schemas, sites, cut_cycles=False)
            parts = [part for part in parts if id(part.value) not in found and part.keywords]
            sites = []
            for part in parts:
                found[id(part.value)] = part
                sites += schemas_under(part, through)
        return list(found.values())


def _hints(own: Parts, every: Parts) -> list[str]:
    hints = [_kind(own)]
    known = {id(part.value) for part in own}
    elements = [part for part in every if id(part.value) not in known]
    if having(elements, "type"):
        hints.append(f"each item {_kind(elements)}")
    for part, key in having(every, *_HINTS):
        if part.value[key] not in (_SAFE_INTEGER, -_SAFE_INTEGER):
            hints.append(f"{key} {_code(literal(part.value[key]))}")
    return hints


def _kind(parts: Parts) -> str:
    stated = (part for part, _ in having(parts, "type", "enum", "const", "properties", "items"))
    types = set().union(*(types_of([part]) for part in stated))
    if "number" in types:
        types.discard("integer")
    return " or ".join(name for name in reversed(TYPES) if name in types) or "any value"


def _code(text: str) -> str:
    text = text.replace("\n", "\\n")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"
