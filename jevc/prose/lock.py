"""The lock: the fate of each reviewed statement, and the imports that were followed."""

import io
import json
import posixpath
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, Literal

from jevc import limits
from jevc.files.parsing import load_json
from jevc.files.source import Source, relative, resolve
from jevc.files.text import decode, refuse_conflict
from jevc.findings.catalog.files import NEWER_FORMAT
from jevc.findings.catalog.prose import BAD_LOCK
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.prose.prompts import Prose
from jevc.prose.search import Index
from jevc.prose.statements import Statement, clipped, sentences

FORMAT = 2  # the newest. A lock has it only if it holds the status `replaced`

Status = Literal["enforced", "dropped", "prose", "replaced"]
Fate = tuple[Status, str | None]

_STATUSES = ("enforced", "dropped", "prose", "replaced")  # of two lines, the earlier wins
_TEXT_KEYS = ("id", "status", "file", "text", "reason", "import")
_LIST_KEYS = ("headings", "leads")
_REPAIR = "restore the lock from git, or delete this line and run `jevc lift`"


@dataclass(frozen=True)
class Reviewed:
    id: str
    file: str
    text: str
    status: Status
    reason: str | None = None
    headings: tuple[str, ...] = ()  # these two are clipped: they explain, and the id identifies
    leads: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lock:
    entries: tuple[Reviewed, ...] = ()
    imports: tuple[tuple[str, str], ...] = ()  # (importer, imported)

    @cached_property
    def by_id(self) -> dict[str, Reviewed]:
        return {entry.id: entry for entry in sorted(self.entries, key=_strength)[::-1]}

    @cached_property
    def headings(self) -> dict[str, set[str]]:
        """By id: those that an enforced statement stood under when it was reviewed."""
        headings: dict[str, set[str]] = {}
        for entry in self.entries:
            if entry.status == "enforced":
                headings.setdefault(entry.id, set()).update(entry.headings)
        return headings

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(entry.file for entry in self.entries)

    def status(self, id: str) -> Status | None:
        return self.by_id[id].status if id in self.by_id else None


def read_lock(source: Source, path: str) -> Lock:
    text = decode(source.read(path, limits.DATA_FILE_BYTES) or b"", path)
    refuse_conflict(text, path, "delete the marker lines and keep both sides: the lock is a set")
    records, findings = _parse(text, path)
    headers = {where: record for where, record in records.items() if _is_header(record)}
    for where, header in headers.items():
        if header["format"] > FORMAT:
            message = f"the lock has format {header['format']}, and this jevc reads format {FORMAT}"
            raise InvalidInput(NEWER_FORMAT.at(where, message, "upgrade jevc"))
        del records[where]
    if records and not headers and not findings:
        help = 'add `{"format": 1}` as the first line'
        findings.append(BAD_LOCK.at(Location(path), "the lock does not name its format", help))
    findings += islice(_bad_records(records), limits.DOCUMENT_FAULTS)
    if findings:
        raise InvalidInput(*sorted(findings, key=lambda finding: finding.location))
    return _lock_of(records)


def _parse(text: str, path: str) -> tuple[dict[Location, Any], list[Finding]]:
    records = {}
    findings: list[Finding] = []
    for number, line in enumerate(io.StringIO(text), 1):
        if len(findings) >= limits.DOCUMENT_FAULTS:
            break
        try:
            if line.strip():
                records[Location(path, number)] = load_json(line.rstrip(), path, number)
        except InvalidInput as error:
            findings += [replace(finding, advice=_REPAIR) for finding in error.findings]
    return records, findings


def _lock_of(records: Mapping[Location, Any]) -> Lock:
    entries = set()
    imports = set()
    for where, record in records.items():
        file = resolve(record["file"], where)
        if "import" in record:
            imports.add((file, resolve(record["import"], where)))
        else:
            entries.add(_entry(record, file))
    return Lock(tuple(sorted(entries, key=_order)), tuple(sorted(imports)))


def _entry(record: dict[str, Any], file: str) -> Reviewed:
    """An editor may have decomposed its accents, and a statement's are composed."""
    composed = partial(unicodedata.normalize, "NFC")
    headings, leads = (tuple(map(composed, record.get(key, ()))) for key in _LIST_KEYS)
    text = composed(record["text"])
    return Reviewed(
        record["id"], file, text, record["status"], record.get("reason"), headings, leads
    )


def render_lock(
    path: str,
    prose: Prose,
    lock: Lock,
    fates: Mapping[str, Fate],
    changes: Iterable[tuple[Reviewed, Statement | None]],
) -> str:
    """The lock after `fates`. A change that they do not settle is still reported afterwards."""
    known = {id: (entry.status, entry.reason) for id, entry in lock.by_id.items()} | dict(fates)
    # A heading that is still to be reviewed is left out, or this write would pass for its review.
    waiting = changed_headings(prose, lock)
    unsettled = {clipped(heading.text) for heading in waiting if heading.id not in fates}
    entries: dict[tuple[str, str], Reviewed] = {}
    for statement in prose.statements:
        if statement.id in known:
            entry = _reviewed(statement, *known[statement.id])
            if entry.status == "enforced" and entry.id not in fates:
                hidden = unsettled - lock.headings[entry.id]
                entry = replace(entry, headings=tuple(h for h in entry.headings if h not in hidden))
            entries.setdefault((entry.file, entry.id), entry)
    for old in _edited_prose(prose, lock, known):
        entries.setdefault((old.file, old.id), old)
    missing = missing_imports(prose, lock)
    unread = [(old, None) for old in lock.entries if old.file in missing]
    for old, new in (*edited(prose, lock), *changes, *unread):
        if old.file not in prose.ignored and (new is None or new.id not in fates):
            entries.setdefault((old.file, old.id), old)
    unread_imports = [(importer, file) for importer, file in lock.imports if file in missing]
    return _text_of(path, entries.values(), (*prose.imports, *unread_imports))


def _text_of(path: str, entries: Iterable[Reviewed], imports: Iterable[tuple[str, str]]) -> str:
    folder = posixpath.dirname(path)
    moved = [replace(entry, file=relative(entry.file, folder)) for entry in entries]
    followed = {(relative(importer, folder), relative(file, folder)) for importer, file in imports}
    records = [
        {"format": FORMAT if any(entry.status == "replaced" for entry in moved) else 1},
        *({"file": importer, "import": file} for importer, file in sorted(followed)),
        *map(_record, sorted(moved, key=_order)),
    ]
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def missing_imports(prose: Prose, lock: Lock) -> set[str]:
    """The files that were imported at the last review, and are still mentioned, but are gone."""
    mentioned = {path for path, _ in prose.mentions} - prose.ignored
    return mentioned & {file for _, file in lock.imports}


def changed_headings(prose: Prose, lock: Lock) -> dict[Statement, Statement]:
    """Each heading that is new to an enforced statement under it, with the first such statement."""
    changed: dict[Statement, Statement] = {}
    seen = set()  # of twins in one file, the lock holds the first
    latest: dict[str, Statement] = {}
    for statement in prose.statements:
        twin = statement.location.file, statement.id
        if statement.id in lock.headings and twin not in seen:
            seen.add(twin)
            for text in statement.headings:
                if text in latest and clipped(text) not in lock.headings[statement.id]:
                    changed.setdefault(latest[text], statement)
        if statement.kind == "heading":
            latest[statement.text] = statement
    return changed


def _edited_prose(prose: Prose, lock: Lock, known: Container[str]) -> Iterator[Reviewed]:
    """Prose that lives on in an unlocked statement, whose old sentences need no second review."""
    present = {statement.id for statement in prose.statements}
    unlocked = Index(statement for statement in prose.statements if statement.id not in known)
    for old in lock.entries:
        if old.status != "prose" or old.id in present or old.file in prose.ignored:
            continue
        if unlocked.most_like(old.text) or any(map(unlocked.holding, sentences(old.text))):
            yield old


def edited(prose: Prose, lock: Lock) -> list[tuple[Reviewed, Statement]]:
    """Each enforced statement that is gone, with the unreviewed one that seems to replace it."""
    present = {statement.id for statement in prose.statements}
    fresh = Index(statement for statement in prose.statements if statement.id not in lock.by_id)
    gone = (old for old in lock.entries if old.status == "enforced" and old.id not in present)
    pairs = ((old, fresh.most_like(old.text)) for old in gone)
    return [(old, new) for old, new in pairs if new]


def difference(old: Reviewed, new: Statement) -> str:
    """The old and the new text, each after its headings and lead-ins if those differ."""
    before = (*old.headings, *old.leads)
    after = tuple(map(clipped, (*new.headings, *new.leads)))
    if before == after and old.id == new.id:
        before, after = (old.file,), (new.location.file,)
    if before == after:
        return f"- {old.text}\n+ {new.text}"
    return f"- {' > '.join((*before, old.text))}\n+ {' > '.join((*after, new.text))}"


def _strength(entry: Reviewed) -> tuple[int, str]:
    return _STATUSES.index(entry.status), entry.reason or ""


def _reviewed(statement: Statement, status: Status, reason: str | None) -> Reviewed:
    headings, leads = tuple(map(clipped, statement.headings)), tuple(map(clipped, statement.leads))
    file = statement.location.file
    return Reviewed(statement.id, file, statement.text, status, reason, headings, leads)


def _order(entry: Reviewed) -> tuple[str, str, str]:
    # By id and not by position, so that two branches seldom add a line at the same place.
    return entry.file, entry.id, repr(entry)


def _record(entry: Reviewed) -> dict[str, object]:
    keys = ("id", "status", "file", "text", "reason", *_LIST_KEYS)
    return {key: getattr(entry, key) for key in keys if getattr(entry, key)}


def _is_header(record: Any) -> bool:
    return isinstance(record, dict) and type(record.get("format")) is int and record["format"] > 0


def _bad_records(records: Mapping[Location, Any]) -> Iterator[Finding]:
    for where, record in records.items():
        if message := _why_invalid(record):
            yield BAD_LOCK.at(where, message, _REPAIR)


def _why_invalid(record: Any) -> str | None:
    if not isinstance(record, dict):
        return "a line of the lock must be a JSON object"
    for key, value in record.items():
        if message := _why_invalid_value(key, value):
            return message
    required = ("file", "import") if "import" in record else ("id", "status", "file", "text")
    for key in required:
        if not record.get(key):
            return f"`{key}` is missing"
    if record.get("status", "prose") not in _STATUSES:
        return "`status` must be `enforced`, `dropped`, `prose` or `replaced`"
    return None


def _why_invalid_value(key: str, value: object) -> str | None:
    if key == "format":
        return "`format` must be a whole number above 0"
    if key in _TEXT_KEYS:
        return None if isinstance(value, str) else f"`{key}` must be text"
    if key not in _LIST_KEYS:
        return f"`{key}` is not a key of the lock"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return None
    return f"`{key}` must be a list of texts"
