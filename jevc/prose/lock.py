"""The lock: the fate of each reviewed statement, and the imports that were followed."""

import io
import json
import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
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
from jevc.prose.statements import Statement, clipped

FORMAT = 1

Status = Literal["enforced", "dropped", "prose"]
Fate = tuple[Status, str | None]

_STATUSES = ("enforced", "dropped", "prose")  # where lines disagree, the earlier one wins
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
        ranked = sorted(self.entries, key=lambda e: (_STATUSES.index(e.status), e.reason or ""))
        return {entry.id: entry for entry in reversed(ranked)}

    def status(self, id: str) -> Status | None:
        return self.by_id[id].status if id in self.by_id else None


def read_lock(source: Source, path: str) -> Lock:
    text = decode(source.read(path, limits.DATA_FILE_BYTES) or b"", path)
    refuse_conflict(text, path, "delete the marker lines and keep both sides: the lock is a set")
    records: list[tuple[Location, Any]] = []
    problems: list[Finding] = []
    for number, line in enumerate(io.StringIO(text), 1):
        if len(problems) >= limits.DOCUMENT_FAULTS:
            break
        try:
            if line := line.rstrip():
                records.append((Location(path, number), load_json(line, path, number)))
        except InvalidInput as error:
            problems += [replace(each, advice=_REPAIR) for each in error.findings]
    versions = [(where, record["format"]) for where, record in records if _is_header(record)]
    for where, version in versions:
        if version > FORMAT:
            message = f"the lock has format {version}, and this jevc reads format {FORMAT}"
            raise InvalidInput(NEWER_FORMAT.at(where, message, "upgrade jevc"))
    if records and not versions and not problems:
        help = f'add `{{"format": {FORMAT}}}` as the first line'
        problems.append(BAD_LOCK.at(Location(path), "the lock does not name its format", help))
    records = [(where, record) for where, record in records if not _is_header(record)]
    faults = (BAD_LOCK.at(at, why, _REPAIR) for at, each in records if (why := _fault(each)))
    problems += islice(faults, limits.DOCUMENT_FAULTS)
    if problems:
        raise InvalidInput(*sorted(problems, key=lambda problem: problem.location))
    entries = {_entry(each, at) for at, each in records if "import" not in each}
    imports = {
        (resolve(each["file"], at), resolve(each["import"], at))
        for at, each in records
        if "import" in each
    }
    return Lock(tuple(sorted(entries, key=_order)), tuple(sorted(imports)))


def render_lock(
    path: str,
    prose: Prose,
    lock: Lock,
    fates: Mapping[str, Fate],
    changes: Iterable[tuple[Reviewed, Statement | None]],
) -> str:
    """The lock after `fates`. A change that they do not settle is still reported afterwards."""
    known = {id: (entry.status, entry.reason) for id, entry in lock.by_id.items()} | dict(fates)
    entries: dict[tuple[str, str], Reviewed] = {}
    for statement in prose.statements:
        if statement.id in known:
            entry = _reviewed(statement, *known[statement.id])
            entries.setdefault((entry.file, entry.id), entry)
    missing = missing_imports(prose, lock)
    unread = [(old, None) for old in lock.entries if old.file in missing]
    for old, new in (*edited(prose, lock), *changes, *unread):
        if new is None or new.id not in fates:
            entries.setdefault((old.file, old.id), old)
    folder = posixpath.dirname(path)
    moved = [replace(each, file=relative(each.file, folder)) for each in entries.values()]
    followed = (*prose.imports, *((by, file) for by, file in lock.imports if file in missing))
    imports = {(relative(by, folder), relative(file, folder)) for by, file in followed}
    records = [
        {"format": FORMAT},
        *({"file": by, "import": file} for by, file in sorted(imports)),
        *map(_record, sorted(moved, key=_order)),
    ]
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def missing_imports(prose: Prose, lock: Lock) -> set[str]:
    """The files that were imported at the last review, and are still mentioned, but are gone."""
    return {file for _, file in lock.imports} & {path for path, _ in prose.mentions}


def edited(prose: Prose, lock: Lock) -> list[tuple[Reviewed, Statement]]:
    """Each enforced statement that is gone, with the unreviewed one that seems to replace it."""
    present = {statement.id for statement in prose.statements}
    fresh = Index(each for each in prose.statements if each.id not in lock.by_id)
    gone = (old for old in lock.entries if old.status == "enforced" and old.id not in present)
    return [(old, new) for old in gone if (new := fresh.most_like(old.text))]


def _reviewed(statement: Statement, status: Status, reason: str | None) -> Reviewed:
    headings, leads = tuple(map(clipped, statement.headings)), tuple(map(clipped, statement.leads))
    file = statement.location.file
    return Reviewed(statement.id, file, statement.text, status, reason, headings, leads)


def _order(entry: Reviewed) -> tuple[str, str, str]:
    # By id and not by position, so that two branches seldom add a line at the same place.
    return entry.file, entry.id, repr(entry)


def _record(entry: Reviewed) -> dict[str, object]:
    keys = ("id", "status", "file", "text", "reason", *_LIST_KEYS)
    return {key: value for key in keys if (value := getattr(entry, key))}


def _entry(record: dict[str, Any], where: Location) -> Reviewed:
    lists = {key: tuple(record.get(key, ())) for key in _LIST_KEYS}
    fields: dict[str, Any] = record | lists | {"file": resolve(record["file"], where)}
    return Reviewed(**fields)


def _is_header(record: Any) -> bool:
    return isinstance(record, dict) and type(record.get("format")) is int and record["format"] > 0


def _fault(record: Any) -> str | None:
    if not isinstance(record, dict):
        return "a line of the lock must be a JSON object"
    for key, value in record.items():
        if key == "format":
            return "`format` must be a whole number above 0"
        if key not in _TEXT_KEYS + _LIST_KEYS:
            return f"`{key}` is not a key of the lock"
        if key in _TEXT_KEYS and not isinstance(value, str):
            return f"`{key}` must be text"
        is_texts = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if key in _LIST_KEYS and not is_texts:
            return f"`{key}` must be a list of texts"
    for key in ("file", "import") if "import" in record else ("id", "status", "file", "text"):
        if not record.get(key):
            return f"`{key}` is missing"
    if record.get("status", "prose") not in _STATUSES:
        return "`status` must be `enforced`, `dropped` or `prose`"
    return None
