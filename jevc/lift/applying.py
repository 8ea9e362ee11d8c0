"""Turns a response, or `--accept`, into new contents for the spec, its cases and its lock.

The pending files go through the same pipeline as `check`. Nothing here writes.
"""

import json
import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from jevc.cases.gate import check_cases
from jevc.cases.loader import Cases, load_cases
from jevc.compiler.pipeline import build
from jevc.files.document import Document, typed
from jevc.files.naming import CASES_SUFFIX, beside
from jevc.files.parsing import parse_yaml
from jevc.files.source import Overlay, Source, relative
from jevc.files.text import decode
from jevc.findings.catalog.lift import BROKEN_RESPONSE
from jevc.findings.model import Finding, InvalidInput, has_errors
from jevc.findings.wording import listed, suggest
from jevc.lift.editing import edited, encoded_like
from jevc.lift.request import owed, unseen
from jevc.lift.response import LiftResponse
from jevc.limits import DATA_FILE_BYTES
from jevc.prose.lock import Fate, render_lock
from jevc.prose.lock import edited as lock_edits
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.spec.syntax import SECTIONS

_SPEC_LAYOUT = dict.fromkeys(SECTIONS, 2)


@dataclass(frozen=True)
class Pending:
    """The files in the order to write them. The lock is last, so a kill blesses nothing."""

    files: dict[str, bytes]
    spec: Spec  # as it will be
    fates: Mapping[str, Fate]
    released: tuple[str, ...]  # the statements that were enforced until now
    warnings: tuple[Finding, ...] = ()


def accepted(source: Source, spec: Spec, ids: Sequence[str]) -> Pending:
    """Locks the statements as they stand: enforced if something cites them, else prose."""
    cited = {statement.id for statement in spec.resolution.cited.values()}
    is_all = "all" in ids
    fates: dict[str, Fate] = {
        statement.id: ("enforced" if statement.id in cited else "prose", None)
        for statement in unseen(spec)
        if is_all or statement.id in ids
    }
    files = {spec.lock_path: _lock_bytes(source, spec, fates)}
    after = load_spec(Overlay(files, source), spec.path)
    # Accepting cannot repair a quote that no longer occurs, and would lose the old wording.
    has_lost_quote = any(
        new and new.id in ids and not spec.resolution.cited.keys() >= set(quotes)
        for (_, new), quotes in spec.resolution.changes.items()
    )
    if has_lost_quote or (is_all and has_errors(after.resolution.findings)):
        raise InvalidInput(*spec.resolution.findings)
    return Pending(files, after, fates, _released(spec, fates))


def applied(
    source: Source, before: Spec, response: LiftResponse, unshown: Collection[str] = ()
) -> Pending:
    """Raises InvalidInput with every error, each placed in the response if it came from there.

    `unshown` has the ids of statements written since the request, which stay unreviewed.
    """
    cases = load_cases(source, before)
    if has_errors(cases.findings):
        raise InvalidInput(*cases.findings)
    problems = list(_unknown_names(before, cases, response))
    files = _edited_cases(source, before, cases, response)
    wanted = _wanted_spec(before, response)
    if files and not cases.paths:
        wanted = _with_cases_key(wanted, [relative(path, before.folder) for path in files])
    files[before.path] = _edited_file(source, before.document, wanted, _SPEC_LAYOUT)
    pending = Overlay(files, source)
    try:
        spec = load_spec(pending, before.path)
        fates = _fates(before, spec, response, problems)
        fates = {id: fate for id, fate in fates.items() if id not in unshown}
        files[spec.lock_path] = _lock_bytes(source, spec, fates)
        spec = load_spec(pending, before.path)
        built = build(pending, spec)
        built.found += check_cases(spec, pending, pending_ok=True).findings
        found = built.findings
    except InvalidInput as error:
        found = list(error.findings)
    if problems or has_errors(found):
        documents = {
            path: parse_yaml(decode(data, path), path)
            for path, data in files.items()
            if path != before.lock_path
        }
        errors = (it for it in found if it.severity == "error")
        placed = (_placed(it, documents, response, before, cases) for it in errors)
        raise InvalidInput(*problems, *placed)
    return Pending(files, spec, fates, _released(before, fates), tuple(found))


def _unknown_names(spec: Spec, cases: Cases, response: LiftResponse) -> Iterator[Finding]:
    document, shape = response.document, response.shape
    removable = dict.fromkeys((*spec.entries, *(case.id for case in cases.sound)))
    for index, id in enumerate(shape.remove):
        if id not in removable:
            at = document.locate("remove", index)
            yield BROKEN_RESPONSE.at(at, f"`{id}` is no entry or case", suggest(id, removable))
    statements = {statement.id for statement in spec.prose.statements}
    named = [(id, document.locate("prose", index)) for index, id in enumerate(shape.prose)]
    for id, at in (*named, *((id, document.locate_key("dropped", id)) for id in shape.dropped)):
        if id not in statements:
            help = "use the ids in the request; if the prompt has changed since, ask for a new one"
            yield BROKEN_RESPONSE.at(at, f"`{id}` is the id of no statement", help)
    seen = set()
    for index, case in enumerate(shape.cases):
        if case.id in seen:
            at = document.locate("cases", index, "id")
            yield BROKEN_RESPONSE.at(at, f"two cases have the id `{case.id}`", "rename one")
        seen.add(case.id)


def _wanted_spec(spec: Spec, response: LiftResponse) -> dict[str, Any]:
    wanted = dict(spec.document.data)
    leaving = {*response.shape.remove, *response.entry_ids}  # an id may move to another section
    for section in SECTIONS:
        old, new = wanted.get(section) or {}, response.entries(section)
        entries = {id: entry for id, entry in old.items() if id in new or id not in leaving}
        for id, entry in new.items():
            entries[id] = _with_own_notes(
                entry, {} if id in response.shape.remove else old.get(id, {})
            )
        if entries or old:
            wanted[section] = {id: entries[id] for id in _interleaved(entries, old)}
    return wanted


def _with_own_notes(entry: dict[str, Any], old: Mapping[str, Any]) -> dict[str, Any]:
    """A replacement keeps the `ignore` and `reason` that it does not mention."""
    kept = ("ignore", "reason") if "then" in entry else ("ignore",)
    merged = {key: old[key] for key in kept if key in old} | entry
    return {key: merged[key] for key in (*old, *merged) if key in merged}


def _interleaved(ids: Mapping[str, Any], old: Mapping[str, Any]) -> list[str]:
    """New ids go in by name, not at the end, where two branches would always collide."""
    order = [id for id in ids if id in old]
    if not order:
        return list(ids)
    for id in sorted(ids.keys() - old.keys()):
        order.insert(next((n for n, other in enumerate(order) if other > id), len(order)), id)
    return order


def _with_cases_key(wanted: dict[str, Any], paths: list[str]) -> dict[str, Any]:
    items = [item for item in wanted.items() if item[0] != "cases"]
    place = [key for key, _ in items].index("prompts" if "prompts" in wanted else "version") + 1
    place = list(wanted).index("cases") if "cases" in wanted else place
    return dict([*items[:place], ("cases", paths), *items[place:]])


def _edited_cases(
    source: Source, spec: Spec, cases: Cases, response: LiftResponse
) -> dict[str, bytes]:
    """A case is replaced in the file that holds it. New ones go to the first case file."""
    homes = {case.id: case.document.path for case in cases.sound}
    first = cases.paths[0] if cases.paths else beside(spec.path, CASES_SUFFIX)
    sent = {case["id"]: case for case in response.cases}
    touched = [homes.get(id, first) for id in sent]
    touched += [homes[id] for id in response.shape.remove if id in homes]
    files = {}
    for path in dict.fromkeys(touched):
        data = source.read(path, DATA_FILE_BYTES) or b"cases:\n"
        document = parse_yaml(decode(data, path), path)
        if not cases.paths and source.read(path, DATA_FILE_BYTES):
            message = f"`{path}` exists, and `{posixpath.basename(spec.path)}` does not list it"
            help = "list it under `cases`, or remove it"
            raise InvalidInput(BROKEN_RESPONSE.at(document.locate(), message, help))
        old = document.data["cases"] or []
        old = old if isinstance(old, list) else [old]
        wanted = {
            it["id"]: it for it in old if it["id"] not in response.shape.remove or it["id"] in sent
        }
        wanted |= {id: case for id, case in sent.items() if homes.get(id, first) == path}
        files[path] = _edited_file(source, document, {"cases": list(wanted.values())}, {"cases": 2})
    return files


def _edited_file(
    source: Source, document: Document, wanted: Mapping[str, Any], layout: Mapping[str, int]
) -> bytes:
    original = source.read(document.path, DATA_FILE_BYTES) or b""
    if original and repr(wanted) == repr(document.data):
        return original
    if document.path.endswith(".json"):
        return encoded_like(
            original, json.dumps(typed(wanted), indent=2, ensure_ascii=False) + "\n"
        )
    return encoded_like(original, edited(document, wanted, layout))


def _lock_bytes(source: Source, spec: Spec, fates: Mapping[str, Fate]) -> bytes:
    original = source.read(spec.lock_path, DATA_FILE_BYTES) or b""
    text = render_lock(spec.lock_path, spec.prose, spec.lock, fates, spec.resolution.changes)
    return encoded_like(original, text)


def _fates(
    before: Spec, spec: Spec, response: LiftResponse, problems: list[Finding]
) -> dict[str, Fate]:
    citing: dict[str, set[str]] = {}
    for quote, statement in spec.resolution.cited.items():
        citing.setdefault(statement.id, set()).add(quote.entry)
    marked = {statement.id for statement in owed(before)}
    unmarked = (statement.id for statement in unseen(before) if statement.id not in marked)
    # Only `remove` lets a statement go. An entry replaced under its id leaves `rule-removed`.
    cited = before.resolution.cited
    kept = {it.id for quote, it in cited.items() if quote.entry not in response.shape.remove}
    released = {it.id for it in cited.values()} - kept - citing.keys()
    fates: dict[str, Fate] = dict.fromkeys(
        (*unmarked, *released, *response.shape.prose), ("prose", None)
    )
    fates |= {id: ("dropped", reason) for id, reason in response.shape.dropped.items()}
    sent = response.entry_ids
    for id, entries in citing.items():
        # A changed statement is blessed only when every entry that cites it was looked at again.
        if entries <= sent or (entries & sent and id not in spec.resolution.changed):
            fates[id] = ("enforced", None)
        elif fates.pop(id, None) and id in (*response.shape.prose, *response.shape.dropped):
            at = response.document.locate("dropped" if id in response.shape.dropped else "prose")
            message = f"the statement `{id}` is still cited by {listed(sorted(entries - sent))}"
            help = "send that entry again to confirm it, or list it under `remove`"
            problems.append(BROKEN_RESPONSE.at(at, message, help))
    return fates


def _released(before: Spec, fates: Mapping[str, Fate]) -> tuple[str, ...]:
    ids = {id for id, (status, _) in fates.items() if status != "enforced"}
    ids |= {old.id for old, new in lock_edits(before.prose, before.lock) if new.id in ids}
    return tuple(it.text for it in before.lock.entries if it.status == "enforced" and it.id in ids)


def _placed(
    found: Finding,
    pending: Mapping[str, Document],
    response: LiftResponse,
    spec: Spec,
    cases: Cases,
) -> Finding:
    """A pending file is never written, so a finding in it moves to where its text came from."""
    document = pending.get(found.location.file)
    if document is None:
        return found
    keys, is_key = document.keys_at(found.location)
    origin = response.document
    if document.path == spec.path:
        is_entry = len(keys) > 1 and keys[0] in SECTIONS
        if not (is_entry and keys[1] in response.entries(str(keys[0]))):
            origin = spec.document
    elif len(keys) > 1:
        homes = {case.id: (case.document, case.index) for case in cases.sound}
        homes |= {case["id"]: (origin, index) for index, case in enumerate(response.cases)}
        origin, index = homes[document.data["cases"][keys[1]]["id"]]
        keys = ("cases", index, *keys[2:])
    return replace(found, location=origin.locate_key(*keys) if is_key else origin.locate(*keys))
