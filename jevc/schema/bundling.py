"""A schema and all that it refers to, as one value."""

import re
from typing import Any

from jevc.findings.catalog.schema import INVALID_SCHEMA
from jevc.findings.model import InvalidInput
from jevc.schema.dialects import DEFS, InvalidRegex, compiled_regex, modern, subschemas
from jevc.schema.refs import Schemas, Site

_ADDRESSING = (
    *("$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor"),
    *("$defs", "definitions"),
)

# What each `$dynamicAnchor` stands for on one route. `$recursiveAnchor` has the empty name.
Anchors = dict[str, Site]


def bundled(schemas: Schemas) -> dict[str, Any]:
    bundle = _Bundle(schemas)
    root = bundle.copy(schemas.root, {})
    if not isinstance(root, dict):
        return {"allOf": [root]}
    for name, site, anchors in bundle.targets:  # it grows meanwhile
        root.setdefault("$defs", {})[name] = bundle.copy(site, anchors)
    return root


class _Bundle:
    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self._anchors: dict[int, Anchors] = {}  # by the identity of the resource
        self._refs = {self._route(schemas.root, {}): "#"}
        self._names: set[str] = set()
        self.targets: list[tuple[str, Site, Anchors]] = []

    def copy(self, site: Site, outer: Anchors) -> Any:
        if not isinstance(site.value, dict):
            return site.value
        _check_regexes(site)
        anchors = self._anchors_beside(site) | outer
        schema = {key: value for key, value in site.value.items() if key not in _ADDRESSING}
        for keys, _ in subschemas(dict(schema)):
            inner = self.copy(site.child(*keys), anchors)
            if len(keys) == 1:
                schema[keys[0]] = inner
                continue
            keyword, key = keys
            if schema[keyword] is site.value[keyword]:
                schema[keyword] = schema[keyword].copy()
            schema[keyword][key] = inner
        if "$ref" in schema:
            schema["$ref"] = self._ref_to(self._schemas.target(site), anchors)
        for keyword in ("$dynamicRef", "$recursiveRef"):
            if keyword in schema:
                target = self._dynamic_target(site, schema.pop(keyword), anchors)
                ref = {"$ref": self._ref_to(target, anchors)}
                schema["allOf"] = [*schema.get("allOf", ()), ref]
        return modern(schema)

    def _dynamic_target(self, site: Site, ref: str, anchors: Anchors) -> Site:
        """Where the reference leads on this route: the outermost anchor of its name wins."""
        address, _, name = ref.partition("#")
        resource = self._schemas.target(site, address) if address else site
        if name in self._anchors_beside(resource):
            return anchors.get(name) or self._anchors_beside(resource)[name]
        return self._schemas.target(site, ref)

    def _ref_to(self, target: Site, anchors: Anchors) -> str:
        route = self._route(target, anchors)
        if route not in self._refs:
            self._schemas.spend(len(anchors))
            name = re.sub(r"[^\w.-]", "_", str(target.keys[-1]) if target.keys else "schema")
            while name in self._names:
                name += f"_{len(self._names)}"
            self._names.add(name)
            self.targets.append((name, Site(target.value, target.file, target.keys), anchors))
            self._refs[route] = DEFS + name
        return self._refs[route]

    def _route(self, site: Site, outer: Anchors) -> object:
        """A schema is copied once for each meaning that dynamic anchors give it."""
        anchors = self._anchors_beside(site) | outer
        return id(site.value), frozenset((name, id(anchors[name].value)) for name in anchors)

    def _anchors_beside(self, site: Site) -> Anchors:
        resource = site.resource()
        if id(resource.value) not in self._anchors:
            self._anchors[id(resource.value)] = _dynamic_anchors(resource)
        return self._anchors[id(resource.value)]


def _dynamic_anchors(resource: Site) -> Anchors:
    anchors = {"": resource} if resource.keywords.get("$recursiveAnchor") is True else {}
    pending = [resource]
    while pending:
        site = pending.pop()
        if isinstance(site.keywords.get("$dynamicAnchor"), str):
            anchors[site.value["$dynamicAnchor"]] = site
        for keys, inner in subschemas(site.value):
            if isinstance(inner, dict) and "$id" not in inner:
                pending.append(Site(inner, site.file, (*site.keys, *keys)))
    return anchors


def _check_regexes(site: Site) -> None:
    places: dict[str, tuple[str, ...]] = {}
    for text in site.value.get("patternProperties", ()):
        places[text] = ("patternProperties", text)
    if "pattern" in site.value:
        places[site.value["pattern"]] = ("pattern",)
    for text, keys in places.items():
        try:
            compiled_regex(text)
        except InvalidRegex as error:
            message = f"`{text}` is not a regular expression: {error}"
            help = "correct it, or the code that generates this file"
            raise InvalidInput(INVALID_SCHEMA.at(site.location(*keys), message, help)) from None
