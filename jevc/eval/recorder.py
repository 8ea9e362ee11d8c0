"""`eval` over a working tree: ask for what the cases need and the recording lacks."""

import contextlib
import hashlib
import os
import posixpath
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from jevc.cases.recording import Entry, read_recording, render_recording
from jevc.cases.replay import Replay, replay
from jevc.errors import JevcError
from jevc.eval.calls import Call, ask_all, calls_for, estimate
from jevc.eval.journal import Journal
from jevc.files.source import Overlay
from jevc.files.text import read_text
from jevc.findings.catalog.files import MERGE_CONFLICT
from jevc.findings.model import InvalidInput
from jevc.findings.wording import counted
from jevc.limits import DATA_FILE_BYTES
from jevc.sources.discovery import find_specs, shown
from jevc.sources.disk import Disk
from jevc.sources.writing import exclusive, write_files
from jevc.spec.loader import load_spec
from jevc.spec.model import Spec
from jevc.wire.response import Reply

Names = dict[str, tuple[str, str]]  # by key: a case and a decision that need the answer


@dataclass(frozen=True)
class RecordingOptions:
    refresh: bool
    jobs: int
    say: Callable[[str], None]
    bar: Callable[[int], AbstractContextManager[Callable[[], None]]]  # given the number of calls


def record(disk: Disk, spec: Spec, settings: RecordingOptions) -> Replay:
    """The cases, replayed once their answers are in. A recording that is damaged is left alone."""
    if (path := spec.recording) is None:
        return replay(spec, disk)
    with _sole_recorder(disk, path, settings.say):
        recording = read_recording(disk, path)
        if any(problem.check != MERGE_CONFLICT.name for problem in recording.findings):
            return replay(spec, disk)
        journal = Journal(disk, path)
        known = render_recording({**recording.entries, **journal.entries}.values())
        run = replay(spec, Overlay({path: known.encode()}, disk))

        def is_wanted(key: str, is_recorded: bool) -> bool:
            return not is_recorded or (settings.refresh and key not in journal.entries)

        calls = calls_for(spec.program, run.cases, spec.program.model, is_wanted)
        names = _names([run])
        try:
            if calls:
                _ask(calls, journal, settings, shown(disk, spec.path))
        except BaseException:
            # Nothing is pruned, and a refresh keeps its journal to know how far it came.
            if journal.entries:
                _save(disk, path, journal, names, False, settings.say)
            if not (settings.refresh and journal.entries):
                journal.remove()
            raise
        sharers = _sharers(disk, spec)
        prune = sharers is not None and not any(each.case_findings for each in (run, *sharers))
        _save(
            disk, path, journal, _names([run, *sharers]) if sharers else names, prune, settings.say
        )
        journal.remove()
    del run, recording, known  # two copies of 10,000 cases need not be alive at once
    return replay(spec, disk)


def _ask(
    calls: Mapping[Call, Mapping[str, str]], journal: Journal, settings: RecordingOptions, name: str
) -> None:
    from jevc.client.endpoint import endpoint

    def keep(call: Call, reply: Reply) -> None:
        entries = []
        for id, answer in reply.answers.items():
            kept = {field: value for field, value in answer.items() if field != "legend"}
            entries.append(Entry(call.case, id, calls[call][id], reply.model, kept))
        journal.add(entries)

    if journal.entries:
        settings.say(f"{name}: resuming, with {counted(len(journal.entries), 'answer')} kept")
    settings.say(f"{name}: {estimate(list(calls))}")
    endpoint()  # with no key, say so before anything is written
    journal.add([])
    with settings.bar(len(calls)) as advance:
        ask_all(list(calls), keep, advance, settings.jobs)


def _save(
    disk: Disk, path: str, journal: Journal, names: Names, prune: bool, say: Callable[[str], None]
) -> None:
    fresh = dict(journal.entries)  # after a second interrupt, a worker may still be adding to it
    try:
        with exclusive(disk):
            recording = read_recording(disk, path)  # again: git may have changed it meanwhile
            if damage := [it for it in recording.findings if it.check != MERGE_CONFLICT.name]:
                raise InvalidInput(*damage)
            entries = {**recording.entries, **fresh}
            kept = [
                entry._replace(case=names[key][0], decision=names[key][1])
                if key in names
                else entry
                for key, entry in entries.items()
                if key in names or not prune
            ]
            text = render_recording(kept)
            old = read_text(disk, path, limit=DATA_FILE_BYTES) if recording.exists else None
            if text == old or (old is None and not kept):
                return
            if len(data := text.encode()) > DATA_FILE_BYTES:
                raise JevcError(f"{shown(disk, path)} would be too large to read; split the spec")
            write_files(disk, {path: data})
    except OSError:
        if journal.unsaved:
            lines = "".join(entry.render() for entry in journal.unsaved)
            say(f"These answers could not be saved. Add them to {shown(disk, path)}:\n{lines}")
        raise
    counts = {"in all": len(kept), "new": len(fresh), "pruned": len(entries) - len(kept)}
    tally = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    say(f"wrote {shown(disk, path)} (answers: {tally or 'none'})")


def _names(runs: Sequence[Replay]) -> Names:
    """The first name in order, so that the bytes do not depend on which spec ran last."""
    names: Names = {}
    for each in (each for run in runs for each in run.cases):
        for id, key in each.keys.items():
            names[key] = min((each.case.id, id), names.get(key, (each.case.id, id)))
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
def _sole_recorder(disk: Disk, path: str, say: Callable[[str], None]) -> Iterator[None]:
    """A second run waits, and then pays for nothing twice. `compile` does not wait for this."""
    from filelock import FileLock, Timeout

    digest = hashlib.sha256(os.fsencode(disk.real_path(path))).hexdigest()[:16]
    lock = FileLock(os.path.join(tempfile.gettempdir(), f"jevc-eval-{digest}.lock"), mode=0o666)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        say(f"waiting for another `jevc eval`, which is recording {shown(disk, path)}")
        held = lock.acquire()
    with held:
        yield
