"""Recording one spec: ask for what the cases need and the recording lacks."""

import contextlib
import hashlib
import os
import posixpath
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from jevc.cases.recording import Entry, Recording, read_recording, render_recording
from jevc.cases.replay import Replay, replay
from jevc.errors import JevcError
from jevc.eval.calls import Call, Progress, ask_all, calls_for, estimate, subjects_of
from jevc.eval.journal import Journal
from jevc.files.source import Overlay
from jevc.files.text import read_text
from jevc.findings.catalog.files import MERGE_CONFLICT
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import counted
from jevc.limits import DATA_FILE_BYTES
from jevc.sources.discovery import find_specs, shown
from jevc.sources.disk import Disk
from jevc.sources.writing import exclusive, write_files
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.wire.response import Reply

Names = dict[str, tuple[str, str]]  # by key: a case and a decision that need the answer


class RecordingOptions(NamedTuple):
    refresh: bool
    jobs: int
    progress: Progress


def record(disk: Disk, spec: Spec, options: RecordingOptions) -> Replay:
    """The cases, replayed once their answers are in. A recording that is damaged is left alone."""
    if spec.recording:
        with _sole_recorder(disk, spec.recording, options.progress):
            _record(disk, spec, spec.recording, options)
    return replay(spec, disk)


def _record(disk: Disk, spec: Spec, path: str, options: RecordingOptions) -> None:
    recording = read_recording(disk, path)
    if _damage(recording):
        return
    journal = Journal(disk, path)
    resumed = render_recording({**recording.entries, **journal.entries}.values())
    run = replay(spec, Overlay({path: resumed.encode()}, disk))
    known = _answered_keys(run)
    if options.refresh:
        known &= journal.entries.keys()
    calls = calls_for(spec.program, run.cases, spec.program.model, known)
    try:
        if calls:
            _ask(calls, journal, options, shown(disk, spec.path))
    except BaseException:
        # Nothing is pruned, and a refresh keeps its journal to know how far it came.
        if journal.entries:
            _save(disk, path, journal, _names([run]), options.progress, prune=False)
        if not (options.refresh and journal.entries):
            journal.remove()
        raise
    sharers = _sharers(disk, spec)
    runs = [run, *(sharers or [])]
    prune = sharers is not None and not any(other.case_findings for other in runs)
    _save(disk, path, journal, _names(runs), options.progress, prune=prune)
    journal.remove()


def _damage(recording: Recording) -> list[Finding]:
    """A merge conflict is none: recording again settles it."""
    return [finding for finding in recording.findings if finding.check != MERGE_CONFLICT.name]


def _answered_keys(run: Replay) -> set[str]:
    keys: set[str] = set()
    for _, subject in subjects_of(run.cases):
        keys.update(subject.keys[id] for id in subject.answers)
    return keys


def _ask(
    calls: Mapping[Call, Mapping[str, str]], journal: Journal, options: RecordingOptions, name: str
) -> None:
    from jevc.client.endpoint import endpoint

    def keep(call: Call, reply: Reply) -> None:
        entries = []
        for id, answer in reply.answers.items():
            kept = {field: value for field, value in answer.items() if field != "legend"}
            entries.append(Entry(call.case, id, calls[call][id], reply.model, kept))
        journal.add(entries)

    say = options.progress.say
    if journal.entries:
        say(f"{name}: resuming, with {counted(len(journal.entries), 'answer')} kept")
    say(f"{name}: {estimate(list(calls))}")
    endpoint()  # with no key, say so before anything is written
    journal.add([])
    ask_all(list(calls), keep, options.progress, options.jobs)


def _save(
    disk: Disk, path: str, journal: Journal, names: Names, progress: Progress, *, prune: bool
) -> None:
    fresh = dict(journal.entries)  # after a second interrupt, a worker may still be adding to it
    name = shown(disk, path)
    try:
        with exclusive(disk):
            recording = read_recording(disk, path)  # again: git may have changed it meanwhile
            if _damage(recording):
                raise InvalidInput(*_damage(recording))
            entries = {**recording.entries, **fresh}
            kept = _kept(entries, names, prune)
            if not (kept or recording.exists) or not _write(disk, path, kept, recording.exists):
                return
    except OSError:
        if journal.unsaved:
            lines = "".join(entry.render() for entry in journal.unsaved)
            progress.say(f"These answers could not be saved. Add them to {name}:\n{lines}")
        raise
    counts = {"in all": len(kept), "new": len(fresh), "pruned": len(entries) - len(kept)}
    tally = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    progress.say(f"wrote {name} (answers: {tally or 'none'})")


def _kept(entries: Mapping[str, Entry], names: Names, prune: bool) -> list[Entry]:
    kept = []
    for key, entry in entries.items():
        if key in names:
            case, decision = names[key]
            kept.append(entry._replace(case=case, decision=decision))
        elif not prune:
            kept.append(entry)
    return kept


def _write(disk: Disk, path: str, entries: Sequence[Entry], exists: bool) -> bool:
    """Whether that changed the file."""
    text = render_recording(entries)
    if exists and text == read_text(disk, path, limit=DATA_FILE_BYTES):
        return False
    data = text.encode()
    if len(data) > DATA_FILE_BYTES:
        raise JevcError(f"{shown(disk, path)} would be too large to read; split the spec")
    write_files(disk, {path: data})
    return True


def _names(runs: Sequence[Replay]) -> Names:
    """The first name in order, so that the bytes do not depend on which spec ran last."""
    names: Names = {}
    for run in runs:
        for case, subject in subjects_of(run.cases):
            for id, key in subject.keys.items():
                names[key] = min((case, id), names.get(key, (case, id)))
    return names


def _sharers(disk: Disk, spec: Spec) -> list[Replay] | None:
    """The cases of the other specs with the same recording; None if one of them may not load."""
    path = spec.recording or ""
    names = {posixpath.basename(path), os.path.basename(disk.real_path(path))}
    runs = []
    for other in find_specs(disk, [""]):
        try:
            text = b"" if other == spec.path else disk.read(other) or b""
            if not any(name.encode() in text for name in names):
                continue
            sharer = load_spec(disk, other)
            if sharer.recording and disk.real_path(sharer.recording) == disk.real_path(path):
                runs.append(replay(sharer, disk))
        except InvalidInput:
            return None
    return runs


@contextlib.contextmanager
def _sole_recorder(disk: Disk, path: str, progress: Progress) -> Iterator[None]:
    """A second run waits, and then pays for nothing twice. `compile` does not wait for this."""
    from filelock import FileLock, Timeout

    digest = hashlib.sha256(os.fsencode(disk.real_path(path))).hexdigest()[:16]
    lock = FileLock(os.path.join(tempfile.gettempdir(), f"jevc-eval-{digest}.lock"), mode=0o666)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        progress.say(f"waiting for another `jevc eval`, which is recording {shown(disk, path)}")
        held = lock.acquire()
    with held:
        yield
