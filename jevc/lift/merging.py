"""The spec and its case files, with a response merged into them."""

import posixpath
from bisect import bisect
from collections.abc import Collection, Mapping
from typing import Any

from jevc.cases.loader import Cases
from jevc.files.naming import CASES_SUFFIX, beside
from jevc.files.parsing import parse_yaml
from jevc.files.source import Source, relative
from jevc.files.text import decode
from jevc.findings.catalog.lift import BROKEN_RESPONSE
from jevc.findings.model import InvalidInput, Location
from jevc.lift.editing import edited_file
from jevc.lift.response import LiftResponse
from jevc.limits import DATA_FILE_BYTES
from jevc.spec.model import Spec
from jevc.spec.scalars import as_list
from jevc.spec.syntax import SECTIONS

_SPEC_LAYOUT = dict.fromkeys(SECTIONS, 2)


def merged_files(
    source: Source, spec: Spec, cases: Cases, response: LiftResponse
) -> dict[str, bytes]:
    files = _edited_cases(source, spec, cases, response)
    wanted = _wanted_spec(spec, response)
    if files and not cases.paths:
        wanted = _with_cases_key(wanted, [relative(path, spec.folder) for path in files])
    return files | {spec.path: edited_file(source, spec.document, wanted, _SPEC_LAYOUT)}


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
