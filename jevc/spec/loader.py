"""Reads a spec and everything that it names."""

import posixpath
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jevc.files.document import Document, Key, typed
from jevc.files.naming import CASES_SUFFIX, beside, lock_path, spec_name
from jevc.files.parsing import parse_yaml
from jevc.files.source import Source, relative, resolve
from jevc.files.text import read_text
from jevc.findings.catalog import spec as checks
from jevc.findings.catalog.files import DUPLICATE_ID, NEWER_FORMAT
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.wording import suggest
from jevc.limits import FILE_BYTES
from jevc.program.model import TOOL_CALL, Citation, Dropped, Program
from jevc.prose.lock import Lock, read_lock
from jevc.prose.prompts import read_prompts
from jevc.prose.quotes import resolve_quotes
from jevc.spec.citations import check_cut_wording, with_citations, written_quotes
from jevc.spec.collector import Collector
from jevc.spec.lowering import lower, wording_findings
from jevc.spec.model import EmitRequest, Spec
from jevc.spec.selection import Selection, select
from jevc.spec.syntax import SECTIONS, VERSION, SpecShape
from jevc.spec.validation import ShapeError, validate

if TYPE_CHECKING:
    from jevc.schema.field_fates import Mapped


def load_spec(source: Source, path: str, document: Document | None = None) -> Spec:
    """Raises InvalidInput, with every finding, when there is no valid Program.

    A quote that no longer resolves leaves the Program usable, so that `lift` can repair it.
    A `document` stands in for the file at `path`, which then need not exist.
    """
    collector = Collector(document or parse_yaml(read_text(source, path), path))
    shape, broken = _shape(collector)
    _check_declarations(shape, collector)
    check_cut_wording(collector)

    out = _path(collector, shape.out, "out")
    out = beside(path, "") if out is None else out
    recording = _path(collector, shape.recording, "recording")

    before = len(collector.all)
    prompts = _select_prompts(
        source, shape, out, (recording, beside(path, CASES_SUFFIX)), collector
    )
    lock = Lock()
    with collector.catching():
        lock = read_lock(source, lock_path(path))
    prose = read_prompts(source, prompts.paths, lock.files)
    collector.all += prose.findings
    if has_errors(collector.all[before:]):
        # With a prompt unread, every quote from it would be reported as well.
        resolution = resolve_quotes(prose, Lock(), [])
    else:
        resolution = resolve_quotes(prose, lock, written_quotes(shape, prose, collector))

    state = _state(source, shape, collector)
    mapped = _mapped(source, shape, collector)
    if shape.schema_ and mapped is None:
        raise InvalidInput(*collector.all, *resolution.findings)
    program = lower(Program(spec_name(path), shape.model, state), shape, mapped, broken, collector)
    folder = posixpath.dirname(path)
    program = with_citations(program, resolution, path)._replace(
        prompts=tuple(relative(file.path, folder) + file.fragment for file in prose.files),
        dropped=_dropped(lock, mapped, folder),
    )
    spec = Spec(
        path=path,
        document=collector.document,
        shape=shape,
        program=program,
        prompts=prompts,
        prose=prose,
        lock=lock,
        resolution=resolution,
        mapped=mapped,
        out=out,
        recording=recording,
        emit=_emit_requests(shape, collector),
        findings=(),
    )
    _check_calibrated_ids(spec, broken, collector)
    rest = [*resolution.findings, *wording_findings(spec)]
    if has_errors(collector.all):
        raise InvalidInput(*collector.all, *_unwaivable(spec, rest))
    if mapped:
        rest += mapped.findings
    return replace(spec, findings=(*collector.all, *rest))


def _select_prompts(
    source: Source, shape: SpecShape, out: str, own_files: Container[object], collector: Collector
) -> Selection:
    def is_prompt(file: str) -> bool:
        return file not in own_files and posixpath.dirname(file) != out

    return select(source, "prompts", shape.prompts, collector, FILE_BYTES, is_prompt)


def _unwaivable(spec: Spec, findings: list[Finding]) -> Iterator[Finding]:
    """An entry's `ignore` is applied later, so what it may waive is left for the next run."""
    for finding in findings:
        entry = spec.entries.get(finding.entry or "")
        is_ignored = entry is not None and finding.check in entry.ignore
        if not is_ignored and finding.check not in spec.shape.lint:
            yield finding


def _check_version(document: Document) -> None:
    version = typed(document.data.get("version")) if isinstance(document.data, dict) else None
    if isinstance(version, int) and version > VERSION:
        message = f"this spec has version {version}, and this jevc reads version {VERSION}"
        raise InvalidInput(NEWER_FORMAT.at(document.locate("version"), message, "upgrade jevc"))


def _shape(collector: Collector) -> tuple[SpecShape, set[str]]:
    """The spec without its malformed entries, and their ids: the others are still checked."""
    document = collector.document
    data = {} if document.data is None else document.data
    _check_version(document)
    try:
        return validate(SpecShape, data, document), set()
    except ShapeError as error:
        if not all(len(keys) > 1 and keys[0] in SECTIONS for keys in error.paths):
            raise
        collector.all += error.findings
        broken = {str(keys[1]) for keys in error.paths}
    return validate(SpecShape, _without_entries(data, broken), document), broken


def _without_entries(data: dict[str, Any], ids: set[str]) -> dict[str, Any]:
    rest = dict(data)
    for section in filter(data.get, SECTIONS):
        rest[section] = {id: entry for id, entry in data[section].items() if id not in ids}
    return rest


def _check_declarations(shape: SpecShape, collector: Collector) -> None:
    seen: dict[str, str] = {}
    for section, id, _ in shape.entries():
        if not id.strip() or not id.isprintable():
            message = "an id must be one line of printable text"
            collector.add_at_key(checks.INVALID_VALUE, (section, id), message, "rename it")
        elif seen.setdefault(id, section) != section:
            message = f"`{id}` is already the id of an entry in `{seen[id]}`"
            help = "rename one: patterns, decisions and rules share one namespace"
            collector.add_at_key(DUPLICATE_ID, (section, id), message, help)
    if not (seen or shape.prompts or shape.schema_ or collector.all):
        help = "list `prompts`, name a `schema`, or add a pattern or a decision"
        collector.add(checks.EMPTY_REQUEST, (), "this spec declares nothing to check", help)


def _check_calibrated_ids(spec: Spec, broken: set[str], collector: Collector) -> None:
    calibration, decisions = spec.shape.calibration, spec.program.decisions
    if calibration is None:
        return
    for id in calibration.decisions:
        if id not in decisions and id not in broken and id not in spec.shape.decisions:
            keys = ("calibration", "decisions", id)
            message = f"`{id}` is no decision"
            collector.add_at_key(checks.INVALID_VALUE, keys, message, suggest(id, decisions))


def _path(collector: Collector, written: str | None, *keys: Key) -> str | None:
    with collector.catching():
        return resolve(written, collector.document.locate(*keys)) if written else None
    return None


def _state(
    source: Source, shape: SpecShape, collector: Collector
) -> str | Mapping[str, Any] | None:
    if shape.state in (None, TOOL_CALL):
        return shape.state
    file, _, fragment = shape.state.partition("#")
    at = collector.document.locate("state")
    if "." not in file:
        help = f"use `{TOOL_CALL}`, or the path of a JSON Schema file"
        collector.add(checks.INVALID_VALUE, ("state",), f"`{file}` is no known state", help)
        return None
    from jevc.schema.state import load_state_schema

    with collector.catching():
        return load_state_schema(source, resolve(file, at), fragment or None, at)
    return None


def _mapped(source: Source, shape: SpecShape, collector: Collector) -> "Mapped | None":
    if shape.schema_ is None:
        return None
    from jevc.schema.mapper import map_schema

    file, _, fragment = shape.schema_.partition("#")
    at = collector.document.locate("schema")
    kinds = {id: entry.kind for id, entry in shape.decisions.items() if entry.kind}
    with collector.catching():
        return map_schema(
            source,
            resolve(file, at),
            fragment or None,
            at,
            kinds,
            descriptions=shape.schema_descriptions,
            is_recorded=shape.recording is not None,
        )
    return None


def _dropped(lock: Lock, mapped: "Mapped | None", folder: str) -> tuple[Dropped, ...]:
    from_prose = sorted(
        (relative(entry.file, folder), entry.text, entry.reason or "")
        for entry in lock.entries
        if entry.status == "dropped"
    )
    dropped = [Dropped(Citation(file, text), reason) for file, text, reason in from_prose]
    if mapped:
        fields = [field for field in mapped.left if field.fate == "dropped"]
        dropped += [Dropped(field.source, field.reason) for field in fields]
    return tuple(dropped)


def _emit_requests(shape: SpecShape, collector: Collector) -> tuple[EmitRequest, ...]:
    requests = []
    for index, targets in enumerate(shape.emit):
        for target, options in targets.items():
            keys = ("emit", index, target)
            only = tuple(options.only) if options.only else None
            to = _path(collector, options.to, *keys, "to")
            requests.append(
                EmitRequest(target, only, to, keys, options.protect, options.if_missing)
            )
    return tuple(requests)
