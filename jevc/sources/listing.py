"""What git's index or one of its commits holds.

A repository may have 100,000 files, of which a run needs twenty. So git's sorted lines are
searched as they are, and only those that are asked for are parsed.
"""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from jevc.files.paths import under
from jevc.sources import git


class Entry:
    def __init__(self, line: bytes) -> None:
        # The index has "TAG MODE ID STAGE" before the tab, and a commit "MODE TYPE ID".
        fields = line.partition(b"\t")[0].decode().split()
        self.id = fields[2]
        self.is_link = fields[-3] == "120000"
        self.is_submodule = fields[-3] == "160000"
        self.is_skipped = fields[0] == "S"  # a sparse checkout leaves it off the disk


class Listing:
    def __init__(self, output: bytes = b"") -> None:
        self._output = output  # each line ends in a NUL

    def entry(self, path: str) -> Entry | None:
        line = self._line_at(self._offset(path))
        return Entry(line) if line and _path(line) == os.fsencode(path) else None

    def paths(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        start, end = self._span(folder)
        lines = [] if containing else self._output[start:end].split(b"\0")[:-1]
        for part in containing:
            lines += self._lines_with(os.fsencode(part), start, end)
        return under(sorted({os.fsdecode(_path(line)) for line in lines}), "", containing)

    def skips_any(self, folder: str = "") -> bool:
        start, end = self._span(folder)
        is_first = self._output.startswith(b"S ", start, end)
        return is_first or self._output.find(b"\0S ", start, end) >= 0

    @cached_property
    def links_and_submodules(self) -> dict[str, Entry]:
        found = {}
        for line in self._lines_with(b"0000 ", *self._span("")):  # the end of both modes
            entry = Entry(line)
            if entry.is_link or entry.is_submodule:
                found[os.fsdecode(_path(line))] = entry
        return found

    def _span(self, folder: str) -> tuple[int, int]:
        if not folder:
            return 0, len(self._output)
        return self._offset(f"{folder}/"), self._offset(f"{folder}0")  # "0" comes after "/"

    def _offset(self, path: str) -> int:
        """Where this path's line starts, or would."""
        offsets = range(len(self._output))
        return bisect_left(offsets, os.fsencode(path), key=lambda at: _path(self._line_at(at)))

    def _line_at(self, offset: int) -> bytes:
        start = self._output.rfind(b"\0", 0, offset) + 1
        return self._output[start : self._output.find(b"\0", offset)]

    def _lines_with(self, part: bytes, start: int, end: int) -> Iterator[bytes]:
        at = self._output.find(part, start, end)
        while at >= 0:
            yield self._line_at(at)
            at = self._output.find(part, self._output.index(b"\0", at) + 1, end)


def of_index(root: str) -> Listing:
    return Listing(git.run_lightly(root, "ls-files", "-z", "-t", "--stage"))


def of_commit(root: str, commit: str) -> Listing:
    return Listing(git.run(root, "ls-tree", "-z", "-r", commit))


def _path(line: bytes) -> bytes:
    return line.partition(b"\t")[2]
