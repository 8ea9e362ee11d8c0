"""Programs on the tool calls of past sessions."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from jevc.backtest.calls import CallCounter
from jevc.backtest.counts import Backtest, Reading
from jevc.backtest.transcripts import Transcript
from jevc.errors import JevcError, StateError
from jevc.hosts.protocol import host_named
from jevc.matching.checkout import from_root
from jevc.program.model import Program

Progress = Callable[[Sequence[str]], Iterable[str]]

_UNCUT_CHARACTERS = 200


def backtest_sessions(
    root: str, programs: Sequence[Program], folder: str, progress: Progress = iter
) -> tuple[list[Backtest], Reading]:
    """With no `folder`, the sessions that began under `root`, from the hosts' own folders."""
    is_wanted: Callable[[str], bool]
    if not folder:
        reading = Reading("of Claude Code or Codex for this project")
        folders, is_wanted = list(_own_folders(root)), partial(_is_under, root)
    elif os.path.exists(folder):
        reading = Reading(f"under {folder}")
        folders, is_wanted = [folder], bool
    else:
        raise JevcError(f"{folder} does not exist")
    counters = [CallCounter(program) for program in programs]
    seen: set[tuple[str, str]] = set()
    for path in progress(_transcripts(folders)):
        transcript = Transcript(path)
        _count(transcript, is_wanted, root, counters, seen)
        if transcript.understood or transcript.skipped:
            reading.files += 1
            reading.understood += transcript.understood
            reading.skipped += transcript.skipped
    return [counter.backtest for counter in counters], reading


def _count(
    transcript: Transcript,
    is_wanted: Callable[[str], bool],
    root: str,
    counters: Sequence[CallCounter],
    seen: set[tuple[str, str]],
) -> None:
    for past in transcript.calls(is_wanted):
        if past.id is not None:
            if (past.host, past.id) in seen:  # a resumed session repeats its past
                continue
            seen.add((past.host, past.id))
        try:
            calls = host_named(past.host).calls(past.payload)
        except StateError:
            transcript.skip_row()
            continue
        start = transcript.start or root
        own_root = root if _is_under(root, start) else start
        for counter in counters:
            counter.add(past, calls, own_root, f"{transcript.path}:{past.line}")


def _own_folders(root: str) -> Iterator[str]:
    home = os.path.expanduser("~")
    projects = os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or f"{home}/.claude", "projects")
    # Claude Code names a folder after the path in which the session began, and cuts a long one.
    name = re.sub(r"[^A-Za-z0-9]", "-", root)[:_UNCUT_CHARACTERS]
    if os.path.isdir(projects):
        for child in os.listdir(projects):
            if child.startswith(name):
                yield os.path.join(projects, child)
    yield os.path.join(os.environ.get("CODEX_HOME") or f"{home}/.codex", "sessions")


def _transcripts(folders: Iterable[str]) -> list[str]:
    paths = []
    for folder in folders:
        if os.path.isfile(folder):
            paths.append(folder)
        for parent, _, names in os.walk(folder):
            paths += [os.path.join(parent, name) for name in names if name.endswith(".jsonl")]
    return sorted(filter(os.path.isfile, paths))


def _is_under(root: str, folder: str) -> bool:
    return os.path.isabs(folder) and not os.path.isabs(from_root(folder, root))
