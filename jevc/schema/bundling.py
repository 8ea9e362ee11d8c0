"""A schema and all that it refers to, as one value."""

import re
from typing import Any

from jevc.schema.drafts import DEFS, modern
from jevc.schema.refs import Schemas, Site
from jevc.schema.validity import subschemas

_ADDRESSING = ("$schema", "$id", "id", "$anchor", "$defs", "definitions")


def bundled(schemas: Schemas) -> dict[str, Any]:
    bundle = _Bundle(schemas)
    root = bundle.copy(schemas.root)
    if not isinstance(root, dict):
        return {"allOf": [root]}
    for name, site in bundle.targets:  # it grows meanwhile
        root.setdefault("$defs", {})[name] = bundle.copy(site)
    return root


class _Bundle:
    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self._refs = {id(schemas.root.value): "#"}
        self._names: set[str] = set()
        self.targets: list[tuple[str, Site]] = []

    def copy(self, site: Site) -> Any:
        if not isinstance(site.value, dict):
            return site.value
        schema = {key: value for key, value in site.value.items() if key not in _ADDRESSING}
        for keys, _ in subschemas(dict(schema)):
            if len(keys) == 1:
                schema[keys[0]] = self.copy(site.child(*keys))
                continue
            keyword, key = keys
            if schema[keyword] is site.value[keyword]:
                schema[keyword] = schema[keyword].copy()
            schema[keyword][key] = self.copy(site.child(*keys))
        if "$ref" in schema:
            schema["$ref"] = self._ref_to(self._schemas.target(site))
        return modern(schema)

    def _ref_to(self, target: Site) -> str:
        if id(target.value) not in self._refs:
            name = re.sub(r"[^\w.-]", "_", str(target.keys[-1]) if target.keys else "schema")
            while name in self._names:
                name += f"_{len(self._names)}"
            self._names.add(name)
            self.targets.append((name, Site(target.value, target.file, target.keys)))
            self._refs[id(target.value)] = DEFS + name
        return self._refs[id(target.value)]
