"""One file, taken without a spec of its own: a schema, a Program of the original jevc, a prompt.

Each gets a spec that exists only in memory, and so runs through the same pipeline as any other.
"""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from jevc.emit.code.literals import TYPESCRIPT, literal
from jevc.errors import JevcError
from jevc.files.document import Document
from jevc.files.naming import SUFFIX, lock_path
from jevc.files.parsing import parse_json, parse_yaml
from jevc.files.source import Overlay, Source
from jevc.files.text import read_text
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.findings.wording import listed
from jevc.init.starter_spec import SPEC_PATH, starter_spec
from jevc.program.model import Citation, Dropped
from jevc.sources.discovery import find_specs
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.spec.syntax import SECTIONS, VERSION

# JSON is YAML once its invisible characters are escaped.
_AS_YAML = TYPESCRIPT._replace(prototype_key='"__proto__"')
_DATA_ENDINGS = (".json", ".yaml", ".yml")
_ONLY_IN_SCHEMAS = {"$schema", "type", "properties", "components", "tools"}


@dataclass(frozen=True)
class SingleFile:
    spec: Spec
    origin: str  # the file's name
    residual: str | None = None  # when the file holds it ready-made
    place: Callable[[Location], Location] = lambda at: at  # a line of the spec, in the real file

    def placed(self, findings: Iterable[Finding]) -> list[Finding]:
        return _placed(findings, self.spec.path, self.place)


def load_single_file(source: Source, path: str, fragment: str | None) -> SingleFile:
    name = posixpath.basename(path)
    if not path.endswith(_DATA_ENDINGS):
        spec = _spec_listing(source, path)
        return SingleFile(spec, posixpath.basename(spec.path))
    if not path.endswith(SUFFIX):
        parse = parse_json if path.endswith(".json") else parse_yaml
        document = parse(read_text(source, path), path)
        data = document.data if isinstance(document.data, dict) else {}
        if {"format", "spec", "decisions"} <= data.keys():
            raise JevcError(f"{name} is an artifact; name the spec that it is compiled from")
        if isinstance(data.get("decisions"), list) or "reduce" in data:
            return _from_original(source, document)
        is_spec = data.keys() & {*SECTIONS, "prompts"} or {"version", "schema"} <= data.keys()
        if data.keys() & _ONLY_IN_SCHEMAS or not is_spec:
            return _from_schema(source, path, fragment)
    if fragment:
        raise JevcError(f"{name} is a spec, and `#{fragment}` picks from a file of schemas")
    return SingleFile(load_spec(source, path), name)


def unlifted(source: Source, prompt: str) -> Spec:
    """The spec that `jevc init` would write for this prompt."""
    edits = {SPEC_PATH: starter_spec([prompt], False).encode(), lock_path(SPEC_PATH): None}
    try:
        return load_spec(Overlay(edits, source), SPEC_PATH)
    except InvalidInput as error:
        placed = _placed(error.findings, SPEC_PATH, lambda _: Location(prompt))
        raise InvalidInput(*placed) from None


def _spec_listing(source: Source, prompt: str) -> Spec:
    specs = [load_spec(source, path) for path in find_specs(source, [""])]
    match [spec for spec in specs if prompt in spec.prose.paths]:
        case [spec]:
            return spec
        case []:
            raise JevcError(f"no spec lists {prompt}; run `jevc init {prompt}`, then `jevc lift`")
        case several:
            raise JevcError(f"{listed(it.path for it in several)} list {prompt}; name one of them")


def _from_schema(source: Source, path: str, fragment: str | None) -> SingleFile:
    written = "./" + posixpath.basename(path) + (f"#{fragment}" if fragment else "")
    return _loaded(source, path, {"version": VERSION, "schema": written}, lambda *_: Location(path))


def _from_original(source: Source, document: Document) -> SingleFile:
    from jevc.compat.programs import read_original, written_keys

    original, data = read_original(document)

    def place(spec: Document, at: Location) -> Location:
        return document.locate(*written_keys(original, spec.keys_at(at)[0]))

    single = _loaded(source, document.path, data, place)
    program = single.spec.program
    quoted = {
        it.id: (Citation(it.source.file, it.source.quote),)
        for it in original.decisions
        if it.source
    }
    program = replace(
        program,
        decisions={
            id: replace(d, sources=quoted.get(id, ())) for id, d in program.decisions.items()
        },
        dropped=tuple(Dropped(Citation("", it.quote), it.reason) for it in original.dropped),
    )
    return replace(single, spec=replace(single.spec, program=program), residual=original.residual)


def _loaded(
    source: Source,
    path: str,
    data: dict[str, Any],
    place: Callable[[Document, Location], Location],
) -> SingleFile:
    spec_path = posixpath.splitext(path)[0] + SUFFIX
    text = literal(data, _AS_YAML)
    document = parse_yaml(text, spec_path)
    edits = {spec_path: text.encode(), lock_path(spec_path): None}

    def in_file(at: Location) -> Location:
        return place(document, at)

    try:
        spec = load_spec(Overlay(edits, source), spec_path)
    except InvalidInput as error:
        raise InvalidInput(*_placed(error.findings, spec_path, in_file)) from None
    return SingleFile(spec, posixpath.basename(path), place=in_file)


def _placed(
    findings: Iterable[Finding], spec_path: str, place: Callable[[Location], Location]
) -> list[Finding]:
    return [
        replace(each, location=place(each.location)) if each.location.file == spec_path else each
        for each in findings
    ]
