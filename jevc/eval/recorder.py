"""Recording one spec: ask for what the cases need and the recording lacks."""

import contextlib
import hashlib
import os
import posixpath
import tempfile
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from jevc.cases.recording import FORMAT, Entry, Recording, Usage, read_recording, render_recording
from jevc.cases.replay import Replay, replay
from jevc.errors import JevcError
from jevc.eval.calls import Call, Progress, ask_all, calls_for, estimate, subjects_of
from jevc.eval.journal import Journal
from jevc.eval.pruning import Needs, adoptable
from jevc.files.source import Overlay
from jevc.files.text import read_text
from jevc.findings.catalog.files import MERGE_CONFLICT
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import counted
from jevc.limits import DATA_FILE_BYTES
from jevc.program.model import Program
from jevc.sources.discovery import find_specs, shown
from jevc.sources.disk import Disk
from jevc.sources.writing import exclusive, write_files
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.wire.response import Reply


class RecordingOptions(NamedTuple):
    refresh: bool
    jobs: int
    progress: Progress


def record(disk: Disk, spec: Spec, options: RecordingOptions, *, is_pinned: bool = True) -> Replay:
    """The cases, replayed once their answers are in. A recording that is damaged is left alone.

    Unless `is_pinned`, the spec's model is a guest in the recording, and nothing is pruned.
    """
    if spec.recording:
        with _sole_recorder(disk, spec.recording, options.progress):
            _record(disk, spec, spec.recording, options, is_pinned)
    return replay(spec, disk)


def _record(disk: Disk, spec: Spec, path: str, options: RecordingOptions, is_pinned: bool) -> None:
    journal = Journal(disk, path)
    run = _resumed(disk, spec, path, journal)
    if run is None:
        return
    name = shown(disk, spec.path)
    known = _answered_keys(run)
    adopted = {}
    if options.refresh:
        known &= journal.entries.keys()
    else:
        adopted = adoptable(spec.program, run)
        known.update(entry.key for entry in adopted.values())
    calls = calls_for(spec.program, run.cases, spec.program.model, known)
    sharers = _sharers(disk, spec)
    runs = [(spec.program, run), *(sharers or [])]
    may_prune = is_pinned and sharers is not None
    needs = Needs(runs, replaced=adopted.keys(), is_guest=not is_pinned)
    try:
        if adopted:
            answers = counted(len(adopted), "answer")
            options.progress.say(f"{name}: reusing {answers} that this model gave by another name")
            journal.add(adopted.values())
        if calls:
            _ask(calls, journal, options, name)
    except BaseException:
        # Nothing is pruned, and a refresh keeps its journal to know how far it came.
        if journal.entries:
            _save(disk, path, journal, needs, options.progress, prune=False)
        if not (options.refresh and journal.entries):
            journal.remove()
        raise
    _save(disk, path, journal, needs, options.progress, prune=may_prune and needs.are_known)
    journal.remove()


def _resumed(disk: Disk, spec: Spec, path: str, journal: Journal) -> Replay | None:
    """The cases with what an interrupted run had paid for. None if the recording is damaged."""
    run = replay(spec, disk)
    if _damage(run.recording):
        return None
    if not journal.entries:
        return run
    text = render_recording({**run.recording.entries, **journal.entries}.values())
    return replay(spec, Overlay({path: text.encode()}, disk))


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
        asked = None if call.model == reply.model else call.model
        seconds = round(reply.seconds or 0, 3)
        usage = Usage(seconds, len(reply.answers), reply.input_tokens, reply.output_tokens, asked)
        entries = []
        for id, answer in reply.answers.items():
            kept = {field: value for field, value in answer.items() if field != "legend"}
            entries.append(Entry(call.case, id, calls[call][id], reply.model, kept, usage=usage))
        journal.add(entries)

    say = options.progress.say
    if journal.entries:
        say(f"{name}: resuming, with {counted(len(journal.entries), 'answer')} kept")
    say(f"{name}: {estimate(list(calls))}")
    endpoint()  # with no key, say so before anything is written
    journal.add([])
    ask_all(list(calls), keep, options.progress, options.jobs)


def _save(
    disk: Disk, path: str, journal: Journal, needs: Needs, progress: Progress, *, prune: bool
) -> None:
    fresh = dict(journal.entries)  # after a second interrupt, a worker may still be adding to it
    name = shown(disk, path)
    try:
        with exclusive(disk):
            recording = read_recording(disk, path)  # again: git may have changed it meanwhile
            if _damage(recording):
                raise InvalidInput(*_damage(recording))
            entries = {**recording.entries, **fresh}
            kept, has_spares = needs.kept(entries, prune)
            format = 1 if prune else recording.format
            if has_spares:
                format = FORMAT
            if not kept and not recording.exists:
                return
            if not _write(disk, path, render_recording(kept, format), recording.exists):
                return
    except OSError:
        if journal.unsaved:
            lines = "".join(entry.render() for entry in journal.unsaved)
            progress.say(f"These answers could not be saved. Add them to {name}:\n{lines}")
        raise
    counts = {"in all": len(kept), "new": len(fresh), "pruned": len(entries) - len(kept)}
    tally = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    progress.say(f"wrote {name} (answers: {tally or 'none'})")


def _write(disk: Disk, path: str, text: str, exists: bool) -> bool:
    """Whether that changed the file."""
    if exists and text == read_text(disk, path, limit=DATA_FILE_BYTES):
        return False
    data = text.encode()
    if len(data) > DATA_FILE_BYTES:
        raise JevcError(f"{shown(disk, path)} would be too large to read; split the spec")
    write_files(disk, {path: data})
    return True


def _sharers(disk: Disk, spec: Spec) -> list[tuple[Program, Replay]] | None:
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
                runs.append((sharer.program, replay(sharer, disk)))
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
