"""Answers on their way into a recording, kept where a kill cannot lose them.

The recording is only ever replaced whole. Each answer is first appended to a file beside it, where
a torn last line does no harm.
"""

import contextlib
import os
from collections.abc import Iterable

from jevc.cases.recording import Entry, parse_recording
from jevc.sources.disk import Disk

SUFFIX = ".jevc-journal"


class Journal:
    def __init__(self, disk: Disk, recording: str) -> None:
        folder, name = os.path.split(disk.real_path(recording))
        self._path = disk.real_path(os.path.join(folder, f".{name}{SUFFIX}"))
        self.entries: dict[str, Entry] = {}  # by key, from earlier runs and from this one
        self.unsaved: list[Entry] = []  # those that the disk did not take
        with contextlib.suppress(FileNotFoundError), open(self._path, "rb") as file:
            for line in file:  # one by one, so that the later of two answers counts
                self.entries.update(parse_recording(line.decode(errors="replace"), name).entries)

    def add(self, entries: Iterable[Entry]) -> None:
        """With no entries, this shows before anything is paid for that the disk takes a write."""
        entries = list(entries)
        self.entries.update((entry.key, entry) for entry in entries)
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "ab") as file:
                # The first line end closes whatever a killed run left open.
                file.write(("\n" + "".join(entry.render() for entry in entries)).encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            self.unsaved += entries
            raise

    def remove(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._path)
