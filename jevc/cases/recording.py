"""The recording: JSON Lines of answers, read as a set so that a union merge is safe."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from jevc.files.parsing import load_json
from jevc.files.source import Source
from jevc.files.text import decode
from jevc.findings.catalog.cases import BAD_RECORDING
from jevc.findings.catalog.files import MERGE_CONFLICT, NEWER_FORMAT
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.wire.answers import Answer
from jevc.wire.questions import Question

FORMAT = 1
HEADER = f'{{"format": {FORMAT}}}\n'

_TEXT_KEYS = ("case", "decision", "key", "model")
_MARKER = re.compile(r"([<|=>])\1{6}( |$)")
_REPAIR = "delete this line, then run `jevc eval`"
_MOST_FINDINGS = 10


class Entry(NamedTuple):
    case: str  # `case` and `decision` are for the reader: only the key identifies
    decision: str
    key: str
    model: str  # as the server named it
    answer: Answer
    line: int = 0

    def render(self) -> str:
        record = {key: getattr(self, key) for key in (*_TEXT_KEYS, "answer")}
        return f"{json.dumps(record, ensure_ascii=False)}\n"


class Recording(NamedTuple):
    entries: Mapping[str, Entry]  # by key
    findings: tuple[Finding, ...] = ()  # for the lines that are left out
    exists: bool = True


def answer_key(model: str, state: Any, question: Question) -> str:
    """No key is sorted: the model sees the order of options and of the state's fields."""
    text = json.dumps([model, state, question], separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def read_recording(source: Source, path: str | None) -> Recording:
    try:
        data = None if path is None else source.read(path, DATA_FILE_BYTES)
        if path is None or data is None:
            return Recording({}, exists=False)
        return parse_recording(decode(data, path), path)
    except InvalidInput as error:
        return Recording({}, error.findings)


def parse_recording(text: str, path: str) -> Recording:
    entries: dict[str, Entry] = {}
    findings: list[Finding] = []
    has_header = False
    for number, record in _records(text, path, findings):
        version = _version(record)
        if version > FORMAT:
            message = f"the recording has format {version}, and this jevc reads format {FORMAT}"
            return Recording(
                {}, (NEWER_FORMAT.at(Location(path, number), message, "upgrade jevc"),)
            )
        if version:
            has_header = True
            continue
        damage = _damage(record)
        if damage:
            findings.append(BAD_RECORDING.at(Location(path, number), damage, _REPAIR))
            continue
        entry = Entry(**record, line=number)
        if entry.key in entries:  # whichever way round two branches were merged, the same counts
            entry = min(entries[entry.key], entry, key=_precedence)
        entries[entry.key] = entry
    if not has_header and entries:
        help = f"add `{HEADER.strip()}` as the first line"
        findings.insert(0, BAD_RECORDING.at(Location(path), "the recording names no format", help))
    elif not has_header and findings:
        help = "point `recording` at a file of its own, such as NAME.recording.jsonl"
        findings = [BAD_RECORDING.at(Location(path), "this file is no jevc recording", help)]
    findings.sort(key=lambda finding: finding.check == MERGE_CONFLICT.name)
    return Recording(entries, tuple(findings[:_MOST_FINDINGS]))


def _records(text: str, path: str, findings: list[Finding]) -> Iterator[tuple[int, Any]]:
    """The lines that are JSON, with their numbers. The others add to `findings`."""
    for number, line in enumerate(text.split("\n"), 1):
        if _MARKER.match(line):
            if line.startswith("<"):
                message = "this is an unresolved merge conflict"
                findings.append(
                    MERGE_CONFLICT.at(Location(path, number), message, "run `jevc eval`")
                )
        elif line.strip():
            try:
                yield number, load_json(line, path, number)
            except InvalidInput as error:
                findings += [replace(finding, advice=_REPAIR) for finding in error.findings]


def render_recording(entries: Iterable[Entry]) -> str:
    ordered = sorted(entries, key=lambda entry: (entry.case, entry.decision, entry.key))
    return HEADER + "".join(entry.render() for entry in ordered)


def _precedence(entry: Entry) -> tuple[str, str]:
    return json.dumps(entry.answer, sort_keys=True), entry.render()


def _version(record: Any) -> int:
    version = record.get("format") if isinstance(record, dict) else None
    return max(version, 0) if type(version) is int else 0


def _damage(record: Any) -> str | None:
    if not isinstance(record, dict):
        return "a line of a recording must be a JSON object"
    for key in record:
        if key != "answer" and key not in _TEXT_KEYS:
            return f"`{key}` is not a key of a recorded answer"
    for key in _TEXT_KEYS:
        if not isinstance(record.get(key), str):
            return f"`{key}` is missing, or is not text"
    return None if isinstance(record.get("answer"), dict) else "`answer` must be an object"
