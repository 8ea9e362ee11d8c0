"""Schemas that know where they are written, and the `$ref`s between them. No URL is fetched."""

import contextlib
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

from referencing import Registry, Specification
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT201909, specification_with

from jevc import limits
from jevc.files.document import Document, Key
from jevc.files.parsing import parse_data
from jevc.files.source import Source, resolve
from jevc.files.text import read_text
from jevc.findings.catalog.files import OVER_LIMIT
from jevc.findings.catalog.schema import BROKEN_REF
from jevc.findings.model import InvalidInput, Location
from jevc.schema.dialects import subschemas
from jevc.schema.exporters import refuse_code
from jevc.schema.find_schema import Keys, pointer, scope, select, value_at
from jevc.schema.validity import validate

# `referencing` trusts its input, and a `$ref` may lead through parts that are no schema.
_LOOKUP_ERRORS = (Unresolvable, LookupError, TypeError, ValueError, AttributeError)


@dataclass
class _File:
    document: Document
    scope: Keys  # what `#` means
    specification: Specification[Any]
    resolver: Any
    places: dict[int, Keys]  # by the identity of each mapping in the file
    valid: set[int] = field(default_factory=set)


@dataclass(slots=True, eq=False)
class Site:
    """One schema, as reached by one route."""

    value: Any  # a mapping, or true or false
    file: _File
    keys: Keys
    trail: tuple[int, ...] = ()  # the identities of the schemas on the way here
    keywords: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        self.keywords = self.value if isinstance(self.value, dict) else {}

    @property
    def is_cycle(self) -> bool:
        return id(self.value) in self.trail

    @property
    def path(self) -> str:
        return self.file.document.path

    @property
    def pointer(self) -> str:
        return pointer(self.keys)

    def location(self, *keys: Key) -> Location:
        return self.file.document.locate_key(*self.keys, *keys)

    def child(self, *keys: Key) -> "Site":
        return self.leading_to(value_at(self.value, keys), self.file, (*self.keys, *keys))

    def resource(self) -> "Site":
        """The nearest schema at or around this one that has an `$id`, or else what `#` means."""
        keys = self.file.scope
        for depth in range(len(keys), len(self.keys) + 1):
            if _has_id(value_at(self.file.document.data, self.keys[:depth])):
                keys = self.keys[:depth]
        return Site(value_at(self.file.document.data, keys), self.file, keys)

    def leading_to(self, value: Any, file: _File, keys: Keys) -> "Site":
        if len(self.trail) >= 2 * limits.NESTING:
            message = f"schemas and `$ref`s are nested more than {2 * limits.NESTING} deep"
            raise InvalidInput(OVER_LIMIT.at(self.location(), message, "flatten the schema"))
        return Site(value, file, keys, (*self.trail, id(self.value)))


class Schemas:
    """The schema that a spec names, as `root`, and all that it refers to."""

    def __init__(self, source: Source, path: str, fragment: str | None, named_at: Location) -> None:
        self._source = source
        self._targets: dict[tuple[int, str], tuple[Any, _File, Keys]] = {}
        self._spent = 0
        refuse_code(source, path, fragment, named_at)
        document = parse_data(read_text(source, path, named_at), path)
        keys = select(document, fragment, named_at)
        file = _index(document, scope(document.data, keys))
        self._files = {path: file}
        _validate_once(file, keys)
        self.root = Site(value_at(document.data, keys), file, keys)

    def target(self, site: Site, ref: str | None = None) -> Site:
        """Where the `$ref` of `site` leads, or `ref` if it were written there."""
        ref = site.value["$ref"] if ref is None else ref
        key = (id(site.value), ref)
        if key not in self._targets:
            self._targets[key] = self._look_up(site, ref)
        return site.leading_to(*self._targets[key])

    def spend(self, nodes: int) -> None:
        """Counts work, since a few `$ref`s can stand for billions of fields."""
        self._spent += nodes
        if self._spent > limits.SCHEMA_NODES:
            raise self._too_large()

    def refuse_multiplying_refs(self) -> None:
        """Sizes the plainest kind without expanding it. `spend` catches the others."""
        sizes: dict[int, int] = {}

        def size(site: Site) -> int:
            if id(site.value) not in sizes:
                sizes[id(site.value)] = 1  # what a cycle counts for
                inner = [
                    site.child(*keys)
                    for keys, _ in subschemas(site.value)
                    if keys[0] in ("properties", "allOf")
                ]
                if "$ref" in site.keywords:
                    inner.append(self.target(site))
                sizes[id(site.value)] += sum(map(size, inner))
            return sizes[id(site.value)]

        if size(self.root) > limits.SCHEMA_NODES:
            raise self._too_large()

    def _too_large(self) -> InvalidInput:
        message = f"with its `$ref`s expanded, the schema has over {limits.SCHEMA_NODES:,} parts"
        help = "compile a smaller part of it, with `FILE#/json/pointer`"
        return InvalidInput(OVER_LIMIT.at(self.root.location(), message, help))

    def _look_up(self, site: Site, ref: str) -> tuple[Any, _File, Keys]:
        at = site.file.document.locate(*site.keys, "$ref")
        address, _, fragment = ref.partition("#")
        file = site.file
        found = _in_file(file, site.keys, ref)
        if found is None and address:
            if address.startswith("//") or ":" in address.partition("/")[0]:
                message = f"`{ref}` is a URL, and jevc fetches nothing"
                help = "save that schema in the project, and refer to it by a relative path"
                raise InvalidInput(BROKEN_REF.at(at, message, help))
            file = self._file(resolve(unquote(address), at), at)
            found = _in_file(file, (), f"#{fragment}")
        if isinstance(found, bool):
            return found, site.file, site.keys
        if id(found) not in file.places:
            help = "correct the `$ref`, or add the schema that it names"
            raise InvalidInput(BROKEN_REF.at(at, f"`{ref}` leads to no schema", help))
        _validate_once(file, file.places[id(found)])
        return found, file, file.places[id(found)]

    def _file(self, path: str, named_at: Location) -> _File:
        if path not in self._files:
            document = parse_data(read_text(self._source, path, named_at), path)
            self._files[path] = _index(document, ())
        return self._files[path]


def _index(document: Document, scope: Keys) -> _File:
    contents = value_at(document.data, scope)
    dialect = contents.get("$schema") if isinstance(contents, dict) else None
    # Of the drafts, 2019-09 reads the most spellings of the others.
    specification = specification_with(str(dialect), default=DRAFT201909)
    uri = f"file:///%00/{quote(document.path)}"  # a folder that no `..` can leave and enter again
    registry: Registry[Any] = Registry().with_resource(uri, specification.create_resource(contents))
    with contextlib.suppress(*_LOOKUP_ERRORS):  # pointers work without it
        registry = registry.crawl()
    places: dict[int, Keys] = {}
    pending: list[tuple[Keys, Any]] = [((), document.data)]
    while pending:
        keys, value = pending.pop()
        if isinstance(value, dict):
            places[id(value)] = keys
            pending += (((*keys, key), item) for key, item in value.items())
        elif isinstance(value, list):
            pending += (((*keys, index), item) for index, item in enumerate(value))
    return _File(document, scope, specification, registry.resolver(uri), places)


def _in_file(file: _File, keys: Keys, ref: str) -> Any:
    """What `ref`, written at `keys`, names within this file. None if nothing."""
    with contextlib.suppress(*_LOOKUP_ERRORS):
        resolver, value = file.resolver, file.document.data
        for depth in range(len(keys) + 1):
            value = value[keys[depth - 1]] if depth else value
            if depth >= len(file.scope) and _has_id(value):
                resolver = resolver.in_subresource(file.specification.create_resource(value))
        return resolver.lookup(ref).contents
    if ref.startswith("#/"):  # a schema in a larger file may point from the top of that file
        with contextlib.suppress(*_LOOKUP_ERRORS):
            whole = Specification.OPAQUE.create_resource(file.document.data)
            return whole.pointer(ref[1:], file.resolver).contents
    return None


def _has_id(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("$id", value.get("id")), str)


def _validate_once(file: _File, keys: Keys) -> None:
    pending = [value_at(file.document.data, keys)]
    if id(pending[0]) not in file.valid:
        validate(file.document, keys)
        while pending:
            schema = pending.pop()
            file.valid.add(id(schema))
            pending += (inner for _, inner in subschemas(schema))
