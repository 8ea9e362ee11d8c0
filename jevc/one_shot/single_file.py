"""One file, taken without a spec of its own: a schema, a Program of the original jevc, a prompt.

Each gets a spec that exists only in memory, and so runs through the same pipeline as any other.
"""

import posixpath
from dataclasses import dataclass, replace
from typing import Any

from jevc.errors import JevcError
from jevc.files.document import Document, Node, untyped
from jevc.files.naming import SUFFIX, lock_path
from jevc.files.parsing import parse_json, parse_yaml
from jevc.files.source import Overlay, Source
from jevc.files.text import read_text
from jevc.findings.wording import listed
from jevc.init.starter_spec import Starter
from jevc.program.model import Citation, Dropped
from jevc.sources.discovery import find_specs
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.spec.syntax import SECTIONS, VERSION

_DATA_ENDINGS = (".json", ".yaml", ".yml")
_ONLY_IN_SCHEMAS = {"$schema", "type", "properties", "components", "tools"}


@dataclass(frozen=True)
class SingleFile:
    spec: Spec
    origin: str  # the file's name
    residual: str | None = None  # when the file holds it ready-made


def load_single_file(source: Source, path: str, fragment: str) -> SingleFile:
    """`fragment` is empty, or starts with `#`."""
    name = posixpath.basename(path)
    if not path.endswith(_DATA_ENDINGS):
        spec = _spec_listing(source, path + fragment)
        return SingleFile(spec, posixpath.basename(spec.path))
    if not path.endswith(SUFFIX):
        parse = parse_json if path.endswith(".json") else parse_yaml
        document = parse(read_text(source, path), path)
        data = document.data if isinstance(document.data, dict) else {}
        if {"format", "spec", "decisions"} <= data.keys():
            raise JevcError(f"{name} is an artifact; name the spec that it is compiled from")
        if isinstance(data.get("decisions"), list) or "reduce" in data:
            return _from_original(source, document)
        if not _is_spec(data):
            return _from_schema(source, path, fragment)
    if fragment:
        raise JevcError(f"{name} is a spec, and `{fragment}` picks from a file of schemas")
    return SingleFile(load_spec(source, path), name)


def unlifted(source: Source, prompt: str, fragment: str) -> Spec:
    """The spec that `jevc init` would write for this prompt, with its findings in the prompt."""
    starter = Starter([prompt + fragment])
    path, text = starter.paths()[0], starter.text()
    data = parse_yaml(text, path).data | {"prompts": [f"./{posixpath.basename(prompt)}{fragment}"]}
    document = Document(prompt, text, data, Node(0, 0, 0, 0))
    return load_spec(Overlay({lock_path(path): None}, source), path, document)


def _is_spec(data: dict[str, Any]) -> bool:
    if data.keys() & _ONLY_IN_SCHEMAS:
        return False
    return bool(data.keys() & {*SECTIONS, "prompts"}) or {"version", "schema"} <= data.keys()


def _spec_listing(source: Source, prompt: str) -> Spec:
    specs = [load_spec(source, path) for path in find_specs(source, [""])]
    match [spec for spec in specs if _lists(spec, prompt)]:
        case [spec]:
            return spec
        case []:
            raise JevcError(f"no spec lists {prompt}; run `jevc init {prompt}`, then `jevc lift`")
        case several:
            names = listed(spec.path for spec in several)
            raise JevcError(f"{names} list {prompt}; name one of them")


def _lists(spec: Spec, prompt: str) -> bool:
    return any(prompt in (file.path, file.path + file.fragment) for file in spec.prose.files)


def _from_schema(source: Source, path: str, fragment: str) -> SingleFile:
    written = f"./{posixpath.basename(path)}{fragment}"
    data = untyped({"version": VERSION, "schema": written})
    spec = _in_memory(source, Document(path, "", data, Node(0, 0, 0, 0)))
    return SingleFile(spec, posixpath.basename(path))


def _from_original(source: Source, written: Document) -> SingleFile:
    from jevc.compat.programs import read_original

    original, document = read_original(written)
    spec = _in_memory(source, document)
    decisions = dict(spec.program.decisions)
    for decision in original.decisions:
        if decision.source:
            citation = Citation(decision.source.file, decision.source.quote)
            decisions[decision.id] = decisions[decision.id]._replace(sources=(citation,))
    dropped = tuple(Dropped(Citation("", rule.quote), rule.reason) for rule in original.dropped)
    spec = replace(spec, program=spec.program._replace(decisions=decisions, dropped=dropped))
    return SingleFile(spec, posixpath.basename(written.path), original.residual)


def _in_memory(source: Source, document: Document) -> Spec:
    """The document's nodes lie in the user's file, and so do the findings."""
    path = posixpath.splitext(document.path)[0] + SUFFIX
    return load_spec(Overlay({lock_path(path): None}, source), path, document)
