"""Turns a response, or `--accept`, into new contents for the spec, its cases and its lock.

The pending files go through the same pipeline as `check`. Nothing here writes.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from jevc.cases.loader import Cases, load_cases
from jevc.cases.rows import without_datasets
from jevc.compiler.case_gate import check_cases
from jevc.compiler.pipeline import build
from jevc.files.document import Document
from jevc.files.parsing import parse_yaml
from jevc.files.source import Overlay, Source
from jevc.files.text import decode
from jevc.findings.catalog.cases import UNFIRED_RULE, UNMEASURED_DECISION
from jevc.findings.catalog.lift import BROKEN_RESPONSE
from jevc.findings.model import Finding, InvalidInput, Location, has_errors
from jevc.findings.wording import suggest
from jevc.lift.fates import fates_after, lock_bytes, released_texts
from jevc.lift.merging import merged_files
from jevc.lift.request import citing_entries, statement_ids, unseen
from jevc.lift.response import SETTINGS, LiftResponse
from jevc.program.model import TOOL_CALL
from jevc.prose.lock import Fate
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec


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
    files = {spec.lock_path: lock_bytes(source, spec, fates)}
    after = load_spec(Overlay(files, source), spec.path)
    if _has_lost_quote(spec, ids) or (is_all and has_errors(after.resolution.findings)):
        raise InvalidInput(*spec.resolution.findings)
    return Pending(files if fates or is_all else {}, after, fates, released_texts(spec, fates))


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
    edited = merged_files(source, before, cases, response)
    files = dict(edited)
    pending = Overlay(files, source)
    try:
        spec = load_spec(pending, before.path)
        fates = fates_after(before, spec, response, errors)
        fates = {id: fate for id, fate in fates.items() if id not in unshown}
        files[spec.lock_path] = lock_bytes(source, spec, fates)
        spec = load_spec(pending, before.path)
        built = build(pending, spec)
        built.found += _case_findings(pending, spec)
        found = built.findings
    except InvalidInput as error:
        found = list(error.findings)
    errors += _placed_errors(found, edited, response, before, cases)
    if errors:
        raise InvalidInput(*errors)
    released = released_texts(before, fates)
    return Pending(files, spec, fates, released, tuple(found), response.shape.remove)


def _case_findings(source: Source, spec: Spec) -> Sequence[Finding]:
    """Datasets go unread, so nothing is said of what their rows may well cover."""
    findings = check_cases(without_datasets(spec), source, pending_ok=True).findings
    if not any(entry.is_dataset for entry in spec.shape.cases):
        return findings
    gaps = (UNFIRED_RULE.name, UNMEASURED_DECISION.name)
    return [finding for finding in findings if finding.check not in gaps]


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
