"""Turns a response, or `--accept`, into new contents for the spec, its cases and its lock.

The pending files go through the same pipeline as `check`. Nothing here writes.
"""

import posixpath
from bisect import bisect
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from jevc.cases.loader import Cases, load_cases
from jevc.cases.rows import without_datasets
from jevc.compiler.case_gate import check_cases
from jevc.compiler.pipeline import build
from jevc.files.document import Document
from jevc.files.naming import CASES_SUFFIX, beside
from jevc.files.parsing import parse_yaml
from jevc.files.source import Overlay, Source, relative
from jevc.files.text import decode
from jevc.findings.catalog.lift import BROKEN_RESPONSE
from jevc.findings.model import Finding, InvalidInput, Location, has_errors
from jevc.findings.wording import listed, suggest
from jevc.lift.editing import edited_file, encoded_like
from jevc.lift.request import citing_entries, owed, statement_ids, unseen
from jevc.lift.response import SETTINGS, LiftResponse
from jevc.limits import DATA_FILE_BYTES
from jevc.program.model import TOOL_CALL
from jevc.prose.lock import Fate, render_lock
from jevc.prose.lock import edited as lock_edits
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.spec.scalars import as_list
from jevc.spec.syntax import SECTIONS

_SPEC_LAYOUT = dict.fromkeys(SECTIONS, 2)


@dataclass(frozen=True)
class Pending:
    files: dict[str, bytes]
    spec: Spec  # as it will be
    fates: Mapping[str, Fate]
    released: tuple[str, ...]  # the statements that were enforced until now
    warnings: tuple[Finding, ...] = ()
    removed: Sequence[str] = ()  # the ids of entries and cases


def accepted(source: Source, spec: Spec, ids: Sequence[str]) -> Pending:
    """Locks the statements as they stand: enforced if something cites them, else prose."""
    citing = citing_entries(spec)
    is_all = "all" in ids
    fates: dict[str, Fate] = {}
    for statement in unseen(spec):
        if is_all or statement.id in ids:
            fates[statement.id] = ("enforced" if statement.id in citing else "prose", None)
    files = {spec.lock_path: _lock_bytes(source, spec, fates)}
    after = load_spec(Overlay(files, source), spec.path)
    if _has_lost_quote(spec, ids) or (is_all and has_errors(after.resolution.findings)):
        raise InvalidInput(*spec.resolution.findings)
    return Pending(files if fates or is_all else {}, after, fates, _released(spec, fates))


def _has_lost_quote(spec: Spec, ids: Sequence[str]) -> bool:
    """Accepting cannot repair a quote that no longer occurs, and would lose the old wording."""
    return any(
        new and new.id in ids and not spec.resolution.cited.keys() >= set(quotes)
        for (_, new), quotes in spec.resolution.changes.items()
    )


def sound_cases(source: Source, spec: Spec) -> Cases:
    """A broken case file would refuse every response, so it is reported before any is asked for."""
    cases = load_cases(source, without_datasets(spec))
    if has_errors(cases.findings):
        raise InvalidInput(*cases.findings)
    return cases


def applied(
    source: Source, before: Spec, response: LiftResponse, unshown: Collection[str] = ()
) -> Pending:
    """Raises InvalidInput with every error, each placed in the response if it came from there.

    `unshown` has the ids of statements written since the request, which stay unreviewed.
    """
    cases = sound_cases(source, before)
    errors = [*_unknown_names(before, cases, response), *_repeated_cases(response)]
    errors += _application_keys(before, response)
    files = _edited_cases(source, before, cases, response)
    wanted = _wanted_spec(before, response)
    if files and not cases.paths:
        wanted = _with_cases_key(wanted, [relative(path, before.folder) for path in files])
    files[before.path] = edited_file(source, before.document, wanted, _SPEC_LAYOUT)
    edited = dict(files)
    pending = Overlay(files, source)
    try:
        spec = load_spec(pending, before.path)
        fates = _fates(before, spec, response, errors)
        fates = {id: fate for id, fate in fates.items() if id not in unshown}
        files[spec.lock_path] = _lock_bytes(source, spec, fates)
        spec = load_spec(pending, before.path)
        built = build(pending, spec)
        built.found += check_cases(without_datasets(spec), pending, pending_ok=True).findings
        found = built.findings
    except InvalidInput as error:
        found = list(error.findings)
    errors += _placed_errors(found, edited, response, before, cases)
    if errors:
        raise InvalidInput(*errors)
    released = _released(before, fates)
    return Pending(files, spec, fates, released, tuple(found), response.shape.remove)


def _unknown_names(spec: Spec, cases: Cases, response: LiftResponse) -> Iterator[Finding]:
    document, shape = response.document, response.shape
    removable = dict.fromkeys((*spec.entries, *(case.id for case in cases.sound)))
    for index, id in enumerate(shape.remove):
        if id not in removable:
            at = document.locate("remove", index)
            yield BROKEN_RESPONSE.at(at, f"`{id}` is no entry or case", suggest(id, removable))
    statements = statement_ids(spec)
    for id, keys in response.statements.items():
        if id not in statements:
            help = "use the ids in the request; if the prompt has changed since, ask for a new one"
            at = document.locate_key(*keys)
            yield BROKEN_RESPONSE.at(at, f"`{id}` is the id of no statement", help)


def _application_keys(spec: Spec, response: LiftResponse) -> Iterator[Finding]:
    """A guard's verdicts are the hosts', and its prose still has a reader."""
    for key in (*SETTINGS, "replaced"):
        if spec.program.state == TOOL_CALL and response.document.data.get(key):
            message = f"`{key}` is for an application's prompt, and this spec guards an agent"
            yield BROKEN_RESPONSE.at(response.document.locate_key(key), message, "remove it")


def _repeated_cases(response: LiftResponse) -> Iterator[Finding]:
    seen = set()
    for index, case in enumerate(response.shape.cases):
        if case.id in seen:
            at = response.document.locate("cases", index, "id")
            yield BROKEN_RESPONSE.at(at, f"two cases have the id `{case.id}`", "rename one")
        seen.add(case.id)


def _wanted_spec(spec: Spec, response: LiftResponse) -> dict[str, Any]:
    wanted: dict[str, Any] = spec.document.data | response.settings
    leaving = {*response.shape.remove, *response.entry_ids}  # an id may move to another section
    for section in SECTIONS:
        old, new = wanted.get(section) or {}, response.entries(section)
        entries = {id: entry for id, entry in old.items() if id in new or id not in leaving}
        for id, entry in new.items():
            replaced = {} if id in response.shape.remove else old.get(id, {})
            entries[id] = _with_own_notes(entry, replaced)
        if entries or old:
            wanted[section] = _interleaved(entries, old)
    return wanted


def _with_own_notes(entry: dict[str, Any], old: Mapping[str, Any]) -> dict[str, Any]:
    """A replacement keeps the `ignore` and `reason` that it does not mention."""
    kept = ("ignore", "reason") if "then" in entry else ("ignore",)
    merged = {key: old[key] for key in kept if key in old} | entry
    return {key: merged[key] for key in (*old, *merged) if key in merged}


def _interleaved(entries: dict[str, Any], old: Collection[str]) -> dict[str, Any]:
    """New ids go in by name, not at the end, where two branches would always collide.

    The place is the id's rank, so that ids spread over a file that is not sorted, too.
    """
    kept = [id for id in entries if id in old]
    if not kept:
        return entries
    ranked = sorted(kept)
    places = {id: (index, True) for index, id in enumerate(kept)}
    places |= {id: (bisect(ranked, id), False) for id in entries if id not in old}
    return {id: entries[id] for id in sorted(entries, key=lambda id: (places[id], id))}


def _with_cases_key(wanted: dict[str, Any], paths: list[str]) -> dict[str, Any]:
    keys = list(wanted)
    if "cases" not in keys:
        keys.insert(keys.index("prompts" if "prompts" in keys else "version") + 1, "cases")
    datasets = as_list(wanted.get("cases") or [])
    return dict.fromkeys(keys) | wanted | {"cases": [*datasets, *paths]}


def _edited_cases(
    source: Source, spec: Spec, cases: Cases, response: LiftResponse
) -> dict[str, bytes]:
    """A case is replaced in the file that holds it. New ones go to the first case file."""
    homes = {case.id: case.document.path for case in cases.sound}
    first = cases.paths[0] if cases.paths else beside(spec.path, CASES_SUFFIX)
    changes: dict[str, dict[str, Any]] = {}  # by file and id; None removes the case
    for case in response.cases:
        changes.setdefault(homes.get(case["id"], first), {})[case["id"]] = case
    for id in response.shape.remove:
        if id in homes:
            changes.setdefault(homes[id], {}).setdefault(id, None)
    if changes and not cases.paths and source.read(first, DATA_FILE_BYTES):
        message = f"`{first}` exists, and `{posixpath.basename(spec.path)}` does not list it"
        help = "list it under `cases`, or remove it"
        raise InvalidInput(BROKEN_RESPONSE.at(Location(first), message, help))
    return {path: _case_file(source, path, by_id) for path, by_id in changes.items()}


def _case_file(source: Source, path: str, changes: dict[str, Any]) -> bytes:
    document = parse_yaml(decode(source.read(path, DATA_FILE_BYTES) or b"cases:\n", path), path)
    by_id = {case["id"]: case for case in as_list(document.data["cases"] or [])}
    wanted = {id: case for id, case in (by_id | changes).items() if case}
    in_order = list(_interleaved(wanted, by_id).values())
    return edited_file(source, document, {"cases": in_order}, {"cases": 2})


def _lock_bytes(source: Source, spec: Spec, fates: Mapping[str, Fate]) -> bytes:
    original = source.read(spec.lock_path, DATA_FILE_BYTES) or b""
    text = render_lock(spec.lock_path, spec.prose, spec.lock, fates, spec.resolution.changes)
    return encoded_like(original, text)


def _fates(
    before: Spec, spec: Spec, response: LiftResponse, errors: list[Finding]
) -> dict[str, Fate]:
    shape, sent, named = response.shape, response.entry_ids, response.statements
    citing = citing_entries(spec)
    prose = [*_unmarked(before), *(_let_go(before, shape.remove) - citing.keys()), *shape.prose]
    fates: dict[str, Fate] = dict.fromkeys(prose, ("prose", None))
    fates |= dict.fromkeys(shape.replaced, ("replaced", None))
    fates |= {id: ("dropped", reason) for id, reason in shape.dropped.items()}
    for id, entries in citing.items():
        unsent = set(entries) - sent
        # A changed statement is blessed only when every entry that cites it was looked at again.
        if not unsent or (sent.intersection(entries) and id not in spec.resolution.changed):
            fates[id] = ("enforced", None)
        elif fates.pop(id, None) and id in named:
            at = response.document.locate_key(*named[id])
            message = f"the statement `{id}` is still cited by {listed(sorted(unsent))}"
            help = "send that entry again to confirm it, or list it under `remove`"
            errors.append(BROKEN_RESPONSE.at(at, message, help))
    return fates


def _unmarked(spec: Spec) -> list[str]:
    marked = {statement.id for statement in owed(spec)}
    return [statement.id for statement in unseen(spec) if statement.id not in marked]


def _let_go(spec: Spec, removed: Sequence[str]) -> set[str]:
    """Only `remove` lets a statement go. An entry replaced under its id leaves `rule-removed`."""
    return {id for id, entries in citing_entries(spec).items() if set(entries) <= set(removed)}


def _released(before: Spec, fates: Mapping[str, Fate]) -> tuple[str, ...]:
    ids = {id for id, (status, _) in fates.items() if status != "enforced"}
    ids |= {old.id for old, new in lock_edits(before.prose, before.lock) if new.id in ids}
    enforced = [entry for entry in before.lock.entries if entry.status == "enforced"]
    return tuple(entry.text for entry in enforced if entry.id in ids)


def _placed_errors(
    findings: Sequence[Finding],
    edited: Mapping[str, bytes],
    response: LiftResponse,
    spec: Spec,
    cases: Cases,
) -> Iterator[Finding]:
    """A pending file is never written, so an error in it moves to where its text came from."""
    parsed = cache(lambda path: parse_yaml(decode(edited[path], path), path))
    for finding in findings:
        if finding.severity != "error":
            continue
        if finding.location.file in edited:
            origin = _origin(finding.location, parsed(finding.location.file), response, spec, cases)
            finding = replace(finding, location=origin)
        yield finding


def _origin(
    at: Location, pending: Document, response: LiftResponse, spec: Spec, cases: Cases
) -> Location:
    keys, is_key = pending.keys_at(at)
    origin = response.document
    if pending.path == spec.path:
        if not response.holds(keys):
            origin = spec.document
    elif len(keys) > 1:
        homes = {case.id: (case.document, case.index) for case in cases.sound}
        homes |= {case["id"]: (origin, index) for index, case in enumerate(response.cases)}
        origin, index = homes[pending.data["cases"][keys[1]]["id"]]
        keys = ("cases", index, *keys[2:])
    return origin.locate_key(*keys) if is_key else origin.locate(*keys)
