"""The recording: JSON Lines of answers, read as a set so that a union merge is safe."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from types import NoneType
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

# Format 2 also holds answers of models that no spec pins, which a writer of format 1 would prune.
FORMAT = 2
HEADER = '{"format": 1}\n'

_TEXT_KEYS = ("case", "decision", "key", "model")
_USAGE_TYPES = ((int, float), (int,), (int, NoneType), (int, NoneType), (str, NoneType))
_MARKER = re.compile(r"([<|=>])\1{6}( |$)")
_REPAIR = "delete this line, then run `jevc eval`"
_MOST_FINDINGS = 10


class Usage(NamedTuple):
    """Of the whole request that gave an answer."""

    seconds: float
    questions: int
    input_tokens: int | None = None
    output_tokens: int | None = None
    asked: str | None = None  # the model that the request named, unless the server named the same

    @property
    def token_share(self) -> float | None:
        """One answer's part of the input."""
        return None if self.input_tokens is None else self.input_tokens / self.questions


class Entry(NamedTuple):
    case: str  # `case` and `decision` are for the reader: only the key identifies
    decision: str
    key: str
    model: str  # as the server named it
    answer: Answer
    line: int = 0
    usage: Usage | None = None

    def render(self) -> str:
        record = {key: getattr(self, key) for key in (*_TEXT_KEYS, "answer")}
        if self.usage:  # inside the answer, where every reader of format 1 ignores and keeps it
            known = {key: value for key, value in self.usage._asdict().items() if value is not None}
            record["answer"] = {**self.answer, "usage": known}
        return f"{json.dumps(record, ensure_ascii=False)}\n"


class Recording(NamedTuple):
    entries: Mapping[str, Entry]  # by key
    findings: tuple[Finding, ...] = ()  # for the lines that are left out
    exists: bool = True
    format: int = 1


def answer_key(model: str, state: Any, question: Question) -> str:
    """No key is sorted: the model sees the order of options and of the state's fields."""
    text = json.dumps([model, state, question], separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def read_recording(source: Source, path: str | None) -> Recording:
    try:
        data = None if path is None else source.read(path, DATA_FILE_BYTES)
        if path is None or data is None:
            return Recording({}, exists=False)
        text = decode(data, path)
        del data  # it may be 100 MB
        return parse_recording(text, path)
    except InvalidInput as error:
        return Recording({}, error.findings)


def parse_recording(text: str, path: str) -> Recording:
    entries: dict[str, Entry] = {}
    findings: list[Finding] = []
    newest = 0
    for number, record in _records(text, path, findings):
        version = _version(record)
        if version > FORMAT:
            message = f"the recording has format {version}, and this jevc reads up to {FORMAT}"
            return Recording(
                {}, (NEWER_FORMAT.at(Location(path, number), message, "upgrade jevc"),)
            )
        if version:
            newest = max(newest, version)  # a union merge keeps the header of each side
            continue
        damage = _damage(record)
        if damage:
            findings.append(BAD_RECORDING.at(Location(path, number), damage, _REPAIR))
            continue
        entry = _entry(record, number)
        if entry.key in entries:  # whichever way round two branches were merged, the same counts
            entry = min(entries[entry.key], entry, key=_precedence)
        entries[entry.key] = entry
    if not newest and entries:
        help = f"add `{HEADER.strip()}` as the first line"
        findings.insert(0, BAD_RECORDING.at(Location(path), "the recording names no format", help))
    elif not newest and findings:
        help = "point `recording` at a file of its own, such as NAME.recording.jsonl"
        findings = [BAD_RECORDING.at(Location(path), "this file is no jevc recording", help)]
    findings.sort(key=lambda finding: finding.check == MERGE_CONFLICT.name)
    return Recording(entries, tuple(findings[:_MOST_FINDINGS]), format=newest or 1)


def _records(text: str, path: str, findings: list[Finding]) -> Iterator[tuple[int, Any]]:
    """The lines that are JSON, with their numbers. The others add to `findings`."""
    for number, line in enumerate(_lines(text), 1):
        if _MARKER.match(line):
            if line.startswith("<"):
                message = "this is an unresolved merge conflict"
                findings.append(
                    MERGE_CONFLICT.repaired_by("jevc eval", Location(path, number), message)
                )
        elif line.strip():
            try:
                yield number, load_json(line, path, number)
            except InvalidInput as error:
                findings += [replace(finding, advice=_REPAIR) for finding in error.findings]


def _lines(text: str) -> Iterator[str]:
    """One at a time, so that a large file is not in memory twice."""
    start = 0
    while start < len(text):
        end = text.find("\n", start)
        if end < 0:
            end = len(text)
        yield text[start:end]
        start = end + 1


def _entry(record: Mapping[str, Any], line: int) -> Entry:
    answer = record["answer"]
    usage = _usage(answer.get("usage"))
    if usage:
        del answer["usage"]
    case, decision, model = (sys.intern(record[key]) for key in ("case", "decision", "model"))
    return Entry(case, decision, record["key"], model, _shared(answer), line, usage)


def _shared(answer: Mapping[str, Any]) -> dict[str, Any]:
    """With the words that every line repeats held once, which halves a recording's memory."""
    shared = {}
    for key, value in answer.items():
        if isinstance(value, str):
            value = sys.intern(value)
        elif key == "probabilities" and isinstance(value, dict):
            value = {sys.intern(name): p for name, p in value.items()}
        shared[sys.intern(key)] = value
    return shared


def _usage(written: Any) -> Usage | None:
    """None unless it is sound. No verdict depends on it, so that is no error."""
    try:
        usage = Usage(**written)
    except TypeError:
        return None
    for value, types in zip(usage, _USAGE_TYPES, strict=True):
        if type(value) not in types:
            return None
    return usage if usage.questions > 0 else None


def render_recording(entries: Iterable[Entry], format: int = 1) -> str:
    ordered = sorted(entries, key=lambda entry: (entry.case, entry.decision, entry.key))
    return f'{{"format": {format}}}\n' + "".join(entry.render() for entry in ordered)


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
